// The header, and moving between screens.

import { button, fill, h, report, tell } from "./dom.js";
import { t } from "./phrases.js";
import { me, session } from "./profiles.js";
import { news, read } from "./store.js";

/**
 * By name. A screen is given a `visit` and its arguments, and returns what to show. It may set `visit.live`,
 * to be drawn again when data changes, or `visit.changed`; and may push to `visit.endings` what to undo.
 */
export const screens = {};
const [header, main] = ["header", "main"].map((tag) => document.querySelector(tag));
let current = { endings: [] };

const root = () => (session.id ? "home" : "people");

export async function go(name = root(), ...given) {
  for (const end of current.endings) end();
  const visit = { name, endings: [], draw: () => screens[name](visit, ...given) };
  current = visit;
  const content = await visit.draw();
  if (visit !== current) return;
  // One entry, so that the phone's Back button leads home and then out.
  if (name !== root() && !history.state) history.pushState(true, "");
  tell();
  fill(main, content);
  document.title = `${main.querySelector("h1").textContent} · Kusanya`;
  (main.querySelector("[data-first]") || main).focus({ preventScroll: true });
  scrollTo(0, 0);
  await drawHeader();
}

/** Swap only what differs, so that nothing vanishes from under a finger or loses the focus. */
function patch(parent, content) {
  const fresh = [...h("div", content).children];
  for (const old of [...parent.children]) {
    const same = fresh.findIndex(
      (node) => node.isEqualNode(old) || (old.matches(".busy") && node.textContent === old.textContent),
    );
    if (same < 0) old.remove();
    else fresh[same] = old;
  }
  fresh.forEach((node, place) => {
    if (parent.children[place] !== node) parent.insertBefore(node, parent.children[place] || null);
  });
}

async function drawHeader() {
  const count = await read((db) => db.count("outbox"));
  const profile = session.id && (await me());
  patch(header, [
    current.name === root()
      ? h("span.brand", h("img", { src: document.querySelector("[rel=icon]").href, alt: "" }))
      : button(".bare", session.id ? "home" : "back", session.id ? t("Home") : t("Back"), () => go()),
    h("bdi.who", profile ? profile.person.name : "Kusanya"),
    button(`.unsent${count ? ".some" : ""}`, count ? "up" : "check", t("Unsent: {count}", { count }), () =>
      go("sending"),
    ),
  ]);
}

async function refresh(visit) {
  if (session.id && !(await me())) return go("people");
  await drawHeader();
  await visit.changed?.();
  const content = visit.live && (await visit.draw());
  if (content && visit === current) patch(main, content);
}

export function watch() {
  let drawing = Promise.resolve();
  let due = false;
  news.addEventListener("change", () => {
    if (due) return;
    due = true;
    drawing = drawing.then(() => {
      due = false;
      const visit = current;
      // A screen that has been left may have lost its person meanwhile.
      return refresh(visit).catch((error) => visit === current && report(error));
    });
  });
  addEventListener("popstate", () => location.hash || go().catch(report));
}
