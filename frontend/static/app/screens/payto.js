// Choosing where pay goes. What is typed here goes straight to the server, and is never kept on the phone.

import { AS_TYPED, button, field, form, h, pinBox, tell } from "../dom.js";
import { go } from "../frame.js";
import { say, t } from "../phrases.js";
import { me, myState } from "../profiles.js";
import { plainDigits } from "../secrets.js";
import { post } from "../server.js";
import { sync } from "../sync.js";

export const destination = ({ destination: place }) =>
  place ? [h("bdi", place.name), " ", h("bdi", { dir: "ltr" }, place.account)] : t("Not chosen yet");

function asking({ id, key, person }, method) {
  // Not the input's own type, by which a shared phone's browser would offer someone else's number.
  const boxes = method.fields.map(({ name, type }) =>
    h("input", { ...AS_TYPED, inputmode: type, dir: name === "account" ? "ltr" : "auto" }),
  );
  const pin = pinBox();
  async function save() {
    const values = Object.fromEntries(method.fields.map(({ name }, place) => [name, boxes[place].value]));
    await post("pay-to", { method: method.id, values, pin: plainDigits(pin.value) }, key);
    await sync([id]);
    await go("pay");
    tell(t("Your choice is saved."), "good");
  }
  return form(
    save,
    method.fields.map(({ label, required }, place) =>
      field(say(label), boxes[place], !required && t("Optional")),
    ),
    !person.web &&
      field(t("PIN"), pin, t("Your PIN for this app. Never give your mobile money or bank PIN.")),
    h("div.actions", button("", "check", t("Save"))),
  );
}

export async function payTo(_visit, chosen) {
  const { pay } = await myState();
  const method = pay.methods.length === 1 ? pay.methods[0] : chosen;
  // A method sends only its own currency, so the wrong one would leave them unpaid.
  const mixed = new Set([...pay.methods, ...(pay.totals || [])].map((each) => each.currency)).size > 1;
  const choices = pay.methods.map((each) => {
    const name = mixed ? `${each.name} (${each.currency})` : each.name;
    const choice = button(".plain", "money", h("bdi", name), () => go("payTo", each));
    choice.setAttribute("aria-pressed", each.id === method?.id);
    return choice;
  });
  return [
    h("h1", t("Where to send my pay")),
    pay.destination && h("p.card", destination(pay)),
    h("div.step.choices.down", choices),
    method && asking(await me(), method),
  ];
}
