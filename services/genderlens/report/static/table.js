// The sortable table of all terms.

const PAGE = 15;
const columns = [
  { key: "lemma", title: "Term", cell: wordButton },
  { key: "pos", title: "Part of speech", cell: (term) => study.parts[term.pos] },
  { key: "count_first", title: `Uses, ${study.groups[0].label}`, format: number, descending: true },
  { key: "count_second", title: `Uses, ${study.groups[1].label}`, format: number, descending: true },
  { key: "effect", title: "Effect", format: signed, descending: true },
  { key: "p", title: "p", format: probability },
  { key: "q", title: "q", format: probability },
  { key: "p_paper", title: "p, paper", format: probability },
];
const order = { column: null, sign: 1, rows: PAGE };
const alphabetical = new Intl.Collator().compare;

function drawTable() {
  const part = $("part").value;
  const rows = (view.query ? view.matches : view.terms).filter((term) => !part || term.pos === part);
  if (order.column) {
    const { key, format } = order.column;
    rows.sort((a, b) => order.sign * (format ? a[key] - b[key] : alphabetical(a[key], b[key])));
  }
  const cells = (term) => columns.map(({ key, format, cell }) =>
    element("td", { class: format ? "r" : "l" }, format ? format(term[key]) : cell(term)));
  const shown = rows.slice(0, order.rows);
  $("terms").tBodies[0].replaceChildren(...shown.map((term) => element("tr", {}, cells(term))));
  const filter = view.query ? ` that match “${view.query}”` : "";
  $("shown").textContent = `${number(shown.length)} of ${counted(rows.length, "term")}${filter}`;
  $("more").hidden = shown.length === rows.length;
}

$("terms").tHead.append(element("tr", {}, columns.map((column) => {
  const header = element("th", { scope: "col", class: column.format ? "r" : "l" },
    element("button", {}, column.title));
  header.addEventListener("click", () => {
    order.sign = order.column === column ? -order.sign : column.descending ? -1 : 1;
    order.column = column;
    for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    drawTable();
  });
  return header;
})));
$("part").addEventListener("change", drawTable);
$("more").addEventListener("click", () => {
  order.rows += 100;
  drawTable();
});
onView(drawTable);
