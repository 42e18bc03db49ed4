// Which word is in hand. Answers replace the words' elements, so a word is known by its key.
import { byId, lineOf, lines, say, settled, wordsOf } from "./sheet.js";

export const saving = new Set();
let inHand = null;

export const lineAbove = (word) => word.closest(".shown");
export const keyOf = (word) => `${lineAbove(word).dataset.line} ${word.dataset.index} ${word.dataset.form}`;
export const allWords = () => wordsOf(byId("lines"));
export const isOpen = (word) => !word.classList.contains("confirmed") && !saving.has(keyOf(word));
export const current = () => find(inHand);

export function find(key) {
  return wordsOf(lineOf(key?.split(" ")[0])).find((word) => keyOf(word) === key);
}

export function hold(word) {
  inHand = word ? keyOf(word) : null;
  mark();
}

// Each sentence is one stop for the Tab key.
export function mark() {
  const held = current();
  for (const line of lines()) {
    const words = wordsOf(line);
    const stop = words.includes(held) ? held : words[0];
    for (const word of words) {
      word.tabIndex = word === stop ? 0 : -1;
      word.ariaCurrent = word === held ? "true" : null;
      word.classList.toggle("saving", saving.has(keyOf(word)));
    }
  }
}

export function enter(line) {
  const words = wordsOf(line);
  (words.find(isOpen) ?? words[0] ?? line?.querySelector("[data-do=edit]"))?.focus();
}

export function step(word, by) {
  const words = allWords();
  const next = words[words.indexOf(word) + by];
  if (next) next.focus();
  else turn(by);
}

export function stepLine(line, by) {
  const next = lines()[lines().indexOf(line) + by];
  if (next) enter(next);
  else turn(by);
}

export function advance(word) {
  const words = allWords();
  const next = words.slice(words.indexOf(word) + 1).find(isOpen);
  (next ?? word).focus();
  if (!next) turn(1, "No unconfirmed word comes after this one.");
}

async function turn(by, atTheEnd = "") {
  const from = inHand;
  const { error } = await settled();
  if (error || from !== inHand) return;
  const link = document.querySelector(`#foot [rel=${by > 0 ? "next" : "prev"}]`);
  if (link) location.assign(by > 0 ? link.href : `${link.href}#last`);
  else say(atTheEnd);
}
