// Playing one sentence's span of the text's recording, and showing which sentence is heard.
export const player = document.getElementById("player");
let until = Number.POSITIVE_INFINITY;

const seconds = (milliseconds) => (milliseconds ? milliseconds / 1000 : Number.NaN);

function start(end) {
  until = end;
  // It is refused if a pause comes first, or for a fault that the `error` event reports.
  player.play().catch(() => {});
}

export function play(line) {
  if (!player) return;
  if (!player.paused && line.classList.contains("playing")) return player.pause();
  if (!line.dataset.start) return playOn();
  player.currentTime = seconds(line.dataset.start);
  start(seconds(line.dataset.end) || Number.POSITIVE_INFINITY);
}

export function playOn() {
  if (player?.paused) start(Number.POSITIVE_INFINITY);
  else player?.pause();
}

export function now() {
  const whole = Math.round(player.currentTime * 1000);
  return `${Math.floor(whole / 60_000)}:${((whole % 60_000) / 1000).toFixed(3).padStart(6, "0")}`;
}

// `timeupdate` alone comes four times a second, which would let the next word be heard.
function watch() {
  if (player.currentTime >= until) player.pause();
  else if (!player.paused) requestAnimationFrame(watch);
}

function follow() {
  if (player.currentTime >= until) player.pause();
  for (const line of document.querySelectorAll(".shown")) {
    const { start, end } = line.dataset;
    const heard = seconds(start) <= player.currentTime && !(seconds(end) < player.currentTime);
    line.classList.toggle("playing", heard && !player.paused);
  }
}

player?.addEventListener("playing", watch);
player?.addEventListener("timeupdate", follow);
player?.addEventListener("pause", () => {
  until = Number.POSITIVE_INFINITY;
  follow();
});
player?.addEventListener("error", () => {
  const trouble = document.getElementById("trouble");
  trouble.textContent =
    "The recording cannot be played: check the connection, or attach it as WAV, FLAC or MP3.";
  trouble.hidden = false;
});
addEventListener("click", ({ target }) => {
  if (target.closest("[data-do=play]")) play(target.closest(".shown"));
});
