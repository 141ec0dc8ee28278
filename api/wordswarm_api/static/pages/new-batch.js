// The form for a new batch. The service reads the sweep or the file, as the command would.

import { button, h, setText } from "../base/dom.js";
import { counted } from "../base/format.js";
import { call, Problem } from "../base/http.js";
import { keepTyped } from "../parts/drafts.js";
import {
  clearErrors, form, holding, lines, nodesOf, priorityField, serviceFields, showBeside, text,
} from "../parts/fields.js";
import { listPicker } from "../parts/lists.js";

const EXAMPLE = "kind=hangman letters=10..15 objective=guesses,misses";
const HINT =
  "A sweep, which tries every combination. Or paste rows from a spreadsheet, under a header " +
  "of request fields such as kind, start and end. A file may be CSV, a workbook or JSON Lines.";

function refusal(details) {
  return new Problem(details[0], { errors: details.map((detail) => ({ field: "requests", detail })) });
}

/** The `requests` field, whose value is what was typed, and a function that has it all read. */
function requestsField() {
  const typed = holding(EXAMPLE, lines("requests", "Requests", HINT));
  const picker = h("input", { type: "file", hidden: true, onchange: chooseFile });
  const report = h("span.hint", { role: "status" });
  let file = null; // it stands in for the box until something is typed there

  function use(chosen) {
    file = chosen;
    typed.input.placeholder = file ? `Those of ${file.name}` : "";
    setText(report, "");
    clearErrors(typed.node);
  }

  async function readAll() {
    const body = file ?? typed.input.value;
    const { requests, notices } = await call("batches/read", { method: "POST", body }).catch((error) => {
      throw error.status ? refusal([error.message]) : error;
    });
    const said = [counted(requests.length, "request"), ...notices].join(". ");
    if (body === (file ?? typed.input.value)) setText(report, said);
    return requests;
  }

  async function check() {
    clearErrors(typed.node);
    await readAll().catch((error) => showBeside(typed, error.message));
  }

  async function chooseFile() {
    const [chosen] = picker.files;
    if (!chosen) return;
    typed.input.value = "";
    use(new File([await chosen.arrayBuffer()], chosen.name)); // as it is now, whatever comes of it
    picker.value = "";
    await check();
  }

  typed.input.classList.add("code");
  typed.input.addEventListener("input", () => use(null));
  const buttons = [button("Choose a file", () => picker.click()), button("Count them", check)];
  typed.node.append(h("div.buttons", {}, buttons, picker, report));
  return [typed, readAll];
}

/** A fault of one request goes beside the requests, with its row and where that came from. */
function placed(fault, written) {
  const { row, field, detail } = fault;
  if (!row || (field === "wordlist" && !written[row - 1].fields.wordlist)) return fault;
  const { origin } = written[row - 1];
  const place = [`row ${row}${origin && ` (${origin})`}`, field].filter(Boolean).join(", ");
  return { field: "requests", detail: `${place}: ${detail}` };
}

export function newBatchPage(signal) {
  const [requests, readAll] = requestsField();
  const { wordlist, encoding } = listPicker(signal);
  const others = [wordlist, text("label", "Name", "For the list of batches.", "optional"), priorityField()];
  const rare = serviceFields();
  const fields = () => [requests, ...others, ...rare];

  async function submit({ wordlist: list, label, priority, fresh, webhook }, post) {
    const written = await readAll();
    const all = written.map((request) => ({ wordlist: list, fresh, ...request.fields }));
    const batch = await post("batches", { requests: all, label, priority, webhook }).catch((error) => {
      const isFirst = ({ field, detail }, index, faults) =>
        index === faults.findIndex((other) => other.field === field && other.detail === detail);
      error.errors = error.errors.filter(isFirst).map((fault) => placed(fault, written));
      throw error;
    });
    if (!signal.aborted) location.hash = `#/batches/${batch.id}`;
  }

  const content = [
    requests.node,
    h("div.fields", {}, nodesOf(others)),
    h("details", {}, h("summary", {}, "More options"), h("div.fields", {}, nodesOf([encoding, ...rare]))),
  ];
  const node = form(fields, content, h("button.primary", {}, "Start the batch"), submit);
  keepTyped(node, fields);
  return [h("div.stack.narrow", {}, h("h1", {}, "New batch"), h("div.card", {}, node))];
}
