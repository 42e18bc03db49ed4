// Amounts, which are whole millionths, in the reader's language. `pay` is that part of a person's state.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { speech, t } from "./phrases.js";

const PLACES = 6;

/** A language can have a tag that browsers refuse. */
function local(value, style) {
  try {
    return value.toLocaleString(speech.language.tag, style);
  } catch {
    return value.toLocaleString("en", style);
  }
}

/** One of the server's dates, whatever the phone's time zone. */
export const day = (date) => local(new Date(date), { dateStyle: "medium", timeZone: "UTC" });

/** With every decimal that it has, so a rate finer than a coin is never shown as more, or as nothing. */
export function exact(pay, amount, currency) {
  const minimumFractionDigits = pay.decimals[currency];
  const style = { style: "currency", currency, minimumFractionDigits, maximumFractionDigits: PLACES };
  return local(amount / 10 ** PLACES, style);
}

const coin = (pay, currency) => 10 ** (PLACES - pay.decimals[currency]);

/** What a payment would leave owed. Some methods hand over no small coins. */
export const remainder = (pay, amount, currency) =>
  amount % (pay.destination?.currency === currency ? pay.destination.coin : coin(pay, currency));

/** For a total: the whole coins in it, unless there are none. */
export const inCoins = (pay, amount, currency) =>
  exact(pay, amount - (amount % coin(pay, currency)) || amount, currency);

/** What these tasks of one campaign earn: the least of them, if they differ. */
export function rate(pay, tasks) {
  if (!pay || !tasks.length || !tasks.every((task) => task.pay)) return null;
  const each = (task) => task.pay.rate || task.pay.most;
  const least = tasks.reduce((a, b) => (each(b) < each(a) ? b : a));
  const { currency, unit, most } = least.pay;
  const values = { amount: exact(pay, each(least), currency), most: exact(pay, most, currency) };
  if (unit === "word") return t("{amount} a word, up to {most}", values);
  if (unit === "minute") return t("{amount} a minute, up to {most}", values);
  if (tasks.some((task) => each(task) !== each(least))) return t("{amount} or more a task", values);
  return least.review ? t("{amount} for a review", values) : t("{amount} if accepted", values);
}

export const price = (pay, task) =>
  pay && h("p.price", icon("money"), h("span", rate(pay, [task]) || t("No pay is promised for this.")));
