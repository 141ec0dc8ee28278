// How the host replies to a guess: by the places where the letter stands, or from a short list.

import { button, h, redraw } from "../base/dom.js";
import { counted } from "../base/format.js";
import { afterReply, BLANK, wordsIn } from "./position.js";

const OFFERED = 6; // replies with a button of their own: the miss, and those that leave most words

function stillTiles({ tree, board }) {
  const letters = typeof tree === "string" ? [...tree] : board;
  const tile = (letter, place) =>
    h(board[place] === BLANK ? "span.blank" : "mark", {}, letter !== BLANK && letter);
  const label = letters.map((letter) => (letter === BLANK ? "blank" : letter)).join(" ");
  return h("div.tiles", { role: "img", "aria-label": label }, letters.map(tile));
}

/** Each reply that some word allows, the roomiest first. */
function repliesTo(position) {
  const { guess, then } = position.tree;
  const replies = Object.keys(then).map((reply) => {
    const places = [...reply].flatMap((letter, place) => (letter === guess ? [place] : []));
    const left = wordsIn(then[reply]).length;
    const stake = left ? `I can win ${counted(left, "word")}` : "I lose";
    return { reply, places, left, note: position.lives ? stake : counted(left, "word") };
  });
  return replies.sort((a, b) => b.left - a.left);
}

function replyButton(position, { reply, places, note }, play) {
  const [{ guess }, next] = [position.tree, afterReply(position, reply)];
  const shown = next.board.map((letter) => (letter === guess ? h("mark", {}, letter) : letter));
  const face = places.length ? h("b.code", {}, shown) : h("b", {}, `No ${guess}`);
  return button([face, h("small", {}, note)], () => play(next));
}

/** Tiles to press, of which those are live that some word allows, and the button that sends them. */
function placePicker(position, replies, play) {
  const [{ guess }, chosen, send] = [position.tree, new Set(), h("div.chosen", { role: "status" })];
  const tiles = position.board.map((letter, place) => {
    if (letter !== BLANK) return h("mark", {}, letter);
    const tile = button("", () => update(chosen.delete(place) || chosen.add(place)), ".blank");
    tile.ariaLabel = `Place ${place + 1}`;
    return tile;
  });

  function update() {
    const open = replies.filter(({ places }) => [...chosen].every((place) => places.includes(place)));
    tiles.forEach((tile, place) => {
      if (position.board[place] !== BLANK) return;
      tile.textContent = chosen.has(place) ? guess : "";
      tile.ariaPressed = String(chosen.has(place));
      tile.disabled = !open.some(({ places }) => places.includes(place));
    });
    const exact = open.find(({ places }) => places.length === chosen.size);
    redraw(send, [...chosen].join(), () => {
      if (!chosen.size) return h("p.hint", {}, `Press each place where ${guess} stands, or choose below.`);
      if (!exact) return h("p.hint", {}, `Every word with ${guess} there has another ${guess}.`);
      const face = [h("b", {}, `That is every ${guess}`), h("small", {}, exact.note)];
      return button(face, () => play(afterReply(position, exact.reply)), ".primary");
    });
  }
  update();
  return [h("div.tiles", { role: "group", "aria-label": "The word" }, tiles), send];
}

/** The board, and the controls that call `play(next position)`. All are new for each position. */
export function hostsView(position, play) {
  if (!position.tree?.guess) return { board: stillTiles(position), controls: [] };
  const replies = repliesTo(position);
  const [board, send] = placePicker(position, replies, play);
  const [miss, hits] = [false, true].map((hit) => replies.filter(({ places }) => hit === places.length > 0));
  const buttons = [...miss, ...hits].slice(0, OFFERED).map((reply) => replyButton(position, reply, play));
  return { board, controls: [send, h("div.replies", { role: "group", "aria-label": "Your reply" }, buttons)] };
}
