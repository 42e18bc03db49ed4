// The lines on the page. Orders go to the server one at a time, and each answer brings the lines as they stand.
import { ask } from "./server.js";

export const byId = (id) => document.getElementById(id);
export const lines = () => [...document.querySelectorAll(".shown")];
export const lineOf = (id) => document.querySelector(`.shown[data-line="${id}"]`);
export const wordsOf = (line) => [...(line?.querySelectorAll("button.word") ?? [])];
export const addresses = byId("spare").dataset;

const list = byId("lines");
const asSent = new WeakMap();
let queue = Promise.resolve();
let waiting = 0;

export function say(sentence) {
  byId("said").textContent = sentence;
}

export function warn(sentence = "") {
  Object.assign(byId("trouble"), { textContent: sentence, hidden: !sentence });
}

// An order can be a function, which is called when its turn comes.
export function send(order) {
  waiting += 1;
  queue = queue.then(async () => {
    const address = `${addresses.lines}?page=${list.dataset.page}`;
    const answer = await ask(address, typeof order === "function" ? order() : order);
    waiting -= 1;
    if (answer.sheet) show(answer.sheet);
    return answer;
  });
  return queue;
}

// For an order that needs the line to be just as it is shown.
export function sendAbout(line, order) {
  const id = Number(line.dataset.line);
  return send(() => ({ ...order, line: id, version: Number((lineOf(id) ?? line).dataset.version) }));
}

export const settled = () => (waiting ? queue : {});

function swap(old, fresh) {
  const html = fresh.outerHTML;
  if (asSent.get(old) === html) return;
  asSent.set(fresh, html);
  old.replaceWith(fresh);
}

// The boxes live in a line's item, so items stay where they are and typing goes on undisturbed.
function show(html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const focused = document.activeElement;
  const items = [...fresh.querySelectorAll("#lines > li")];
  list.dataset.page = fresh.getElementById("lines").dataset.page;
  for (const item of [...list.children].filter(({ id }) => !fresh.getElementById(id))) {
    list.after(...item.querySelectorAll(".boxes"));
    item.remove();
  }
  items.forEach((item, index) => {
    const old = byId(item.id);
    if (old) swap(old.firstElementChild, item.firstElementChild);
    if (list.children[index] !== old) list.insertBefore(old ?? item, list.children[index]);
  });
  for (const id of ["standing", "foot"]) swap(byId(id), fresh.getElementById(id));
  if (!focused.isConnected && focused.dataset.do)
    lineOf(focused.closest(".shown")?.dataset.line)
      ?.querySelector(`[data-do=${focused.dataset.do}]`)
      ?.focus();
  dispatchEvent(new CustomEvent("sheet", { detail: { lost: focused.isConnected ? null : focused } }));
}

setInterval(() => {
  if (byId("learning") && !waiting) send({ do: "look" });
}, 1500);
addEventListener("beforeunload", (event) => {
  if (waiting && !byId("learning")) event.preventDefault();
});
