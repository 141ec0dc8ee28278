// One batch, live: how far it is, and a row for each request.

import { button, card, h, keyedList, setText, table } from "../base/dom.js";
import { counted, duration, number, numberAbove, sentence } from "../base/format.js";
import { call, get } from "../base/http.js";
import { stringify } from "../base/json.js";
import { BUSY_MS, CALM_MS } from "../base/poll.js";
import { returnTo } from "../base/visits.js";
import { attempt } from "../parts/actions.js";
import { heading, nameTab, pollWhileFound } from "../parts/detail.js";
import { save } from "../parts/downloads.js";
import { clearErrors, showBeside, text } from "../parts/fields.js";
import { endedIn, figures, isActive, progressBar, stateBadge } from "../parts/standing.js";

const ROWS_AT_A_TIME = 200;
const LARGE = 1000; // jobs, from which the table is fetched less often
const COLUMNS = [["Best", "figure"], ["Bound", "figure"], ["Proven"], ["State"]];

function cell(name, value) {
  if (name === "wordlist") return value?.slice(0, 12) ?? "";
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(" ");
  return value !== null && typeof value === "object" ? stringify(value) : String(value ?? "");
}

function resultRow(first, varied, added) {
  const [badge, reason] = [stateBadge(), h("small")];
  const [best, bound, proven] = [h("td.figure"), h("td.figure"), h("td")];
  const link = h("a", { href: `#/jobs/${first.job}`, "aria-label": `Job of row ${first.row}` }, number(first.row));
  const asked = varied.map((name) => h("td", {}, h("bdi", {}, cell(name, first[name]))));
  const found = added.map(() => h("bdi"));
  function update(row) {
    added.forEach((name, place) => setText(found[place], cell(name, row[name])));
    badge.update(row);
    setText(reason, row.note ? sentence(row.note) : "");
    reason.className = row.error ? "error" : "hint";
    setText(best, number(row.best));
    setText(bound, (row.optimal ? number : numberAbove)(row.bound));
    setText(proven, row.optimal === null ? "" : row.optimal ? "yes" : "no");
  }
  const state = h("td", {}, badge.node, reason);
  const more = found.map((node) => h("td", {}, node));
  return { node: h("tr", {}, h("td", {}, link), asked, more, best, bound, proven, state), update };
}

function resultTable({ fields }) {
  let [rows, wanted] = [[], ROWS_AT_A_TIME];
  const [varied, body] = [fields.slice(0, fields.indexOf("job")), h("tbody")];
  const added = fields.slice(fields.indexOf("optimal") + 1).filter((name) => name !== "note");
  const showRows = keyedList(body, ({ job }) => job, (row) => resultRow(row, varied, added));
  const columns = [["Row"], ...[...varied, ...added].map((name) => [name]), ...COLUMNS];
  const more = button("", () => {
    wanted *= 5;
    update({ rows });
  });
  function update(results) {
    rows = results.rows;
    showRows(rows.slice(0, wanted).map((row, place) => ({ ...row, row: place + 1 })));
    more.hidden = wanted >= rows.length;
    setText(more, `Show ${5 * wanted < rows.length ? number(5 * wanted) : `all ${number(rows.length)}`} rows`);
  }
  const wide = h("div.wide", { tabindex: 0 }, table(".results", columns, body));
  return { node: h("div.stack", {}, wide, more), update };
}

function batchFigures(batch) {
  const { size, counts, seconds_left: left } = batch;
  return [
    ["Ended", number(endedIn(batch)), `of ${counted(size, "job")}`],
    ["Running", number(counts.running), `${number(counts.queued)} not yet begun`],
    ["Succeeded", number(counts.succeeded), ""],
    ["Failed", number(counts.failed), counts.cancelled ? `${number(counts.cancelled)} cancelled` : ""],
    ...(left === null ? [] : [["Time left", duration(left), "at its pace so far"]]),
  ];
}

/** The box that adds fields of the results to the table. `query()` asks for those last accepted. */
function addedFields(path, changed) {
  const typed = text("fields", "More columns", "Fields of the results, such as words or guess.");
  let query = "";
  async function onsubmit(event) {
    event.preventDefault();
    clearErrors(typed.node);
    const wanted = `?${new URLSearchParams({ fields: typed.read() ?? "" })}`;
    try {
      await get(`${path}/results${wanted}`);
      query = wanted;
      changed();
    } catch (error) {
      showBeside(typed, error.errors[0]?.detail ?? error.message);
    }
  }
  const node = h("form.columns", { onsubmit }, typed.node, h("button", {}, "Show"));
  return { node, query: () => query };
}

function batchView(first, added, changed) {
  const removed = () => returnTo((address) => /^#\/batches(\?|$)/.test(address), "#/batches");
  const jobs = h("a", { href: `#/?batch=${first.id}` }, "Its jobs as a list");
  const top = heading(first, [first.id, jobs], null, changed, removed);
  const [bar, headline, holder] = [progressBar(), figures(), h("div")];
  let rows, drawnFor;
  const download = async () =>
    save(`${first.id}.csv`, await call(`batches/${first.id}/results.csv${added.query()}`, { asBlob: true }));
  const csv = button("Download CSV", () => attempt("The file was not saved", download));
  const answers = card("Results", h("div.buttons.downloads", {}, csv), added.node, holder);
  answers.classList.add("answer");

  function update(batch, current, query) {
    if (query !== drawnFor) holder.replaceChildren((rows = resultTable(current)).node);
    drawnFor = query;
    const settled = current.rows.every(({ optimal, state }) => optimal || state === "failed");
    for (const part of [top, bar]) part.update({ ...batch, settled });
    headline.update(batchFigures(batch));
    rows.update(current);
  }
  return { nodes: [...top.nodes, h("div.card.flush", {}, headline.node, bar.node), answers], update };
}

export function batchPage(signal, id) {
  const page = h("div.stack");
  const path = `batches/${encodeURIComponent(id)}`;
  const added = addedFields(path, () => hurry());
  let view, seen;

  const back = h("a.button", { href: "#/batches" }, "All batches");
  const hurry = pollWhileFound(signal, page, "batch", back, async () => {
    const batch = await get(path);
    const query = added.query();
    const standing = stringify({ ...batch, jobs: null, query });
    if (standing !== seen || batch.counts.running) {
      const results = await get(`${path}/results${query}`);
      if (!view) {
        view = batchView(batch, added, () => hurry());
        page.replaceChildren(...view.nodes);
        nameTab(signal, batch);
      }
      view.update(batch, results, query);
      seen = standing;
    }
    return isActive(batch) && batch.size < LARGE ? BUSY_MS : CALM_MS;
  });
  return [page];
}
