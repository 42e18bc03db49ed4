// Line drawings on a 24-unit square.

const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M19 12H5m6-6-6 6 6 6",
  check: "m5 13 4 4L19 7",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0m9-5v5l3 2",
  close: "m6 6 12 12M18 6 6 18",
  down: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  file: "M6 3h8l5 5v13H6zm8 0v5h5",
  globe: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  home: "m3 11 9-8 9 8M6 9v11h12V9",
  list: "M9 6h11M9 12h11M9 18h11M4 6h1m-1 6h1m-1 6h1",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-4 5a7 7 0 0 0 14 0m-7 7v3",
  minus: "M5 12h14",
  money: "M2 6h20v12H2zm7 6a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  next: "M5 12h14m-6-6 6 6-6 6",
  pause: "M8 5v14m8-14v14",
  pen: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  person: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4 21c0-8 16-8 16 0",
  settings: "M4 7h16M4 17h16M9 4v6m6 4v6",
  shield: "m12 3 8 3c0 8-2 12-8 15-6-3-8-7-8-15zm-3 9 2 2 4-5",
  skip: "m5 6 6 6-6 6m8-12 6 6-6 6",
  sound: "M4 9h4l5-4v14l-5-4H4zm12 0q2 3 0 6m3-9q4 6 0 12",
  stop: "M6 6h12v12H6z",
  undo: "M9 5 4 10l5 5m-5-5h11a5 5 0 0 1 0 10h-3",
  up: "M12 16V5m-5 5 5-5 5 5M5 20h14",
  warning: "m12 3 10 18H2zm0 7v4m0 3v1",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon-${name}`);
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
