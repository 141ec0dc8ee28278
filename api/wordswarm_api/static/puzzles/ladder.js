// Ladders: the form, the figures and the rungs.

import { h, redraw } from "../base/dom.js";
import { counted, number, sentence } from "../base/format.js";
import { text, tick } from "../parts/fields.js";
import { markedWords, splitAtChange } from "./steps.js";

function rungs(words) {
  const tiles = (letters) => [...letters].map((letter) => h("span", {}, letter));
  const rung = (word, index) => {
    const [head, changed, tail] = splitAtChange(word, words[index - 1]);
    return h("li.tiles", {}, tiles(head), changed && h("mark", {}, changed), tiles(tail));
  };
  return h("ol.rungs", {}, words.map(rung));
}

function everyLadder({ ladders, count }) {
  const which = ladders.length < count ? `The first ${number(ladders.length)} of` : "All";
  const rows = ladders.map((words) => h("ol.words", {}, markedWords(words)));
  const title = h("h3", {}, `${which} ${number(count)} shortest ladders`);
  return h("div.stack.ladders", {}, title, h("div.scroll", { tabindex: 0 }, rows));
}

function answer() {
  const node = h("div.ladder");
  const draw = (result) => [
    result.notice && h("p.notice", {}, sentence(result.notice)),
    result.length ? rungs(result.words) : h("p.notice", {}, `No ladder: ${result.reason}`),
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
    usual: [text("start", "Start word", "Such as cold."), text("end", "End word", "Such as warm.")],
    rare: [
      tick("all", "List every shortest ladder", "Up to 1,000 of them."),
      tick("prefer", "Prefer common words", "Among the shortest ladders.", "common"),
    ],
  }),
  describe: ({ start, end }) => `Ladder from ${start} to ${end}`,
  outline: ({ all }) => (all ? "every shortest ladder" : "a shortest ladder"),
  standing: ({ progress: { best } }) => [best ? counted(best, "word") : "no ladder", "proven"],
  figures: ({ length, steps, count }) => [
    ["Words", number(length), length ? "no ladder is shorter" : "there is no ladder"],
    ["Steps", number(steps), ""],
    ["Shortest ladders", number(count), ""],
  ],
  answerTitle: "The ladder",
  answer,
  files: [["Text", ".txt", asText]],
};
