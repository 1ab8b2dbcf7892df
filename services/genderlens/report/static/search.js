// The search box and the switch for words that are gendered by definition.

const MOST_MATCHES = 12;
const fold = (text) => text.trim().normalize("NFC").toLowerCase();

function applyFilters() {
  const hide = $("definitional").checked;
  document.body.classList.toggle("hide-definitional", hide);
  view.terms = hide ? terms.filter((term) => !term.definitional) : terms;
  view.query = fold($("search").value);
  const closeness = ({ lemma }) => (lemma === view.query) + lemma.startsWith(view.query);
  view.matches = view.query ? view.terms.filter((term) => term.lemma.includes(view.query)) : [];
  view.matches.sort((a, b) => closeness(b) - closeness(a));

  const shown = view.matches.slice(0, MOST_MATCHES).map((term) => {
    const button = wordButton(term);
    button.append(" ", element("small", {}, study.parts[term.pos]));
    return button;
  });
  const more = view.matches.length - shown.length;
  const none = "No term here matches. Try the dictionary form, such as “teach” for “taught”.";
  const remark = more ? `and ${number(more)} more` : view.query && !shown.length ? none : "";
  $("matches").replaceChildren(...shown, element("small", {}, remark));
  document.dispatchEvent(new Event("view"));
}

$("search").addEventListener("input", applyFilters);
$("definitional").addEventListener("change", applyFilters);
$("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !view.matches.length) return;
  event.preventDefault();
  openTerm(view.matches[0]);
});
