// Frequency against effect, drawn by Chart.js.

const pageStyle = getComputedStyle(document.body);
const colours = ["--first", "--second"].map((name) => pageStyle.getPropertyValue(name).trim());
const MOST_LABELS = 70;
Chart.defaults.font.family = pageStyle.fontFamily;
Chart.defaults.color = pageStyle.getPropertyValue("--muted");

/** Names the strongest terms, or the matches of a search, wherever there is room. */
function drawLabels({ ctx, chartArea, scales }) {
  const place = (term) => [scales.x.getPixelForValue(term.uses), scales.y.getPixelForValue(term.effect)];
  const found = view.terms.filter((term) => term.found);
  const named = (view.query ? view.matches : found.length ? found : view.terms).slice(0, MOST_LABELS);
  const ringed = [view.selected ?? [], view.query ? named : []].flat();
  const taken = [...named, ...found.slice(0, 400)].map(place).map(([x, y]) => [x - 2, y - 2, x + 2, y + 2]);
  const isFree = ([left, top, right, bottom]) =>
    left > chartArea.left && right < chartArea.right &&
    taken.every((box) => right < box[0] || left > box[2] || bottom < box[1] || top > box[3]);

  ctx.save();
  ctx.font = `12px ${pageStyle.fontFamily}`;
  ctx.textBaseline = "middle";
  ctx.lineJoin = "round";
  for (const term of ringed) {
    ctx.beginPath();
    ctx.arc(...place(term), 5.5, 0, 2 * Math.PI);
    ctx.strokeStyle = pageStyle.color;
    ctx.lineWidth = 1.5;
    ctx.stroke();
  }
  for (const term of new Set([...ringed, ...named])) {
    const [x, y] = place(term);
    const width = ctx.measureText(term.lemma).width;
    const box = [[x + 7, y], [x - 7 - width, y], [x - width / 2, y - 11], [x - width / 2, y + 11]]
      .map(([left, middle]) => [left, middle - 6, left + width, middle + 6])
      .find(isFree);
    if (!box) continue;
    taken.push(box);
    ctx.strokeStyle = "#fff";
    ctx.lineWidth = 3;
    ctx.fillStyle = colours[term.side];
    ctx.strokeText(term.lemma, box[0], box[1] + 6);
    ctx.fillText(term.lemma, box[0], box[1] + 6);
  }
  ctx.restore();
}

const layers = [
  { holds: (term) => term.found && term.side === 0, backgroundColor: colours[0], radius: 3 },
  { holds: (term) => term.found && term.side === 1, backgroundColor: colours[1], radius: 3 },
  { holds: (term) => !term.found, backgroundColor: "#8d96a855", radius: 1.7 },
];
const isPowerOfTen = (value) => Number.isInteger(Math.log10(value));
const [upper, lower] = study.groups.map((group) => group.label);

const plot = new Chart($("plot"), {
  type: "scatter",
  data: { datasets: layers.map(({ holds, ...style }) => ({ ...style, borderWidth: 0, data: [] })) },
  plugins: [{ id: "labels", afterDatasetsDraw: drawLabels }],
  options: {
    animation: false,
    maintainAspectRatio: false,
    layout: { padding: { right: 16 } },
    interaction: { mode: "nearest", intersect: true },
    elements: { point: { hitRadius: 5 } },
    scales: {
      x: {
        type: "logarithmic",
        title: { display: true, text: "Uses in the corpus" },
        grid: { color: ({ tick }) => (isPowerOfTen(tick?.value) ? "#eceef2" : "transparent") },
        ticks: { maxRotation: 0, autoSkip: false, callback: (n) => (isPowerOfTen(n) ? number(n) : "") },
      },
      y: {
        grace: "2%",
        ticks: { maxTicksLimit: 16, callback: (effect) => rounded(effect).replace("-", "−") },
        title: { display: true, text: `← ${lower}      Effect      ${upper} →` },
        grid: { color: ({ tick }) => (tick?.value === 0 ? "#8d96a8" : "#eceef2") },
      },
    },
    plugins: {
      legend: { display: false },
      tooltip: {
        displayColors: false,
        callbacks: {
          label: ({ raw: { term } }) =>
            `${term.lemma} (${study.parts[term.pos]}): ${counted(term.uses, "use")}, effect ${signed(term.effect)}`,
        },
      },
    },
    onHover: (_, hits) => ($("plot").style.cursor = hits.length ? "pointer" : ""),
    onClick: (_, [hit]) => hit && openTerm(plot.data.datasets[hit.datasetIndex].data[hit.index].term),
  },
});

let plotted = null;
onView(() => {
  // A search changes only the labels, so the points need not be laid out again.
  if (plotted === view.terms.length) return plot.draw();
  plotted = view.terms.length;
  layers.forEach(({ holds }, layer) => {
    const points = view.terms.filter(holds).map((term) => ({ x: term.uses, y: term.effect, term }));
    plot.data.datasets[layer].data = points;
  });
  plot.update();
});
document.addEventListener("select-term", () => plot.draw());
