// Asks for the service's token, and keeps it for as long as the tab is open.

import { h, openDialog } from "./dom.js";
import { showTrouble } from "./poll.js";

const KEY = "wordswarm-token";
const READ_ONLY_KEY = "wordswarm-read-only";
let asking = null;
let askedAbout = null; // the token whose rights are known, or on their way

export function token() {
  return sessionStorage.getItem(KEY);
}

/** Hides or shows whatever has the class `control`. */
function showRights() {
  document.body.classList.toggle("read-only", sessionStorage.getItem(READ_ONLY_KEY) === "true");
}
showRights();

/** Finds out, once for each token, whether it may only look. */
export async function learnRights(fetchStatus) {
  if (token() === askedAbout) return;
  askedAbout = token();
  try {
    sessionStorage.setItem(READ_ONLY_KEY, (await fetchStatus()).read_only);
    showRights();
  } catch {
    askedAbout = null; // the next answer asks again
  }
}

export function forgetToken() {
  for (const key of [KEY, READ_ONLY_KEY]) sessionStorage.removeItem(key);
  location.reload();
}

/** Settles once there is a token to try in place of `refused`. Callers share one dialog. */
export async function askForToken(refused) {
  if (token() !== refused) return;
  asking ??= ask(refused).finally(() => (asking = null));
  await asking;
}

function ask(refused) {
  showTrouble(""); // the service answers again
  // The input has no name, so no way of sending the form can put the token in an address.
  const input = h("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "[\\x20-\\xff]+", // what a header can carry
  });
  const onsubmit = () => sessionStorage.setItem(KEY, input.value.trim());
  const form = h(
    "form",
    { method: "dialog", onsubmit },
    h(
      "div.field",
      {},
      h("label", { for: "token" }, "Token"),
      input,
      h("p.hint", {}, "The service's token or read token. It is kept until this tab closes."),
      refused !== null && h("p.error", { role: "alert" }, "That token was not accepted."),
    ),
    h("div.buttons", {}, h("button.primary", {}, "Continue")),
  );
  const dialog = openDialog("This service needs a token", form);
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}
