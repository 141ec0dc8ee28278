// Cancel, extend, retry, run again and delete, for jobs and batches.

import { button, h, openDialog, setText } from "../base/dom.js";
import { counted, duration, secondsIn, sentence } from "../base/format.js";
import { change } from "../base/http.js";
import { PUZZLES, puzzleOf } from "../puzzles/index.js";
import { form, holding, nodesOf, text } from "./fields.js";
import { isActive, isBatch, pathOf, titleOf } from "./standing.js";

/** Runs an action that has no form, and tells of its failure in a dialog. */
export async function attempt(failure, action) {
  try {
    await action();
  } catch (error) {
    const close = h("form.buttons", { method: "dialog" }, h("button", {}, "Close"));
    openDialog(failure, h("p.error", {}, sentence(error.message)), close);
  }
}

function confirmIn(title, content, verb, fields, send) {
  const close = () => dialog.close();
  const back = button("Back", close);
  back.autofocus = !fields.length; // so that Enter, pressed twice, deletes nothing
  const buttons = [h("button.primary", {}, verb), back];
  const sendAndClose = (values, post) => send(values, post).then(close);
  const dialog = openDialog(title, form(() => fields, content, buttons, sendAndClose));
  addEventListener("hashchange", close, { once: true });
}

/** What the job would have left of each budget, with what the fields add. */
function outlook({ request, progress }, fields) {
  const budgets = fields.map(({ name, read }) => {
    const timed = name === "time";
    const unused = Math.max(0, request[name] - (timed ? progress.seconds : progress.counters[name] ?? 0));
    const more = timed ? secondsIn(read() ?? "") : Number(read() ?? 0);
    const show = timed ? duration : (count) => counted(count, name.slice(0, -1));
    if (!(more >= 0)) return `this${unused ? ` and the unused ${show(unused)}` : ""}`;
    const parts = unused && more ? ` (${show(unused)} unused, and ${show(more)} more)` : "";
    return unused + more > 0 && show(unused + more) + parts;
  }).filter(Boolean);
  const whichever = budgets.length > 1 ? ", whichever ends first" : "";
  return budgets.length ? `It will have left: ${budgets.join(" or ")}${whichever}.` : "";
}

/** Only the budgets that the job has are offered: any other would be a limit that cuts it short. */
function extend(job, changed) {
  const fields = puzzleOf(job.kind).extension(job.request).filter(({ name }) => job.request[name]);
  const left = h("p.notice", { role: "status" }, outlook(job, fields));
  const oninput = () => setText(left, outlook(job, fields));
  const boxes = h("div.fields", { oninput }, nodesOf(fields));
  const send = (values, post) => post(`jobs/${job.id}/extend`, values).then(changed);
  confirmIn("Search for longer", [h("p.hint", {}, titleOf(job)), boxes, left], "Extend", fields, send);
}

function extendBatch(batch, changed) {
  const fields = [holding("1m", text("time", "More time", "For each job that is not proven and has not failed."))];
  const content = [h("p.hint", {}, titleOf(batch)), h("div.fields", {}, nodesOf(fields))];
  const send = (values, post) => post(`${pathOf(batch)}/extend`, values).then(changed);
  confirmIn("Search for longer", content, "Extend", fields, send);
}

function remove(work, removed) {
  const rest = isBatch(work) ? counted(work.size, "job") : "answer";
  const content = h("p", {}, "“", h("bdi", {}, titleOf(work)), `” and its ${rest} will be gone for good.`);
  const send = () => change("DELETE", pathOf(work)).then(removed);
  confirmIn(`Delete this ${isBatch(work) ? "batch" : "job"}?`, content, "Delete", [], send);
}

function canExtend({ kind, state, stopped_by }) {
  return Boolean(puzzleOf(kind).extension) && state !== "failed" && !["proof", "estimate"].includes(stopped_by);
}

export function runAgain({ id, kind }) {
  const href = `#/new?from=${id}`;
  return kind in PUZZLES && h("a.button.control", { href }, "Run again with changes");
}

/** The buttons that a job's or batch's state allows. `changed` is given it as it then stands. */
export function actions(changed, removed) {
  let work;
  const stop = () => change("POST", `${pathOf(work)}/cancel`).then(changed);
  const again = () => change("POST", `${pathOf(work)}/retry`).then(changed);
  const extending = button("Extend", () => (isBatch(work) ? extendBatch : extend)(work, changed));
  const retrying = button("Retry", () => attempt("It was not retried", again));
  const cancelling = button("Cancel", () => attempt("It was not cancelled", stop));
  const deleting = button("Delete", () => remove(work, removed));
  const node = h("div.buttons.control", { tabindex: -1 }, extending, retrying, cancelling, deleting);

  function update(current) {
    work = current;
    const focused = [...node.children].find((child) => child === document.activeElement);
    extending.hidden = isBatch(work) ? !work.extensible : !canExtend(work);
    retrying.hidden = isBatch(work) ? !work.counts.failed : work.state !== "failed";
    cancelling.hidden = !isActive(work);
    deleting.hidden = isActive(work) || Boolean(work.batch); // such a job goes with its batch
    if (focused?.hidden) node.focus({ preventScroll: true }); // keeps the keyboard's place
  }
  return { node, update };
}
