// Keys for the letters that a phone's keyboard may lack.

import { fill, h } from "./dom.js";
import { t } from "./phrases.js";

export function letterKeys(box, letters, lang) {
  // Pressing a key must leave the caret and the phone's keyboard where they are.
  const keys = h("div.letters", { role: "group", dir: "auto", "aria-label": t("Special letters") });
  keys.onmousedown = (event) => event.preventDefault();
  const key = (attributes, text) => h("button.plain", { type: "button", ...attributes }, text);

  function insert(letter, capitals) {
    box.setRangeText(letter, box.selectionStart, box.selectionEnd, "end");
    box.focus();
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (capitals) draw(false);
  }

  function draw(capitals) {
    const capital = ([first, ...rest]) => first.toUpperCase() + rest.join("");
    const shift = () => {
      draw(!capitals);
      if (document.activeElement !== box) keys.lastChild.focus();
    };
    fill(
      keys,
      (capitals ? letters.map(capital) : letters).map((letter) =>
        key({ lang, onclick: () => insert(letter, capitals) }, letter.replace(/^\p{M}/u, "◌$&")),
      ),
      letters.some((letter) => !letters.includes(capital(letter))) &&
        key({ "aria-label": t("Capital letters"), "aria-pressed": `${capitals}`, onclick: shift }, "⇧"),
    );
  }

  draw(false);
  return keys;
}
