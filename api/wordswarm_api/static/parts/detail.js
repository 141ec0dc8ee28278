// What the page of a job and the page of a batch have in common.

import { h, plain, setText } from "../base/dom.js";
import { counted, dateAndTime, sentence } from "../base/format.js";
import { poll } from "../base/poll.js";
import { actions } from "./actions.js";
import { priorityOf, stateBadge, titleNode, titleOf, troubleNote } from "./standing.js";

function delivery({ state, attempts, error }) {
  const tried = `after ${counted(attempts, "attempt")}${error ? ` (${error})` : ""}`;
  return {
    waiting: "to be called at the end",
    pending: attempts ? `not delivered ${tried}; trying again` : "being called",
    delivered: `delivered ${tried}`,
    failed: `given up ${tried}`,
  }[state];
}

function webhookNote() {
  const node = h("p.notice.webhook", { role: "status" });
  function update({ webhook }) {
    node.classList.toggle("error", webhook?.state === "failed");
    setText(node, webhook ? `Webhook: ${delivery(webhook)}.` : "");
  }
  return { node, update };
}

/** Its name, state, buttons and any trouble. `about` are the words or nodes under the name. */
export function heading(first, about, extra, changed, removed) {
  const [badge, buttons] = [stateBadge(), actions(changed, removed)];
  const [trouble, webhook] = [troubleNote("p.error.general"), webhookNote()];
  const notes = [...about, priorityOf(first), dateAndTime(first.created_at)].filter(Boolean);
  const title = h("div.title", {}, h("h1", {}, titleNode(first)), badge.node);
  const subtitle = h("p.hint", {}, notes.map((note, place) => [
    place && " ",
    h("span", {}, h("bdi", {}, note), place < notes.length - 1 && " ·"),
  ]));
  const top = h("div.heading", {}, h("div", {}, title, subtitle), h("div.buttons", {}, extra, buttons.node));
  const update = (work) => [badge, buttons, trouble, webhook].forEach((part) => part.update(work));
  return { nodes: [top, trouble.node, webhook.node], update };
}

export function nameTab(signal, work) {
  if (!signal.aborted) document.title = `\u2068${plain(titleOf(work))}\u2069 · wordswarm`;
}

/** As `poll`, but the page says so if what it shows does not exist. `back` links to its list. */
export function pollWhileFound(signal, page, noun, back, refresh) {
  return poll(signal, () =>
    refresh().catch((error) => {
      if (error.status !== 404) throw error;
      const words = [h("h1", {}, `No such ${noun}`), h("p", {}, sentence(error.message))];
      page.replaceChildren(h("div.card.empty", {}, words, back));
      return null;
    }),
  );
}
