// One job, live: its figures, its chart, its workers and its answer.

import { card, h, redraw } from "../base/dom.js";
import { duration } from "../base/format.js";
import { get } from "../base/http.js";
import { stringify } from "../base/json.js";
import { BUSY_MS, CALM_MS } from "../base/poll.js";
import { returnTo } from "../base/visits.js";
import { runAgain } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { heading, nameTab, pollWhileFound } from "../parts/detail.js";
import { downloads } from "../parts/downloads.js";
import { BUNDLED, listName } from "../parts/lists.js";
import { shares } from "../parts/shares.js";
import { figures, isActive, progressBar } from "../parts/standing.js";
import { puzzleOf } from "../puzzles/index.js";

const ENDINGS = { proof: "ended by a proof", cancel: "cancelled", estimate: "nothing to search" };

function clock({ kind, state, stopped_by, progress, request, result }) {
  if (result?.reused_from) return ["Search time", duration(progress.seconds), "an earlier job proved it"];
  const own = puzzleOf(kind).budget?.(request);
  const budget = [request.time && duration(request.time), own].filter(Boolean);
  const running = budget.length ? `of ${budget.join(" or ")}` : "";
  const ending = stopped_by && (ENDINGS[stopped_by] ?? `out of ${stopped_by}`);
  const note = ending ?? (state === "queued" ? "waiting for a worker" : running);
  return ["Search time", duration(progress.seconds), note];
}

function requestEntries(request, wordlist) {
  const shown = (value) => (typeof value === "object" ? stringify(value) : value === true ? "yes" : String(value));
  return Object.entries({ ...request, wordlist, time: request.time ? `${request.time} s` : null })
    .filter(([, value]) => value !== null && value !== false && value.length !== 0)
    .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, shown(value))));
}

function answerCard(puzzle) {
  const [answer, files] = [puzzle.answer(), downloads(puzzle)];
  const node = card(puzzle.answerTitle, files.node, answer.node);
  node.classList.add("answer");
  function update({ result }) {
    node.hidden = !result;
    if (result) for (const part of [answer, files]) part.update(result);
  }
  return { node, update };
}

function jobView(first, list, changed) {
  const puzzle = puzzleOf(first.kind);
  const [bar, headline] = [progressBar(), figures()];
  const [answer, workers] = [answerCard(puzzle), shares()];
  const [wordlist, request] = [list ? listName(list) : BUNDLED, h("dl.request")];
  const source = first.result?.reused_from; // such a job searched nothing, so it has no chart or slices
  const plot = !source && puzzle.chart && chart(puzzle.chart(first.request));
  const about = [
    first.label && puzzle.describe(first.request),
    puzzle.outline(first.request),
    wordlist,
    first.batch && h("a", { href: `#/batches/${first.batch}` }, "in a batch"),
    source && h("a", { href: `#/jobs/${source}` }, "reused from an earlier job"),
  ];
  const removed = () => returnTo((address) => /^#\/(\?|$)/.test(address), "#/");
  const top = heading(first, about, runAgain(first), changed, removed);
  const work = card("Slices by worker", workers.node);
  const nodes = [
    ...top.nodes,
    h("div.card.flush", {}, headline.node, bar.node),
    plot && h("div.pair", {}, card("Closing the gap", plot.node), work),
    answer.node,
    !plot && !source && work,
    h("details.card", {}, h("summary", {}, `Request of job ${first.id}`), request),
  ].filter(Boolean);

  function update(job, history) {
    for (const part of [top, bar, answer]) part.update(job);
    headline.update([...(job.result ? puzzle.figures(job.result) : []), clock(job)]);
    if (plot) plot.update(history.samples, job.progress.seconds);
    workers.update(history.workers, job.progress);
    redraw(request, stringify(job.request), () => requestEntries(job.request, wordlist));
  }
  return { nodes, update };
}

export function jobPage(signal, id) {
  const page = h("div.stack");
  const path = `jobs/${encodeURIComponent(id)}`;
  let view, seen;

  async function open(job) {
    const { wordlist } = job.request;
    const list = wordlist && (await get(`wordlists/${wordlist}`));
    view = jobView(job, list, () => hurry());
    page.replaceChildren(...view.nodes);
    nameTab(signal, job);
  }

  async function refresh() {
    const job = await get(path);
    const standing = stringify({ ...job, result: null });
    if (standing !== seen) {
      const history = await get(`${path}/history`);
      if (!view) await open(job);
      view.update(job, history);
      seen = standing;
    }
    return isActive(job) ? BUSY_MS : CALM_MS; // someone else may extend a job that has ended
  }

  const back = h("a.button", { href: "#/" }, "All jobs");
  const hurry = pollWhileFound(signal, page, "job", back, refresh);
  return [page];
}
