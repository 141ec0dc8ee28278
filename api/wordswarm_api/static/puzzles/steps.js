// Steps, as ladders and chains show them. A letter is a code point, as in the service.

import { h } from "../base/dom.js";

/**
 * The word as [letters before the new ones, the new ones, the rest]. They are the letter changed or
 * added, or the stretch that an anagram reorders; a removal has none.
 */
export function splitAtChange(word, before = word) {
  const [letters, old] = [[...word], [...before]];
  const first = letters.findIndex((letter, index) => letter !== old[index]);
  if (first < 0 || letters.length < old.length) return [word, "", ""];
  const grown = letters.length > old.length;
  const last = grown ? first : letters.findLastIndex((letter, index) => letter !== old[index]);
  const part = (from, to) => letters.slice(from, to).join("");
  return [part(0, first), part(first, last + 1), part(last + 1)];
}

/** An item for each word, with its changed letter marked. `before` precedes the first. */
export function markedWords(words, before) {
  return words.map((word, index) => {
    const [head, changed, tail] = splitAtChange(word, words[index - 1] ?? before);
    return h("li", {}, head, changed && h("mark", {}, changed), tail);
  });
}
