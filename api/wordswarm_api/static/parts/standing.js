// How a job stands: its name, state and progress, on any page.

import { h, redraw, setText } from "../base/dom.js";
import { puzzleOf } from "../puzzles/index.js";

export const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];

export function isActive({ state }) {
  return state === "queued" || state === "running";
}

export function jobTitle({ label, kind, request }) {
  return label || puzzleOf(kind).describe(request);
}

export function stateBadge() {
  const node = h("span.badge");
  const update = ({ state }) => setText(node, (node.dataset.state = state));
  return { node, update };
}

export function progressBar() {
  const node = h("progress", { value: 0, "aria-label": "Budget used" });
  function update({ state, progress }) {
    node.dataset.state = state;
    node.value = progress.fraction ?? 0;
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
