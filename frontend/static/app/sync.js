// Sending everyone's work and fetching tasks, in the background. Text, recordings and downloads each have
// a lane, so that none waits behind another.

import { heard, receive, wishes } from "./hand.js";
import { stock, tidy } from "./media.js";
import { itemsOf, settle } from "./outbox.js";
import { everyone, session, update, wipe } from "./profiles.js";
import { NoReply, post, Refused } from "./server.js";
import { announce, get, SLUG } from "./store.js";
import { upload } from "./uploads.js";

const [TEXTS_AT_ONCE, RECORDINGS_AT_ONCE] = [50, 5];
const [FIRST_RETRY, LAST_RETRY] = [5, 300];

export const status = { running: 0, failure: null };
const queues = {};
const waiting = {};
/** The profiles to fetch tasks for. */
const due = new Set();
let retry = FIRST_RETRY;
let timer;

/** One run at a time in all tabs. Calls made while a run is waiting share it. */
function inLane(name, work) {
  const start = () => {
    waiting[name] = null;
    return work();
  };
  const locked = () => (navigator.locks ? navigator.locks.request(`${SLUG} ${name}`, start) : start());
  waiting[name] ||= queues[name] = (queues[name] || Promise.resolve()).then(locked, locked);
  return waiting[name];
}

/** One person's trouble stops nobody else's work. */
async function forEveryone(work) {
  const profiles = (await everyone()).sort((a, b) => (b.id === session.id) - (a.id === session.id));
  let failure;
  for (const profile of profiles.filter((each) => !each.expired)) {
    await work(profile).catch(async (error) => {
      if (error.status === 401) await expire(profile);
      else failure ||= error;
    });
  }
  if (failure) throw failure;
}

async function expire({ id, key, person }) {
  if ((await get("profiles", id))?.key !== key) return;
  if (person.web) await wipe(id, ["states", "tasks", "last"]);
  await update(id, { expired: true });
}

async function submit(profile, items) {
  if (!items.length) return;
  try {
    const { receipts } = await post("submit", { submissions: items.map((i) => i.submission) }, profile.key);
    if (!Array.isArray(receipts)) throw new NoReply();
    await settle(profile.id, receipts);
  } catch (error) {
    if (![400, 413].includes(error.status)) throw error;
    if (items.length === 1) return refuse(profile, items[0], error);
    for (const item of items) await submit(profile, [item]);
  }
}

const refuse = (profile, item, error) =>
  settle(profile.id, [{ id: item.submission.id, outcome: "invalid", error: error.said }]);

const unsent = async ({ id }, spoken) =>
  (await itemsOf(id)).filter(
    ({ problem, task, submission }) => !problem && Boolean(heard(task.steps, submission.answer)) === spoken,
  );

async function sendConsent({ id, key, consent }) {
  const { version, language, purposes } = consent;
  await post("consent", { version, language, purposes }, key).catch((error) => {
    if (!(error instanceof Refused && [400, 403].includes(error.status))) throw error;
  });
  due.add(id);
}

async function fetchTasks(profile, more) {
  const wanted = await wishes(profile);
  if (profile.person.web && profile.id !== session.id) wanted.work = wanted.review = false;
  const state = await post("tasks", { ...wanted, more }, profile.key);
  if (!state.person) throw new NoReply();
  await receive(profile.id, state);
}

async function sendText(profile) {
  if (profile.consent?.sent === false) await sendConsent(profile);
  const items = await unsent(profile, false);
  while (items.length) await submit(profile, items.splice(0, TEXTS_AT_ONCE));
  if (!due.delete(profile.id)) return;
  await fetchTasks(profile).catch((error) => {
    due.add(profile.id);
    throw error;
  });
  if (profile.consent && (await get("profiles", profile.id))?.consent?.id === profile.consent.id) {
    await update(profile.id, { consent: null });
  }
}

async function sendSpoken(profile) {
  const ready = [];
  for (const item of await unsent(profile, true)) {
    const recording = await get("recordings", [profile.id, item.submission.id]);
    try {
      if (recording) await upload(recording, profile.key);
      ready.push(item);
    } catch (error) {
      if (![400, 413].includes(error.status)) throw error;
      await refuse(profile, item, error);
    }
    if (ready.length === RECORDINGS_AT_ONCE) await submit(profile, ready.splice(0));
  }
  await submit(profile, ready);
}

/** Never throws: `status` says how it went. Resolves when the text is through and the tasks have come. */
export async function sync(refreshed = []) {
  clearTimeout(timer);
  for (const id of refreshed) due.add(id);
  status.running++;
  announce();
  const text = inLane("text", () => forEveryone(sendText));
  const rest = [
    text.finally(() => inLane("recordings", () => forEveryone(sendSpoken))),
    text.finally(() => inLane("downloads", () => tidy().then(() => forEveryone(stock)))),
  ];
  Promise.allSettled(rest).then(finish);
  await text.catch((error) => {
    status.failure = error;
  });
}

function finish(lanes) {
  status.failure = lanes.find((lane) => lane.reason)?.reason;
  status.running--;
  if (status.failure) syncAfter(retry * (1 + Math.random()));
  retry = status.failure ? Math.min(2 * retry, LAST_RETRY) : FIRST_RETRY;
  announce();
}

export function syncAfter(seconds, refreshed = []) {
  clearTimeout(timer);
  for (const id of refreshed) due.add(id);
  timer = setTimeout(() => navigator.onLine && sync(), seconds * 1000);
}

export const syncEveryone = async () => sync((await everyone()).map((profile) => profile.id));

export async function takeMore(profile) {
  await inLane("more", () => fetchTasks(profile, true));
  sync();
}
