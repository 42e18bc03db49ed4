// The pieces that screens are made of. Text only ever becomes text nodes.

import { icon } from "./icons.js";
import { explain } from "./trouble.js";

const nodes = (children) => children.flat(Infinity).filter(Boolean);

/** h("p.quiet", {lang}, "text"). The attributes are optional, and falsy children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value") element[name] = value;
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));
export const notice = (text, kind = "note") =>
  h(`p.notice.${kind}`, icon(kind === "good" ? "check" : "warning"), h("span", text));

/** Say something at the foot of the screen, where it is seen and read out. */
export const tell = (text, kind) => fill(document.getElementById("told"), text && notice(text, kind));
export const report = (error) => tell(explain(error), "bad");

/** A handler that runs once at a time, and whose failure is shown with all that was typed still there. */
export const action = (work) => async (event) => {
  const source = event.currentTarget;
  event.preventDefault();
  if (source.classList.contains("busy")) return;
  source.classList.add("busy");
  tell();
  try {
    await work(event);
  } catch (error) {
    report(error);
  }
  source.classList.remove("busy");
};

/** Without `work`, it submits its form. `key` is its shortcut. */
export const button = (style, picture, label, work, key) =>
  h(
    `button${style}`,
    { type: work ? "button" : "submit", onclick: work ? action(work) : null, "aria-keyshortcuts": key },
    picture && icon(picture),
    h("span", label),
    key && h("kbd", { "aria-hidden": "true" }, key),
  );

export const form = (work, ...children) =>
  h("form", { novalidate: true, onsubmit: action(() => work()) }, children);

export const field = (label, control, help) =>
  h("label.field", h("span", label), help && h("span.help", help), control);

export const AS_TYPED = {
  autocomplete: "off",
  autocorrect: "off",
  autocapitalize: "off",
  spellcheck: "false",
};
/** Not a password box, which a shared phone's browser would offer to remember and fill in. */
export const pinBox = () => h("input.pin.secret", { inputmode: "numeric", dir: "ltr", ...AS_TYPED });
export const select = (options) =>
  h("select", ...options.map(([value, name]) => h("option", { value }, name)));
export const written = (selector, lang, text) => text && h(selector, { lang, dir: "auto" }, text);
