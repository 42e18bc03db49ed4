// Typing the letters that the keyboard lacks, into the box that was last in use.
const letters = [...document.querySelectorAll(".palette button")];
let box = document.querySelector("main :is(textarea, input[name=form])");

// For a page whose letters go elsewhere while no box is in use.
export function aim(at) {
  box = at;
}

function type(letter) {
  box.focus();
  box.setRangeText(letter, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("focusin", ({ target }) => {
  if (typeof target.selectionStart === "number") box = target;
});
for (const letter of letters) letter.addEventListener("click", () => type(letter.textContent));
addEventListener("keydown", (event) => {
  const { altKey, ctrlKey, key, target } = event;
  // AltGr and a Mac's Option type letters of the language, and are never taken for a shortcut.
  if (altKey && !ctrlKey && /^[1-9]$/.test(key) && letters[key - 1]) letters[key - 1].click();
  else if (letters.includes(target) && key.startsWith("Arrow"))
    letters[letters.indexOf(target) + (["ArrowDown", "ArrowRight"].includes(key) ? 1 : -1)]?.focus();
  else return;
  event.preventDefault();
});
