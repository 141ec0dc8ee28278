// One batch, live: how far it is, and a row for each request.

import { button, card, h, keyedList, setText, table } from "../base/dom.js";
import { counted, number, numberAbove, sentence } from "../base/format.js";
import { call, get } from "../base/http.js";
import { stringify } from "../base/json.js";
import { BUSY_MS, CALM_MS } from "../base/poll.js";
import { returnTo } from "../base/visits.js";
import { attempt } from "../parts/actions.js";
import { heading, nameTab, pollWhileFound } from "../parts/detail.js";
import { save } from "../parts/downloads.js";
import { endedIn, figures, isActive, progressBar, stateBadge } from "../parts/standing.js";

const ROWS_AT_A_TIME = 200;
const LARGE = 1000; // jobs, from which the table is fetched less often
const COLUMNS = [["Best", "figure"], ["Bound", "figure"], ["Proven"], ["State"]];

function cell(name, value) {
  if (name === "wordlist") return value.slice(0, 12);
  if (Array.isArray(value)) return value.join(" ");
  return value !== null && typeof value === "object" ? stringify(value) : String(value ?? "");
}

function resultRow(first, varied) {
  const [badge, reason] = [stateBadge(), h("small")];
  const [best, bound, proven] = [h("td.figure"), h("td.figure"), h("td")];
  const link = h("a", { href: `#/jobs/${first.job}`, "aria-label": `Job of row ${first.row}` }, number(first.row));
  const asked = varied.map((name) => h("td", {}, h("bdi", {}, cell(name, first[name]))));
  function update(row) {
    badge.update(row);
    setText(reason, row.note ? sentence(row.note) : "");
    reason.className = row.error ? "error" : "hint";
    setText(best, number(row.best));
    setText(bound, (row.optimal ? number : numberAbove)(row.bound));
    setText(proven, row.optimal === null ? "" : row.optimal ? "yes" : "no");
  }
  const state = h("td", {}, badge.node, reason);
  return { node: h("tr", {}, h("td", {}, link), asked, best, bound, proven, state), update };
}

function resultTable({ fields }) {
  let [rows, wanted] = [[], ROWS_AT_A_TIME];
  const [varied, body] = [fields.slice(0, fields.indexOf("job")), h("tbody")];
  const showRows = keyedList(body, ({ job }) => job, (row) => resultRow(row, varied));
  const columns = [["Row"], ...varied.map((name) => [name]), ...COLUMNS];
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
  const { size, counts } = batch;
  return [
    ["Ended", number(endedIn(batch)), `of ${counted(size, "job")}`],
    ["Running", number(counts.running), `${number(counts.queued)} not yet begun`],
    ["Succeeded", number(counts.succeeded), ""],
    ["Failed", number(counts.failed), counts.cancelled ? `${number(counts.cancelled)} cancelled` : ""],
  ];
}

function batchView(first, results, changed) {
  const removed = () => returnTo((address) => /^#\/batches(\?|$)/.test(address), "#/batches");
  const jobs = h("a", { href: `#/?batch=${first.id}` }, "Its jobs as a list");
  const top = heading(first, [first.id, jobs], null, changed, removed);
  const [bar, headline, rows] = [progressBar(), figures(), resultTable(results)];
  const download = async () =>
    save(`${first.id}.csv`, await call(`batches/${first.id}/results.csv`, { asBlob: true }));
  const csv = button("Download CSV", () => attempt("The file was not saved", download));
  const answers = card("Results", h("div.buttons.downloads", {}, csv), rows.node);
  answers.classList.add("answer");

  function update(batch, current) {
    for (const part of [top, bar]) part.update(batch);
    headline.update(batchFigures(batch));
    rows.update(current);
  }
  return { nodes: [...top.nodes, h("div.card.flush", {}, headline.node, bar.node), answers], update };
}

export function batchPage(signal, id) {
  const page = h("div.stack");
  const path = `batches/${encodeURIComponent(id)}`;
  let view, seen;

  const back = h("a.button", { href: "#/batches" }, "All batches");
  const hurry = pollWhileFound(signal, page, "batch", back, async () => {
    const batch = await get(path);
    const standing = stringify({ ...batch, jobs: null });
    if (standing !== seen || batch.counts.running) {
      const results = await get(`${path}/results`);
      if (!view) {
        view = batchView(batch, results, () => hurry());
        page.replaceChildren(...view.nodes);
        nameTab(signal, batch);
      }
      view.update(batch, results);
      seen = standing;
    }
    return isActive(batch) && batch.size < LARGE ? BUSY_MS : CALM_MS;
  });
  return [page];
}
