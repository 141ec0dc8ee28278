// Hangman's lower bound on a job's page: its reason, its proof, and the host who follows it.

import { h, setText } from "../base/dom.js";
import { artefact } from "../base/http.js";

export const proofFile = ["Proof", "-proof.json", async ({ job }) => JSON.stringify(await artefact(job, "proof"))];

/** A view of a result, with the reason above it and the way to the host below. */
export function withReason(view) {
  const [reason, link] = [h("p.hint.reason"), h("a")];
  const node = h("div.stack", {}, reason, view.node, h("p.hint.aside", {}, link));
  function update(result) {
    view.update(result);
    setText(reason, result.reason ?? "");
    reason.hidden = !result.reason;
    link.href = `#/play/${result.job}`;
    setText(link, `Or guess, against ${result.request.lives ? "this host" : "a host who cheats"}`);
  }
  return { ...view, node, update };
}
