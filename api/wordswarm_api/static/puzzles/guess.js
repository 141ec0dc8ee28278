// A guess: its form and its figures, and the board and hunches that the Guess page shows too.

import { h, redraw } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { choice, text, whole } from "../parts/fields.js";
import { BLANK } from "./position.js";

const HOSTS = { "": "as the list allows", even: "evenly", counts: "by counts" };
const SHOWN_LETTERS = 8;
const SHOWN_WORDS = 8;

/** Never rounded to a certainty. */
export function percent(chance) {
  if (chance > 0.99 && chance < 1) return "over 99%";
  return chance > 0 && chance < 0.01 ? "under 1%" : `${Math.round(100 * chance)}%`;
}

/** Rounded up, so that a bound stays true as written. */
function percentAbove(chance) {
  return `${Math.ceil(100 * chance - 1e-7)}%`;
}

export function unlistedField() {
  const typed = text("unlisted", "Chance of an unlisted word", "From 0 to 1, or a percentage.", "0.05");
  typed.input.inputMode = "decimal";
  const read = () => {
    const value = Number(typed.read()?.replace(",", ".").replace(/ *%$/, "e-2"));
    return Number.isFinite(value) ? value : typed.read();
  };
  return { ...typed, read };
}

/** The tiles of each word of a board. `blank(place)` makes the tile for a hidden letter. */
export function phrase(board, blank) {
  const words = [[]];
  [...board].forEach((letter, place) => {
    if (letter === "/") words.push([]);
    else words.at(-1).push(letter === BLANK ? blank(place) : h(letter === "'" ? "i" : "mark", {}, letter));
  });
  return h("div.phrase", {}, words.map((tiles) => h("div.tiles", {}, tiles)));
}

export function stillPhrase(board) {
  const node = phrase(board, () => h("span.blank"));
  const names = { [BLANK]: "blank", "/": "space" };
  return Object.assign(node, { role: "img", ariaLabel: [...board].map((it) => names[it] ?? it).join(" ") });
}

/** A sentence for each unfinished word: what it may be. */
export function hunches({ parts }) {
  return parts.filter(({ board }) => board.includes(BLANK)).map(({ board, candidates, words, unlisted }) => {
    const fit = `${counted(candidates, board.startsWith("'") ? "ending" : "listed word")} ${candidates === 1 ? "fits" : "fit"}`;
    const some = words.slice(0, SHOWN_WORDS).join(", ") + (candidates > SHOWN_WORDS ? "…" : ".");
    const doubt = unlisted >= 0.1 ? ` The chance that it is not listed is ${percent(unlisted)}.` : "";
    const said = candidates ? `${fit}: ${some}${doubt}` : "No listed word fits, so the spelling is the guide.";
    return h("p.hint", {}, parts.length > 1 && [h("bdi.code.board", {}, board), " · "], said);
  });
}

export function gameAddress({ board, missed, lives, wordlist, unlisted, host }) {
  const given = Object.entries({ board, missed, lives, wordlist, unlisted, host });
  return `#/guess?${new URLSearchParams(given.filter(([, value]) => value || value === 0))}`;
}

function fields() {
  return {
    usual: [
      text("board", "Board", "Such as _a__, or _a_/__ for a phrase."),
      whole("letters", "Letters", "In place of a board of so many blanks."),
      text("missed", "Missed letters", "Guessed, and not in the word."),
      whole("lives", "Lives", "How many misses, from now, lose the game.", "6"),
    ],
    rare: [
      unlistedField(),
      choice("host", "Host", "How a listed word is picked. The default is by counts, if the list has them.", HOSTS),
      text("time", "Time", "For the search: seconds, or a duration.", "0.15 s"),
    ],
  };
}

function extension() {
  const time = text("time", "More time", "Such as 90 or 10m.");
  time.input.value = "10s";
  return [time];
}

function figures({ guess, letters, optimal, share, share_bound: bound, candidates, unlisted, request }) {
  const most = share === bound ? "" : `; no play passes ${percentAbove(bound)}`;
  const noun = request.board.includes("/") ? "phrase" : "word";
  return [
    ["Next guess", guess ?? "–", !guess ? "no blank is left" : optimal ? "proven best for listed words" : "not proven best"],
    guess && ["Chance of a hit", percent(letters[guess]), `that ${guess} is there`],
    share !== null && ["Chance to win", percent(share), `if the word is listed${most}`],
    ["Candidates", number(candidates), `listed ${noun}${candidates === 1 ? " fits" : "s fit"}`],
    guess && ["Not listed", percent(unlisted), "the chance that it is none of them"],
  ].filter(Boolean);
}

function answer() {
  const node = h("div.stack.game");
  const chance = ([letter, value]) =>
    h("li", {}, h("b", {}, letter), h("progress", { value, "aria-hidden": "true" }), h("small", {}, percent(value)));
  function draw(result) {
    const letters = Object.entries(result.letters).sort((a, b) => b[1] - a[1]).slice(0, SHOWN_LETTERS);
    return [
      stillPhrase(result.request.board),
      result.guess && h("ol.chances", { "aria-label": "Each letter's chance of being there" }, letters.map(chance)),
      hunches(result),
      result.guess && h("a.control", { href: gameAddress(result.request) }, "Play on from here"),
    ];
  }
  return { node, update: (result) => redraw(node, result.request.board, () => draw(result)) };
}

export const guess = {
  title: "Guess",
  blurb: "The next letter in a real game of hangman, for any word or phrase.",
  fields,
  usualLetters: 5,
  extension,
  describe: ({ board }) => `Guess for ${board}`,
  outline: ({ lives, missed, host }) =>
    [counted(lives, "life", "lives"), missed && `missed ${missed}`, `the host picks ${HOSTS[host]}`]
      .filter(Boolean)
      .join(", "),
  standing: ({ progress: { best }, stopped_by }) => [`${percent(best)} to hit`, stopped_by === "proof" ? "proven best" : ""],
  figures,
  bestIs: "the chance, from 0 to 1, that the guessed letter is there",
  answerTitle: "The likeliest letters and words",
  answer,
  files: [],
};
