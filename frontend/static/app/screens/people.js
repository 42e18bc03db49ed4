// Who is using the phone, and in which language.

import { button, field, form, h, notice, pinBox, tell } from "../dom.js";
import { go } from "../frame.js";
import { speak, speech, t } from "../phrases.js";
import { everyone, opens, penalty, renew, session, update } from "../profiles.js";
import { plainDigits } from "../secrets.js";
import { get, put, SLUG } from "../store.js";
import { sync } from "../sync.js";
import { Trouble } from "../trouble.js";

const AWAY = 600_000;

export const speakIfAble = (tag) => speak(tag).catch(() => {});

/** Open the app for someone who has shown who they are. */
export async function begin(id, ...screen) {
  const profile = await get("profiles", id);
  session.id = id;
  sessionStorage.setItem(SLUG, id);
  localStorage.removeItem(`${SLUG} locked`);
  if (!profile.person.web) navigator.storage?.persist?.();
  if (profile.language !== speech.language.tag) await speakIfAble(profile.language);
  await go(...screen);
  sync([id]);
}

export function lock() {
  sessionStorage.removeItem(SLUG);
  localStorage.setItem(`${SLUG} locked`, "yes");
  return go("people");
}

/** A phone seldom closes an app, so whoever picks up a shared one would work under the last name. */
export function lockWhenAway() {
  let left;
  document.addEventListener("visibilitychange", async () => {
    // The date, since a stopwatch stops while the phone sleeps.
    const away = Math.abs(Date.now() - left) > AWAY;
    left = document.hidden ? Date.now() : undefined;
    if (!away) return;
    const withPins = (await everyone()).filter(({ person }) => !person.web);
    if (withPins.length > 1 && withPins.some(({ id }) => id === session.id)) await lock();
  });
}

/** Who needs no PIN at a start: the phone's only user unless they locked it, or this tab's web user. */
export function resumable(profiles) {
  const web = profiles.find(({ id, person }) => person.web && id === sessionStorage.getItem(SLUG));
  return web || (profiles.length === 1 && !localStorage.getItem(`${SLUG} locked`) && profiles[0]);
}

export function language(_visit, after = () => go()) {
  const choose = async (tag) => {
    await speak(tag);
    await put("phone", "language", tag);
    if (session.id) {
      await update(session.id, { language: tag });
      sync([session.id]);
    }
    await go("language", after);
  };
  const choices = speech.languages.map(({ tag, name }) => {
    const choice = button(".plain", null, h("bdi", { lang: tag }, name), () => choose(tag));
    choice.setAttribute("aria-pressed", tag === speech.language.tag);
    return choice;
  });
  const next = async () => {
    await put("phone", "language", speech.language.tag);
    await after();
  };
  return [
    h("h1", t("Choose your language")),
    h("div.choices.down", choices),
    speech.language.machine &&
      h("p.quiet", t("A computer model wrote this translation. It may have mistakes.")),
    h("div.actions", button("", "next", t("Next"), next)),
  ];
}

export const nameOf = ({ person }) => [
  h("bdi", person.name),
  person.scribe && h("small", t("Entered by {name}", { name: person.scribe })),
];

export async function people() {
  session.id = null;
  const profiles = await everyone();
  const open = (profile) => (profile.person.web ? begin(profile.id) : go("unlock", profile.id));
  return [
    h("h1", profiles.length ? t("Who are you?") : t("Welcome")),
    profiles.map((profile) => button(".row.big", "person", nameOf(profile), () => open(profile))),
    button(profiles.length ? ".row" : ".row.main", "add", t("Join with a code"), () => go("join")),
    button(".row", "globe", t("Language"), () => go("language")),
  ];
}

/** With `renewing`, the server checks the PIN, and the key works again. */
export async function unlock(visit, id, renewing) {
  const profile = await get("profiles", id);
  if (profile.language !== speech.language.tag) await speakIfAble(profile.language);
  const box = pinBox();
  const countdown = h("p.quiet");
  let wait = renewing ? 0 : penalty(profile);
  const tick = () => {
    countdown.textContent = wait > 0 ? t("Seconds to wait: {count}", { count: wait }) : "";
  };
  const timer = setInterval(() => tick(wait--), 1000);
  visit.endings.push(() => clearInterval(timer));
  box.dataset.first = "";
  tick();

  async function check() {
    const pin = plainDigits(box.value);
    if (wait > 0) throw new Trouble(t("Too many wrong PINs. Wait, then try again."));
    if (renewing) await renew(profile, pin);
    else if (!(await opens(profile, pin))) {
      await go("unlock", id);
      return tell(t("That PIN is wrong."), "bad");
    } else if (profile.expired) await renew(profile, pin).catch(() => {});
    await begin(id);
  }

  const forgot = notice(t("Ask your coordinator for a personal code. Your unsent work stays on this phone."));
  return form(
    check,
    h("h1", nameOf(profile)),
    field(t("PIN"), box),
    countdown,
    h("div.actions", button("", "lock", t("Sign in"))),
    h(
      "details",
      h("summary", t("I forgot my PIN")),
      forgot,
      button(".plain", "add", t("Join with a code"), () => go("join")),
    ),
  );
}
