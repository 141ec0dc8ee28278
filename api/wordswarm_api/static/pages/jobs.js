// The list of jobs.

import { h } from "../base/dom.js";
import { duration } from "../base/format.js";
import { choice, text } from "../parts/fields.js";
import { listing } from "../parts/listing.js";
import { priorityOf, STATES } from "../parts/standing.js";
import { PUZZLES, puzzleOf } from "../puzzles/index.js";

function oneOf(name, label, values) {
  return choice(name, label, "", Object.fromEntries([["", "all"], ...values.map((it) => [it, it])]));
}

function about(job) {
  const { describe, outline } = puzzleOf(job.kind);
  return [(job.label ? describe : outline)(job.request), priorityOf(job), job.batch && "in a batch"];
}

function standing(job) {
  const answered = job.progress.best !== null || job.stopped_by === "proof";
  const answer = answered ? puzzleOf(job.kind).standing(job) : ["–", ""];
  return [duration(job.progress.seconds), ...answer];
}

export function jobsPage(signal, query) {
  const batch = query.get("batch");
  return listing(signal, query, {
    route: "jobs",
    address: "#/",
    title: batch ? ["Jobs of ", h("a", { href: `#/batches/${batch}` }, "a batch")] : "Jobs",
    columns: ["Job", "Best answer"],
    filters: [
      oneOf("state", "State", STATES),
      oneOf("kind", "Puzzle", Object.keys(PUZZLES)),
      text("label", "Named", "", "anything"),
    ],
    invitation: h("a.button.primary.control", { href: "#/new" }, "Start a search"),
    about,
    standing,
  });
}
