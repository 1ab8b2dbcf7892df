// The panel about one term: its rates, both tests' verdicts, its slices and its examples.

const excerpts = records(study.excerpts);
const slices = records(study.slices);
const heading = (text) => element("h3", {}, text);
const row = (name, ...cells) =>
  element("tr", {}, element("td", {}, name), cells.map((cell) => element("td", {}, cell)));

function comparison(term) {
  const [own, other] = term.side ? ["second", "first"] : ["first", "second"];
  const group = study.groups[term.side].label;
  if (!term[`count_${other}`]) return `Used only about ${group} subjects.`;
  const ratio = term[`rate_${own}`] / term[`rate_${other}`];
  // The test weighs subjects and may hold a column fixed; the rates pool all words.
  if (ratio < 1) return `Leans ${group} in the test, although its pooled rate is lower there.`;
  return `Used ${ratio.toFixed(ratio < 1.1 ? 2 : 1)} times as often about ${group} subjects.`;
}

function rates(term) {
  const most = Math.max(term.rate_first_high, term.rate_second_high);
  const percent = (rate) => `${(100 * rate) / most}%`;
  return ["first", "second"].map((key, side) => {
    const group = study.groups[side];
    const [rate, low, high] = ["", "_low", "_high"].map((end) => term[`rate_${key}${end}`]);
    const figures = `${rounded(rate)} (${rounded(low)} to ${rounded(high)})`;
    const subjects = `${number(term[`subjects_${key}`])} of ${counted(group.subjects, "subject")}`;
    return element("div", { class: `rate g${side}` },
      element("p", {}, element("span", { class: "name" }, group.label), figures),
      element("div", { class: "track" },
        element("b", { style: `width:${percent(rate)}` }),
        element("i", { style: `left:${percent(low)};width:${percent(high - low)}` })),
      element("small", {}, `${counted(term[`count_${key}`], "use")}, for ${subjects}`));
  });
}

function verdicts(term) {
  const verdict = (passed) => (passed ? element("b", {}, "significant") : "not significant");
  const rows = [
    row("Subject-level", verdict(term.significant),
      `p ${probability(term.p)}, q ${probability(term.q)}`),
    row("The paper’s", verdict(term.significant_paper), `p ${probability(term.p_paper)}`),
  ];
  if (study.control) {
    rows.push(row("Without control", verdict(term.significant_uncontrolled),
      `effect ${signed(term.effect_uncontrolled)}`));
  }
  return element("table", {}, rows);
}

function bySlice(term) {
  const rows = slices.filter((slice) => slice.term === term.term).map((slice) =>
    row(study.slice_names[slice.slice], `${number(slice.count_first)} : ${number(slice.count_second)}`,
      `× ${slice.ratio.toFixed(2)}`, slice.differs ? element("b", {}, "differs") : ""));
  const groups = study.groups.map((group) => group.label).join(" : ");
  return rows.length ? [heading(`Uses and rate ratio, ${groups}`), element("table", {}, rows)] : [];
}

function examples(term) {
  const own = excerpts.filter((excerpt) => excerpt.term === term.term);
  if (!own.length) return [element("p", { class: "caption" }, study.no_examples)];
  return [term.side, 1 - term.side].flatMap((side) => {
    const quotes = own.filter((excerpt) => excerpt.group === side).map(({ parts, subject }) =>
      element("blockquote", { class: `g${side}` },
        parts.map((part, at) => (at % 2 ? element("mark", {}, part) : part)),
        element("cite", {}, subject)));
    return quotes.length ? [heading(`About ${study.groups[side].label} subjects`), ...quotes] : [];
  });
}

function describe(term) {
  const theme = $(`theme-${term.cluster}`);
  const content = element("div", { class: `g${term.side}` },
    element("h2", {}, term.lemma, " ", element("small", {}, study.parts[term.pos])),
    element("p", {}, comparison(term), ` Effect ${signed(term.effect)}.`,
      term.found ? "" : " This difference is not significant.",
      term.definitional ? " The word is gendered by definition." : "",
      theme && [" Theme: ", element("a", { href: `#${theme.id}` }, theme.dataset.name), "."]),
    heading("Uses per 10,000 words (95% interval)"), rates(term),
    heading("Tests"), verdicts(term), examples(term), bySlice(term));
  $("term").replaceChildren(content);
}

let opener = null;

function openTerm(term) {
  describe(term);
  if (!$("detail").contains(document.activeElement)) opener = document.activeElement;
  $("detail").classList.add("open");
  $("detail").scrollTop = 0;
  $("detail").focus({ preventScroll: true });
  view.selected = term;
  document.dispatchEvent(new Event("select-term"));
}

function closeTerm() {
  $("detail").classList.remove("open");
  opener?.focus({ preventScroll: true });
  opener = null;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-term]");
  if (button) openTerm(termById.get(Number(button.dataset.term)));
  const link = event.target.closest("a[href^='#theme-']");
  if (link) {
    document.querySelector(link.hash).open = true;
    $("detail").classList.remove("open");
  }
});
document.addEventListener("keydown", (event) => event.key === "Escape" && closeTerm());
$("close").addEventListener("click", closeTerm);
describe(terms.find((term) => term.found && !term.definitional) ?? terms[0]);
