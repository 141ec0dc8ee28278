// The clever host on a job's page: its picks, and the first letters of the mix against it.

import { h, redraw } from "../base/dom.js";

const SHOWN = 24;

function chances(title, entries) {
  const entry = ([name, chance]) => h("span", {}, h("b", {}, name), ` ${(100 * chance).toFixed(1)}%`);
  const list = h("div.words", { role: "group", "aria-label": title }, entries.slice(0, SHOWN).map(entry));
  return entries.length > 0 && [h("p.hint", {}, title), list];
}

/** A view of a result, with both sides' chances above it if the host is clever. */
export function withPicks(view) {
  const sides = h("div.stack");
  function update(result) {
    view.update(result);
    const { picks, first_letters: letters } = result;
    sides.hidden = !picks;
    if (!picks) return;
    redraw(sides, JSON.stringify([picks, letters]), () => [
      chances("The host's likeliest picks", picks.map(({ word, chance }) => [word, chance])),
      chances("The guesser's first letters", letters.map(({ letter, chance }) => [letter, chance])),
    ].flat().filter(Boolean));
  }
  return { ...view, node: h("div.stack", {}, sides, view.node), update };
}

/** One strategy: that given, or one of a mix, drawn by their chances. `luck` is from 0 to 1. */
export function drawn(strategy, luck) {
  if (!strategy?.mix) return strategy;
  let left = luck;
  return (strategy.mix.find(({ chance }) => (left -= chance) < 0) ?? strategy.mix[0]).tree;
}
