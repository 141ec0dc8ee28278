// The form for a new job. Each puzzle keeps what was typed while another is chosen.

import { h } from "../base/dom.js";
import { post } from "../base/http.js";
import { choice, clearErrors, form, lines, nodesOf, text, tick, whole } from "../parts/fields.js";
import { listPicker } from "../parts/lists.js";
import { PUZZLES } from "../puzzles/index.js";

const CASES = { "": "as the puzzle prefers", fold: "fold: Cold is cold", keep: "keep" };

function listOptions() {
  return [
    lines("exclude", "Excluded words", "Words that may not be used."),
    whole("common", "Commonest words only", "How many of them to use.", "all"),
    choice("case", "Letter case", "Ladders keep it; the others fold it.", CASES),
    tick("fold_accents", "Fold accents", "Read é as e."),
  ];
}

function puzzleChooser(chosen, choose) {
  const options = Object.entries(PUZZLES).map(([kind, { title, blurb }]) => {
    const onchange = () => choose(kind);
    const radio = h("input", { type: "radio", name: "kind", checked: kind === chosen, onchange });
    return h("label", {}, radio, h("b", {}, title), h("small", {}, blurb));
  });
  return h("div.kinds", { role: "radiogroup", "aria-label": "Puzzle" }, options);
}

export function submitPage(signal) {
  let kind;
  const typed = {};
  const { wordlist, encoding } = listPicker(signal);
  const label = text("label", "Name", "For the list of jobs.", "optional");
  const options = listOptions();
  const [usual, rare] = [h("div.fields"), h("div.fields")];
  const fields = () => [...typed[kind].usual, ...typed[kind].rare, wordlist, label, ...options];

  function choose(chosen) {
    kind = chosen;
    typed[kind] ??= PUZZLES[kind].fields();
    usual.replaceChildren(...nodesOf(typed[kind].usual));
    rare.replaceChildren(...nodesOf([...typed[kind].rare, ...options, encoding]));
    clearErrors(node);
  }

  async function submit(values) {
    const job = await post("jobs", { kind, ...values });
    if (!signal.aborted) location.hash = `#/jobs/${job.id}`;
  }

  const content = [
    puzzleChooser("chain", choose),
    usual,
    h("div.fields", {}, nodesOf([wordlist, label])),
    h("details", {}, h("summary", {}, "More options"), rare),
  ];
  const node = form(fields, content, h("button.primary", {}, "Start the search"), submit);
  choose("chain");
  return [h("div.stack.narrow", {}, h("h1", {}, "New job"), h("div.card", {}, node))];
}
