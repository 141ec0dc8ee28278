// How a job or a batch stands: its name, state and progress, on any page.

import { h, redraw, setText } from "../base/dom.js";
import { counted, sentence } from "../base/format.js";
import { puzzleOf } from "../puzzles/index.js";

export const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];

export function isActive({ state }) {
  return state === "queued" || state === "running";
}

export function isBatch(work) {
  return "counts" in work;
}

/** Its address, in the API and in the dashboard. */
export function pathOf(work) {
  return `${isBatch(work) ? "batches" : "jobs"}/${work.id}`;
}

export function titleOf(work) {
  if (work.label) return work.label;
  return isBatch(work) ? `Batch of ${counted(work.size, "job")}` : puzzleOf(work.kind).describe(work.request);
}

/** Its title, in which the blanks of a board stand apart, so that they can be counted. */
export function titleNode(work) {
  const pieces = titleOf(work).split(/(_+)/);
  return h("bdi", {}, pieces.map((piece, place) => (place % 2 ? h("span.board", {}, piece) : piece)));
}

export function priorityOf({ priority }) {
  return priority !== "normal" && `${priority} priority`;
}

export function endedIn({ size, counts }) {
  return size - counts.queued - counts.running;
}

export function stateBadge() {
  const node = h("span.badge");
  const update = ({ state }) => setText(node, (node.dataset.state = state));
  return { node, update };
}

export function progressBar() {
  const node = h("progress", { value: 0 });
  function update(work) {
    node.dataset.state = work.state;
    node.ariaLabel = isBatch(work) ? "Jobs ended" : "Budget used";
    node.value = isBatch(work) ? endedIn(work) / work.size : (work.progress.fraction ?? 0);
  }
  return { node, update };
}

/** Why it failed, or why it cannot move. */
export function troubleNote(selector) {
  const node = h(selector, { role: "status" });
  function update(work) {
    const { stalled } = work.progress ?? work;
    setText(node, work.error ? sentence(work.error) : stalled ? sentence(`It cannot move: ${stalled}`) : "");
  }
  return { node, update };
}

/** A row of headline figures, each `[name, value, note]`. */
export function figures() {
  const node = h("dl.figures");
  const draw = ([name, value, note]) => [
    h("dt", {}, name),
    h("dd", {}, h("b", {}, value), h("small", {}, note)),
  ];
  function update(entries) {
    while (node.children.length > entries.length) node.lastChild.remove();
    entries.forEach((entry, index) => {
      const tile = node.children[index] ?? node.appendChild(h("div"));
      redraw(tile, entry.join("\n"), () => draw(entry));
    });
  }
  return { node, update };
}
