// Playing a recording.

import { button, fill, h, report } from "./dom.js";
import { icon } from "./icons.js";
import { asBlob } from "./media.js";
import { t } from "./phrases.js";
import { Trouble } from "./trouble.js";

const LONG = 8;
let playing;

export const hush = () => playing?.pause();

/** `fetchFile` is called at the first press. A long recording gets a slider. */
export function player(visit, label, fetchFile, key) {
  const audio = new Audio();
  const slider = h("input", { type: "range", step: "any", value: 0, hidden: true, "aria-label": label });
  const toggle = button(".plain", "sound", label, play, key);
  async function play() {
    if (!audio.paused) return audio.pause();
    audio.src ||= URL.createObjectURL(asBlob(await fetchFile()));
    hush();
    playing = audio;
    audio.play().catch((error) => {
      if (error.name !== "AbortError") report(new Trouble(t("This phone cannot play the recording.")));
    });
  }
  audio.onplay = audio.onpause = () =>
    fill(toggle, icon(audio.paused ? "sound" : "pause"), [...toggle.children].slice(1));
  audio.ontimeupdate = () => {
    slider.hidden = !(Number.isFinite(audio.duration) && audio.duration > LONG);
    slider.max = audio.duration;
    slider.value = audio.currentTime;
  };
  slider.oninput = () => {
    audio.currentTime = slider.value;
  };
  visit.endings.push(() => {
    audio.pause();
    URL.revokeObjectURL(audio.src);
  });
  return h("div.player", toggle, slider);
}
