// The list of batches.

import { h } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { text } from "../parts/fields.js";
import { listing } from "../parts/listing.js";
import { endedIn, priorityOf } from "../parts/standing.js";

function standing(batch) {
  const { size, counts } = batch;
  const others = ["failed", "cancelled"].filter((state) => counts[state]);
  return [
    `${number(endedIn(batch))} of ${number(size)}`,
    `${number(counts.succeeded)} succeeded`,
    others.map((state) => `${number(counts[state])} ${state}`).join(", "),
  ];
}

export function batchesPage(signal, query) {
  return listing(signal, query, {
    route: "batches",
    address: "#/batches",
    title: "Batches",
    columns: ["Batch", "Jobs"],
    filters: [text("label", "Named", "", "anything")],
    extra: h("a.button.primary.control", { href: "#/batches/new" }, "New batch"),
    invitation: h("p", {}, "A batch is many requests as one piece of work, with a table of their answers."),
    about: (batch) => [batch.label && counted(batch.size, "job"), priorityOf(batch)],
    standing,
  });
}
