// One task on the screen: to answer, to review, to correct, or an offer.

import { button, field, form, h, notice, report, select, tell, written } from "../dom.js";
import { go } from "../frame.js";
import { heard, tasksOf } from "../hand.js";
import { icon } from "../icons.js";
import { fileOf } from "../media.js";
import { price } from "../money.js";
import { load, mending, save, saveDraft } from "../outbox.js";
import { say, t } from "../phrases.js";
import { player } from "../player.js";
import { me, myState, session, update } from "../profiles.js";
import { uuid } from "../secrets.js";
import { answerView, promptView, tongues } from "../showing.js";
import { stepsView } from "../steps.js";
import { get } from "../store.js";
import { status, sync, syncAfter } from "../sync.js";
import { explain } from "../trouble.js";
import { consentNeeded } from "./consent.js";
import { signInAgain } from "./home.js";
import { closure } from "./pay.js";

/** Answers wait this many seconds for the next, so that they travel together and a slip can be undone. */
const PAUSE = 3;
const LONG_PAUSE = 600;
const RUNNING_LOW = 5;
/** The campaigns whose instructions this tab has shown open. */
const instructed = new Set();

/** `queue` has `review`, or may name a `campaign`. */
export async function work(visit, queue = {}) {
  const [profile, state] = [await me(), await myState()];
  const all = (await tasksOf(session.id)).filter((task) => Boolean(task.review) === Boolean(queue.review));
  const wish = queue.review ? "reviewing" : "working";
  if (!profile[wish]) await update(profile.id, { [wish]: true });
  if (consentNeeded(profile, state) && !(queue.review && profile.person.may_review)) {
    return go("consent", () => go("work", queue));
  }
  const tasks = all.filter((task) => !queue.campaign || task.campaign === queue.campaign);
  const undo = await undoButton(visit, queue);
  if (!tasks.length) return finished(visit, queue, profile, state.pay, undo);
  const after = () => {
    syncAfter(PAUSE, tasks.length <= RUNNING_LOW ? [profile.id] : []);
    return go("work", { ...queue, asked: false });
  };
  return sheet(visit, { task: tasks[0], left: tasks.length, undo, after });
}

async function undoButton(visit, queue) {
  const last = await get("last", [session.id]);
  if (!last || Boolean(last.task.review) !== Boolean(queue.review)) return null;
  const open = () => go("correct", queue);
  const undo = button(".bare", "undo", t("Change my last answer"), open, queue.review && "U");
  // A review that has been sent may have settled the answer.
  if (queue.review) {
    visit.changed = async () => {
      undo.hidden = !(await get("outbox", [session.id, last.submission.id]));
    };
    await visit.changed();
  }
  return undo;
}

function finished(visit, queue, profile, pay, undo) {
  const looking = !queue.asked && navigator.onLine;
  let here = true;
  visit.endings.push(() => {
    here = false;
  });
  if (looking) sync([session.id]).then(() => here && go("work", { ...queue, asked: true }));
  return h(
    "div.ending",
    { tabindex: -1, "data-first": true, onkeydown: shortcut },
    icon(looking ? "down" : "check"),
    h("h1", looking ? t("Looking for tasks…") : t("No more tasks for now")),
    !looking && closure(pay, queue.review),
    undo && h("p", t("Thank you. Your work is saved.")),
    !looking && status.failure && h("p.quiet", explain(status.failure)),
    signInAgain(profile),
    button("", "home", t("Home"), () => go()),
    undo,
  );
}

export async function correct(visit, queue) {
  const { task, submission, recording } = await load("last", [session.id], "last");
  // The first review is held back, since the server would act on it.
  if (task.review) syncAfter(LONG_PAUSE);
  visit.endings.push(() => syncAfter(PAUSE));
  const after = () => go("work", queue);
  return sheet(visit, { task, earlier: { ...submission, values: submission.answer, recording }, after });
}

export async function mend(visit, id) {
  const { task, submission, recording, error } = await load("outbox", [session.id, id]);
  const after = () => go("sending").then(() => sync());
  const earlier = { ...submission, values: submission.answer, recording };
  return sheet(visit, { task, earlier, mends: id, error, after });
}

export async function offer(visit, task, chosen) {
  const after = async () => {
    syncAfter(PAUSE, [session.id]);
    await go("offer", task, chosen);
    tell(t("Thank you. Your work is saved."), "good");
  };
  return sheet(visit, { task, chosen, after });
}

const offerName = ({ kind, language, gloss_language }) => `${kind} ${language} ${gloss_language}`;

/** The languages of an offer, and a list for each where there is a choice. */
function offerLanguages(state, task, chosen) {
  const offered = { kind: task.kind };
  const labels = { language: t("Language"), gloss_language: t("Language of the meaning") };
  const lists = Object.entries(labels).map(([part, label]) => {
    const fitting = Object.entries(state.languages).filter(
      ([, { own }]) => Boolean(own) === (part === "language"),
    );
    const list = select(fitting.map(([tag, { name }]) => [tag, name]));
    list.value = offered[part] = chosen?.[part] || list.value;
    list.onchange = () => go("offer", task, { ...offered, [part]: list.value });
    return fitting.length > 1 && field(label, list);
  });
  return [offered, lists];
}

/** Seconds on the screen, by a stopwatch that rests while the page is hidden. */
function stopwatch(visit, seconds) {
  let since = performance.now();
  const lap = (counts = !document.hidden) => {
    if (counts) seconds += (performance.now() - since) / 1000;
    since = performance.now();
    return Math.round(seconds * 10) / 10;
  };
  const turned = () => lap(document.hidden);
  document.addEventListener("visibilitychange", turned);
  visit.endings.push(() => document.removeEventListener("visibilitychange", turned));
  return lap;
}

/** Keys work by their place too, for keyboards in other scripts, and never while typing. */
function shortcut(event) {
  if (event.key === "Escape") return event.currentTarget.focus();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=range]), textarea")) return;
  const key = /^[a-z\d]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/Key|Digit/, "");
  const target = [...event.currentTarget.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === key && each.offsetParent,
  );
  if (!target) return;
  event.preventDefault();
  target.click();
}

/** A double tap on the task before must not answer or skip this one unseen. */
function ignoreSecondTap(element) {
  const check = (event) => {
    if (event.detail < 2) return element.removeEventListener("click", check, true);
    event.preventDefault();
    event.stopPropagation();
  };
  element.addEventListener("click", check, true);
}

function instructions(visit, id, { instructions: text, audio }) {
  if (!text && !audio) return null;
  const open = !instructed.has(id);
  instructed.add(id);
  const spoken = audio && player(visit, t("Listen to the instructions"), () => fileOf(audio));
  return h("details", { open }, h("summary", t("Instructions")), written("p.lines", undefined, text), spoken);
}

async function sheet(visit, { task, left, undo, earlier, mends, error, chosen, after }) {
  const [id, state, { steps, review }] = [session.id, await myState(), task];
  const draft = mends ? mending(mends) : task.id || task.kind;
  const start = (await load("drafts", [id, draft])) || earlier || {};
  const [offer, lists] = task.id ? [] : offerLanguages(state, task, chosen || start.offer);
  const campaign = state.campaigns?.[task.campaign] || {
    answer: offer?.language,
    prompt: offer?.gloss_language,
  };
  if (offer) task = { ...task, pay: state.pay?.offers?.[offerName(offer)] };
  const tongue = tongues(state, campaign);
  const name = task.id || start.name || uuid();
  const values = { ...Object.fromEntries(steps.map((step) => [step.name, step.initial])), ...start.values };
  const seconds = stopwatch(visit, start.seconds || 0);
  let { recording } = start;
  let stored = recording && !earlier ? recording : undefined;
  let closed = false;

  function changed(sound) {
    if (sound !== undefined) recording = sound;
    send.hidden = false;
    if (closed) return;
    const fresh = recording === stored ? undefined : recording;
    saveDraft([id, draft], task, { name, values, offer, seconds: seconds(), recording: fresh }).then(() => {
      if (fresh !== undefined) stored = fresh;
    }, report);
  }

  async function finish(answer) {
    if (closed) return;
    closed = true;
    const sound = heard(steps, answer) && recording;
    try {
      await save(id, { task, name, draft, answer, recording: sound, seconds: seconds(), offer, mends });
    } catch (failure) {
      closed = false;
      throw failure;
    }
    await after();
  }

  const quick = review && (() => send.click());
  const view = stepsView(visit, { steps, values, recording, tongue, changed, quick });
  const send = button("", "check", t("Send"));
  send.hidden = Boolean(review) && !values[steps[0].name];
  const skip = task.id && !earlier && button(".plain", "skip", t("Skip"), () => finish({}), review && "S");
  const element = form(
    async () => finish(await view.answer()),
    h(
      "div.heading",
      h("h1", review ? t("Review") : task.id ? written("bdi", undefined, campaign.title) : say(task.label)),
      left && h("span.badge", t("Left: {count}", { count: left })),
    ),
    price(state.pay, task),
    error && notice(say(error.say, error.values), "bad"),
    instructions(visit, task.campaign, campaign),
    !mends && lists,
    promptView(visit, task, campaign),
    review && [
      answerView(visit, review, tongue, task.id),
      review.dialect && h("p.help", t("Dialect: {name}", { name: review.dialect })),
      review.flags?.map((flag) => notice(say(flag))),
      review.appeal &&
        h("div.card", h("p.help", t("Its author says:")), written("p", undefined, review.appeal)),
    ],
    view.elements,
    h("div.actions", skip, send),
    undo,
  );
  element.tabIndex = -1;
  element.oninput = () => tell();
  ignoreSecondTap(element);
  if (review) element.onkeydown = shortcut;
  const box = steps[0].type === "text" && !task.prompt?.audio && element.querySelector(".step .language");
  (box || element).dataset.first = "";
  return element;
}
