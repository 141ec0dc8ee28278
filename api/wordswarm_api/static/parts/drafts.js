// Keeps what was typed in a form, for Back and for a reload.

import { remember, remembered } from "../base/visits.js";

function readable({ read }) {
  try {
    return read() ?? "";
  } catch {
    return undefined; // such as a list that is still being read
  }
}

/** Puts back what this visit left in the form, and saves it at each change. Says if there was any. */
export function keepTyped(form, fields) {
  const [draft, more] = [remembered("draft"), form.querySelector(":scope > details")];
  more.open = Boolean(remembered("unfolded"));
  for (const { name, write } of fields()) if (draft?.[name] !== undefined) write(draft[name]);
  function save() {
    const typed = Object.fromEntries(fields().map((field) => [field.name, readable(field)]));
    remember({ draft: typed, unfolded: more.open });
  }
  for (const type of ["change", "submit"]) form.addEventListener(type, save);
  return Boolean(draft);
}
