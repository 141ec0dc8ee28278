// Form fields, and errors beside them. A field is `{ name, node, input, read, write }`, where `read`
// gives undefined for a field left empty, and `write` takes a request's value. The service alone
// judges values.

import { h, setText } from "../base/dom.js";
import { sentence } from "../base/format.js";
import { poster } from "../base/http.js";

let made = 0;

function asTyped(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (value === null || typeof value !== "object") return value ?? "";
  return Object.entries(value).map((pair) => pair.join(" = ")).join(", ");
}

/** Gives a control its label, its hint and a place for its error. */
export function field(name, label, hint, input, read) {
  const id = (input.id = `field-${++made}`);
  input.setAttribute("aria-describedby", `${id}-error ${id}-hint`);
  const node = h(
    "div.field",
    { "data-field": name },
    h("label", { for: id }, label),
    input,
    h("p.error", { id: `${id}-error`, role: "alert" }),
    h("p.hint", { id: `${id}-hint` }, hint),
  );
  function write(value) {
    for (const box of input.querySelectorAll("input")) box.checked = value.includes(box.value);
    input.value = asTyped(value);
    input.dispatchEvent(new Event("change"));
  }
  return { name, node, input, read, write };
}

export function text(name, label, hint, placeholder) {
  const plain = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  const input = h("input", { type: "text", placeholder, ...plain });
  return field(name, label, hint, input, () => input.value.trim() || undefined);
}

/** Words or values that may be pasted from a file, on any number of lines. */
export function lines(name, label, hint) {
  const input = h("textarea", { rows: 1, autocapitalize: "none", spellcheck: "false" });
  return field(name, label, hint, input, () => input.value.trim() || undefined);
}

export function whole(...description) {
  const typed = text(...description);
  typed.input.inputMode = "numeric";
  const read = () => {
    const value = typed.read();
    if (!/^-?(\d+|\d{1,3}([, _]\d{3})+)$/.test(value)) return value;
    const exact = BigInt(value.replace(/[, _]/g, ""));
    return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
  };
  return { ...typed, read };
}

/** `options` maps each value to its text; the first is the default. */
export function choice(name, label, hint, options) {
  const entries = Object.entries(options).map(([value, shown]) => h("option", { value }, shown));
  const input = h("select", {}, entries);
  return field(name, label, hint, input, () => input.value || undefined);
}

export function tick(name, label, hint, value = true) {
  const input = h("input", { type: "checkbox" });
  const ticked = field(name, label, hint, input, () => (input.checked ? value : undefined));
  ticked.node.classList.add("tick");
  return { ...ticked, write: (given) => (input.checked = given === value) };
}

/** A choice with one more option, which unfolds `parts` and takes its value from `readOwn`. */
export function orOwn(chosen, option, parts, readOwn) {
  const own = h("div.fields.own", { hidden: true }, nodesOf(parts));
  chosen.input.append(h("option", { value: "own" }, option));
  chosen.input.addEventListener("change", () => (own.hidden = chosen.read() !== "own"));
  const read = () => (own.hidden ? chosen.read() : readOwn());

  function write(value) {
    chosen.write(typeof value === "string" ? value : "own");
    if (!own.hidden) writeAll(parts, parts.length > 1 ? value : { [parts[0].name]: value });
  }

  /** The service's sentence begins with the name of the part at fault, where there are several. */
  function show(detail) {
    const named = parts.find(({ name }) => detail.startsWith(`${name} `));
    if (own.hidden || (!named && parts.length > 1)) showBeside(chosen, detail);
    else showBeside(named ?? parts[0], named ? detail.replace(named.name, "it") : detail);
  }
  return { ...chosen, node: h("div.with-own", {}, chosen.node, own), read, write, show };
}

/** A field that begins with a value in it. */
export function holding(value, made) {
  made.write(value);
  return made;
}

export function politeField() {
  return tick("polite", "Polite", "Use no word known to be rude.");
}

/** What only a service does for a job, or for a batch. */
export function serviceFields() {
  return [
    tick("fresh", "Search afresh", "Even if a stored job has proven the answer."),
    text("webhook", "Webhook", "A URL that gets a POST at the end, if the operator allows it."),
  ];
}

export function priorityField() {
  const options = { "": "normal", high: "high", low: "low" };
  const made = choice("priority", "Priority", "High work takes the next free worker.", options);
  return { ...made, write: (value) => made.write(value === "normal" ? "" : value) };
}

export function nodesOf(fields) {
  return fields.map(({ node }) => node);
}

export function valuesOf(fields) {
  return Object.fromEntries(fields.map(({ name, read }) => [name, read()]));
}

export function writeAll(fields, values) {
  for (const { name, write } of fields) if (values[name] != null) write(values[name]);
}

export function clearErrors(parent) {
  for (const error of parent.querySelectorAll(".error")) error.textContent = "";
  for (const input of parent.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
}

export function showBeside({ node, input }, message) {
  const error = node.querySelector(".error");
  setText(error, `${sentence(message)}\n${error.textContent}`.trim());
  node.closest("details")?.setAttribute("open", "");
  input.ariaInvalid = "true";
  input.focus();
}

/**
 * A form that calls `send(values, post)`. Each fault goes beside the field that it names, or above
 * the buttons if `fields()` has no such field.
 */
export function form(fields, content, buttons, send) {
  const general = h("p.error.general", { role: "alert" });
  const refusal = h("p.notice.when-read-only", {}, "This token may look, but change nothing.");
  const node = h("form.writes", { onsubmit }, content, general, h("div.buttons", {}, buttons), refusal);
  const post = poster();

  async function onsubmit(event) {
    event.preventDefault();
    if (node.ariaBusy) return;
    clearErrors(node);
    node.ariaBusy = "true";
    try {
      await send(valuesOf(fields()), post);
    } catch (error) {
      const faults = error.errors?.length ? error.errors : [{ detail: error.message }];
      for (const { field, detail } of faults.toReversed()) {
        const named = fields().find(({ name }) => name === field);
        if (named?.show) named.show(detail);
        else if (named) showBeside(named, detail);
        else general.prepend(`${sentence(field ? `${field}: ${detail}` : detail)} `);
      }
    } finally {
      node.ariaBusy = null;
    }
  }
  return node;
}
