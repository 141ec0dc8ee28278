// A puzzle that has no view of its own: a form from its request's schema, and its result's fields.

import { h, redraw } from "../base/dom.js";
import { boundOn, duration, number, sentence } from "../base/format.js";
import { artefact } from "../base/http.js";
import { parse, stringify } from "../base/json.js";
import { choice, holding, lines, text, tick, whole } from "../parts/fields.js";

const OF_EVERY_RESULT = ["kind", "request", "wordlist", "version", "seconds", "job", "stopped_by", "reused_from"];
const USUAL_FIELDS = 6; // the rest are folded away, unless they must be given

function titled(name) {
  return sentence(name.replaceAll("_", " ")).slice(0, -1);
}

function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Number.isInteger(value) || value === null) return number(value);
  if (Array.isArray(value) && value.every((it) => typeof it !== "object")) return value.join(" ");
  return typeof value === "object" ? stringify(value, 2) : String(value);
}

/** Text that `convert` cannot read is sent as it is, for the service to refuse. */
function converting(made, convert, write = made.write) {
  function read() {
    const typed = made.read();
    try {
      return typed === undefined ? typed : convert(typed);
    } catch {
      return typed;
    }
  }
  return { ...made, read, write };
}

function fieldOf(name, schema, definitions) {
  const forms = (schema.anyOf ?? [schema])
    .map((form) => definitions[form.$ref?.split("/").pop()] ?? form)
    .filter(({ type }) => type !== "null");
  const [types, about] = [forms.map(({ type }) => type), [name, titled(name), schema.description ?? ""]];
  const isTime = name === "time" && typeof schema.default === "number";
  const usual = schema.default == null ? "" : (isTime ? duration : shown)(schema.default);
  if (forms.every((form) => form.enum || "const" in form)) {
    const values = forms.flatMap((form) => form.enum ?? [form.const]);
    const made = choice(...about, { "": usual && `${usual}, as usual`, ...Object.fromEntries(values.map((it) => [it, String(it)])) });
    made.input.value = "";
    return converting(made, (typed) => values.find((it) => String(it) === typed));
  }
  if (types.includes("boolean")) {
    const made = holding(schema.default, tick(...about));
    return { ...made, read: () => made.input.checked || (schema.default == null ? undefined : false) };
  }
  if (types.includes("string")) return types.includes("array") ? lines(...about) : text(...about, usual);
  if (types.includes("integer")) return whole(...about, usual);
  if (types.includes("number")) return converting(text(...about, usual), parse);
  const made = lines(...about);
  if (forms[0].items?.type === "string") return converting(made, (typed) => typed.split(/[\s,]+/));
  return converting(made, parse, (value) => made.write(typeof value === "string" ? value : stringify(value)));
}

function ownFields(result) {
  return Object.entries(result).filter(([name]) => !OF_EVERY_RESULT.includes(name));
}

/** `rules` is what the request says of itself. */
function answer(rules) {
  const node = h("dl.request.answered");
  const entry = ([name, value]) => h("div", {}, h("dt", {}, titled(name)), h("dd", {}, shown(value)));
  const update = (result) => redraw(node, stringify(ownFields(result)), () => ownFields(result).map(entry));
  return { node: h("div", {}, h("p.hint", {}, rules), node), update };
}

function standing({ progress: { best, bound }, stopped_by }) {
  return [number(best), stopped_by === "proof" ? "proven" : bound === null ? "" : `bound ${boundOn(bound, best)}`];
}

/** `about` is what the service says of an installed kind. A removed one's jobs are still shown. */
export function plainPuzzle(kind, about) {
  const { properties = {}, required = [], $defs = {}, description } = about?.request ?? {};
  const names = Object.keys(properties).sort((a, b) => (a === "time") - (b === "time"));
  const isUsual = ({ name }, index) => index < USUAL_FIELDS || required.includes(name);
  function fields() {
    const all = names.map((name) => fieldOf(name, properties[name], $defs));
    return { usual: all.filter(isUsual), rare: all.filter((...it) => !isUsual(...it)) };
  }
  const outline = (request) =>
    names
      .filter((name) => name !== "time" && ["string", "number"].includes(typeof request[name]))
      .map((name) => `${name.replaceAll("_", " ")} ${request[name]}`)
      .join(", ");
  const note = (name, { optimal }) => (name !== "score" ? "" : optimal ? "proven best" : "not proven best");
  const figures = (result) =>
    ownFields(result)
      .filter(([, value]) => typeof value === "number")
      .slice(0, 3)
      .map(([name, value]) => [titled(name), number(value), note(name, result)]);
  const extension = () => [holding("1m", text("time", "More time", "Such as 90 or 10m."))];
  return {
    title: titled(kind),
    blurb: about?.summary,
    fields,
    extension: "time" in properties && extension,
    describe: () => titled(kind),
    outline,
    standing,
    figures,
    bestIs: "the score",
    chart: () => ({ names: { best: "Best", bound: "Bound" }, finest: 0.01 }),
    answerTitle: "The result",
    answer: () => answer(description),
    files: (about?.artefacts ?? []).map((name) => [
      titled(name),
      `-${name}.json`,
      async ({ job }) => stringify(await artefact(job, name)),
    ]),
  };
}
