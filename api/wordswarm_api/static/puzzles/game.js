// A game of hangman in which the strategy guesses and the reader is the host.

import { button, h, setText } from "../base/dom.js";
import { counted, sentence } from "../base/format.js";
import { call } from "../base/http.js";

const BLANK = "_";
const LISTED_WORDS = 30;

export function fetchStrategy(job) {
  return call(`jobs/${job}/tree`);
}

/** The words that a strategy wins. One with lives gives up at a null. */
function wordsIn(tree) {
  if (tree === null) return [];
  return typeof tree === "string" ? [tree] : Object.values(tree.then).flatMap(wordsIn);
}

function opening(tree, { board, letters, missed, lives }) {
  const shown = [...(board ?? BLANK.repeat(letters))];
  return { tree, board: shown, missed: [...missed], guesses: 0, misses: 0, lives };
}

function afterReply({ tree, board, missed, guesses, misses, lives }, reply) {
  const miss = !reply.includes(tree.guess);
  return {
    tree: tree.then[reply],
    board: [...reply].map((letter, place) => (letter === BLANK ? board[place] : letter)),
    missed: miss ? [...missed, tree.guess] : missed,
    guesses: guesses + 1,
    misses: misses + miss,
    lives,
  };
}

function tiles({ tree, board }) {
  const letters = typeof tree === "string" ? [...tree] : board;
  const tile = (letter, place) =>
    h(board[place] === BLANK ? "span.blank" : "mark", {}, letter !== BLANK && letter);
  const label = letters.map((letter) => (letter === BLANK ? "blank" : letter)).join(" ");
  return h("div.tiles", { role: "img", "aria-label": label }, letters.map(tile));
}

function tally({ tree, guesses, misses, missed, lives }) {
  const cost = `${counted(guesses, "guess", "guesses")}, ${counted(misses, "miss", "misses")}`;
  const words = wordsIn(tree);
  const list = words.length <= LISTED_WORDS ? `: ${words.sort().join(", ")}` : "";
  return [
    cost,
    lives && `${counted(lives - misses, "life", "lives")} left`,
    missed.length && `not in the word: ${missed.join(" ")}`,
    tree?.guess && `${counted(words.length, "word")} ${lives ? "that I can win" : "left"}${list}`,
  ].filter(Boolean).join(" · ");
}

/** A button for each reply that some word allows, the roomiest first. */
function replyButtons(position, play) {
  const replies = Object.keys(position.tree.then).map((reply) => {
    const next = afterReply(position, reply);
    return { next, left: wordsIn(next.tree).length };
  });
  return replies.sort((a, b) => b.left - a.left).map(({ next, left }) => {
    const { guess } = position.tree;
    const shown = next.board.map((letter) => (letter === guess ? h("mark", {}, letter) : letter));
    const face = next.misses > position.misses ? h("b", {}, `No ${guess}`) : h("b.code", {}, shown);
    const stake = left ? `I can win ${counted(left, "word")}` : "I lose";
    const note = h("small", {}, position.lives ? stake : counted(left, "word"));
    return button([face, note], () => play(next));
  });
}

function saying(tree) {
  if (tree === null) return ["That was my last life. ", h("b", {}, "You win.")];
  if (typeof tree === "string") return ["Your word is ", h("b", {}, tree), "."];
  return ["I guess ", h("b", {}, tree.guess), ". You are the host: what do you reply?"];
}

/** What a result's strategy achieves, which changes whenever the strategy does. */
function achieved(result) {
  return result.request.lives ? result.lower_bound : result.upper_bound;
}

export function game() {
  let [result, loadedFor, positions] = [null, null, []];
  const [board, score, news] = [h("div"), h("p.hint"), h("p.notice", { role: "status" })];
  const prompt = h("p.prompt", { tabindex: -1 }, "Fetching the strategy…");
  const replies = h("div.replies", { role: "group", "aria-label": "Your reply" });
  const undo = button("Take back", () => move(positions.slice(0, -1)));
  const again = button("Start again", () => begin().then(() => prompt.focus()));
  const node = h("div.stack.game", {}, board, prompt, replies, score, news);
  node.append(h("div.buttons", {}, undo, again));

  function show(played) {
    positions = played;
    const position = positions.at(-1);
    const { tree } = position;
    board.replaceChildren(tiles(position));
    prompt.replaceChildren(...saying(tree));
    const play = (next) => move([...played, next]);
    replies.replaceChildren(...(tree?.guess ? replyButtons(position, play) : []));
    setText(score, tally(position));
    undo.disabled = positions.length < 2;
  }

  function move(played) {
    show(played);
    prompt.focus();
  }

  /** Starts a game, with the best strategy so far. */
  async function begin() {
    setText(news, "");
    if (positions.length && loadedFor === achieved(result)) return show(positions.slice(0, 1));
    const wanted = (loadedFor = achieved(result));
    const before = positions;
    try {
      const tree = await fetchStrategy(result.job);
      if (loadedFor !== wanted) return;
      if (positions === before) return show([opening(tree, result.request)]);
      loadedFor = null; // a move was made meanwhile, and that game goes on
    } catch (error) {
      loadedFor = null;
      setText(news, `${sentence(error.message)} “Start again” asks for the strategy once more.`);
    }
  }

  function update(current) {
    result = current;
    if (achieved(result) === loadedFor) return;
    const focused = node.contains(document.activeElement);
    const inUse = positions.length > 1 || (positions.length === 1 && focused);
    if (inUse) setText(news, "The search has found a better strategy. “Start again” plays it.");
    else begin();
  }
  undo.disabled = true;
  return { node, update };
}
