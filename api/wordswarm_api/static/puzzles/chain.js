// Chains: the form and the figures.

import { h, redraw, setText } from "../base/dom.js";
import { counted, number, numberAbove, sentence } from "../base/format.js";
import { choice, holding, lines, orOwn, politeField, text, valuesOf, whole } from "../parts/fields.js";
import { levels, RULES } from "./levels.js";
import { markedWords } from "./steps.js";

const PRESETS = {
  classic:
    "Ten free words, then ten in which one letter may not be placed again, " +
    "then never the same position twice running.",
  cycle: "The three classic rules in turn, ten words each, over and over.",
  free: "Any change of one letter.",
  "new-position": "Never change the same position twice running.",
};
const SCORINGS = ["rarity", "count", "scrabble"];
const STRATEGIES = [
  "auto", "trail", "bridge", "layered", "most-neighbours", "most-points", "random",
];
const WORTH = {
  rarity:
    "A letter is worth 1 less its share of the letters in the list's words of this length, " +
    "and a word the sum of its letters.",
  count: "Each word is worth 1.",
  scrabble: "A word is worth the sum of its Scrabble tiles.",
  own: "A word is worth the sum of the values that you give its letters.",
};
const NEXT_WORDS = 5;

const named = (values) => Object.fromEntries(values.map((value) => [value, value]));

/** A choice whose hint says what the chosen value means. */
function explained(name, label, values, meanings) {
  const made = choice(name, label, meanings[values[0]], named(values));
  const hint = made.node.querySelector(".hint");
  made.input.addEventListener("change", () => setText(hint, meanings[made.read()] ?? ""));
  return made;
}

function rulesField() {
  const after = { hold: "hold its rule", cycle: "start over", free: "no rule", stop: "stop" };
  const ban = { placed: "placing the letter", contained: "any word that holds it" };
  const from = { first: "the level's first word", previous: "the word before the level" };
  const known = `In order, from: ${Object.keys(RULES).join(", ")}.`;
  const parts = [
    holding("free, ban-letter, new-position", lines("levels", "Rule of each level", known)),
    whole("level_length", "Words in a level", "", "10"),
    choice("after", "After the last level", "", after),
    choice("ban", "A ban forbids", "", ban),
    choice("ban_from", "Bans begin with", "", from),
  ];
  const read = () => {
    const rules = valuesOf(parts);
    return { ...rules, levels: rules.levels?.toLowerCase().match(/[\w-]+/g) ?? undefined };
  };
  return orOwn(explained("rules", "Rules", Object.keys(PRESETS), PRESETS), "my own…", parts, read);
}

/** The values in text such as `q = 10, z = 8`, or in a pasted file of letter values. */
function letterValues(typed = "") {
  const entries = typed.replace(/#.*/g, "").split(/[,;\n]/).filter((entry) => entry.trim());
  const pair = (entry) => {
    const [, letter, value] = entry.match(/^\s*["']?([^\s"'=:]+)["']?\s*[=:\s]\s*(\S+)\s*$/) ?? [];
    return [letter ?? entry.trim(), Number.isFinite(Number(value)) ? Number(value) : (value ?? "")];
  };
  return Object.fromEntries(entries.map(pair));
}

function scoringField() {
  const values = lines("values", "Letter values", "Such as q = 10, z = 8. Others are worth 0.");
  const scoring = explained("scoring", "Scoring", SCORINGS, WORTH);
  return orOwn(scoring, "my own…", [values], () => letterValues(values.read()));
}

function fields() {
  return {
    usual: [
      text("start", "Start word", "Such as moon. Without one, the search chooses."),
      text("time", "Time", "Seconds, or a duration such as 10 min.", "10 s"),
      whole("letters", "Letters", "Needed only without a start word."),
      rulesField(),
      scoringField(),
    ],
    rare: [
      lines("played", "Words played", "A game so far, from its first word."),
      whole("max_words", "Most words", "The longest chain wanted.", "no limit"),
      choice("strategy", "Strategy", "How to search.", named(STRATEGIES)),
      whole("restarts", "Restarts", "A budget in place of time."),
      whole("seed", "Seed", "With restarts alone, it settles the chain.", "random"),
      politeField(),
    ],
  };
}

function extension({ time }) {
  const moreTime = text("time", "More time", "Such as 90 or 10m.");
  const moreRestarts = whole("restarts", "More restarts");
  if (time) moreTime.input.value = "1m";
  else moreRestarts.input.value = "100";
  return [moreTime, moreRestarts];
}

function describe({ start, played, letters }) {
  const first = played[0] ?? start;
  return first ? `Chain from ${first}` : `Chain of ${letters}-letter words`;
}

function outline({ rules, scoring, polite }) {
  const name = (setting) => (typeof setting === "string" ? setting : "custom");
  return `${name(rules)} rules, ${name(scoring)} scoring${polite ? ", polite" : ""}`;
}

function gap(score, bound) {
  const hundredths = bound ? Math.ceil(10_000 * (1 - score / bound) - 1e-7) : 0;
  return `${number(Math.max(0, hundredths) / 100)}%`;
}

function figures({ score, upper_bound: bound, optimal, words, strategy, played_score, request }) {
  const played = ["Played so far", number(played_score), counted(request.played.length, "word")];
  return [
    ["Score", number(score), `${counted(words.length, "word")}, found by ${strategy}`],
    ["Upper bound", optimal ? number(score) : numberAbove(bound), "no chain scores more"],
    optimal ? ["Gap", "0%", "proven best"] : ["Gap", gap(score, bound), "from the best, at most"],
    ...(played_score == null ? [] : [played]),
  ];
}

/** What a player in mid-game wants first. */
function nextWords({ words, optimal, request: { played } }) {
  const ahead = words.slice(played.length, played.length + NEXT_WORDS);
  if (!played.length) return [];
  if (!ahead.length) return [optimal ? "No word can follow." : "No next word has been found."];
  return [h("strong", {}, "Play next"), h("ol.words", {}, markedWords(ahead, played.at(-1)))];
}

function answer() {
  const [next, byLevel] = [h("div.stack.next"), levels()];
  const [notice, worth, bound] = [h("p.notice"), h("p.hint"), h("p.hint")];
  function update(result) {
    const { words, optimal, bound_note, request: { played, scoring } } = result;
    const shown = [optimal, words.slice(played.length, played.length + NEXT_WORDS)].join();
    redraw(next, shown, () => nextWords(result));
    setText(notice, result.notice ? sentence(result.notice) : "");
    setText(worth, WORTH[typeof scoring === "string" ? scoring : "own"]);
    const note = bound_note?.replace("solver_mb", "WORDSWARM_SOLVER_MB");
    setText(bound, note ? `The bound has stopped improving: ${note}.` : "");
    byLevel.update(result);
  }
  return { node: h("div.stack", {}, next, notice, worth, bound, byLevel.node), update };
}

export const chain = {
  title: "Chain",
  blurb: "The best-scoring run of one-letter changes, with no word twice.",
  fields,
  usualLetters: 4,
  extension,
  budget: ({ restarts }) => restarts && `${number(restarts)} restarts`,
  describe,
  outline,
  standing: ({ progress: { best, bound }, stopped_by }) => [
    number(best),
    stopped_by === "proof" ? "proven" : `within ${gap(best, bound)}`,
  ],
  figures,
  bestIs: "a chain's score",
  chart: () => ({ names: { best: "Score", bound: "Bound" }, finest: 0.01 }),
  answerTitle: "The chain",
  answer,
  files: [["Text", ".txt", ({ words }) => words.join("\n")]],
};
