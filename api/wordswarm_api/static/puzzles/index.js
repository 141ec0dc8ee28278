// What the pages need to know of each puzzle:
//
//   title, blurb         for the choice of puzzle
//   fields()             its form, as { usual, rare }
//   usualLetters         for a form that settles no length; usualCase, unless it is fold
//   extension(request)   the fields that extend a job, if it has a budget
//   budget(request)      a budget of its own in a few words, if the request has one
//   describe(request)    a name for a job; outline(request) gives its settings in a few words
//   standing(job)        the best answer and a remark, from the job's progress alone
//   figures(result)      the headline figures
//   chart                the chart's settings, if its answer moves
//   answerTitle, answer()   a view of the result, as { node, update }
//   files                downloads besides the result's JSON, each [label, ending, write(result)]

import { h, setText } from "../base/dom.js";
import { number } from "../base/format.js";
import { stringify } from "../base/json.js";
import { chain } from "./chain.js";
import { guess } from "./guess.js";
import { hangman } from "./hangman.js";
import { ladder } from "./ladder.js";

export const PUZZLES = { ladder, chain, hangman, guess };

/** A job of a kind that has no view here shows its result as JSON. */
export function puzzleOf(kind) {
  const answer = (node = h("pre.scroll")) => ({
    node,
    update: (result) => setText(node, stringify(result, 2)),
  });
  return PUZZLES[kind] ?? {
    describe: () => `A ${kind} job`,
    outline: () => "",
    standing: ({ progress }) => [number(progress.best), ""],
    figures: () => [],
    answerTitle: "The result",
    answer,
    files: [],
  };
}
