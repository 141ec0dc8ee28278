// One-letter steps, as ladders and chains show them. A letter is a code point, as in the service.

import { h } from "../base/dom.js";

/** The word as [letters before the changed one, that letter, the rest]. */
export function splitAtChange(word, before = word) {
  const [letters, old] = [[...word], [...before]];
  const place = letters.findIndex((letter, index) => letter !== old[index]);
  if (place < 0) return [word, "", ""];
  return [letters.slice(0, place).join(""), letters[place], letters.slice(place + 1).join("")];
}

/** An item for each word, with its changed letter marked. `before` precedes the first. */
export function markedWords(words, before) {
  return words.map((word, index) => {
    const [head, changed, tail] = splitAtChange(word, words[index - 1] ?? before);
    return h("li", {}, head, changed && h("mark", {}, changed), tail);
  });
}
