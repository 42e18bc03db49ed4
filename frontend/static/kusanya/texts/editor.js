// The interlinear editor's keys and buttons.
import { allWords, current, enter, isOpen, lineAbove, mark, step, stepLine } from "./cursor.js";
import { play, player, playOn } from "./player.js";
import * as sentence from "./sentence.js";
import { lineOf, lines, say, sendAbout, warn } from "./sheet.js";
import * as boxes from "./word.js";

async function reshape(line, order, done) {
  const answer = await sendAbout(line, order);
  warn(answer.error);
  if (answer.error) return;
  say(done);
  enter(lineOf(answer.line) ?? lineOf(line.dataset.line) ?? lines()[0]);
}

function describe(line, act) {
  if (sentence.open(line, act)) boxes.close();
}

const BUTTONS = {
  edit: (button) => describe(lineAbove(button)),
  append: () => describe(null, "after"),
  take: (button) => reshape(lineAbove(button), { do: "take" }, "Took the file's."),
  keep: (button) => reshape(lineAbove(button), { do: "keep" }, "Kept ours."),
  choose: (button) => boxes.choose(current(), button.value),
  sentence: () => boxes.acceptSentence(current()),
  clear: () => boxes.clear(current()),
  add: (button) => boxes.addToDictionary(current(), button),
  split: () =>
    reshape(lineAbove(current()), { do: "split", index: Number(current().dataset.index) }, "Split."),
  now: (button) => sentence.takeTime(button.value),
  cancel: () => sentence.close(),
  before: () => sentence.addBeside("before"),
  after: () => sentence.addBeside("after"),
  join: sentence.join,
  delete: sentence.remove,
};

function shortcut(word, { key, shiftKey }) {
  const line = lineAbove(word);
  const forward = word.parentElement.dir === "rtl" ? -1 : 1;
  if (/^[1-9]$/.test(key)) return () => boxes.choose(word, key - 1);
  return {
    Enter: () => (shiftKey ? boxes.acceptSentence(word) : boxes.accept(word)),
    ArrowRight: () => step(word, forward),
    ArrowLeft: () => step(word, -forward),
    ArrowDown: () => stepLine(line, 1),
    ArrowUp: () => stepLine(line, -1),
    Delete: () => boxes.clear(word),
    ".": () => boxes.edit("glosses"),
    ",": () => describe(line),
    " ": () => (shiftKey ? playOn() : play(line)),
    "[": () => player && sentence.setTime(line, "start"),
    "]": () => player && sentence.setTime(line, "end"),
  }[key];
}

addEventListener("keydown", (event) => {
  const { target, key, ctrlKey, altKey, metaKey } = event;
  const isCommand = (ctrlKey || metaKey) && !event.getModifierState("AltGraph");
  if (!target.matches("button.word") || isCommand || event.defaultPrevented) return;
  const act = altKey && /^(\d|Arrow)/.test(key) ? null : shortcut(target, event);
  if (act) {
    event.preventDefault();
    act();
  } else if ([...key].length === 1 || key === "Dead" || key === "Process") boxes.edit("segments");
});
addEventListener("focusin", ({ target }) => {
  if (target.matches("button.word")) boxes.open(target);
});
addEventListener("click", ({ target }) => {
  // Safari gives a button no focus when it is clicked.
  target.closest("button.word")?.focus();
  const button = target.closest("[data-do]");
  BUTTONS[button?.dataset.do]?.(button);
});

mark();
const sought = location.hash === "#last" ? lines().at(-1) : lineOf(location.hash.match(/^#line-(\d+)$/)?.[1]);
// Going to an anchor takes the focus, and does so once the page has loaded.
if (sought) addEventListener("load", () => setTimeout(() => enter(sought)));
else if (matchMedia("(pointer: fine)").matches) (allWords().find(isOpen) ?? allWords()[0])?.focus();
