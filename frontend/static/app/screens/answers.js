// A person's past answers, and what became of them.

import { button, field, form, h, tell, written } from "../dom.js";
import { go } from "../frame.js";
import { icon } from "../icons.js";
import { fileOf } from "../media.js";
import { itemsOf, saveAppeal } from "../outbox.js";
import { say, t } from "../phrases.js";
import { player } from "../player.js";
import { myState, session } from "../profiles.js";
import { choiceName } from "../steps.js";
import { get, read } from "../store.js";
import { sync } from "../sync.js";

const HASH = /^[0-9a-f]{64}$/;
const LONGEST_REMARK = 300;

/** An answer's text on one line, with its choices by name where they are known. */
export const inBrief = (answer, choices = []) =>
  Object.values(answer)
    .filter((value) => !HASH.test(value))
    .map((value) => choiceName(choices.find((choice) => choice.value === value) || { value }))
    .join(" · ");

function card(visit, past, campaign = {}, choices) {
  const [picture, status] = {
    pending: ["clock", past.appealed ? t("Waiting for a second look") : t("Waiting for review")],
    accepted: ["check", t("Accepted")],
    rejected: ["close", t("Not accepted")],
  }[past.status];
  const sound = Object.values(past.answer).find((value) => HASH.test(value));
  return h(
    "div.card",
    { "data-answer": past.id },
    h(
      "div.heading",
      written("span.quiet", campaign.prompt, past.prompt || campaign.title),
      h(`span.badge.${past.status}`, icon(picture), status),
    ),
    written("p.language", campaign.answer, inBrief(past.answer, choices)),
    past.corrected && [
      h("p.help", t("The reviewer corrected it to:")),
      written("p.language", campaign.answer, inBrief(past.corrected, choices)),
    ],
    past.reason && h("p", h("b", say(past.reason))),
    written("p", undefined, past.remark),
    sound && player(visit, t("Listen"), () => fileOf(sound)),
    past.may_appeal && button(".plain", "undo", t("Ask for a second look"), () => go("appeal", past)),
  );
}

export async function answers(visit) {
  if (!visit.live) sync([session.id]);
  visit.live = true;
  const { history = [], campaigns } = await myState();
  const given = await read((db) =>
    Promise.all(history.map(({ task }) => db.get("answered", [session.id, task]))),
  );
  const appealed = new Set((await itemsOf(session.id)).map((item) => item.submission.appeal));
  const latest = (past) =>
    past.may_appeal && appealed.has(past.id)
      ? { ...past, status: "pending", appealed: true, may_appeal: false }
      : past;
  return [
    h("h1", t("My answers")),
    !history.length && h("p.quiet", t("Your answers appear here once they are sent.")),
    history.map((past, place) => card(visit, latest(past), campaigns[past.campaign], given[place]?.choices)),
  ];
}

export async function appeal(visit, past) {
  const box = h("textarea", { dir: "auto", rows: 3, maxlength: LONGEST_REMARK });
  const { campaigns } = await myState();
  const given = await get("answered", [session.id, past.task]);
  const send = async () => {
    await saveAppeal(session.id, past, box.value.trim());
    await go("answers");
    tell(t("Someone else will look at your answer."), "good");
  };
  return form(
    send,
    h("h1", t("Ask for a second look")),
    card(visit, { ...past, may_appeal: false }, campaigns[past.campaign], given?.choices),
    field(t("Why should it be accepted?"), box, t("Optional")),
    h("p.help", t("You can ask once for each answer.")),
    h("div.actions", button("", "check", t("Send"))),
  );
}
