// What each worker did for a job.

import { h, keyedList, setText, table } from "../base/dom.js";
import { duration, number, sentence } from "../base/format.js";

const COLUMNS = [["Worker"], ["Slices", "figure"], ["Retries", "figure"], ["Time", "figure"]];

function shareRow({ worker }) {
  const bar = h("progress", { "aria-label": "Share of the time" });
  const [slices, retries, time] = [h("td.figure"), h("td.figure"), h("td.figure")];
  function update(share) {
    bar.value = share.fraction;
    setText(slices, number(share.slices));
    setText(retries, number(share.retries));
    retries.classList.toggle("warning", share.retries > 0);
    setText(time, duration(share.seconds));
  }
  return { node: h("tr", {}, h("td.code", {}, worker, bar), slices, retries, time), update };
}

export function shares() {
  const [body, totals] = [h("tbody"), h("p.hint")];
  const showRows = keyedList(body, ({ worker }) => worker, shareRow);
  const rows = h("div.scroll", {}, table(".shares", COLUMNS, body));

  function update(workers, { slices, counters }) {
    const all = workers.reduce((sum, { seconds }) => sum + seconds, 0);
    showRows(workers.map((share) => ({ ...share, fraction: all && share.seconds / all })));
    const work = Object.entries({ slices, ...counters }).map(([name, n]) => `${name} ${number(n)}`);
    rows.hidden = !workers.length;
    setText(totals, sentence(workers.length ? `in all: ${work.join(", ")}` : "no slice is done"));
  }
  return { node: h("div.stack", {}, rows, totals), update };
}
