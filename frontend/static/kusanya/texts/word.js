// The boxes of the word in hand: its suggestions, what is typed for it, and its links to the dictionary.

import { aim } from "../palette.js";
import { advance, allWords, current, find, hold, isOpen, keyOf, lineAbove, mark, saving } from "./cursor.js";
import { ask } from "./server.js";
import { addresses, byId, say, send, warn, wordsOf } from "./sheet.js";

const form = byId("word");
const boxes = form.elements;
const NAMES = ["segments", "glosses", "gloss", "pos"];
const UNKNOWN = "???";
// What was typed and is not saved, by word. It waits there while other words are looked at.
const drafts = new Map();
let timer;
let asked = 0;

const choicesOf = (word) => JSON.parse(word.dataset.choices);

function draftOf(word, choice = choicesOf(word)[0]) {
  const { line, version } = lineAbove(word).dataset;
  const analysis = { ...choice, index: Number(word.dataset.index), links: {} };
  return { line: Number(line), version: Number(version), analysis };
}

const present = (word) => drafts.get(keyOf(word)) ?? draftOf(word);

function drafted(word = current()) {
  drafts.set(keyOf(word), present(word));
  word.classList.add("drafted");
  return present(word);
}

export function open(word) {
  if (word !== current() || form.parentElement !== word.closest("li")) {
    hold(word);
    lineAbove(word).after(form);
    byId("menus").replaceChildren();
    fill(word);
    form.scrollIntoView({ block: "nearest" });
    word.scrollIntoView({ block: "nearest" });
  }
  boxes.segments.selectionStart = boxes.segments.value.length;
  aim(boxes.segments);
}

export function close() {
  hold(null);
  byId("spare").append(form);
}

function fill(word) {
  const { analysis, error } = present(word);
  for (const name of NAMES) if (boxes[name].value !== analysis[name]) boxes[name].value = analysis[name];
  complain(error);
  byId("uses").href = `${addresses.concordance}?${new URLSearchParams({ form: word.dataset.form })}`;
  const offered = choicesOf(word).filter((choice) => choice.glosses || choice.gloss);
  byId("choices").replaceChildren(...offered.map(choiceItem));
  look();
}

function choiceItem({ segments, glosses, gloss, caption }, index) {
  const item = byId("choice").content.cloneNode(true);
  item.querySelector("button").value = index;
  const texts = [index + 1, segments, glosses || gloss, caption];
  item.querySelectorAll("kbd, bdi, .caption").forEach((part, n) => {
    part.textContent = texts[n];
  });
  return item;
}

function complain(sentence = "") {
  byId("misaligned").textContent = sentence;
  boxes.glosses.ariaInvalid = sentence ? "true" : null;
}

// Fetch the morphemes' menus, and glosses for morphemes that were typed without any.
function look() {
  clearTimeout(timer);
  const turn = ++asked;
  timer = setTimeout(async () => {
    if (!current()) return;
    const draft = present(current());
    const { line, version, analysis, wantsGlosses } = draft;
    const words = [wantsGlosses ? { ...analysis, glosses: "" } : analysis];
    const answer = await ask(addresses.senses, {
      do: wantsGlosses ? "propose" : "look",
      line,
      version,
      words,
    });
    if (turn !== asked) return;
    complain(answer.error ?? draft.error);
    const focused = document.activeElement.closest("#menus > * > *") && document.activeElement.dataset.morph;
    byId("menus").innerHTML = answer.menus ?? "";
    if (focused) form.querySelector(`select[data-morph="${focused}"]`)?.focus();
    if (wantsGlosses && !answer.error) {
      analysis.glosses = boxes.glosses.value = answer.glosses;
      if (document.activeElement === boxes.glosses) boxes.glosses.select();
    }
  }, 200);
}

export function edit(name) {
  const box = boxes[name];
  box.focus();
  const gap = box.value.indexOf(UNKNOWN);
  if (gap < 0) box.select();
  else box.setSelectionRange(gap, gap + UNKNOWN.length);
}

async function save(word, kept, { stay = false, also = [] } = {}) {
  const keys = [word, ...also].map(keyOf);
  const { line, version, analysis } = kept;
  const typed = drafts.has(keys[0]);
  const words = [analysis, ...also.map((other) => present(other).analysis)];
  const unsent = keys.map((key) => drafts.get(key));
  for (const key of keys) {
    saving.add(key);
    drafts.delete(key);
  }
  asked += 1;
  say("Saving…");
  const sending = send({ do: "gloss", line, version, words });
  mark();
  if (stay) word.focus();
  else advance(also.at(-1) ?? word);
  const { error, sheet } = await sending;
  for (const key of keys) saving.delete(key);
  mark();
  say(error ? "Not saved." : "Saved.");
  if (!error) return warn();
  keys.forEach((key, n) => {
    if (unsent[n]) drafts.set(key, unsent[n]);
  });
  const again = find(keys[0]);
  if (!again) return warn(`${error} You had: ${analysis.segments} ${analysis.glosses}`);
  if (sheet && !typed) return warn(error);
  // Once they have seen the other's analysis, saving again replaces it.
  drafts.set(keys[0], {
    ...kept,
    error,
    version: sheet ? Number(lineAbove(again).dataset.version) : version,
  });
  again.focus();
  again.classList.add("drafted");
  fill(again);
  if (!typed) return;
  edit("glosses");
  // They are to mend the line, so the next key must not replace all of it.
  if (!boxes.glosses.value.includes(UNKNOWN)) boxes.glosses.selectionStart = boxes.glosses.value.length;
}

export function accept(word) {
  const { analysis } = present(word);
  if (saving.has(keyOf(word)) || !(drafts.has(keyOf(word)) || isOpen(word))) advance(word);
  else if (drafts.has(keyOf(word)) || analysis.complete) save(word, present(word));
  else edit(analysis.glosses ? "glosses" : "segments");
}

export function choose(word, index) {
  const choice = choicesOf(word)[index];
  if (choice?.complete) return save(word, draftOf(word, choice));
  if (!choice) return;
  drafts.set(keyOf(word), draftOf(word, choice));
  fill(word);
  edit("glosses");
}

export function acceptSentence(word) {
  const words = wordsOf(lineAbove(word));
  const isLikely = ({ complete, doubtful }) => complete && !doubtful;
  const isReady = (each) => drafts.has(keyOf(each)) || (isOpen(each) && isLikely(choicesOf(each)[0]));
  const [first, ...also] = words.filter(isReady);
  const left = words.find((each) => isOpen(each) && !isReady(each));
  if (first) save(first, present(first), { stay: true, also });
  if (left) left.focus();
  else advance(words.at(-1));
}

export function clear(word) {
  save(word, draftOf(word, { segments: "", glosses: "" }), { stay: true });
}

export function addToDictionary(word, button) {
  const draft = drafted(word);
  const links = { ...draft.analysis.links, [button.dataset.morph]: button.value };
  save(word, { ...draft, analysis: { ...draft.analysis, links } }, { stay: true });
}

// A gloss line has its signs between the morphemes' glosses, as the line above it has.
function withGloss({ segments, glosses }, index, gloss) {
  const shape = segments.split(/([-=~])/);
  const typed = glosses.split(/([-=~])/);
  const parts =
    glosses && typed.length === shape.length ? typed : shape.map((sign, n) => (n % 2 ? sign : UNKNOWN));
  return parts.with(index * 2, gloss).join("");
}

form.addEventListener("input", ({ target }) => {
  const draft = drafted();
  const { analysis } = draft;
  draft.error = undefined;
  if (target.dataset.morph) {
    analysis.links[target.dataset.morph] = target.value;
    const { gloss } = target.selectedOptions[0].dataset;
    if (gloss) analysis.glosses = boxes.glosses.value = withGloss(analysis, target.dataset.morph, gloss);
  } else analysis[target.name] = target.value;
  if (target === boxes.glosses || target.dataset.morph)
    [draft.hasGlosses, draft.wantsGlosses] = [true, false];
  if (target === boxes.segments) {
    analysis.links = {};
    // Glosses that a person gave stay. Suggested ones were for other morphemes.
    draft.wantsGlosses = !draft.hasGlosses && !(analysis.morphs === null && choicesOf(current())[0].glosses);
    if (draft.wantsGlosses) analysis.glosses = boxes.glosses.value = "";
  }
  look();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(current(), present(current()));
});
form.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, isComposing } = event;
  const word = current();
  if (isComposing) return;
  if (key === "Escape") {
    drafts.delete(keyOf(word));
    word.classList.remove("drafted");
    fill(word);
    word.focus();
  } else if (key !== "Enter" || !target.matches("input, select")) return;
  else if (shiftKey) acceptSentence(word);
  else if (target === boxes.segments) edit("glosses");
  else form.requestSubmit();
  event.preventDefault();
});
addEventListener("sheet", ({ detail: { lost } }) => {
  const word = current();
  mark();
  for (const each of allWords()) each.classList.toggle("drafted", drafts.has(keyOf(each)));
  if (!word) {
    const typing = form.contains(document.activeElement) && boxes.glosses.value;
    if (typing) warn(`That word is no longer there. You had: ${boxes.segments.value} ${typing}`);
    return close();
  }
  const focused = document.activeElement;
  const before = focused.value;
  fill(word);
  // A newer suggestion in a box that is about to be typed over must be typed over too.
  if (focused.value !== before) edit(focused.name);
  if (lost?.matches(".word") || !focused.isConnected) word.focus({ preventScroll: true });
});
addEventListener("beforeunload", (event) => {
  if ([...drafts.keys()].some(find)) event.preventDefault();
});
