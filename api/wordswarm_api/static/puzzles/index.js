// What the pages need to know of each puzzle:
//
//   title, blurb         for the choice of puzzle
//   fields()             its form, as { usual, rare }
//   extension(request)   the fields that extend a job, if it has a budget
//   describe(request)    a name for a job; outline(request) gives its settings in a few words
//   standing(job)        the best answer and a remark, from the job's progress alone
//   figures(result)      the headline figures
//   chart                the chart's settings, if its answer moves
//   answerTitle, answer()   a view of the result, as { node, update }
//   files                downloads besides the result's JSON, each [label, ending, write(result)]

import { chain } from "./chain.js";
import { hangman } from "./hangman.js";
import { ladder } from "./ladder.js";

export const PUZZLES = { ladder, chain, hangman };
