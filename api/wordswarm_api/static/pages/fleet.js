// The workers, what each is running, and what waits for them.

import { h, keyedList, redraw, setText, table } from "../base/dom.js";
import { ago, duration, number, sentence } from "../base/format.js";
import { get } from "../base/http.js";
import { BUSY_MS, poll } from "../base/poll.js";
import { figures } from "../parts/standing.js";

const COLUMNS = [["Worker"], ["State"], ["Running"], ["Started"]];

function workerRow({ id, host, pid, kinds }) {
  const [badge, job, detail, started] = [h("span.badge"), h("a"), h("small"), h("td")];
  const name = [h("span.code", {}, id), h("small", {}, `process ${pid} on ${host}, for ${kinds.join(", ")}`)];
  const cells = [name, badge, [job, detail]].map((cell) => h("td", {}, cell));

  function update({ slice, leaving, started_at }) {
    badge.dataset.state = slice ? "running" : "queued";
    setText(badge, leaving ? "leaving" : slice ? "busy" : "idle");
    // The link stays while it has the focus: a worker is idle for a moment between slices.
    job.hidden = !slice && job !== document.activeElement;
    if (slice) {
      job.href = `#/jobs/${slice.job}`;
      setText(job, `${slice.kind} ${slice.job}`);
    }
    const again = slice?.attempt > 1 ? `, attempt ${slice.attempt}` : "";
    setText(detail, slice ? `${slice.withdrawn ? "stopping " : ""}slice ${slice.key}${again}` : "");
    setText(started, ago(started_at));
  }
  return { node: h("tr", {}, cells, started), update };
}

function fleetFigures(fleet) {
  const { workers, slices_waiting: slices, jobs_queued: queued } = fleet;
  const busy = workers.filter(({ slice }) => slice).length;
  return [
    ["Workers", number(workers.length), `${number(busy)} busy`],
    ["Workers wanted", number(fleet.workers_wanted), "for the work in hand"],
    ["Jobs waiting", number(fleet.jobs_waiting), `for a worker; ${number(queued)} not yet begun`],
    ["Slices waiting", number(slices), "for a free worker"],
    ["Longest wait", duration(fleet.longest_wait_seconds), "of a job or slice"],
  ];
}

export function fleetPage(signal) {
  const [headline, body, problems] = [figures(), h("tbody"), h("div.stack", { role: "status" })];
  const showRows = keyedList(body, ({ id }) => id, workerRow);
  const list = h("div.card.flush", { hidden: true }, table(".workers", COLUMNS, body));
  const advice = h("p", {}, "Start workers with ", h("span.code", {}, "wordswarm worker"), ".");
  const empty = h("div.card.empty", { hidden: true }, advice);

  poll(signal, async () => {
    const fleet = await get("workers");
    headline.update(fleetFigures(fleet));
    showRows(fleet.workers);
    [list.hidden, empty.hidden] = [!fleet.workers.length, fleet.workers.length > 0];
    const found = (await get("status")).problems.map(sentence);
    redraw(problems, found.join(), () => found.map((text) => h("p.error.general", {}, text)));
    return 2 * BUSY_MS;
  });
  return [h("h1", {}, "Fleet"), problems, h("div.card.flush", {}, headline.node), list, empty];
}
