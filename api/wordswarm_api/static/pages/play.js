// Hangman against the host, in which the reader guesses. A hangman job works out the host's game,
// and the service answers each guess from its proof. The address names the job and the lives.

import { button, h, setText } from "../base/dom.js";
import { counted, sentence } from "../base/format.js";
import { call, get } from "../base/http.js";
import { BUSY_MS, poll } from "../base/poll.js";
import { remember, remembered } from "../base/visits.js";
import { keepTyped } from "../parts/drafts.js";
import { choice, form, nodesOf, whole } from "../parts/fields.js";
import { listPicker } from "../parts/lists.js";
import { isActive, troubleNote } from "../parts/standing.js";
import { BLANK, costSoFar, isMidGame } from "../puzzles/position.js";

const MOST_LIVES = 1000;
const UNITS = { guesses: ["guess", "guesses"], misses: ["miss", "misses"] };
const HOSTS = { "": "cheats", clever: "picks cleverly", counts: "picks by counts", even: "picks evenly" };
const ABOUT_HOSTS = {
  "": "It never picks a word, but never contradicts a reply.",
  clever: "It keeps to one word, and favours those that are hard to guess.",
  counts: "It keeps to one word, and favours common ones.",
  even: "It keeps to one word, and any is as likely.",
};
const PICKING = { lives: 6, time: 10 }; // for a host who picks a word
const COUNTS = { "": "guesses, but misses with lives", guesses: "guesses", misses: "misses" };

export function playPage(signal, job, query) {
  const content = job ? table(signal, job, query.get("lives")) : setUp(signal);
  return [h("div.stack.narrow", {}, h("h1", {}, "Play hangman"), h("div.card", {}, content))];
}

function setUp(signal) {
  const { wordlist, encoding } = listPicker(signal);
  const letters = whole("letters", "Letters", "The word's length.");
  letters.input.value = "5";
  const host = choice("host", "Host", ABOUT_HOSTS[""], HOSTS);
  const limit = whole("lives", "Lives", "The last of these misses loses.", "no limit");
  const count = choice("objective", "Count", "What the host makes you need most of.", COUNTS);
  host.input.addEventListener("change", () => {
    setText(host.node.querySelector(".hint"), ABOUT_HOSTS[host.input.value]);
    limit.input.placeholder = host.read() ? PICKING.lives : "no limit";
    count.node.hidden = Boolean(host.read());
  });
  const usual = [letters, host, limit, count, wordlist];

  async function start({ lives, objective = lives ? "misses" : "guesses", ...fields }, post) {
    if (lives !== undefined && !(lives >= 1 && lives <= MOST_LIVES && Number.isInteger(lives))) {
      throw { errors: [{ field: "lives", detail: `give a whole number from 1 to ${MOST_LIVES}` }] };
    }
    const game = fields.host ? { ...PICKING, ...(lives && { lives }) } : { objective };
    const { id } = await post("jobs", { kind: "hangman", ...fields, ...game });
    if (!signal.aborted) location.hash = `#/play/${id}${lives ? `?lives=${lives}` : ""}`;
  }

  const content = [
    h("p", {}, "You guess letters until the host is pinned down to one word."),
    h("div.fields", {}, nodesOf(usual)),
    h("details", {}, h("summary", {}, "More options"), h("div.fields", {}, encoding.node)),
  ];
  const node = form(() => usual, content, h("button.primary", {}, "Start the game"), start);
  keepTyped(node, () => usual);
  return node;
}

function tiles({ board, word }) {
  const [shown, letters] = [[...board], [...(word ?? board)]];
  const tile = (letter, place) =>
    h(shown[place] === BLANK ? "span.blank" : "mark", {}, letter !== BLANK && letter);
  const label = letters.map((letter) => (letter === BLANK ? "blank" : letter)).join(" ");
  return h("div.tiles", { role: "img", "aria-label": label }, letters.map(tile));
}

function tally({ guesses, misses, missed, lives, candidates, won }, midGame) {
  return [
    costSoFar(guesses, misses, midGame),
    lives !== null && `${counted(lives, "life", "lives")} left`,
    missed && `not in the word: ${[...missed].join(" ")}`,
    won === null && `${counted(candidates, "word")} left`,
  ].filter(Boolean).join(" · ");
}

function ending(turn, lives) {
  const { objective, lower_bound: lower, upper_bound: upper, word } = turn;
  const over = turn.won ? `The word is ${word}.` : `You are out of lives. The word was ${word}.`;
  if (objective === "wins") {
    const shares = new Set([lower, upper].map((share) => `${(100 * share).toFixed(1)}%`));
    return `${over} A perfect guesser wins ${[...shares].join(" to ")} of games against this host.`;
  }
  const best = `${lower < upper ? `between ${lower} and ` : ""}${counted(upper, ...UNITS[objective])}`;
  const hopeless = lives && objective === "misses" && lower >= lives;
  return [
    over,
    `You took ${counted(turn[objective], ...UNITS[objective])}; the best possible is ${best}.`,
    hopeless && `Nobody beats this host with ${counted(+lives, "life", "lives")}.`,
  ].filter(Boolean).join(" ");
}

function table(signal, job, lives) {
  let [turn, midGame] = [null, false];
  let moves = Promise.resolve(); // in a row, so that quick typing loses no guess
  const keys = new Map();
  const [board, score, trouble] = [h("div"), h("p.hint"), troubleNote("p.error.general")];
  const prompt = h("p.prompt", { role: "status" }, "The host is working out its game…");
  const keyboard = h("div.keys", { role: "group", "aria-label": "Your guess" });
  const hint = button("Hint", () => move(() => turn.won === null && { ...place(), hint: true }));
  const again = button("Start again", () => move(() => ({})));
  const other = h("a", { href: "#/play" }, "Another game");
  const proof = h("a", { href: `#/jobs/${job}` }, "The job, with its proof");
  hint.disabled = again.disabled = true;

  const place = () => ({ board: turn.board, missed: turn.missed, ...(turn.seed !== null && { seed: turn.seed }) });
  const ask = (fields) =>
    call(`jobs/${job}/play?${new URLSearchParams({ ...fields, ...(lives && { lives }) })}`);
  const isOpen = (letter) => turn.won === null && !(turn.board + turn.missed).includes(letter);

  function guess(letter) {
    move(() => isOpen(letter) && { ...place(), guess: letter });
  }

  /** Sends the fields that `next` gives once the earlier moves are answered, if it gives any. */
  function move(next) {
    moves = moves.then(async () => {
      const fields = next();
      try {
        if (fields) show(await ask(fields), fields.guess);
      } catch (error) {
        setText(prompt, `${sentence(error.message)} Nothing was counted; try again.`);
      }
    });
    return moves;
  }

  function said(letter) {
    if (turn.won !== null) return ending(turn, lives);
    if (turn.hint?.enough === null) return `Try ${turn.hint.letter}, the likeliest letter.`;
    if (turn.hint) {
      const enough = counted(turn.hint.enough, ...UNITS[turn.objective].map((it) => `more ${it}`));
      return `Try ${turn.hint.letter}. The best play from here takes at most ${enough}.`;
    }
    if (letter) return turn.missed.includes(letter) ? `No ${letter}.` : `Yes, ${letter}.`;
    return "I am thinking of a word. Choose or type a letter.";
  }

  function show(current, letter) {
    turn = current;
    if (!signal.aborted) remember({ place: place() });
    board.replaceChildren(tiles(turn));
    for (const each of turn.alphabet) {
      if (!keys.has(each)) keys.set(each, keyboard.appendChild(button(each, () => guess(each))));
      const key = keys.get(each);
      key.ariaDisabled = isOpen(each) ? null : "true"; // so that it keeps the focus
      key.classList.toggle("hit", turn.board.includes(each));
      key.classList.toggle("missed", turn.missed.includes(each));
    }
    setText(prompt, said(letter));
    setText(score, tally(turn, midGame));
    [hint.disabled, again.disabled] = [turn.won !== null, false];
  }

  function typed({ key, ctrlKey, metaKey, altKey }) {
    if (!turn || ctrlKey || metaKey || altKey || document.querySelector("dialog")) return;
    const letter = [key, key.toLowerCase()].find((each) => keys.has(each));
    if (letter) guess(letter);
    else if (key === "?") hint.click();
  }
  addEventListener("keydown", typed, { signal });

  poll(signal, async () => {
    try {
      const searched = await get(`jobs/${job}`);
      midGame = isMidGame(searched.request);
      trouble.update(searched);
      if (isActive(searched)) {
        setText(prompt, `The host is working out its game: the search is ${searched.state}…`);
        return BUSY_MS;
      }
      if (searched.request.lives) setText(proof, "The job");
      else setText(prompt, "The host is working out its game: the proof is being made…");
      show(await ask(remembered("place")));
    } catch (error) {
      if (![404, 409, 422].includes(error.status)) throw error;
      setText(prompt, sentence(error.message));
    }
    return null;
  });
  const buttons = h("div.buttons", {}, hint, again);
  const links = h("p.hint", {}, other, " · ", proof);
  return h("div.stack.game", {}, board, prompt, trouble.node, keyboard, score, buttons, links);
}
