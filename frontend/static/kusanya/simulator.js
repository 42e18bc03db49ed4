// The simulator's phone: each act is posted, and the server answers with the new bubbles.
const [log, form, text, quote, fault, record, voice] = [
  "log",
  "composer",
  "text",
  "quote",
  "fault",
  "record",
  "voice",
].map((id) => document.getElementById(id));
let about = "";
let sending = false;
let recorder;

function complain(sentence) {
  Object.assign(fault, { textContent: sentence, hidden: !sentence });
}

function replyTo(turn) {
  about = turn?.dataset.id ?? "";
  quote.hidden = !turn;
  quote.firstChild.textContent = turn?.querySelector(".said")?.textContent ?? "A recording or picture";
}

async function post(fields) {
  const body = new FormData(form);
  const after = log.lastElementChild?.dataset.id ?? "";
  for (const [name, value] of Object.entries({ about, after, ...fields })) body.set(name, value);
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (response?.ok && !response.redirected) return response.text();
  if (response?.headers.get("Content-Type")?.startsWith("text/plain")) throw new Error(await response.text());
  throw new Error("It could not be sent: check the connection and that you are signed in, and try again.");
}

/** Whether it went. A second press, while the first is on its way, does nothing. */
async function send(fields) {
  if (sending) return false;
  sending = true;
  try {
    log.insertAdjacentHTML("beforeend", await post(fields));
    complain("");
    replyTo(null);
    log.scrollTop = log.scrollHeight;
    return true;
  } catch (error) {
    complain(error.message);
    return false;
  } finally {
    sending = false;
  }
}

function focusNext() {
  const next = log.lastElementChild;
  const choices = next.querySelectorAll("[data-row]");
  // A task that is answered by writing offers only commands.
  const choosing = [...choices].some((choice) => !choice.dataset.row.includes(" command "));
  (next.querySelector("summary") ?? (choosing ? choices[0] : text)).focus({ preventScroll: true });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const written = text.value;
  if ((await send({ text: written })) && text.value === written) text.value = "";
});

log.addEventListener("click", async ({ target }) => {
  const [button, turn] = [target.closest("button"), target.closest(".turn")];
  if (button?.dataset.row) {
    if (!(await send({ about: turn.dataset.id, row: button.dataset.row }))) return;
    button.closest("details")?.removeAttribute("open");
    focusNext();
  } else if (button) {
    replyTo(turn);
    text.focus();
  }
});
log.addEventListener(
  "toggle",
  ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }),
  true,
);

quote.querySelector("button").addEventListener("click", () => {
  replyTo(null);
  text.focus();
});

document.getElementById("join")?.addEventListener("click", async ({ target }) => {
  if (!(await send({ join: "" }))) return;
  target.remove();
  focusNext();
});

document.getElementById("attach").addEventListener("click", () => voice.click());
voice.addEventListener("change", async () => {
  if (voice.files.length) await send({ voice: voice.files[0] });
  voice.value = "";
});

function showRecording(on) {
  record.classList.toggle("on", on);
  record.textContent = on ? "Stop and send" : "Record a voice note";
}

record.addEventListener("click", async () => {
  if (recorder?.state === "recording") return recorder.stop();
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    recorder = new MediaRecorder(stream, { audioBitsPerSecond: 32000 });
    recorder.ondataavailable = ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      showRecording(false);
      send({ voice: data });
    };
    recorder.start();
    showRecording(true);
  } catch {
    complain(
      "The microphone cannot be used: allow it in the browser, open this page over HTTPS, or attach a file.",
    );
  }
});

log.scrollTop = log.scrollHeight;
