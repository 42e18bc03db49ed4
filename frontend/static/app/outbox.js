// Drafts, and answers until the server has them. An answer's submission never changes once it is saved.

import { uuid } from "./secrets.js";
import { announce, getAll, keep, owned, read, transact } from "./store.js";

export const itemsOf = async (id) => (await getAll("outbox", owned(id))).sort((a, b) => a.order - b.order);

/** A recording is stored under the name of what holds it: a draft, an item's id, or "last". */
export const load = (store, key, name = key[1]) =>
  read(async (db) => {
    const found = await db.get(store, key);
    return found && { ...found, recording: await db.get("recordings", [key[0], name]) };
  });

const setRecording = (db, key, recording) =>
  recording ? db.put("recordings", key, recording) : db.delete("recordings", key);

async function drop(db, store, key) {
  await db.delete(store, key);
  await db.delete("recordings", key);
}

async function enqueue(db, id, submission, task) {
  const order = ((await db.get("phone", "saved")) || 0) + 1;
  await db.put("phone", "saved", order);
  await db.put("outbox", [id, submission.id], { order, submission, task });
}

/** The name of the draft in which a refused item is mended. */
export const mending = (item) => `mending ${item}`;

/** A sync may have dropped the task just before its draft was started, so it is put back. */
export const saveDraft = (key, task, { recording, ...draft }) =>
  keep(async (db) => {
    if (key[1] === task.id && !(await db.count("answered", key))) await db.put("tasks", key, task);
    await db.put("drafts", key, draft);
    if (recording !== undefined) await setRecording(db, key, recording);
  });

/**
 * Save an answer, and take away its task and its draft, all at once. `name` is the task's id, or an id that
 * an offer got with its draft, so that two tabs cannot send one answer twice. `mends` is a refused item's id.
 */
export async function save(id, { task, name, draft, answer, recording, seconds, offer, mends }) {
  const skipped = !Object.keys(answer).length && !mends;
  await keep(async (db) => {
    await drop(db, "drafts", [id, draft]);
    await db.delete("tasks", [id, name]);
    if (mends) await drop(db, "outbox", [id, mends]);
    const before = await db.get("answered", [id, name]);
    // A tab that still shows an answered task must not skip the answer away.
    if (before && skipped) return;
    const content = JSON.stringify([answer, offer]);
    if (before?.content === content && !mends) return;
    const attempt = before ? before.attempt + 1 : 0;
    const submission = { id: uuid(), task: task.id, offer, answer, attempt, seconds };
    const choices = task.steps.flatMap((step) => step.choices?.filter((c) => c.value === answer[step.name]));
    await db.put("answered", [id, name], { attempt, content, choices: choices.filter((c) => c?.say) });
    await enqueue(db, id, submission, task);
    await setRecording(db, [id, submission.id], recording);
    if (offer) return;
    const previous = await db.get("last", [id]);
    if (previous) await drop(db, "drafts", [id, previous.task.id]);
    await db.put("last", [id], { submission, task });
    await setRecording(db, [id, "last"], recording);
  });
  announce();
}

/** `past` is a rejected answer. */
export async function saveAppeal(id, past, remark) {
  const submission = { id: uuid(), appeal: past.id, answer: { remark } };
  await keep((db) => enqueue(db, id, submission, { prompt: { text: past.prompt }, steps: [] }));
  announce();
}

/** Only a `stored` receipt deletes anything. */
export async function settle(id, receipts) {
  await transact(async (db) => {
    for (const receipt of receipts) {
      const key = [id, String(receipt.id)];
      const item = await db.get("outbox", key);
      if (!item) continue;
      if (receipt.outcome === "stored") {
        await drop(db, "outbox", key);
        await drop(db, "drafts", [id, mending(receipt.id)]);
      } else {
        const problem = ["invalid", "conflict"].includes(receipt.outcome);
        await db.put("outbox", key, { ...item, error: receipt.error, problem });
      }
    }
  });
  announce();
}

/** Its task may then be given again. */
export async function discard(id, { submission }) {
  await transact(async (db) => {
    await drop(db, "outbox", [id, submission.id]);
    await drop(db, "drafts", [id, mending(submission.id)]);
    if (!submission.task) return;
    const key = [id, submission.task];
    const before = await db.get("answered", key);
    // An earlier attempt may stand on the server, so only the memory of this one's content goes.
    if (before?.attempt) await db.put("answered", key, { ...before, content: null });
    else await db.delete("answered", key);
  });
  announce();
}
