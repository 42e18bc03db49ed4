// Draws each canvas[data-curves] from the JSON of that id: see training/runs/pages/curves.py.
// Dashes and shapes tell the curves apart where colours cannot.
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3], [14, 5], [4, 6]];
const SHAPES = ["circle", "triangle", "rect", "rectRot", "star", "crossRot"];
const charts = new Map();

const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);

function dataset({ label, style, development, points }) {
  const index = style % DASHES.length;
  const ink = colour(`--curve-${index}`);
  return {
    label,
    data: points.map(([x, y]) => ({ x, y })),
    borderColor: ink,
    backgroundColor: development ? colour("--card") : ink,
    borderDash: development ? [] : DASHES[index],
    borderWidth: 2,
    showLine: !development,
    pointStyle: development ? SHAPES[index] : "line",
    pointRadius: development || points.length === 1 ? 5 : 0,
    yAxisID: development ? "development" : "y",
    order: development ? 0 : 1,
    clip: false,
  };
}

function draw(canvas) {
  const datasets = JSON.parse(document.getElementById(canvas.dataset.curves).textContent).map(dataset);
  const axis = (text) => ({
    type: "linear",
    title: { display: true, text },
    grid: { color: colour("--line") },
  });
  // A live page swaps in a new canvas, on which the curves that the reader hid stay hidden.
  const earlier = charts.get(canvas.dataset.curves);
  const hidden = earlier?.legend.legendItems.filter((item) => item.hidden) ?? [];
  for (const each of datasets) each.hidden = hidden.some(({ text }) => text === each.label);
  earlier?.destroy();
  Chart.defaults.color = colour("--quiet");
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      plugins: {
        legend: { labels: { usePointStyle: true, sort: (a, b) => a.datasetIndex - b.datasetIndex } },
      },
      scales: {
        x: { ...axis("Step"), bounds: "data", min: 0, ticks: { precision: 0, includeBounds: false } },
        y: axis("Loss"),
        // Checks measure bits per byte or mistakes, which are not on the loss's scale.
        development: {
          ...axis("Development"),
          display: "auto",
          position: "right",
          grid: { display: false },
        },
      },
    },
  });
  charts.set(canvas.dataset.curves, chart);
}

function drawAll() {
  for (const canvas of document.querySelectorAll("canvas[data-curves]")) draw(canvas);
}

drawAll();
document.getElementById("live")?.addEventListener("htmx:afterSwap", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
