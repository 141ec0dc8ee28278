// Chooses a word list, uploads one and tells how it was read, or removes one.

import { button, h, openDialog, plain, table } from "../base/dom.js";
import { counted, number, sentence } from "../base/format.js";
import { call, get, Problem } from "../base/http.js";
import { CALM_MS, poll } from "../base/poll.js";
import { choice, clearErrors, form, showBeside, text } from "./fields.js";

export const BUNDLED = "English (bundled)";
const REFUSED = "refused"; // stands in the choice for a file that gave no list

export function listName({ name, id, words }) {
  return `${plain(name || id.slice(0, 12))} (${counted(words, "word")})`;
}

/** The `wordlist` field, and the `encoding` field that its uploads use. */
export function listPicker(signal) {
  const picker = choice("wordlist", "Word list", "", { "": BUNDLED });
  const encoding = text("encoding", "Encoding of an upload", "If it is misread: cp1251, say.");
  const file = h("input", { type: "file", hidden: true, onchange: chooseFile });
  const removing = button("Remove", () => confirmRemoval(lists.get(picker.read()), remove));
  const report = h("div.reading", { role: "status" });
  const lists = new Map();
  // The file last chosen, until another list is: `{ body, column, reading, refusal, added }`.
  let upload = null;
  let changes = 0; // made here, which an answer asked for before them would undo

  const row = h("div.joined", {}, button("Upload a file", () => file.click()), removing, file);
  picker.input.replaceWith(row);
  row.prepend(picker.input);
  picker.node.append(report);
  picker.input.addEventListener("change", () => settleOn(picker.input.value));
  encoding.input.addEventListener("change", () => upload?.body && send(upload));

  function offer(chosen = picker.input.value) {
    const texts = new Map([["", BUNDLED]]);
    for (const list of lists.values()) texts.set(list.id, optionText(list, lists));
    if (upload?.refusal) texts.set(REFUSED, `${upload.body.name} (not read)`);
    for (const option of [...picker.input.options]) if (!texts.has(option.value)) option.remove();
    for (const [value, shown] of texts) {
      const known = [...picker.input.options].find((option) => option.value === value);
      const option = known ?? picker.input.appendChild(h("option", { value }));
      if (option.text !== shown) option.text = shown;
    }
    if (picker.input.value !== chosen) picker.input.value = chosen;
    removing.hidden = !lists.has(chosen);
  }

  /** Chooses a list, and tells the form as a choice by hand would. */
  function choose(chosen) {
    offer(chosen);
    if (!signal.aborted) picker.node.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function settleOn(chosen) {
    upload = null;
    report.replaceChildren();
    clearErrors(picker.node);
    choose(chosen);
  }

  function chooseFile() {
    const [body] = file.files;
    file.value = ""; // so that the same file, once mended, can be chosen again
    if (body) send({ body });
  }

  /** Reads the file. `added` is the list that an earlier reading of it made, and this replaces. */
  async function send({ body, column, added }) {
    const mine = (upload = { body, column, added, reading: true });
    const query = new URLSearchParams({ name: [...body.name].slice(0, 200).join("") });
    if (encoding.read()) query.set("encoding", encoding.read());
    if (column) query.set("column", column);
    for (const { node } of [picker, encoding]) clearErrors(node);
    const refocus = report.contains(document.activeElement);
    report.replaceChildren(h("p", {}, `Reading ${body.name}…`));
    const before = new Set(lists.keys());
    const list = await call(`wordlists?${query}`, { method: "POST", body }).catch((error) => {
      mine.refusal = error;
    });
    if (upload !== mine) return; // the user has moved on
    mine.reading = false;
    const columns = columnField(list, column, (chosen) => send({ ...mine, column: chosen }));
    if (list) {
      changes += 1;
      lists.set(list.id, list);
      if (!before.has(list.id)) mine.added = list.id;
      report.replaceChildren(reading(list, body.name, columns));
      if (refocus) columns?.input.focus();
    } else {
      const [{ field, detail } = { detail: mine.refusal.message }] = mine.refusal.errors ?? [];
      report.replaceChildren(columns.node);
      showBeside(field === "encoding" ? encoding : picker, detail);
    }
    choose(list?.id ?? REFUSED);
    if (added && added !== list?.id) await remove(added).catch(() => {}); // a job may use it
  }

  async function remove(id) {
    await call(`wordlists/${id}`, { method: "DELETE" }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    changes += 1;
    lists.delete(id);
    if (picker.input.value === id) settleOn("");
    else offer();
  }

  function read() {
    const refused = upload?.refusal && `${upload.body.name} was not read; mend it, or choose a list`;
    const detail = upload?.reading ? "wait until the list is read" : refused;
    if (detail) throw new Problem(detail, { errors: [{ field: "wordlist", detail }] });
    return picker.read();
  }

  /** Chooses a list by its id. It may be one that only a job keeps, which is not listed. */
  async function write(id) {
    if (!id) return;
    const mine = (upload = { reading: true });
    const list = await get(`wordlists/${id}`).catch(() => ({ id, name: "A list that is gone", words: 0 }));
    if (upload !== mine) return;
    lists.set(id, list);
    settleOn(id);
  }

  offer();
  poll(signal, async () => {
    const asked = changes;
    const { wordlists } = await get("wordlists");
    if (asked === changes) {
      // The chosen list stays even if it is gone, so that Start says so and uses no other.
      for (const id of lists.keys()) if (id !== picker.input.value) lists.delete(id);
      for (const list of wordlists) lists.set(list.id, list);
      offer();
    }
    return 2 * CALM_MS;
  });
  return { wordlist: { ...picker, read, write }, encoding };
}

/** Lists of one name are told apart by when they came, and by the start of their ids. */
function optionText(list, lists) {
  const twin = [...lists.values()].some(({ id, name }) => id !== list.id && name === list.name);
  if (!twin || !list.name) return listName(list);
  const style = { dateStyle: "medium", timeStyle: "short" };
  const when = new Date(list.created_at).toLocaleString([], style);
  return `${listName(list)}, ${when}, ${list.id.slice(0, 6)}`;
}

function confirmRemoval(list, remove) {
  const close = () => dialog.close();
  const back = button("Back", close);
  back.autofocus = true;
  const content = h("p", {}, `“${listName(list)}” will be gone until it is uploaded again.`);
  const buttons = [h("button.primary", {}, "Remove"), back];
  const send = () => remove(list.id).then(close);
  const dialog = openDialog("Remove this list?", form(() => [], content, buttons, send));
  addEventListener("hashchange", close, { once: true });
}

/** A choice among the columns of a list that has several. For a refused file, one may be typed. */
function columnField(list, chosen, choose) {
  if (list && !list.columns.length && !chosen) return null;
  const field = list
    ? choice("column", "Column", "", { "": "as recognised" })
    : text("column", "Column", "If the file has several: a name, or a number from 1.");
  if (list) {
    const texts = new Map(list.columns.map(({ name, example }) => [name, `${name}: ${example}…`]));
    if (!texts.has("all")) texts.set("all", "all of them");
    if (chosen && !texts.has(chosen)) texts.set(chosen, chosen);
    field.input.append(...[...texts].map(([value, shown]) => h("option", { value }, shown)));
  }
  field.node.querySelector(".error").remove(); // it stands inside the list's field, which has one
  field.input.value = chosen ?? "";
  field.input.addEventListener("change", () => choose(field.read()));
  return field;
}

function reading(list, fileName, columns) {
  const { name, form: kind, words, first_words: first, notices } = list;
  const more = words > first.length ? ", …" : "";
  return h(
    "div",
    {},
    h("p", {}, `Read ${counted(words, "word")} from ${fileName}, as ${kind}.`),
    h("p", {}, "First words: ", h("bdi.code", {}, first.join(", ") + more)),
    !fileName.startsWith(name) && h("p.hint", {}, `These words were already here, as ${name}.`),
    notices.map((notice) => h("p.hint", {}, sentence(notice))),
    columns?.node,
    list.skipped_count > 0 && skippedLines(list),
  );
}

function skippedLines({ skipped, skipped_count: total }) {
  const rows = skipped.map(({ line, text: entry, reason }) =>
    h("tr", {}, h("td.figure", {}, number(line)), h("td.code", {}, entry), h("td", {}, reason)),
  );
  const first = total > rows.length ? ` (the first ${number(rows.length)})` : "";
  const columns = [["Line", "figure"], ["Text"], ["Reason"]];
  return h(
    "details",
    {},
    h("summary", {}, `What was skipped${first}`),
    h("div.scroll", { tabindex: 0 }, table("", columns, h("tbody", {}, rows))),
  );
}
