// Sending a long recording as a request's whole body, with its progress.
import { token, troubles } from "./server.js";

const form = document.getElementById("recording");
const [notice, bar] = [form.querySelector("[role=alert]"), form.querySelector("progress")];

function show(trouble, sending = false) {
  [notice.textContent, notice.hidden, bar.hidden] = [trouble, !trouble, !sending];
  for (const button of form.querySelectorAll("button")) button.disabled = sending;
}

function send(address, file) {
  const request = new XMLHttpRequest();
  request.open("POST", address);
  request.responseType = "json";
  for (const header of Object.entries({ ...token(), "Content-Type": "application/octet-stream" }))
    request.setRequestHeader(...header);
  request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
  request.onloadend = () => {
    const { next, error } = request.response ?? {};
    show(next ? "" : (error ?? troubles(request.status)));
    if (next) location.assign(next);
  };
  show("", true);
  request.send(file);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [file] = form.elements.sound.files;
  if (file.size > form.dataset.most) show(form.dataset.refusal);
  else send(form.action, file);
});
form.elements.remove?.addEventListener("click", () => {
  if (confirm("Delete the recording? This cannot be undone.")) send(`${form.action}?remove`);
});
addEventListener("beforeunload", (event) => {
  if (!bar.hidden) event.preventDefault();
});
