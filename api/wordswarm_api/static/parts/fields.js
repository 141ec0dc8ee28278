// Form fields, and errors beside them. A field is `{ name, node, input, read }`, where `read` gives
// undefined for a field left empty. The service alone judges values.

import { h } from "../base/dom.js";
import { sentence } from "../base/format.js";

let made = 0;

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
  return { name, node, input, read };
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
  return ticked;
}

/** A choice with one more option, which unfolds `parts` and takes its value from `readOwn`. */
export function orOwn(chosen, option, parts, readOwn) {
  const own = h("div.fields.own", { hidden: true }, nodesOf(parts));
  chosen.input.append(h("option", { value: "own" }, option));
  chosen.input.addEventListener("change", () => (own.hidden = chosen.read() !== "own"));
  const read = () => (own.hidden ? chosen.read() : readOwn());
  return { ...chosen, node: h("div.with-own", {}, chosen.node, own), read };
}

export function nodesOf(fields) {
  return fields.map(({ node }) => node);
}

export function valuesOf(fields) {
  return Object.fromEntries(fields.map(({ name, read }) => [name, read()]));
}

export function clearErrors(parent) {
  for (const error of parent.querySelectorAll(".error")) error.textContent = "";
  for (const input of parent.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
}

export function showBeside({ node, input }, message) {
  node.querySelector(".error").textContent = sentence(message);
  node.closest("details")?.setAttribute("open", "");
  input.ariaInvalid = "true";
  input.focus();
}

/**
 * A form that passes its values to `send`. Each fault goes beside the field that it names, or above
 * the buttons if `fields()` has no such field.
 */
export function form(fields, content, buttons, send) {
  const general = h("p.error.general", { role: "alert" });
  const node = h("form", { onsubmit }, content, general, h("div.buttons", {}, buttons));

  async function onsubmit(event) {
    event.preventDefault();
    if (node.ariaBusy) return;
    clearErrors(node);
    node.ariaBusy = "true";
    try {
      await send(valuesOf(fields()));
    } catch (error) {
      const faults = error.errors?.length ? error.errors : [{ detail: error.message }];
      for (const { field, detail } of faults.toReversed()) {
        const named = fields().find(({ name }) => name === field);
        if (named) showBeside(named, detail);
        else general.prepend(`${sentence(field ? `${field}: ${detail}` : detail)} `);
      }
    } finally {
      node.ariaBusy = null;
    }
  }
  return node;
}
