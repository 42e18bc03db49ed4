// The outbox as a file, and the reply that comes back, for a phone that never has a signal.

import { receive, wishes } from "./hand.js";
import { asBlob } from "./media.js";
import { itemsOf, settle } from "./outbox.js";
import { t } from "./phrases.js";
import { everyone } from "./profiles.js";
import { holder, seal, sha256 } from "./secrets.js";
import { announce, get, put, SLUG } from "./store.js";
import { Trouble } from "./trouble.js";

const line = (value) => new Blob([JSON.stringify(value), "\n"]);

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(asBlob(file));
  });

export async function pack() {
  const lines = [line({ kusanya: "outbox", format: 1, project: SLUG })];
  const packed = new Set();
  for (const profile of await everyone()) {
    const items = (await itemsOf(profile.id)).filter((item) => !item.problem);
    for (const item of items) {
      const recording = await get("recordings", [profile.id, item.submission.id]);
      if (!recording || packed.has(recording.hash)) continue;
      packed.add(recording.hash);
      lines.push(line({ media: recording.hash, data: await base64(recording) }));
    }
    const submissions = items.map((item) => item.submission);
    const { changes } = (await get("states", [profile.id]))?.consent || {};
    const consent = profile.consent?.sent === false ? { ...profile.consent, changes } : null;
    const body = JSON.stringify({ submissions, consent, ...(await wishes(profile)) });
    lines.push(line({ holder: await holder(profile.key), body, seal: await seal(profile.key, body) }));
  }
  const saved = (await get("phone", "saved")) || 0;
  return new File(lines, `kusanya-${SLUG}-${saved}.txt`, { type: "text/plain" });
}

/** Line by line, since a file with recordings can be larger than a phone's memory. */
async function* linesOf(file) {
  const reader = file.stream().getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let piece = await reader.read(); piece.value; piece = await reader.read()) {
    const lines = decoder.decode(piece.value, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines.filter((text) => text.trim());
  }
  if (rest.trim()) yield rest;
}

async function takeMedia({ media, type, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  if ((await sha256(bytes)) === media) await put("media", media, { type, data: bytes.buffer });
}

export async function unpack(file) {
  const start = await file.slice(0, 200).text();
  if (!/^\s*\{.*"kusanya": ?"reply"/.test(start) || !start.includes(`"${SLUG}"`)) {
    throw new Trouble(t("This is not a reply file. Choose the file that your coordinator sent back."));
  }
  const damaged = new Trouble(t("This file is damaged. Ask your coordinator for it again."));
  const profiles = new Map();
  for (const profile of await everyone()) profiles.set(await holder(profile.key), profile);
  let opened = false;
  try {
    for await (const text of linesOf(file)) {
      const entry = JSON.parse(text);
      const profile = profiles.get(entry.holder);
      if (!profile) continue;
      if (entry.seal !== (await seal(profile.key, entry.body))) throw damaged;
      const { receipts = [], state } = JSON.parse(entry.body);
      await settle(profile.id, receipts);
      if (state) await receive(profile.id, state, true);
      opened = true;
    }
    if (!opened) throw new Trouble(t("This reply is for another phone."));
    // Receipts go first, since they make room.
    for await (const text of linesOf(file)) {
      const entry = JSON.parse(text);
      if (entry.media) await takeMedia(entry);
    }
  } catch (error) {
    throw ["SyntaxError", "InvalidCharacterError"].includes(error.name) ? damaged : error;
  }
  announce();
}
