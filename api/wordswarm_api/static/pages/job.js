// One job, live: its figures, its chart, its workers and its answer.

import { card, h, redraw, setText } from "../base/dom.js";
import { dateAndTime, duration, sentence } from "../base/format.js";
import { get } from "../base/http.js";
import { stringify } from "../base/json.js";
import { BUSY_MS, CALM_MS, poll } from "../base/poll.js";
import { jobActions } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { downloads } from "../parts/downloads.js";
import { BUNDLED, listName } from "../parts/lists.js";
import { shares } from "../parts/shares.js";
import { figures, isActive, jobTitle, progressBar, stateBadge } from "../parts/standing.js";
import { puzzleOf } from "../puzzles/index.js";

const ENDINGS = { proof: "ended by a proof", cancel: "cancelled" };

function clock({ kind, state, stopped_by, progress, request }) {
  const own = puzzleOf(kind).budget?.(request);
  const budget = [request.time && duration(request.time), own].filter(Boolean);
  const running = budget.length ? `of ${budget.join(" or ")}` : "";
  const ending = stopped_by && (ENDINGS[stopped_by] ?? `out of ${stopped_by}`);
  const note = ending ?? (state === "queued" ? "waiting for a worker" : running);
  return ["Search time", duration(progress.seconds), note];
}

function requestEntries(request, list) {
  const shown = (value) => (typeof value === "object" ? stringify(value) : String(value));
  const wordlist = list ? listName(list) : (request.wordlist ?? BUNDLED);
  return Object.entries({ ...request, wordlist })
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
  const actions = jobActions(changed, () => location.replace("#/"));
  const [badge, bar, headline] = [stateBadge(), progressBar(), figures()];
  const [answer, workers] = [answerCard(puzzle), shares()];
  const plot = puzzle.chart && chart(puzzle.chart);
  const [failure, request] = [h("p.error.general", { role: "alert" }), h("dl.request")];
  const about = [
    first.label && puzzle.describe(first.request),
    puzzle.outline(first.request),
    dateAndTime(first.created_at),
  ];
  const title = h("div.title", {}, h("h1", {}, jobTitle(first)), badge.node);
  const subtitle = h("p.hint", {}, about.filter(Boolean).join(" · "));
  const work = card("Slices by worker", workers.node);
  const nodes = [
    h("div.heading", {}, h("div", {}, title, subtitle), actions.node),
    failure,
    h("div.card.flush", {}, headline.node, bar.node),
    plot && h("div.pair", {}, card("Closing the gap", plot.node), work),
    answer.node,
    !plot && work,
    h("details.card", {}, h("summary", {}, `Request of job ${first.id}`), request),
  ].filter(Boolean);

  function update(job, history) {
    for (const part of [badge, bar, actions, answer]) part.update(job);
    setText(failure, job.error ? sentence(job.error) : "");
    headline.update([...(job.result ? puzzle.figures(job.result) : []), clock(job)]);
    plot?.update(history.samples, job.progress.seconds);
    workers.update(history.workers, job.progress);
    redraw(request, stringify(job.request), () => requestEntries(job.request, list));
  }
  return { nodes, update };
}

function missing(message) {
  const back = h("a.button", { href: "#/" }, "All jobs");
  return h("div.card.empty", {}, h("h1", {}, "No such job"), h("p", {}, sentence(message)), back);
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
    if (!signal.aborted) document.title = `${jobTitle(job)} · wordswarm`;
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

  const hurry = poll(signal, () =>
    refresh().catch((error) => {
      if (error.status !== 404) throw error;
      page.replaceChildren(missing(error.message));
      return null;
    }),
  );
  return [page];
}
