// The interface's language. Catalogues are kept on the phone, and English fills their gaps.

import { ask } from "./server.js";
import { get, put } from "./store.js";

const ENGLISH = { tag: "en", name: "English" };
let catalogue = new Map();

export const speech = { language: ENGLISH, languages: [ENGLISH] };

/** For a phrase that the server sent. Isolates keep a name in another script from reordering the rest. */
export const say = (phrase, values = {}) =>
  (catalogue.get(phrase) || phrase).replace(/\{(\w+)\}/g, (blank, name) => {
    const value = values[name] ?? blank;
    return speech.language.rtl && typeof value === "string" ? `\u2068${value}\u2069` : value;
  });

/** For the app's own phrases, which are gathered from its source: give it a literal. */
export const t = say;

/** The phone's copy at once if there is one, and a fresh one for next time. */
async function kept(path) {
  const fresh = ask(path).then((value) =>
    put("phone", path, value).then(
      () => value,
      () => value,
    ),
  );
  fresh.catch(() => {});
  return (await get("phone", path)) || fresh;
}

export async function loadLanguages() {
  speech.languages = await kept("phrases/").catch(() => [ENGLISH]);
}

export function browserLanguage() {
  const wanted = navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]]);
  return wanted.find((tag) => speech.languages.some((language) => language.tag === tag)) || "en";
}

export async function speak(tag) {
  const language = speech.languages.find((each) => each.tag === tag) || ENGLISH;
  catalogue = new Map(language.tag === "en" ? [] : Object.entries(await kept(`phrases/${tag}.json`)));
  speech.language = language;
  document.documentElement.lang = language.tag;
  document.documentElement.dir = language.rtl ? "rtl" : "ltr";
}
