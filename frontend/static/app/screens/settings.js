// A person's language, consent and PIN; installing; leaving the phone.

import { button, field, form, h, pinBox, tell } from "../dom.js";
import { go } from "../frame.js";
import { itemsOf } from "../outbox.js";
import { t } from "../phrases.js";
import { admit, forget, me, myState } from "../profiles.js";
import { plainDigits } from "../secrets.js";
import { post } from "../server.js";
import { announce } from "../store.js";
import { Trouble } from "../trouble.js";
import { newPin } from "./joining.js";
import { lock } from "./people.js";

let installer;

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installer = event;
  announce();
});

/** Safari has no prompt, and clears the storage of a site that is not installed. */
export function installButton() {
  const install = async () => {
    if (!installer)
      return tell(t("Tap Share, then Add to Home Screen. Send your work first, and join again there."));
    installer.prompt();
    installer = null;
    announce();
  };
  return (
    (installer || navigator.standalone === false) && button(".row", "add", t("Install the app"), install)
  );
}

async function leave() {
  const { id, key } = await me();
  const unsent = new Trouble(t("You have unsent work. Send it first."));
  if ((await itemsOf(id)).length) throw unsent;
  if (!confirm(t("Remove your name and drafts from this phone? Your sent work stays in the project.")))
    return;
  await post("leave", {}, key).catch((error) => {
    if (error.status !== 401) throw error;
  });
  if (!(await forget(id))) throw unsent;
  await lock();
}

export async function settings() {
  const { person } = await me();
  return [
    h("h1", t("Settings")),
    button(".row", "globe", t("Language"), () => go("language")),
    (await myState()).consent && button(".row", "shield", t("Your consent"), () => go("consent")),
    !person.web && button(".row", "lock", t("Change my PIN"), () => go("changePin")),
    person.web && button(".row", "person", t("Switch person"), lock),
    button(".row", "close", t("Remove me from this phone"), leave),
  ];
}

export function changePin() {
  const old = pinBox();
  const [fields, readPin] = newPin();
  const change = async () => {
    const [{ key }, pin] = [await me(), readPin()];
    const { person } = await post("pin", { old: plainDigits(old.value), pin }, key);
    await admit(person, key, pin);
    await go();
    tell(t("Your PIN has been changed."), "good");
  };
  const submit = h("div.actions", button("", "check", t("Change my PIN")));
  return form(change, h("h1", t("Change my PIN")), field(t("Your old PIN"), old), fields, submit);
}
