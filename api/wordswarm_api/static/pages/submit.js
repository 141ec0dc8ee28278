// The form for a new job. Each puzzle keeps what was typed while another is chosen.

import { h } from "../base/dom.js";
import { duration, secondsIn } from "../base/format.js";
import { get } from "../base/http.js";
import { remembered } from "../base/visits.js";
import { attempt } from "../parts/actions.js";
import { keepTyped } from "../parts/drafts.js";
import {
  choice, clearErrors, form, lines, nodesOf, priorityField, serviceFields, text, tick, whole, writeAll,
} from "../parts/fields.js";
import { listPicker } from "../parts/lists.js";
import { PUZZLES } from "../puzzles/index.js";

const CASES = { "": "as the puzzle prefers", fold: "fold: Cold is cold", keep: "keep" };
const SETTLE_LENGTH = ["start", "played", "board", "wordlist"];

function listOptions() {
  return [
    lines("exclude", "Excluded words", "Words that may not be used."),
    whole("common", "Commonest words only", "How many of them to use.", "all"),
    choice("case", "Letter case", "Ladders keep it; the others fold it.", CASES),
    tick("fold_accents", "Fold accents", "Read é as e."),
  ];
}

/** The `kind` field. */
function puzzleChooser(choose) {
  const options = Object.entries(PUZZLES).map(([value, { title, blurb }]) => {
    const named = { "aria-label": title, "aria-describedby": `about-${value}` };
    const radio = h("input", { type: "radio", name: "kind", value, ...named, onchange: () => choose(value) });
    return h("label", {}, radio, h("b", {}, title), h("small", { id: `about-${value}` }, blurb));
  });
  const node = h("div.kinds", { role: "radiogroup", "aria-label": "Puzzle" }, options);
  function write(kind) {
    node.querySelector(`[value="${kind}"]`).checked = true;
    choose(kind);
  }
  return { name: "kind", node, read: () => node.querySelector(":checked").value, write };
}

/** A job's request without what the service filled in, which would be at odds with a change. */
function asTyped({ kind, request }) {
  const { time, letters, start, board } = request;
  return {
    ...request,
    letters: start || board ? null : letters,
    case: request.case === (PUZZLES[kind].usualCase ?? "fold") ? null : request.case,
    time: time && secondsIn(duration(time)) === time ? duration(time) : time,
  };
}

export function submitPage(signal, query) {
  let own;
  const typed = {};
  const { wordlist, encoding } = listPicker(signal);
  const label = text("label", "Name", "For the list of jobs.", "optional");
  const options = [priorityField(), ...listOptions(), ...serviceFields()];
  const [chooser, usual, rare] = [puzzleChooser(choose), h("div.fields"), h("div.fields")];
  const more = h("details", {}, h("summary", {}, "More options"), rare);
  const fields = () => [chooser, ...own.usual, wordlist, label, ...own.rare, ...options];

  function choose(kind) {
    own = typed[kind] ??= PUZZLES[kind].fields();
    usual.replaceChildren(...nodesOf(own.usual));
    rare.replaceChildren(...nodesOf([...own.rare, ...options, encoding]));
    clearErrors(node);
    showUsualLetters();
  }

  /** The bundled list has words of many lengths, so a form that settles none takes the usual one. */
  function usualLetters() {
    const settled = fields().some(({ name, input }) => SETTLE_LENGTH.includes(name) && input.value.trim());
    return settled ? undefined : PUZZLES[chooser.read()].usualLetters;
  }

  function showUsualLetters() {
    const letters = own.usual.find(({ name }) => name === "letters");
    if (letters) letters.input.placeholder = usualLetters() ?? "";
  }

  async function submit(values, post) {
    values.letters ??= usualLetters();
    const job = await post("jobs", values);
    if (!signal.aborted) location.hash = `#/jobs/${job.id}`;
  }

  async function copy(id) {
    node.inert = true;
    const job = await get(`jobs/${encodeURIComponent(id)}`).finally(() => (node.inert = false));
    chooser.write(job.kind);
    writeAll(fields(), asTyped(job));
    more.open = true;
  }

  const content = [chooser.node, usual, h("div.fields", {}, nodesOf([wordlist, label])), more];
  const node = form(fields, content, h("button.primary", {}, "Start the search"), submit);
  for (const type of ["input", "change"]) node.addEventListener(type, showUsualLetters, { capture: true });
  chooser.write(remembered("draft")?.kind ?? "chain");
  if (!keepTyped(node, fields) && query.has("from")) {
    attempt("The job was not copied", () => copy(query.get("from")));
  }
  return [h("div.stack.narrow", {}, h("h1", {}, "New job"), h("div.card", {}, node))];
}
