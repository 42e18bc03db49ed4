// The people on this phone, and who is using it.

import { lockFor, random, SECURE } from "./secrets.js";
import { post } from "./server.js";
import { announce, get, getAll, keep, owned, PERSONAL, transact } from "./store.js";

const FREE_GUESSES = 3;
const LONGEST_WAIT = 300;

/** The id of the profile that is unlocked in this tab. */
export const session = { id: null };
export const everyone = () => getAll("profiles");
export const me = () => get("profiles", session.id);
export const myState = async () => (await get("states", [session.id])) || {};

export const phoneId = () =>
  keep(async (db) => {
    const id = (await db.get("phone", "id")) || random(16);
    await db.put("phone", "id", id);
    return id;
  });

export async function update(id, changes) {
  await keep(async (db) => {
    const profile = await db.get("profiles", id);
    if (profile) await db.put("profiles", id, { ...profile, ...changes });
  });
  announce();
}

/** Someone who is here already gets the new key and PIN, and keeps their outbox. */
export async function admit(person, key, pin, changes) {
  const id = [person.id, person.web ? "web" : "pin", person.scribe].join(" ");
  const lock = pin && SECURE ? await lockFor(pin) : null;
  await keep(async (db) => {
    const before = await db.get("profiles", id);
    await db.put("profiles", id, { ...before, id, person, key, lock, wrong: 0, expired: false, ...changes });
  });
  return id;
}

/** Seconds to sit out before a guess. A timer counts them, so changing the clock does not help. */
export const penalty = ({ wrong }) =>
  wrong < FREE_GUESSES ? 0 : Math.min(5 * 2 ** (wrong - FREE_GUESSES), LONGEST_WAIT);

export async function renew(profile, pin) {
  const { person } = await post("renew", { pin }, profile.key);
  await admit(person, profile.key, pin);
}

export async function opens(profile, pin) {
  if (!profile.lock) return renew(profile, pin).then(() => true);
  const right = (await lockFor(pin, profile.lock.salt)).hash === profile.lock.hash;
  const { wrong } = await get("profiles", profile.id);
  if (wrong || !right) await update(profile.id, { wrong: right ? 0 : wrong + 1 });
  return right;
}

export async function wipe(id, stores = PERSONAL) {
  await transact((db) => Promise.all(stores.map((store) => db.delete(store, owned(id)))));
  announce();
}

/** Nothing happens while the person has unsent work. */
export const forget = (id) =>
  transact(async (db) => {
    if (await db.count("outbox", owned(id))) return false;
    await Promise.all([db.delete("profiles", id), ...PERSONAL.map((store) => db.delete(store, owned(id)))]);
    return true;
  });
