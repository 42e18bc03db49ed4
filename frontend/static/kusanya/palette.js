// Typing the letters that the keyboard lacks, into the box that was last in use.
let last = null;

// For a page whose letters go elsewhere while no box is in use.
export function aim(box) {
  last = box;
}

function type(letter) {
  const box = last?.isConnected ? last : document.querySelector("main :is(#search, textarea, [name=form])");
  box.focus();
  box.setRangeText(letter, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("focusin", ({ target }) => {
  if (typeof target.selectionStart === "number") aim(target);
});
addEventListener("click", ({ target }) => {
  if (target.matches(".palette button")) type(target.textContent);
});
addEventListener("keydown", (event) => {
  const { altKey, ctrlKey, key, target } = event;
  const letters = [...document.querySelectorAll(".palette button")];
  // AltGr and a Mac's Option type letters of the language, and are never taken for a shortcut.
  if (altKey && !ctrlKey && /^[1-9]$/.test(key) && letters[key - 1]) letters[key - 1].click();
  else if (letters.includes(target) && key.startsWith("Arrow") && !altKey)
    letters[letters.indexOf(target) + (["ArrowDown", "ArrowRight"].includes(key) ? 1 : -1)]?.focus();
  else return;
  event.preventDefault();
});
