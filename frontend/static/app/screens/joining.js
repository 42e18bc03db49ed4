// Joining by a code, or coming back on another phone.

import { AS_TYPED, button, field, form, h, notice, pinBox, select } from "../dom.js";
import { go } from "../frame.js";
import { speech, t } from "../phrases.js";
import { admit, myState, phoneId } from "../profiles.js";
import { plainDigits, random, SECURE } from "../secrets.js";
import { post } from "../server.js";
import { sync } from "../sync.js";
import { Trouble } from "../trouble.js";
import { begin } from "./people.js";

export function join(_visit, given = "") {
  const box = h("input.pin", { ...AS_TYPED, autocapitalize: "characters", dir: "ltr", value: given });
  box.dataset.first = "";
  return form(
    () => lookUp(box.value),
    h("h1", t("Join with a code")),
    !SECURE && notice(t("This address does not start with https, so the app cannot record or work offline.")),
    field(t("Code"), box, t("Your coordinator gives you this.")),
    h("div.actions", button("", "next", t("Next"))),
  );
}

export async function lookUp(typed) {
  const code = plainDigits(decodeURIComponent(typed.split("#code=")[1] || "") || typed);
  await go("introduce", code, await post("invitation", { code, phone: await phoneId() }));
}

/** Two boxes for a new PIN, and a function that reads them. */
export function newPin() {
  const boxes = [pinBox(), pinBox()];
  const read = () => {
    const [pin, again] = boxes.map((box) => plainDigits(box.value));
    if (pin !== again) throw new Trouble(t("The two PINs differ. Type them again."));
    return pin;
  };
  const help = t("4 or more digits. Keep it secret.");
  return [[field(t("Choose a PIN"), boxes[0], help), field(t("The same PIN again"), boxes[1])], read];
}

export function introduce(_visit, code, invitation, returning = false) {
  const { project, person, dialects = [] } = invitation;
  // One key for every try, so that a reply that was lost does not make a second person.
  const key = random(32);
  const name = h("input", { ...AS_TYPED, autocapitalize: "words", dir: "auto" });
  const dialect = select([["", t("Not sure")], ...dialects.map((each) => [each.id, each.name])]);
  const known = pinBox();
  const [pinFields, readPin] = returning
    ? [field(t("PIN"), known), () => plainDigits(known.value)]
    : newPin();

  async function enter() {
    const [pin, language] = [readPin(), speech.language.tag];
    const body = { key, phone: await phoneId(), code, name: name.value, pin, language, returning };
    const reply = await post("join", { ...body, dialect: Number(dialect.value) || undefined });
    const id = await admit(reply.person, key, pin, { language, working: true });
    await sync([id]);
    await begin(id);
    if ((await myState()).consent?.needed) await go("consent");
  }

  const other = () => go("introduce", code, invitation, !returning);
  return form(
    enter,
    h("h1", h("bdi", project)),
    person ? h("p.prompt", h("bdi", person)) : field(t("Your name"), name),
    pinFields,
    !returning && dialects.length && field(t("Your dialect"), dialect),
    h("div.actions", button("", "next", returning ? t("Sign in") : t("Join"))),
    !person && button(".bare", "person", returning ? t("I am new here") : t("I have joined before"), other),
  );
}
