// The tasks that a person holds.

import { announce, keep, owned, read } from "./store.js";

export const mediaOf = ({ prompt, review }) =>
  [prompt?.audio, prompt?.picture, review && heard(review.steps, review.answer)].filter(Boolean);

/** The hash of an answer's recording. */
export const heard = (steps, answer) => answer[steps.find((step) => step.type === "audio")?.name];

/** Started tasks come first, then those whose files are on the phone, each in the server's order. */
export const tasksOf = (id) =>
  read(async (db) => {
    const stored = new Set(await db.getAllKeys("media"));
    const started = new Set((await db.getAllKeys("drafts", owned(id))).map((key) => key[1]));
    const places = new Map((await db.get("states", [id]))?.held?.map((task, place) => [task, place]));
    const rank = (task) =>
      started.has(task.id) ? 0 : mediaOf(task).every((hash) => stored.has(hash)) ? 1 : 2;
    const tasks = await db.getAll("tasks", owned(id));
    return tasks.sort((a, b) => rank(a) - rank(b) || places.get(a.id) - places.get(b.id));
  });

/** The body of a request for tasks. */
export const wishes = (profile) =>
  read(async (db) => {
    const held = (await db.getAllKeys("tasks", owned(profile.id))).map((key) => key[1]);
    const unsent = (await db.getAll("outbox", owned(profile.id))).filter((item) => !item.problem);
    return {
      have: [...held, ...unsent.map((item) => item.task.id).filter(Boolean)],
      work: Boolean(profile.working),
      review: Boolean(profile.reviewing),
      language: profile.language,
    };
  });

const agree = (own, given) =>
  own.version === given?.version && `${[...own.purposes].sort()}` === `${given.purposes}`;

/** A file may be an old one, so it takes away no task that is newer than all of its own. */
export async function receive(id, { tasks = [], ...state }, fromFile) {
  const held = new Set(state.held);
  const newest = fromFile ? Math.max(0, ...held) : Infinity;
  await keep(async (db) => {
    const profile = await db.get("profiles", id);
    if (!profile) return;
    const before = await db.get("states", [id]);
    for (const key of await db.getAllKeys("tasks", owned(id))) {
      if (!held.has(key[1]) && key[1] <= newest && !(await db.count("drafts", key))) {
        await db.delete("tasks", key);
      }
    }
    for (const task of tasks) {
      if (!(await db.count("answered", [id, task.id]))) await db.put("tasks", [id, task.id], task);
    }
    // A draft or an unsent answer can outlive its campaign.
    for (const part of ["campaigns", "languages"]) state[part] = { ...before?.[part], ...state[part] };
    // So can the price of one.
    if (state.pay) state.pay.decimals = { ...before?.pay?.decimals, ...state.pay.decimals };
    if (fromFile && profile.consent && agree(profile.consent, state.consent.given)) profile.consent = null;
    await db.put("states", [id], state);
    await db.put("profiles", id, { ...profile, person: state.person });
  });
  announce();
}
