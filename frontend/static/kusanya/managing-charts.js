// Draws each canvas[data-chart] from the JSON of that id: see collection/managing/figures/charts.py.
const BAR = 26;
const LONGEST_NAME = 18;
const colour = (name) => getComputedStyle(document.body).getPropertyValue(name);

function draw(canvas) {
  const { shape, labels, series } = JSON.parse(document.getElementById(canvas.dataset.chart).textContent);
  const sideways = shape === "bars" || shape === "shares";
  const stacked = shape === "bars";
  if (sideways) canvas.parentElement.style.height = `${labels.length * BAR + (stacked ? 90 : 50)}px`;
  const names = {
    stacked,
    grid: { display: false },
    ticks: { maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 16 },
  };
  if (sideways) {
    names.ticks.callback = (at) =>
      labels[at].length > LONGEST_NAME ? `${labels[at].slice(0, LONGEST_NAME)}…` : labels[at];
  }
  const values = {
    stacked,
    beginAtZero: true,
    grid: { color: colour("--line") },
    ticks: { precision: 0, maxRotation: 0 },
  };
  if (shape === "shares")
    Object.assign(values, { max: 100, ticks: { callback: (value) => `${value}%`, maxRotation: 0 } });
  Chart.getChart(canvas)?.destroy();
  Chart.defaults.color = colour("--quiet");
  new Chart(canvas, {
    type: shape === "lines" ? "line" : "bar",
    data: {
      labels,
      datasets: series.map(({ label, data, colour: name }) => ({
        label,
        data,
        borderColor: colour(`--chart-${name}`),
        backgroundColor: colour(`--chart-${name}`),
        borderDash: name === "neutral" ? [6, 4] : [],
        borderWidth: shape === "lines" ? 2 : 0,
        pointRadius: 0,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: sideways ? "y" : "x",
      interaction: { mode: "index", axis: sideways ? "y" : "x", intersect: false },
      plugins: {
        legend: {
          display: series.length > 1,
          labels: shape === "lines" ? { boxHeight: 0 } : { boxWidth: 14 },
        },
      },
      scales: sideways ? { x: values, y: names } : { x: names, y: values },
    },
  });
}

function drawAll() {
  for (const canvas of document.querySelectorAll("canvas[data-chart]")) draw(canvas);
}

drawAll();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
