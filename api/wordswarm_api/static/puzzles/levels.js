// A chain by level. Only the levels that have changed are drawn again.

import { button, h, keyedList, redraw, setText } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { markedWords, splitAtChange } from "./steps.js";

const FIRST_WORDS = 200;
const MORE_WORDS = 10_000;

export const RULES = {
  free: "any step",
  "ban-letter": "the letter shown may not be placed again in the level",
  "ban-every-letter": "no letter may be placed twice in the level",
  "new-position": "never the same position twice running",
};
const CONTAINED = {
  "ban-letter": "no later word of the level may hold the letter shown",
  "ban-every-letter": "no later word of the level may hold a letter placed in it",
};

const meaning = (rule, { rules }) => (rules.ban === "contained" && CONTAINED[rule]) || RULES[rule];

/** The letter that a ban-letter level forbids; none if no step made the word that it comes from. */
function bannedLetter({ words, request }, start) {
  const source = start - (request.rules.ban_from === "previous");
  return source > 0 ? splitAtChange(words[source], words[source - 1])[1] : "";
}

function firstLevels(result, wordCount) {
  const { words, level_length: size } = result;
  return result.levels.slice(0, Math.ceil(wordCount / size)).map((rule, index) => {
    const start = index * size;
    const banned = rule === "ban-letter" ? bannedLetter(result, start) : "";
    const own = words.slice(start, Math.min(start + size, wordCount));
    const [title, points] = [meaning(rule, result.request), result.level_scores?.[index]];
    return { index, rule, title, banned, points, before: words[start - 1], words: own };
  });
}

function ruleTag(rule, title, banned) {
  return h("span.rule", { "data-rule": rule, title }, rule, banned && `: ${banned}`);
}

function levelRow() {
  const node = h("li");
  const draw = ({ index, rule, title, banned, points, before, words }) => [
    h("div.level", {}, h("span", {}, `Level ${number(index + 1)}`), ruleTag(rule, title, banned)),
    h("ol.words", {}, markedWords(words, before)),
    h("span.points.hint", {}, points == null ? "" : counted(points, "point")),
  ];
  return { node, update: (level) => redraw(node, JSON.stringify(level), () => draw(level)) };
}

export function levels() {
  let [result, wanted] = [null, FIRST_WORDS];
  const [key, list] = [h("p.rules"), h("ol.levels", { tabindex: -1 })];
  const showLevels = keyedList(list, ({ index }) => index, levelRow);
  const more = button("", () => {
    wanted += MORE_WORDS;
    list.focus({ preventScroll: true });
    update(result);
  });

  function update(current) {
    result = current;
    const rules = [...new Set(result.levels)];
    const explained = (rule) => h("span", {}, ruleTag(rule), meaning(rule, result.request));
    redraw(key, rules.join(), () => rules.map(explained));
    const { words, level_length: size, request } = result;
    const [total, shown] = [words.length, wanted + Math.ceil(request.played.length / size) * size];
    showLevels(firstLevels(result, shown));
    more.hidden = shown >= total;
    const rest = total - shown <= MORE_WORDS ? `all ${number(total)}` : `${number(MORE_WORDS)} more`;
    setText(more, `Show ${rest} words`);
  }
  return { node: h("div.stack", {}, key, list, more), update };
}
