// Chooses a word list, or uploads one and tells how it was read.

import { button, h, table } from "../base/dom.js";
import { counted, number, sentence } from "../base/format.js";
import { call, get, Problem } from "../base/http.js";
import { CALM_MS, poll } from "../base/poll.js";
import { choice, clearErrors, showBeside, text } from "./fields.js";

export const BUNDLED = "English (bundled)";

export function listName({ name, id, words }) {
  return `${name || id.slice(0, 12)} (${counted(words, "word")})`;
}

/** The `wordlist` field, and the `encoding` field that its uploads use. */
export function listPicker(signal) {
  const picker = choice("wordlist", "Word list", "", { "": BUNDLED });
  const encoding = text("encoding", "Encoding of an upload", "If it is misread: cp1251, say.");
  const file = h("input", { type: "file", hidden: true, onchange: upload });
  const report = h("div.reading", { role: "status" });
  let uploading = false;

  const row = h("div.joined", {}, button("Upload a file", () => file.click()), file);
  picker.input.replaceWith(row);
  row.prepend(picker.input);
  picker.input.addEventListener("change", () => report.replaceChildren());
  picker.node.append(report);

  function offer(list) {
    const known = [...picker.input.options].find(({ value }) => value === list.id);
    const option = known ?? picker.input.appendChild(h("option", { value: list.id }));
    if (option.text !== listName(list)) option.text = listName(list);
  }

  async function upload() {
    const [body] = file.files;
    if (!body) return;
    const query = new URLSearchParams({ name: [...body.name].slice(0, 200).join("") });
    if (encoding.read()) query.set("encoding", encoding.read());
    for (const { node } of [picker, encoding]) clearErrors(node);
    report.replaceChildren(h("p", {}, `Reading ${body.name}…`));
    uploading = true;
    try {
      const list = await call(`wordlists?${query}`, { method: "POST", body });
      offer(list);
      picker.input.value = list.id;
      report.replaceChildren(reading(list));
    } catch (error) {
      report.replaceChildren();
      const { field, detail = error.message } = error.errors?.[0] ?? {};
      showBeside(field === "encoding" ? encoding : picker, detail);
    } finally {
      uploading = false;
      file.value = ""; // so that the same file, once mended, can be chosen again
    }
  }

  function read() {
    if (uploading) throw new Problem("wait until the list is read", { field: "wordlist" });
    return picker.read();
  }

  poll(signal, async () => {
    (await get("wordlists")).wordlists.forEach(offer);
    return 2 * CALM_MS;
  });
  return { wordlist: { ...picker, read }, encoding };
}

function reading({ name, words, notices, skipped, skipped_count: total }) {
  const rows = skipped.map(({ line, text: entry, reason }) =>
    h("tr", {}, h("td.figure", {}, number(line)), h("td.code", {}, entry), h("td", {}, reason)),
  );
  const first = total > rows.length ? ` (the first ${number(rows.length)})` : "";
  const columns = [["Line", "figure"], ["Text"], ["Reason"]];
  return h(
    "div",
    {},
    h("p", {}, `Read ${counted(words, "word")} from ${name}.`),
    notices.map((notice) => h("p.hint", {}, sentence(notice))),
    total > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `What was skipped${first}`),
        h("div.scroll", { tabindex: 0 }, table("", columns, h("tbody", {}, rows))),
      ),
  );
}
