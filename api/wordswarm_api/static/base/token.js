// Asks for the service's token, and keeps it for as long as the tab is open.

import { h, openDialog } from "./dom.js";

const KEY = "wordswarm-token";
let asking = null;

export function token() {
  return sessionStorage.getItem(KEY);
}

/** Settles once there is a token to try in place of `refused`. Callers share one dialog. */
export async function askForToken(refused) {
  if (token() !== refused) return;
  asking ??= ask(refused).finally(() => (asking = null));
  await asking;
}

function ask(refused) {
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
      h("p.hint", {}, "The service's WORDSWARM_TOKEN. It is kept until this tab closes."),
      refused !== null && h("p.error", { role: "alert" }, "That token was not accepted."),
    ),
    h("div.buttons", {}, h("button.primary", {}, "Continue")),
  );
  const dialog = openDialog("This service needs a token", form);
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}
