// One batch, live: how far it is, and a row for each request.

import { button, card, h, keyedList, setText, table } from "../base/dom.js";
import { boundOn, counted, duration, number, sentence } from "../base/format.js";
import { call, get } from "../base/http.js";
import { stringify } from "../base/json.js";
import { BUSY_MS, CALM_MS } from "../base/poll.js";
import { remember, remembered, returnTo } from "../base/visits.js";
import { attempt } from "../parts/actions.js";
import { heading, nameTab, pollWhileFound } from "../parts/detail.js";
import { save } from "../parts/downloads.js";
import { clearErrors, holding, showBeside, text } from "../parts/fields.js";
import { endedIn, figures, isActive, progressBar, stateBadge } from "../parts/standing.js";
import { puzzleOf } from "../puzzles/index.js";

const ROWS_AT_A_TIME = 200;
const LARGE = 1000; // jobs, from which the table is fetched less often
const COLUMNS = [["Best", "figure"], ["Bound", "figure"], ["Proven"], ["State"]];

function cell(name, value) {
  if (name === "wordlist") return value?.slice(0, 12) ?? "";
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(" ");
  return value !== null && typeof value === "object" ? stringify(value) : String(value ?? "");
}

/** A field of a result. The CSV has its numbers in full. */
function foundCell(name, value) {
  return typeof value === "number" ? number(value) : cell(name, value);
}

/** What the figures mean, for the puzzles that the batch has. */
function meanings(kinds) {
  const meaning = (kind) => `${kinds.size > 1 ? `For ${kind}, ` : ""}Best is ${puzzleOf(kind).bestIs}.`;
  return [...[...kinds].map(meaning), "No answer can be better than Bound."].join(" ");
}

function resultRow(first, varied, added) {
  const [badge, reason] = [stateBadge(), h("small")];
  const [best, bound, proven] = [h("td.figure"), h("td.figure"), h("td")];
  const link = h("a", { href: `#/jobs/${first.job}`, "aria-label": `Job of row ${first.row}` }, number(first.row));
  const asked = varied.map((name) => h("td", {}, h("bdi", {}, cell(name, first[name]))));
  const found = added.map(() => h("bdi.added"));
  function update(row) {
    added.forEach((name, place) => setText(found[place], foundCell(name, row[name])));
    badge.update(row);
    setText(reason, row.note ? sentence(row.note) : "");
    reason.className = row.error ? "error" : "hint";
    setText(best, number(row.best));
    setText(bound, row.optimal ? number(row.bound) : boundOn(row.bound, row.best));
    setText(proven, row.optimal === null ? "" : row.optimal ? "yes" : "no");
  }
  const state = h("td", {}, badge.node, reason);
  const more = found.map((node) => h("td", {}, node));
  return { node: h("tr", {}, h("td", {}, link), asked, more, best, bound, proven, state), update };
}

function resultTable({ fields, rows: all }, kind) {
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
  const wide = h("div.wide", { tabindex: 0, role: "group", "aria-label": "The table" }, table(".results", columns, body));
  const key = h("p.hint", {}, meanings(new Set(all.map((row) => row.kind ?? kind))));
  return { node: h("div.stack", {}, key, wide, more), update };
}

function batchFigures(batch, proven) {
  const { size, counts, seconds_left: left } = batch;
  return [
    ["Ended", number(endedIn(batch)), `of ${counted(size, "job")}`],
    ["Running", number(counts.running), counts.queued ? `${number(counts.queued)} not yet begun` : ""],
    ["Succeeded", number(counts.succeeded), `${number(proven)} proven`],
    ["Failed", number(counts.failed), counts.cancelled ? `${number(counts.cancelled)} cancelled` : ""],
    ...(left === null ? [] : [["Time left", duration(left), "at its pace so far"]]),
  ];
}

/** The box that adds fields of the results to the table. `query()` asks for those last accepted. */
function addedFields(path, changed) {
  const hint = "Fields of the results, such as words or guess.";
  const typed = holding(remembered("columns"), text("fields", "More columns", hint));
  const queryFor = (fields) => (fields ? `?${new URLSearchParams({ fields })}` : "");
  let query = queryFor(typed.read());
  async function onsubmit(event) {
    event.preventDefault();
    clearErrors(typed.node);
    const columns = typed.read();
    try {
      await get(`${path}/results${queryFor(columns)}`);
      query = queryFor(columns);
      if (node.isConnected) remember({ columns });
      changed();
    } catch (error) {
      showBeside(typed, error.errors[0]?.detail ?? error.message);
    }
  }
  const row = h("div.joined", {}, h("button", {}, "Show"));
  typed.input.replaceWith(row);
  row.prepend(typed.input);
  const node = h("form.columns", { onsubmit }, typed.node);
  return { node, query: () => query };
}

function batchView(first, kind, added, changed) {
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
    if (query !== drawnFor) holder.replaceChildren((rows = resultTable(current, kind)).node);
    drawnFor = query;
    const extensible = current.rows.some(({ optimal, state }) => !optimal && state !== "failed");
    for (const part of [top, bar]) part.update({ ...batch, extensible });
    headline.update(batchFigures(batch, current.rows.filter(({ optimal }) => optimal).length));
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
        const { jobs: [any] } = await get(`jobs?batch=${batch.id}&limit=1`); // rows name only kinds that differ
        view = batchView(batch, any?.kind, added, () => hurry());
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
