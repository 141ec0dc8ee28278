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
//   bestIs               what the number `best` is, for a batch's table
//   chart(request)       the chart's settings, if its answer moves
//   answerTitle, answer()   a view of the result, as { node, update }
//   files                downloads besides the result's JSON, each [label, ending, write(result)]

import { chain } from "./chain.js";
import { guess } from "./guess.js";
import { hangman } from "./hangman.js";
import installed from "./installed.js"; // the service writes this one
import { ladder } from "./ladder.js";
import { plainPuzzle } from "./plain.js";

const plugIns = Object.entries(installed).map(([kind, about]) => [kind, plainPuzzle(kind, about)]);
export const PUZZLES = { __proto__: null, ladder, chain, hangman, guess, ...Object.fromEntries(plugIns) };

export function puzzleOf(kind) {
  return PUZZLES[kind] ?? plainPuzzle(kind);
}
