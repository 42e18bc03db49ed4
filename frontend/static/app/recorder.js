// Recording speech.

import { button, fill, h, report } from "./dom.js";
import { t } from "./phrases.js";
import { hush, player } from "./player.js";
import { SECURE, sha256 } from "./secrets.js";
import { Trouble } from "./trouble.js";

const LONGEST = 600;
const KEPT_EVERY = 5000;
const FORMATS = { "audio/webm;codecs=opus": 24_000, "audio/mp4": 48_000 };

async function microphone() {
  if (!SECURE)
    throw new Trouble(t("Recording needs an address that starts with https. Tell your coordinator."));
  if (!window.MediaRecorder) throw new Trouble(t("This browser cannot record. Use Chrome or Safari."));
  // Filters made for calls cut off quiet sounds, which are part of the language.
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false };
  return navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Trouble(
      error.name === "NotAllowedError"
        ? t("The microphone is blocked. Allow it in the browser's settings for this site.")
        : t("The microphone cannot be used. Close other apps and try again."),
    );
  });
}

/** Shows the loudness and the time, and stops at the limit. Returns how to end that. */
function monitor(stream, meter, clock, stop) {
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 8192 });
  const samples = new Uint8Array(analyser.fftSize);
  const started = performance.now();
  context.createMediaStreamSource(stream).connect(analyser);
  const timer = setInterval(() => {
    const seconds = Math.floor((performance.now() - started) / 1000);
    analyser.getByteTimeDomainData(samples);
    meter.value = Math.sqrt(Math.max(0, Math.max(...samples) - 128) / 127);
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} / 10:00`;
    if (seconds >= LONGEST - 1) stop();
  }, 100);
  return () => {
    clearInterval(timer);
    context.close();
  };
}

/** `changed` gets the recording every few seconds, so that a closed tab loses little, and null on deletion. */
export function recorder(visit, recording, changed, optional) {
  const element = h("div.recorder");
  let machine;
  let kept = Promise.resolve();
  let ended;
  let left = false;

  function rest() {
    const remove = () => {
      recording = null;
      changed(null);
      rest();
    };
    const focused = element.contains(document.activeElement);
    fill(
      element,
      recording && player(visit, t("Listen"), () => recording),
      recording
        ? button(".plain", "microphone", t("Record again"), start)
        : button(".record", "microphone", t("Record"), start),
      recording && optional && button(".plain", "close", t("Delete"), remove),
    );
    if (focused) element.querySelector("button").focus();
  }

  async function keep(blob) {
    const data = await blob.arrayBuffer();
    recording = { type: blob.type, data, hash: await sha256(data) };
    changed(recording);
  }

  async function start() {
    hush();
    const stream = await microphone();
    const release = () => stream.getTracks().map((track) => track.stop());
    if (left) return release();
    const mimeType = Object.keys(FORMATS).find((type) => MediaRecorder.isTypeSupported(type));
    const pieces = [];
    const [meter, clock] = [h("meter", { "aria-label": t("Loudness") }), h("span", { dir: "ltr" })];
    machine = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: FORMATS[mimeType] });
    const unwatch = monitor(stream, meter, clock, stop);
    machine.ondataavailable = ({ data }) => {
      if (!data.size) return;
      pieces.push(data);
      kept = kept.then(() => keep(new Blob(pieces, { type: pieces[0].type }))).catch(report);
    };
    ended = new Promise((resolve) => {
      machine.onstop = () => {
        unwatch();
        release();
        resolve(kept.then(rest));
      };
    });
    machine.start(KEPT_EVERY);
    fill(element, button(".record.on", "stop", t("Stop"), stop), h("div.level", meter, clock));
    element.firstChild.focus();
  }

  function stop() {
    if (machine?.state === "recording") machine.stop();
    return ended;
  }

  visit.endings.push(() => {
    left = true;
    stop();
  });
  rest();
  return { element, stop };
}
