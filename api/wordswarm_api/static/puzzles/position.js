// A position in a game against a strategy: its `tree` from here, the board, and the `moves` so far.

import { counted } from "../base/format.js";

export const BLANK = "_";

/** The words that a strategy wins. One with lives gives up at a null. */
export function wordsIn(tree) {
  if (tree === null) return [];
  return typeof tree === "string" ? [tree] : Object.values(tree.then).flatMap(wordsIn);
}

/** Whether the request is for a game under way. */
export function isMidGame({ board, missed }) {
  return Boolean(missed) || [...(board ?? "")].some((letter) => letter !== BLANK);
}

/** What the moves so far have cost. Those before a game under way are not known. */
export function costSoFar(guesses, misses, midGame) {
  const made = `${counted(guesses, "guess", "guesses")}, ${counted(misses, "miss", "misses")}`;
  return midGame ? guesses > 0 && `since this position: ${made}` : made;
}

export function opening(tree, request) {
  const { board, letters, missed, lives } = request;
  const shown = [...(board ?? BLANK.repeat(letters))];
  return { tree, board: shown, missed: [...missed], moves: [], misses: 0, lives, midGame: isMidGame(request) };
}

export function afterReply(position, reply) {
  const { tree, board, missed, moves, misses } = position;
  const miss = !reply.includes(tree.guess);
  return {
    ...position,
    tree: tree.then[reply],
    board: [...reply].map((letter, place) => (letter === BLANK ? board[place] : letter)),
    missed: miss ? [...missed, tree.guess] : missed,
    moves: [...moves, [tree.guess, reply]],
    misses: misses + miss,
  };
}

/** The positions that the moves lead through, for as long as this strategy guesses as they did. */
export function replay(first, moves) {
  const positions = [first];
  for (const [guess, reply] of moves) {
    const { tree } = positions.at(-1);
    if (tree?.guess !== guess || !(reply in tree.then)) break;
    positions.push(afterReply(positions.at(-1), reply));
  }
  return positions;
}
