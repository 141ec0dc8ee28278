// Shows the page that the address names. A page is a function of its part of the address and a
// signal that fires when the reader leaves; it returns its nodes.

import { guardDoubleClicks } from "./base/dom.js";
import { showTrouble } from "./base/poll.js";
import { forgetToken } from "./base/token.js";
import { remember, settleScroll } from "./base/visits.js";
import { batchPage } from "./pages/batch.js";
import { batchesPage } from "./pages/batches.js";
import { fleetPage } from "./pages/fleet.js";
import { guessPage } from "./pages/guess.js";
import { jobPage } from "./pages/job.js";
import { jobsPage } from "./pages/jobs.js";
import { newBatchPage } from "./pages/new-batch.js";
import { playPage } from "./pages/play.js";
import { submitPage } from "./pages/submit.js";

const main = document.querySelector("main");
let visit = new AbortController();

function route(signal) {
  const [path, search] = location.hash.split("?");
  const [[, section, id], query] = [path.split("/"), new URLSearchParams(search)];
  if (section === "new") return ["new", "New job", submitPage(signal, query)];
  if (section === "fleet") return ["fleet", "Fleet", fleetPage(signal)];
  if (section === "play") return ["play", "Play", playPage(signal, id, query)];
  if (section === "guess") return ["guess", "Guess", guessPage(signal, query)];
  if (section === "batches" && id === "new") return [section, "New batch", newBatchPage(signal)];
  if (section === "batches" && id) return [section, "Batch", batchPage(signal, id)];
  if (section === "batches") return [section, "Batches", batchesPage(signal, query)];
  if (section === "jobs" && id) return ["jobs", "Job", jobPage(signal, id)];
  return ["jobs", "Jobs", jobsPage(signal, query)];
}

function show(move) {
  visit.abort();
  visit = new AbortController();
  if (move) settleScroll(move, visit.signal);
  remember({ seen: true });
  showTrouble("");
  const [section, title, nodes] = route(visit.signal);
  document.title = `${title} · wordswarm`;
  for (const link of document.querySelectorAll("[data-page]")) {
    link.ariaCurrent = link.dataset.page === section ? "page" : null;
  }
  main.replaceChildren(...nodes);
  if (move) main.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
document.getElementById("other-token").addEventListener("click", forgetToken);
guardDoubleClicks();
show();
