// Prompts' recordings and pictures, kept for when there is no network.

import { mediaOf } from "./hand.js";
import { everyone, me } from "./profiles.js";
import { Refused, request } from "./server.js";
import { get, getAll, owned, put, read, room, transact } from "./store.js";

/** Files are stored as bytes, since some browsers lose a stored Blob. */
export const asBlob = ({ data, type }) => new Blob([data], { type });

async function download(hash, task, key) {
  const blob = await request(`media/${hash}${task ? `?task=${task}` : ""}`, { key });
  const file = { type: blob.type, data: await blob.arrayBuffer() };
  if (!room.short) {
    await put("media", hash, file).catch(() => {
      room.short = true;
    });
  }
  return file;
}

export const fileOf = async (hash, task) =>
  (await get("media", hash)) || download(hash, task, (await me()).key);

/** By hash, the task that lets the person fetch each file that they need. */
async function needs({ id }) {
  const { consent, campaigns = {} } = (await get("states", [id])) || {};
  const last = await get("last", [id]);
  const tasks = await getAll("tasks", owned(id));
  const spoken = [consent?.terms, ...tasks.map((task) => campaigns[task.campaign])];
  return new Map([
    ...spoken.filter((each) => each?.audio).map((each) => [each.audio, null]),
    ...[...tasks, ...(last ? [last.task] : [])].flatMap((task) =>
      mediaOf(task).map((hash) => [hash, task.id]),
    ),
  ]);
}

export async function stock(profile) {
  const stored = new Set(await read((db) => db.getAllKeys("media")));
  for (const [hash, task] of await needs(profile)) {
    if (stored.has(hash) || room.short) continue;
    await download(hash, task, profile.key).catch((error) => {
      if (!(error instanceof Refused && [403, 404].includes(error.status))) throw error;
    });
  }
}

export async function tidy() {
  const stored = await read((db) => db.getAllKeys("media"));
  const needed = await Promise.all((await everyone()).map(needs));
  const spare = stored.filter((hash) => !needed.some((files) => files.has(hash)));
  if (spare.length) await transact((db) => Promise.all(spare.map((hash) => db.delete("media", hash))));
}
