// Cancel, extend and delete.

import { button, h, openDialog } from "../base/dom.js";
import { call, post } from "../base/http.js";
import { puzzleOf } from "../puzzles/index.js";
import { form, nodesOf } from "./fields.js";
import { isActive, jobTitle } from "./standing.js";

/** Runs an action that has no form, and tells of its failure in a dialog. */
export async function attempt(failure, action) {
  try {
    await action();
  } catch (error) {
    const close = h("form.buttons", { method: "dialog" }, h("button", {}, "Close"));
    openDialog(failure, h("p.error", {}, error.message), close);
  }
}

function confirmIn(title, content, verb, fields, send) {
  const close = () => dialog.close();
  const back = button("Back", close);
  back.autofocus = !fields.length; // so that Enter, pressed twice, deletes nothing
  const buttons = [h("button.primary", {}, verb), back];
  const sendAndClose = (values) => send(values).then(close);
  const dialog = openDialog(title, form(() => fields, content, buttons, sendAndClose));
  addEventListener("hashchange", close, { once: true });
}

function extend(job, changed) {
  const fields = puzzleOf(job.kind).extension(job.request);
  const content = [h("p.hint", {}, jobTitle(job)), h("div.fields", {}, nodesOf(fields))];
  const send = (values) => post(`jobs/${job.id}/extend`, values).then(changed);
  confirmIn("Search for longer", content, "Extend", fields, send);
}

function remove(job, removed) {
  const content = h("p", {}, `“${jobTitle(job)}” and its answer will be gone for good.`);
  const send = () => call(`jobs/${job.id}`, { method: "DELETE" }).then(removed);
  confirmIn("Delete this job?", content, "Delete", [], send);
}

function canExtend({ kind, state, stopped_by }) {
  return Boolean(puzzleOf(kind).extension) && state !== "failed" && stopped_by !== "proof";
}

/** The buttons that a job's state allows. Delete is among them only if `removed` is given. */
export function jobActions(changed, removed) {
  let job;
  const stop = () => call(`jobs/${job.id}/cancel`, { method: "POST" }).then(changed);
  const extending = button("Extend", () => extend(job, changed));
  const cancelling = button("Cancel", () => attempt("The job was not cancelled", stop));
  const deleting = button("Delete", () => remove(job, removed));
  const node = h("div.buttons", { tabindex: -1 }, extending, cancelling, deleting);

  function update(current) {
    job = current;
    const focused = [...node.children].find((child) => child === document.activeElement);
    extending.hidden = !canExtend(job);
    cancelling.hidden = !isActive(job);
    deleting.hidden = isActive(job) || !removed;
    if (focused?.hidden) node.focus({ preventScroll: true }); // keeps the keyboard's place
  }
  return { node, update };
}
