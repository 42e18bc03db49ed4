// Sending a recording in pieces, from wherever the server has got to.

import { ask, NoReply } from "./server.js";

const [SMALLEST, LARGEST] = [16_384, 262_144];
/** A piece grows while the signal holds, and is small again after a failure. */
let piece = 2 * SMALLEST;

export async function upload({ hash, data }, key) {
  const size = data.byteLength;
  const path = `uploads/${hash}`;
  let progress = size > piece ? await ask(path, { key }) : {};
  for (let setbacks = 0; !progress.done; ) {
    const offset = progress.received || 0;
    const [body, length] = [data.slice(offset, offset + piece), piece];
    piece = SMALLEST;
    progress = await ask(`${path}?offset=${offset}&size=${size}`, { key, method: "PUT", body });
    piece = Math.min(2 * length, LARGEST);
    if (!progress.done && !(progress.received > offset) && ++setbacks > 1) throw new NoReply();
  }
}
