// The buttons that insert examples, tables and links into a note, and a guard against leaving it unsaved.
const form = document.getElementById("writing");
const box = form.elements.body;
let unsaved = "unsaved" in form.dataset;

function insert(before, selected, after) {
  const start = box.selectionStart + before.length;
  box.setRangeText(before + selected + after);
  box.focus();
  box.setSelectionRange(start, start + selected.length);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

form.addEventListener("click", ({ target }) => {
  const { insert: block, link } = target.closest("button")?.dataset ?? {};
  if (block) {
    box.selectionStart = box.selectionEnd;
    const apart = /(^|\n\n)$/.test(box.value.slice(0, box.selectionStart));
    insert(`${apart ? "" : "\n\n"}${block}\n\n`, "", "");
  } else if (link) {
    insert(`[[${link}:`, box.value.slice(box.selectionStart, box.selectionEnd), "]]");
  }
});
form.addEventListener("input", ({ target }) => {
  unsaved ||= target.form === form;
});
form.addEventListener("submit", () => {
  unsaved = false;
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
