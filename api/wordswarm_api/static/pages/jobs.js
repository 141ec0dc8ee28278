// The jobs, newest first, a page at a time.

import { h, keyedList, setText, table } from "../base/dom.js";
import { ago, dateAndTime, duration } from "../base/format.js";
import { get } from "../base/http.js";
import { BUSY_MS, CALM_MS, poll } from "../base/poll.js";
import { jobActions } from "../parts/actions.js";
import { choice, nodesOf } from "../parts/fields.js";
import { isActive, jobTitle, progressBar, stateBadge, STATES } from "../parts/standing.js";
import { PUZZLES, puzzleOf } from "../puzzles/index.js";

const COLUMNS = [["Job"], ["State"], ["Progress"], ["Best answer"], ["Submitted"], ["Actions"]];

function jobRow(job, changed) {
  const [badge, bar, actions] = [stateBadge(), progressBar(), jobActions(changed)];
  const [time, best, note] = [h("small"), h("span"), h("small")];
  const submitted = h("time", { datetime: job.created_at, title: dateAndTime(job.created_at) });
  const puzzle = puzzleOf(job.kind);
  const about = job.label ? puzzle.describe(job.request) : puzzle.outline(job.request);
  const cells = [
    [h("a", { href: `#/jobs/${job.id}` }, jobTitle(job)), h("small", {}, about)],
    badge.node,
    [bar.node, time],
    [best, note],
    submitted,
    actions.node,
  ];

  function update(current) {
    for (const part of [badge, bar, actions]) part.update(current);
    const [answer, remark] = current.progress.best === null ? ["–", ""] : puzzle.standing(current);
    setText(time, duration(current.progress.seconds));
    setText(best, answer);
    setText(note, remark);
    setText(submitted, ago(current.created_at));
  }
  return { node: h("tr", {}, cells.map((cell) => h("td", {}, cell))), update };
}

function filter(name, label, values, query, changed) {
  const options = Object.fromEntries([["", "all"], ...values.map((value) => [value, value])]);
  const made = choice(name, label, "", options);
  if (!values.includes(query.get(name))) query.delete(name);
  made.input.value = query.get(name) ?? "";
  made.input.addEventListener("change", () => {
    query.delete("before");
    if (made.read()) query.set(name, made.read());
    else query.delete(name);
    history.replaceState(null, "", `#/?${query}`);
    changed();
  });
  return made;
}

/** Points a link at the same filters from another place in the list. */
function pointAt(link, query, before) {
  const target = new URLSearchParams(query);
  if (before === null) target.delete("before");
  else target.set("before", before);
  link.href = `#/?${target}`;
}

export function jobsPage(signal, query) {
  const changed = () => hurry();
  const filters = [
    filter("state", "State", STATES, query, changed),
    filter("kind", "Puzzle", Object.keys(PUZZLES), query, changed),
  ];
  const body = h("tbody");
  const showRows = keyedList(body, ({ id }) => id, (job) => jobRow(job, changed));
  const list = h("div.card.flush", { hidden: true }, table(".jobs", COLUMNS, body));
  const nothing = h("p");
  const invitation = h("a.button.primary", { href: "#/new" }, "Start a search");
  const empty = h("div.card.empty", { hidden: true }, nothing, invitation);
  const newest = h("a.button", { hidden: true }, "← Newest");
  const older = h("a.button", { hidden: true }, "Older →");

  const hurry = poll(signal, async () => {
    const { jobs, next } = await get(`jobs?${query}`);
    showRows(jobs);
    [list.hidden, empty.hidden] = [!jobs.length, jobs.length > 0];
    const narrowed = ["state", "kind", "before"].some((name) => query.has(name));
    setText(nothing, narrowed ? "No job matches." : "No jobs yet.");
    [newest.hidden, older.hidden] = [!query.has("before"), next === null];
    pointAt(newest, query, null);
    pointAt(older, query, next);
    return jobs.some(isActive) ? BUSY_MS : CALM_MS;
  });
  return [
    h("div.heading", {}, h("h1", {}, "Jobs"), h("div.filters", {}, nodesOf(filters))),
    list,
    empty,
    h("nav.buttons.paging", { "aria-label": "More jobs" }, newest, older),
  ];
}
