// A game of hangman in which the strategy guesses and the reader is the host.

import { button, h, setText } from "../base/dom.js";
import { counted, sentence } from "../base/format.js";
import { artefact } from "../base/http.js";
import { remember, remembered } from "../base/visits.js";
import { drawn } from "./clever.js";
import { costSoFar, opening, replay, wordsIn } from "./position.js";
import { hostsView } from "./replies.js";

const LISTED_WORDS = 30;

export function fetchStrategy(job) {
  return artefact(job, "tree");
}

function tally({ tree, moves, misses, missed, lives, midGame }) {
  const words = wordsIn(tree);
  const list = words.length <= LISTED_WORDS ? `: ${words.sort().join(", ")}` : "";
  return [
    costSoFar(moves.length, misses, midGame),
    lives && `${counted(lives - misses, "life", "lives")} left`,
    missed.length && `not in the word: ${missed.join(" ")}`,
    tree?.guess && `${counted(words.length, "word")} ${lives ? "that I can win" : "left"}${list}`,
  ].filter(Boolean).join(" · ");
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
  let [result, loadedFor, positions, strategy] = [null, null, [], null];
  const [board, score, news] = [h("div"), h("p.hint"), h("p.notice", { role: "status" })];
  const prompt = h("p.prompt", { tabindex: -1 }, "Fetching the strategy…");
  const replies = h("div.stack.host");
  const undo = button("Take back", () => move(positions.slice(0, -1)));
  const again = button("Start again", () => begin().then(() => prompt.focus()));
  const node = h("div.stack.game", {}, board, prompt, replies, score, news);
  node.append(h("div.buttons", {}, undo, again));

  function show(played) {
    positions = played;
    setText(again, "Start again");
    const position = positions.at(-1);
    const view = hostsView(position, (next) => move([...played, next]));
    board.replaceChildren(view.board);
    prompt.replaceChildren(...saying(position.tree));
    replies.replaceChildren(...view.controls);
    if (node.isConnected) remember({ moves: position.moves });
    setText(score, tally(position));
    undo.disabled = positions.length < 2;
  }

  function move(played) {
    show(played);
    prompt.focus();
  }

  /** A game that goes on keeps its draw from a mix; a new one draws again. */
  function resume(moves) {
    const luck = (moves.length && remembered("luck")) || Math.random();
    if (node.isConnected) remember({ luck });
    show(replay(opening(drawn(strategy, luck), result.request), moves));
    if (positions.length > moves.length) return;
    setText(news, "The search has found a better strategy since, so the game is back where they part.");
  }

  /** Starts a game with the best strategy so far, from the moves of one that a reload cut short. */
  async function begin(moves = []) {
    setText(news, "");
    if (positions.length && loadedFor === achieved(result)) return resume([]);
    const wanted = (loadedFor = achieved(result));
    const before = positions;
    try {
      const fetched = await fetchStrategy(result.job);
      if (loadedFor !== wanted) return;
      if (positions === before) {
        strategy = fetched;
        return resume(moves);
      }
      loadedFor = null; // a move was made meanwhile, and that game goes on
    } catch (error) {
      loadedFor = null;
      setText(news, `${sentence(error.message)} “${again.textContent}” asks for the strategy once more.`);
    }
  }

  function update(current) {
    result = current;
    if (achieved(result) === loadedFor) return;
    if (result.picks && !positions.length) {
      if (loadedFor === null && remembered("moves")?.length) return begin(remembered("moves"));
      // A mix can be tens of megabytes, and changes often.
      if (loadedFor === null) setText(prompt, "Think of a word. Each game draws a strategy from the mix.");
      setText(again, "Start");
      return;
    }
    const focused = node.contains(document.activeElement);
    const inUse = result.picks || positions.length > 1 || (positions.length === 1 && focused);
    if (inUse) setText(news, "The search has found a better strategy. “Start again” plays it.");
    else begin(remembered("moves"));
  }
  undo.disabled = true;
  return { node, update };
}
