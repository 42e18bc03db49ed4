// What to tell a person when something fails.

import { say, t } from "./phrases.js";
import { NoReply, Refused } from "./server.js";

/** Its message is ready to show. */
export class Trouble extends Error {}

export function explain(error) {
  if (error instanceof Trouble) return error.message;
  if (error instanceof Refused) return say(error.said.say, error.said.values);
  if (error instanceof NoReply) return t("No connection. Try again when you have a signal.");
  if (error.name === "QuotaExceededError") {
    return t("This phone is full. Keep this page open, delete some videos or photos, and try again.");
  }
  console.error(error);
  return t("Something went wrong. Close the app and open it again.");
}
