// A person's pay as the server last told it, and what their unsent work may add.

import { button, h, notice, written } from "../dom.js";
import { go } from "../frame.js";
import { icon } from "../icons.js";
import { day, exact, inCoins, remainder } from "../money.js";
import { itemsOf } from "../outbox.js";
import { say, t } from "../phrases.js";
import { me, myState, session } from "../profiles.js";
import { post } from "../server.js";
import { sync } from "../sync.js";
import { destination } from "./payto.js";

const sum = (picture, label, amount) => h("p.sum", icon(picture), h("span", label), h("b", h("bdi", amount)));

/** Why there are no tasks, if money is why. */
export function closure(pay, review) {
  const cause = review ? pay?.reviews_closed : pay?.closed;
  if (cause === "cap") return notice(t("You have reached the most that one person can earn from this work."));
  return cause && notice(t("The money for this work is used up for now."));
}

const listed = (pay, amountOf) =>
  (pay?.totals || [])
    .filter((total) => amountOf(total) > 0)
    .map((total) => inCoins(pay, amountOf(total), total.currency))
    .join(" + ");

export function owedInBrief(pay) {
  const amount = listed(pay, (total) => total.owed);
  return amount && t("Owed to you: {amount}", { amount });
}

export function stillOwed(pay) {
  const amount = listed(pay, ({ owed, pending, sending }) => Math.max(owed, 0) + pending + sending);
  const values = { amount };
  return amount && notice(t("{amount} has not reached you yet. Ask to be paid before you erase.", values));
}

/** By currency. A task counts once however often it was corrected, and not at all once the server has it. */
function unsentWorth(items, { history = [] }) {
  const sent = new Set(history.map((past) => past.task));
  const work = items.filter(
    ({ problem, task, submission }) =>
      task.pay && !problem && !sent.has(task.id) && Object.keys(submission.answer).length,
  );
  const worth = {};
  for (const pay of new Map(work.map(({ task, order }) => [task.id || -order, task.pay])).values()) {
    worth[pay.currency] = (worth[pay.currency] || 0) + pay.most;
  }
  return worth;
}

function summary(pay, { currency, pending = 0, earned = 0, owed = 0, sending = 0, paid = 0 }, unsent) {
  const coins = (amount) => inCoins(pay, amount, currency);
  const rest = owed > 0 && remainder(pay, owed, currency);
  const named = (amount) => ({ amount: exact(pay, amount, currency) });
  return [
    h("p.card.owed", icon("money"), h("b", h("bdi", coins(Math.max(owed, 0)))), t("Owed to you")),
    owed < 0 && notice(t("You were paid {amount} ahead. Your next work pays it back.", named(-owed))),
    rest && h("p.help", t("{amount} is too small to send. It is kept for next time.", named(rest))),
    h(
      "div.card",
      unsent && sum("up", t("Not sent yet"), t("Up to {amount}", { amount: coins(unsent) })),
      sum("clock", t("Waiting for review"), exact(pay, pending, currency)),
      sum("check", t("Earned in all"), exact(pay, earned, currency)),
      sending && sum("next", t("On its way to you"), coins(sending)),
      sum("person", t("Paid to you"), coins(paid)),
    ),
  ];
}

const line = (pay, picture, label, { date, campaign, about, author, amount, currency }, after) =>
  sum(
    picture,
    [
      label,
      written("small", undefined, [campaign, about, author].filter(Boolean).join(" · ")),
      h("small.quiet", day(date)),
      after && h("small.quiet", after),
    ],
    exact(pay, Math.abs(amount), currency),
  );

function waiting(pay, work) {
  const values = { date: work.due && day(work.due) };
  const label = work.due
    ? t("Earned on {date} if nobody has reviewed it", values)
    : t("A person must check it");
  return line(pay, "clock", label, work);
}

function statement(pay, { lines = [], older }) {
  const before = lines.at(-1)?.id;
  const open = async () => go("olderPay", await post("pay", { before }, (await me()).key));
  const more = button(".row", "down", t("Older"), open);
  // So that it is drawn afresh when new lines arrive.
  more.dataset.before = before;
  const shown = (entry) => {
    const amount = exact(pay, Math.abs(entry.balance), entry.currency);
    const after =
      entry.balance < 0 ? t("Paid ahead: {amount}", { amount }) : t("Owed to you: {amount}", { amount });
    return line(pay, entry.amount < 0 ? "minus" : "add", say(entry.kind), entry, after);
  };
  return [lines.length && h("div.card", lines.map(shown)), older && more];
}

export async function pay(visit) {
  if (!visit.live) sync([session.id]);
  visit.live = true;
  const state = await myState();
  const { pay } = state;
  if (!pay) return go();
  const unsent = unsentWorth(await itemsOf(session.id), state);
  const totals = new Map(Object.keys(unsent).map((currency) => [currency, { currency }]));
  for (const total of pay.totals || []) totals.set(total.currency, total);
  if (!totals.size) totals.set(pay.currency, { currency: pay.currency });
  const place = [t("Where to send my pay"), h("small", destination(pay))];
  return [
    h("h1", t("My pay")),
    [...totals.values()].map((total) => summary(pay, total, unsent[total.currency])),
    h("p.help", t("Last updated: {date}", { date: day(pay.date) })),
    pay.methods?.length && button(".row", "pen", place, () => go("payTo")),
    pay.waiting && [
      h("h2", t("Waiting for review")),
      h("div.card", ...pay.waiting.map((work) => waiting(pay, work))),
    ],
    pay.lines && h("h2", t("Line by line")),
    statement(pay, pay),
  ];
}

export const olderPay = async (_visit, page) => [
  h("h1", t("Line by line")),
  statement((await myState()).pay, page),
  button(".row", "money", t("My pay"), () => go("pay")),
];
