// Draws the run's losses, and again whenever the page fetches newer ones.
const canvas = document.getElementById("chart");
const SERIES = {
  before: { label: "Before: without the project's data", colour: "--quiet", dash: [6, 4] },
  after: { label: "After: with the project's data", colour: "--accent", dash: [] },
};

const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);

function datasets() {
  const losses = JSON.parse(document.getElementById("losses").textContent);
  return Object.entries(losses).map(([name, points]) => ({
    label: SERIES[name].label,
    data: points.map(([x, y]) => ({ x, y })),
    borderColor: colour(SERIES[name].colour),
    borderDash: SERIES[name].dash,
    borderWidth: 2,
    pointRadius: 0,
  }));
}

if (canvas) {
  const axis = (text) => ({
    type: "linear",
    title: { display: true, text },
    grid: { color: colour("--line") },
  });
  Chart.defaults.color = colour("--quiet");
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets: datasets() },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      plugins: { legend: { labels: { boxHeight: 0 } } },
      scales: { x: { ...axis("Step"), bounds: "data" }, y: axis("Loss") },
    },
  });
  document.body.addEventListener("htmx:afterSwap", () => {
    chart.data.datasets = datasets();
    chart.update();
  });
}
