// The study's data, and what the other scripts share. All of them run as one module.

const $ = (id) => document.getElementById(id);
const study = JSON.parse($("study").textContent);

/** Records from a table that is stored by column. */
function records(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, row) => {
    const record = {};
    for (const name of names) record[name] = columns[name][row];
    return record;
  });
}

const terms = records(study.terms); // the strongest evidence first
const termById = new Map(terms.map((term) => [term.term, term]));
for (const term of terms) term.uses = term.count_first + term.count_second;

/** An element. Strings among the children become text nodes, never markup. */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function wordButton(term) {
  const classes = `word g${term.side}${term.found ? "" : " weak"}`;
  return element("button", { class: classes, "data-term": term.term }, term.lemma);
}

const number = new Intl.NumberFormat("en").format;
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const signed = (value) => value.toFixed(2).replace("-", "−");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const probability = (p) =>
  p === 0 ? "< 1e-300" : p < 0.001 ? p.toExponential(1) : p.toPrecision(2);

// What the reader asked to see. Views redraw on the "view" event.
const view = { terms, query: "", matches: [], selected: null };
const onView = (draw) => {
  document.addEventListener("view", draw);
  draw();
};
