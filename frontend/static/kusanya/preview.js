// Another sheet, encoding or header changes the rows, so show them at once.
document.querySelector("[data-previews]").addEventListener("change", ({ target }) => {
  target.form.requestSubmit(target.form.elements.preview);
});
