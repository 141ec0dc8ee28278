// Hangman: the form, the figures and the strategy's files.

import { counted, number } from "../base/format.js";
import { choice, text, whole } from "../parts/fields.js";
import { fetchStrategy, game } from "./game.js";
import { proofFile, withReason } from "./proof.js";

const UNITS = { guesses: ["guess", "guesses"], misses: ["miss", "misses"] };
const OBJECTIVES = { guesses: "guesses", misses: "misses" };

function fields() {
  return {
    usual: [
      whole("letters", "Letters", "The word's length, such as 5."),
      choice("objective", "Fewest", "Count every guess, or only the misses.", OBJECTIVES),
      text("time", "Time", "Seconds, or a duration such as 10m.", "60"),
      text("board", "Board", "For a game under way, such as _a__."),
      text("missed", "Missed letters", "Guessed, and not in the word."),
    ],
    rare: [],
  };
}

function extension() {
  const time = text("time", "More time", "Such as 90 or 10m.");
  time.input.value = "1m";
  return [time];
}

function figures({ lower_bound: lower, upper_bound: upper, optimal, guess, candidates, request }) {
  const value = optimal ? number(upper) : `${lower} to ${upper}`;
  return [
    [`Fewest ${request.objective}`, value, optimal ? "at worst, proven" : "at worst"],
    ["First guess", guess ?? "–", guess ? "" : "one word is left"],
    ["Candidates", number(candidates), "words fit the position"],
  ];
}

/** The strategy as an outline, with a line for each reply. */
function outlineOf(tree, indent = "") {
  if (typeof tree === "string") return tree;
  const replies = Object.entries(tree.then).map(
    ([reply, next]) => `\n${indent}  ${reply}: ${outlineOf(next, `${indent}  `)}`,
  );
  return `guess ${tree.guess}${replies.join("")}`;
}

export const hangman = {
  title: "Hangman",
  blurb: "The fewest guesses that find the word, against a host who cheats.",
  fields,
  extension,
  describe: ({ board, letters }) =>
    board ? `Hangman from ${board}` : `Hangman with ${counted(letters, "letter")}`,
  outline: ({ objective, missed }) => `fewest ${objective}${missed && `, missed ${missed}`}`,
  standing: ({ progress: { best, bound }, request }) => [
    counted(best, ...UNITS[request.objective]),
    best === bound ? "proven" : `at least ${number(bound)}`,
  ],
  figures,
  chart: { names: { best: "Best strategy", bound: "Lower bound" }, finest: 1 },
  answerTitle: "Play against the strategy",
  answer: () => withReason(game()),
  files: [
    ["Strategy", "-strategy.json", async ({ job }) => JSON.stringify(await fetchStrategy(job))],
    proofFile,
    ["Text", ".txt", async ({ job }) => outlineOf(await fetchStrategy(job))],
  ],
};
