// Ladders: the form, the figures and the rungs.

import { h, redraw } from "../base/dom.js";
import { counted, number, sentence } from "../base/format.js";
import { field, holding, lines, politeField, text, tick } from "../parts/fields.js";
import { markedWords, splitAtChange } from "./steps.js";

const MOVES = {
  change: "change a letter",
  add: "add a letter",
  remove: "remove a letter",
  anagram: "rearrange the letters",
};

function movesField() {
  const box = (value) => h("input", { type: "checkbox", value, checked: value === "change" });
  const boxes = Object.keys(MOVES).map(box);
  const labels = boxes.map((input) => h("label", {}, input, MOVES[input.value]));
  const group = h("div.ticks", { role: "group", "aria-label": "Moves", tabindex: -1 }, labels);
  const read = () => boxes.filter(({ checked }) => checked).map(({ value }) => value);
  return field("moves", "Moves", "What one step may do.", group, read);
}

/** The service looks the ends up, so that a typo is a fault. */
function lookUpField() {
  const loose = tick("look_up", "Start outside the list", "Allow a start that it lacks.", "end");
  return { ...loose, read: () => loose.read() ?? "both" };
}

function rungs({ words, request: { played } }) {
  const tiles = (tag, letters) => [...letters].map((letter) => h(tag, {}, letter));
  const rung = (word, index) => {
    const [head, changed, tail] = splitAtChange(word, words[index - 1]);
    const look = played.length && index >= played.length ? "li.tiles.unplayed" : "li.tiles";
    return h(look, {}, tiles("span", head), tiles("mark", changed), tiles("span", tail));
  };
  return h("ol.rungs", {}, words.map(rung));
}

function againstPar({ over_par: over }) {
  return over ? `${number(over)} over par` : "on par";
}

function advice(result) {
  const { next, request } = result;
  if (!next.length) return `Finished ${againstPar(result)}.`;
  const best = `Best after ${request.played.at(-1)}: ${next.join(", ")}.`;
  return `${best} At best, this game ends ${againstPar(result)}.`;
}

function outline({ all, played, moves, polite }) {
  const wanted = `${all ? "every" : "a"} shortest ${polite ? "polite " : ""}${played.length ? "finish" : "ladder"}`;
  return moves.join() === "change" ? wanted : `${wanted}; moves: ${moves.join(", ")}`;
}

function figures({ length, steps, count, par, request }) {
  const played = request.played.length ? request.played : null;
  const shortest = played ? "no finish is shorter" : "no ladder is shorter";
  return [
    ["Words", number(length || null), length ? shortest : "there is no ladder"],
    ["Steps", number(steps), played ? `${number(played.length - 1)} played` : ""],
    ...(played ? [["Par", number(par), "the fewest steps from the start"]] : []),
    [played ? "Shortest finishes" : "Shortest ladders", number(count), ""],
  ];
}

function everyLadder({ ladders, count, next }) {
  const which = ladders.length < count ? `The first ${number(ladders.length)} of` : "All";
  const rows = ladders.map((words) => h("ol.words", {}, markedWords(words)));
  const what = next ? "finishes" : "ladders";
  const title = h("h3", {}, `${which} ${number(count)} shortest ${what}`);
  return h("div.stack.ladders", {}, title, h("div.scroll", { tabindex: 0 }, rows));
}

function answer() {
  const node = h("div.ladder");
  const draw = (result) => [
    result.notice && h("p.notice", {}, sentence(result.notice)),
    result.length && result.next && h("p.notice.advice", {}, advice(result)),
    result.length ? rungs(result) : h("p.notice", {}, `No ladder: ${result.reason}`),
    result.ladders?.length > 1 && everyLadder(result),
  ];
  return { node, update: (result) => redraw(node, result.job, () => draw(result)) };
}

function asText({ length, reason, words, ladders }) {
  if (!length) return `No ladder: ${reason}`;
  return (ladders ?? [words]).map((ladder) => ladder.join(" ")).join("\n");
}

export const ladder = {
  title: "Ladder",
  blurb: "The shortest way from one word to another, a letter at a time.",
  fields: () => ({
    usual: [holding("cold", text("start", "Start word")), holding("warm", text("end", "End word"))],
    rare: [
      movesField(),
      lines("played", "Words played", "A player's words so far, to check and finish."),
      tick("all", "List every shortest ladder", "Up to 1,000 of them."),
      tick("prefer", "Prefer common words", "Among the shortest ladders.", "common"),
      politeField(),
      lookUpField(),
    ],
  }),
  usualCase: "keep",
  describe: ({ start, end }) => `Ladder from ${start} to ${end}`,
  outline,
  standing: ({ progress: { best } }) => [best ? counted(best, "word") : "no ladder", "proven"],
  figures,
  bestIs: "the words in a ladder",
  answerTitle: "The ladder",
  answer,
  files: [["Text", ".txt", asText]],
};
