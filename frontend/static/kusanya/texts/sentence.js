// The boxes of a sentence: its text, translations, note, speaker and times.
import { enter, stepLine } from "./cursor.js";
import { now } from "./player.js";
import { byId, lineOf, lines, say, send, sendAbout, warn } from "./sheet.js";

const form = byId("sentence");
const boxes = [...form.querySelectorAll("[name]")];
const notice = form.querySelector("[role=alert]");
// What saving orders, and the details as they were when the boxes opened.
let order = null;
let seen = {};
let sending = false;

const changed = () => (order ? boxes.filter((box) => box.value !== (seen[box.name] ?? "")) : []);

function complain(sentence = "") {
  Object.assign(notice, { textContent: sentence, hidden: !sentence });
}

// To describe a line, or to add one "before" or "after" it. With no line, one is added at the end.
export function open(line, act = "describe") {
  if (changed().length && !confirm("A sentence has changes that are not saved. Leave them?")) return false;
  const details = JSON.parse(line?.dataset.details ?? "{}");
  order = { do: act, line: Number(line?.dataset.line ?? 0), version: Number(line?.dataset.version ?? 0) };
  form.classList.toggle("adding", act !== "describe");
  for (const box of boxes) box.value = (act === "describe" && details[box.name]) || "";
  seen = Object.fromEntries(boxes.map((box) => [box.name, box.value]));
  if (line) {
    form.querySelector("a").href = line.dataset.history;
    line.after(form);
  } else byId("lines").after(form);
  complain();
  const untranslated = boxes[0].value && boxes[1].name.startsWith("translation") && !boxes[1].value;
  boxes[untranslated ? 1 : 0].focus();
  return true;
}

export function close(then = order.line) {
  order = null;
  byId("spare").append(form);
  enter(lineOf(then) ?? lines().at(-1));
}

export const inHand = () => lineOf(order.line);

async function save() {
  if (sending) return false;
  if (order.do === "describe" && !changed().length) return true;
  const details = Object.fromEntries(changed().map((box) => [box.name, box.value]));
  sending = true;
  const { error, line, sheet } = await send({ ...order, details });
  sending = false;
  complain(error);
  say(error ? "Not saved." : "Saved.");
  // Once they have seen the other's version, saving again replaces it.
  if (sheet && order && inHand()) order.version = Number(inHand().dataset.version);
  if (error || !order) return false;
  Object.assign(seen, details);
  Object.assign(order, { do: "describe", line });
  if (!inHand()) location.assign(`?line=${line}`);
  return Boolean(inHand()) && !changed().length;
}

export async function addBeside(side) {
  if (await save()) open(inHand(), side);
}

export async function join() {
  if (!(await save())) return;
  const { error } = await sendAbout(inHand(), { do: "join" });
  complain(error);
  if (error) return;
  say("Joined.");
  close();
}

export async function remove() {
  const line = inHand();
  const next = lines()[lines().indexOf(line) + 1];
  const { error } = await sendAbout(line, { do: "delete" });
  complain(error);
  if (error) return;
  close(next?.dataset.line ?? 0);
  say("The sentence is deleted. ");
  byId("said").append(
    Object.assign(document.createElement("a"), { href: line.dataset.history, textContent: "Restore it" }),
  );
}

export function takeTime(name) {
  form.elements[name].value = now();
}

export async function setTime(line, name) {
  const time = now();
  const sending = sendAbout(line, { do: "describe", details: { [name]: time } });
  if (name === "end") stepLine(line, 1);
  const { error } = await sending;
  warn(error);
  if (!error) say(`The sentence ${name}s at ${time}.`);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await save()) close();
});
form.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, isComposing } = event;
  if (isComposing) return;
  if (key === "Escape") close();
  else if (key === "Enter" && target.matches("textarea") && !shiftKey) form.requestSubmit();
  else return;
  event.preventDefault();
});
addEventListener("sheet", () => {
  // Someone else can delete the line whose boxes are open. What was typed stays, to be copied.
  if (order && !inHand()) form.classList.add("adding");
});
addEventListener("beforeunload", (event) => {
  if (changed().length) event.preventDefault();
});
