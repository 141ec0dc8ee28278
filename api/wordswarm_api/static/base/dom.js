// Makes nodes and keeps them current. Strings only ever become text, never markup.

// The marks that turn around the text after them, and Unicode's own line breaks.
const OBEYED = /[\u2028-\u202e\u2066-\u2069]/g;

/** Text that cannot reorder its neighbours. */
export function plain(text) {
  return String(text).replace(OBEYED, "");
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(typeof child === "string" ? plain(child) : child);
  }
  return node;
}

/** An element, such as `h("a.brand", { href }, "text")`. Children that are falsy are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return filled(node, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** While the promise that `action` may return is pending, it shows that it waits, and is deaf. */
export function button(text, action, look = "") {
  const node = h(`button${look}`, { type: "button", onclick }, text);
  async function onclick(event) {
    const pending = !node.ariaBusy && action(event);
    if (!(pending instanceof Promise)) return;
    node.ariaBusy = "true";
    await pending.finally(() => (node.ariaBusy = null));
  }
  return node;
}

/** Keeps the second click of a double click from whatever the first has put under the pointer. */
export function guardDoubleClicks() {
  let first;
  function guard(event) {
    const control = event.target.closest?.("button, a");
    if (event.detail < 2) first = control;
    else if (control && control !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", guard, { capture: true });
}

export function card(title, ...children) {
  return h("section.card", { "aria-label": title }, h("h2", {}, title), children);
}

/** A table whose cells line up as their columns' classes say. */
export function table(look, columns, body) {
  const heads = columns.map(([text, kind]) => h("th", { scope: "col", class: kind }, text));
  return h(`table${look}`, {}, h("thead", {}, h("tr", {}, heads)), body);
}

/** Leaves the node alone if it already says this, so that a selection in it survives. */
export function setText(node, text) {
  if (node.textContent !== plain(text)) node.textContent = plain(text);
}

const drawnFor = new WeakMap();

/** Fills the node with `draw()`, unless it was last filled for the same key. */
export function redraw(node, key, draw) {
  if (drawnFor.get(node) === key) return;
  drawnFor.set(node, key);
  node.replaceChildren();
  filled(node, {}, [draw()]);
}

/**
 * A function that makes the parent's children match a list of items. `make(item)` gives
 * `{ node, update }` once for each key. Nodes that stay are not moved, so they keep the focus.
 */
export function keyedList(parent, keyOf, make) {
  const views = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, view] of views) {
      if (!keys.has(key) && views.delete(key)) view.node.remove();
    }
    let next = parent.firstChild;
    for (const item of items) {
      if (!views.has(keyOf(item))) views.set(keyOf(item), make(item));
      const { node, update } = views.get(keyOf(item));
      update(item);
      if (node === next) next = node.nextSibling;
      else parent.insertBefore(node, next);
    }
  };
}

/** Shows a modal dialog, which leaves the page when it closes. */
export function openDialog(title, ...children) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
