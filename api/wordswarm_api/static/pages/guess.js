// Hangman in which the reader thinks of any word or phrase, and wordswarm guesses. Each guess is a
// job that is not kept. The address has the position at which the game began.

import { button, h, redraw, setText } from "../base/dom.js";
import { counted, sentence } from "../base/format.js";
import { call, Problem } from "../base/http.js";
import { remember, remembered } from "../base/visits.js";
import { keepTyped } from "../parts/drafts.js";
import { form, holding, nodesOf, text, whole } from "../parts/fields.js";
import { listPicker } from "../parts/lists.js";
import { gameAddress, hunches, percent, phrase, stillPhrase, unlistedField } from "../puzzles/guess.js";
import { BLANK } from "../puzzles/position.js";

const WAIT_SECONDS = 30;
const NO_LENGTH = { errors: [{ field: "board", detail: "keep the word to yourself, and give its length, such as 5" }] };

export function guessPage(signal, query) {
  const content = query.get("board") ? table(signal, query) : setUp(signal);
  return [h("div.stack.narrow", {}, h("h1", {}, "Let it guess"), h("div.card", {}, content))];
}

async function ask(fields) {
  const job = await call(`jobs?wait=${WAIT_SECONDS}&keep=false`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ kind: "guess", ...fields }),
    timeout: 2000 * WAIT_SECONDS,
  });
  if (job.result) return job.result;
  throw new Problem(job.error ?? job.progress.stalled ?? `no worker was free for ${WAIT_SECONDS} s`);
}

/** Lengths such as `3'1 4` or `6-2-3` become blanks. Anything else is a board already. */
function boardOf(typed) {
  if (!/^[\s'’]*\d[\d\s,/'’-]*$/.test(typed)) return typed;
  return typed.replace(/\d+/g, (length) => BLANK.repeat(Math.min(length, 65))).replace(/[\s,-]+/g, "/");
}

function setUp(signal) {
  const { wordlist, encoding } = listPicker(signal);
  const usual = [
    holding("5", text("board", "Letters", "Its length, or each word's: 3 5, or 3'1 4 for “don't stop”.")),
    whole("lives", "Lives", "The last of these misses loses.", "6"),
    wordlist,
  ];
  const unlisted = unlistedField();
  const fields = () => [...usual, unlisted];

  async function start({ board, ...rest }) {
    if (!board) throw NO_LENGTH;
    const { request } = await ask({ ...rest, board: boardOf(board), time: 0.001 }); // it is only checked
    if (!request.board.includes(BLANK)) throw NO_LENGTH; // the secret itself was typed
    if (!signal.aborted) location.hash = gameAddress({ ...rest, board: request.board });
  }

  const content = [
    h("p", {}, "Think of any word or phrase, listed or not. You say where each guessed letter stands."),
    h("div.fields", {}, nodesOf(usual)),
    h("details", {}, h("summary", {}, "More options"), h("div.fields", {}, nodesOf([unlisted, encoding]))),
  ];
  const node = form(fields, content, h("button.primary", {}, "Start the game"), start);
  keepTyped(node, fields);
  return node;
}

/** Tiles to press, and the button that sends them: `reply(board)`. */
function placePicker(board, guess, reply) {
  const [places, send] = [[...board], h("div.chosen")];
  let blanks = 0;
  const tiles = phrase(board, (place) => {
    const tile = button("", () => {
      tile.ariaPressed = String(places[place] === BLANK);
      tile.textContent = places[place] === BLANK ? guess : "";
      places[place] = tile.textContent || BLANK;
      offer();
    }, ".blank");
    return Object.assign(tile, { ariaLabel: `Blank ${++blanks}`, ariaPressed: "false" });
  });
  function offer() {
    const hit = places.includes(guess);
    const face = hit ? `That is every ${guess}` : `No ${guess}`;
    redraw(send, hit, () => button(face, () => reply(places.join("")), hit ? ".primary" : ""));
  }
  offer();
  return [Object.assign(tiles, { role: "group", ariaLabel: "The board" }), send];
}

function table(signal, query) {
  const { board, missed = "", lives = 6, wordlist, unlisted, host } = Object.fromEntries(query);
  const settings = { wordlist, host, unlisted: unlisted && Number(unlisted) };
  let positions;
  const prompt = h("p.prompt", { tabindex: -1, role: "status" });
  const [view, score, thoughts] = [h("div.stack.host"), h("p.hint"), h("div")];
  const undo = button("Take back", () => move(positions.slice(0, -1)));
  const again = button("Start again", () => move(positions.slice(0, 1)));

  function move(played) {
    prompt.focus();
    show(played);
  }

  async function show(played) {
    const position = (positions = played).at(-1);
    const { board, missed, lives } = position;
    remember({ positions });
    undo.disabled = again.disabled = played.length < 2;
    view.replaceChildren(stillPhrase(board), h("div.chosen"));
    thoughts.replaceChildren();
    const misses = missed && ` · not there: ${[...missed].join(" ")}`;
    setText(score, lives >= 0 ? `${counted(lives, "life", "lives")} left${misses}` : "");
    if (!board.includes(BLANK)) return prompt.replaceChildren("It is ", h("b", {}, board.replaceAll("/", " ")), ". I win.");
    if (lives === 0) return prompt.replaceChildren("That was my last life. ", h("b", {}, "You win."));
    setText(prompt, "Thinking…");
    const result = await ask({ ...settings, ...position }).catch((error) => error);
    if (positions !== played || signal.aborted) return;
    if (result instanceof Error) {
      setText(prompt, sentence(result.message));
      return view.lastChild.append(button("Try again", () => move(played)));
    }
    const { guess, letters, request: asked } = result;
    const reply = (shown) => {
      const miss = shown === asked.board;
      move([...played, { board: shown, missed: miss ? missed + guess : missed, lives: lives - miss }]);
    };
    prompt.replaceChildren("I guess ", h("b", {}, guess), ` (${percent(letters[guess])} likely). Press each place where it stands.`);
    view.replaceChildren(...placePicker(asked.board, guess, reply));
    thoughts.replaceChildren(...hunches(result));
    if (document.activeElement.matches("body, main")) prompt.focus();
  }

  show(remembered("positions") ?? [{ board: board.replace(/[?.*-]/g, BLANK), missed, lives: Number(lives) }]);
  const other = h("p.hint", {}, h("a", { href: "#/guess" }, "Another game"));
  return h("div.stack.game", {}, prompt, view, score, h("div.buttons", {}, undo, again), thoughts, other);
}
