// Shows the page that the address names. A page is a function of its part of the address and a
// signal that fires when the reader leaves; it returns its nodes.

import { fleetPage } from "./pages/fleet.js";
import { jobPage } from "./pages/job.js";
import { jobsPage } from "./pages/jobs.js";
import { playPage } from "./pages/play.js";
import { submitPage } from "./pages/submit.js";

const main = document.querySelector("main");
let visit = new AbortController();

function route() {
  const [path, query] = location.hash.split("?");
  const [, section, id] = path.split("/");
  if (section === "new") return ["new", "New job", submitPage];
  if (section === "fleet") return ["fleet", "Fleet", fleetPage];
  if (section === "play") {
    return ["play", "Play", (signal) => playPage(signal, id, new URLSearchParams(query))];
  }
  if (section === "jobs" && id) return ["jobs", "Job", (signal) => jobPage(signal, id)];
  return ["jobs", "Jobs", (signal) => jobsPage(signal, new URLSearchParams(query))];
}

function show() {
  visit.abort();
  visit = new AbortController();
  const [section, title, page] = route();
  document.title = `${title} · wordswarm`;
  for (const link of document.querySelectorAll("[data-page]")) {
    link.ariaCurrent = link.dataset.page === section ? "page" : null;
  }
  main.replaceChildren(...page(visit.signal));
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
