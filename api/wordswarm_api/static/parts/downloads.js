// Saves a job's answer.

import { button, h } from "../base/dom.js";
import { stringify } from "../base/json.js";
import { attempt } from "./actions.js";

/** `content` is a Blob, or text that still lacks its last newline. */
export function save(name, content) {
  const href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content, "\n"]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button for the result as JSON, and one for each of the puzzle's files that it has. */
export function downloads(puzzle) {
  let result;
  const files = [["JSON", ".json", () => stringify(result, 2)], ...puzzle.files];
  const buttons = files.map(([label, ending, write]) => {
    const download = async () => save(`${result.kind}-${result.job}${ending}`, await write(result));
    const made = button(label, async () => {
      const slow = setTimeout(() => (made.textContent = `Making the ${label.toLowerCase()}…`), 500);
      await attempt("The file was not saved", download);
      clearTimeout(slow);
      made.textContent = label;
    });
    made.ariaLabel = `Download ${label}`;
    return made;
  });
  const node = h("div.buttons.downloads", {}, h("span.hint", {}, "Download"), buttons);
  function update(current) {
    result = current;
    files.forEach(([, , , offered], index) => (buttons[index].hidden = offered?.(result) === false));
  }
  return { node, update };
}
