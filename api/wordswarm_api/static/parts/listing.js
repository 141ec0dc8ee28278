// A live list of jobs or batches, newest first, a page at a time. The address holds its filters.

import { h, keyedList, setText, table } from "../base/dom.js";
import { ago, dateAndTime } from "../base/format.js";
import { get } from "../base/http.js";
import { BUSY_MS, CALM_MS, poll } from "../base/poll.js";
import { remember } from "../base/visits.js";
import { actions } from "./actions.js";
import { nodesOf } from "./fields.js";
import { isActive, pathOf, progressBar, stateBadge, titleNode, troubleNote } from "./standing.js";

const HOLD_MS = 2000; // after a press, in which no row moves under the pointer

/** `about(work)` gives the words under its name, and `standing(work)` three short texts. */
function row(first, { about, standing }, changed, removed) {
  const [badge, bar, trouble] = [stateBadge(), progressBar(), troubleNote("small.error")];
  const buttons = actions((current) => changed(update(current)), removed);
  const texts = [h("small"), h("span"), h("small")];
  const submitted = h("time", { datetime: first.created_at, title: dateAndTime(first.created_at) });
  const link = h("a", { href: `#/${pathOf(first)}` }, titleNode(first));
  const cells = [
    [link, h("small", {}, about(first).filter(Boolean).join(" · ")), trouble.node],
    badge.node,
    [bar.node, texts[0]],
    texts.slice(1),
    submitted,
    buttons.node,
  ];

  function update(work) {
    for (const part of [badge, bar, trouble, buttons]) part.update(work);
    standing(work).forEach((text, place) => setText(texts[place], text));
    setText(submitted, ago(work.created_at));
    return work;
  }
  return { node: h("tr", {}, cells.map((cell) => h("td", {}, cell))), update };
}

/** Points a link at the same filters from another place in the list. */
function pointAt(link, address, query, before) {
  const target = new URLSearchParams(query);
  if (before === null) target.delete("before");
  else target.set("before", before);
  link.href = `${address}?${target}`;
}

/**
 * The page's nodes. `kind` has the list's `route` in the API, its `address` here, its `title`, two
 * `columns`, its `filters` (fields), the `invitation` for when it is empty, and what `row` needs.
 */
export function listing(signal, query, kind) {
  const { route, address, title, filters } = kind;
  let [shown, heldUntil] = [[], 0];
  const body = h("tbody", { onpointerdown: () => (heldUntil = Date.now() + HOLD_MS) });
  const showRows = keyedList(body, ({ id }) => id, (work) => row(work, kind, changed, release));
  const [name, answer] = kind.columns;
  const columns = [[name], ["State"], ["Progress"], [answer], ["Submitted"], ["Actions", "control"]];
  const list = h("div.card.flush", { hidden: true }, table(".jobs", columns, body));
  const nothing = h("p");
  const empty = h("div.card.empty", { hidden: true }, nothing, kind.invitation);
  const newest = h("a.button", { hidden: true }, "← Newest");
  const older = h("a.button", { hidden: true }, "Older →");

  function changed(current) {
    shown = shown.map((work) => (work.id === current.id ? current : work));
    hurry();
  }

  function release() {
    heldUntil = 0;
    hurry();
  }

  for (const { name, input, read, write } of filters) {
    write(query.get(name));
    if (!read()) write("");
    const setQuery = () => (read() ? query.set(name, read()) : query.delete(name));
    setQuery();
    input.addEventListener("change", () => {
      query.delete("before");
      setQuery();
      remember({}, `${address}?${query}`);
      release();
    });
  }

  const hurry = poll(signal, async () => {
    const { [route]: found, next } = await get(`${route}?${query}`);
    const held = Date.now() < heldUntil;
    shown = held ? shown.map((work) => found.find(({ id }) => id === work.id) ?? work) : found;
    showRows(shown);
    [list.hidden, empty.hidden] = [!shown.length, shown.length > 0];
    const narrowed = [...query.keys()].some((key) => key !== "limit");
    setText(nothing, narrowed ? `No ${name.toLowerCase()} matches.` : `No ${route} yet.`);
    [newest.hidden, older.hidden] = [!query.has("before"), next === null];
    pointAt(newest, address, query, null);
    pointAt(older, address, query, next);
    return held || found.some(isActive) ? BUSY_MS : CALM_MS;
  });
  return [
    h("div.heading", {}, h("h1", {}, title), h("div.filters", {}, nodesOf(filters), kind.extra)),
    list,
    empty,
    h("nav.buttons.paging", { "aria-label": `More ${route}` }, newest, older),
  ];
}
