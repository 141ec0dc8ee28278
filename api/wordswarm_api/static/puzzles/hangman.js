// Hangman: the form, the figures and the strategy's files.

import { h, setText } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { artefact } from "../base/http.js";
import { choice, text, whole } from "../parts/fields.js";
import { withPicks } from "./clever.js";
import { fetchStrategy, game } from "./game.js";
import { isMidGame } from "./position.js";
import { proofFile, withReason } from "./proof.js";

const UNITS = { guesses: ["guess", "guesses"], misses: ["miss", "misses"], wins: ["win"] };
const OBJECTIVES = { guesses: "fewest guesses", misses: "fewest misses", wins: "most wins" };
const HOSTS = { "": "as the list allows", even: "evenly", counts: "by counts", clever: "cleverly" };
const CHART_NAMES = { best: "Best strategy", bound: "Bound" };
const USUAL_LIVES = 6;

/** Lives and a host go with the most wins and with nothing else, so each field sets the others. */
function objectiveAndLives() {
  const objective = choice("objective", "Objective", "Wins are counted with lives.", OBJECTIVES);
  const lives = whole("lives", "Lives", "How many misses, from now, lose the game.");
  const host = choice("host", "Host", "With lives, how the word is picked. The default is by counts, if the list has them.", HOSTS);
  objective.input.addEventListener("change", () => {
    if (objective.read() !== "wins") host.input.value = "";
    lives.input.value = objective.read() === "wins" ? (lives.read() ?? USUAL_LIVES) : "";
  });
  lives.input.addEventListener("input", () => {
    objective.input.value = lives.read() === undefined ? "guesses" : "wins";
  });
  lives.input.addEventListener("change", () => lives.read() === undefined && (host.input.value = ""));
  host.input.addEventListener("change", () => host.read() && objective.write("wins"));
  return [objective, lives, host];
}

function fields() {
  return {
    usual: [
      whole("letters", "Letters", "The word's length."),
      ...objectiveAndLives(),
      text("time", "Time", "Seconds, or a duration such as 10 min.", "1 min"),
      text("board", "Board", "For a game under way, such as _a__."),
      text("missed", "Missed letters", "Guessed, and not in the word."),
    ],
    rare: [],
  };
}

function extension() {
  const time = text("time", "More time", "Such as 90 or 10m.");
  time.input.value = "1m";
  return [time];
}

/** Never rounded up to the whole. */
function percent(share) {
  return `${(100 * (share < 1 ? Math.min(share, 0.999) : 1)).toFixed(1)}%`;
}

/** Rounded up, so that a bound stays true as written. */
function percentAbove(share) {
  return `${(Math.ceil(1000 * share - 1e-6) / 10).toFixed(1)}%`;
}

function cost({ lower_bound: lower, upper_bound: upper, optimal, request }) {
  const value = optimal ? number(upper) : `${lower} to ${upper}`;
  const worst = isMidGame(request) ? "more from here, at worst" : "at worst";
  return [[`Fewest ${request.objective}`, value, optimal ? `${worst}, proven` : worst]];
}

/** Whether the bounds are chances, and not numbers of words. */
function byChance({ lives, host }) {
  return Boolean(lives && host && host !== "even");
}

function wins({ lower_bound: lower, upper_bound: upper, optimal, ...result }) {
  const chance = byChance(result.request);
  const most = optimal ? "proven the most" : `none wins over ${chance ? percentAbove(upper) : number(upper)}`;
  if (result.picks) {
    const gap = optimal ? "proven" : `a gap of ${(100 * (upper - lower)).toFixed(2)} percentage points`;
    return [
      ["Games won", percent(lower), "whatever the word, by a mix of strategies"],
      ["Upper bound", percentAbove(upper), `no guesser wins more; ${gap}`],
    ];
  }
  if (!chance) {
    return [
      ["Words won", number(lower), `${percent(result.share)} of them, ${most}`],
      ["Greedy play wins", number(result.commonest_wins), "by always guessing the commonest letter"],
    ];
  }
  return [
    ["Games won", percent(lower), `${most}; it wins ${counted(result.words_won, "word")}`],
    ["Greedy play wins", percent(result.commonest_share), "by always guessing the likeliest letter"],
  ];
}

function figures(result) {
  const { guess, candidates, request } = result;
  const opening = result.picks ? "the likeliest in the mix" : "of the best strategy found";
  return [
    ...(request.lives ? wins(result) : cost(result)),
    [isMidGame(request) ? "Next guess" : "First guess", guess ?? "–", candidates > 1 ? opening : "one word is left"],
    ["Candidates", number(candidates), `${candidates === 1 ? "word fits" : "words fit"} the position`],
  ];
}

function chart(request) {
  if (!byChance(request)) {
    const unit = request.lives ? ["word", "words"] : UNITS[request.objective];
    const show = (value) => counted(value, ...unit);
    return { names: CHART_NAMES, finest: 1, showBest: show, showBound: show };
  }
  return {
    names: CHART_NAMES,
    finest: 0.001,
    showMark: (share) => `${number(100 * share)}%`,
    showBest: percent,
    showBound: (bound, best) => (bound - best < 1e-9 ? percent(best) : percentAbove(bound)),
  };
}

/** A view of a result, with the words that its strategy loses below. */
function withLost(view) {
  const [summary, line] = [h("summary"), h("p.hint")];
  const folded = h("details.lost", {}, summary, line);
  function update(result) {
    view.update(result);
    const lost = result.lost ?? [];
    const more = result.candidates - (result.words_won ?? result.lower_bound) - lost.length;
    setText(summary, `It loses ${counted(lost.length + more, "word")}`);
    setText(line, `${lost.join(", ")}${more ? ` and ${number(more)} more` : ""}.`);
    folded.hidden = !lost.length;
  }
  return { ...view, node: h("div.stack", {}, view.node, folded), update };
}

/** The strategy as an outline, with a line for each reply. */
function outlineOf(tree, indent = "") {
  if (tree?.mix) return tree.mix.map((part) => `chance ${part.chance}: ${outlineOf(part.tree)}`).join("\n");
  if (!tree?.guess) return tree ?? "lost";
  const replies = Object.entries(tree.then).map(
    ([reply, next]) => `\n${indent}  ${reply}: ${outlineOf(next, `${indent}  `)}`,
  );
  return `guess ${tree.guess}${replies.join("")}`;
}

export const hangman = {
  title: "Hangman",
  blurb: "The fewest guesses against a host who cheats, or the most wins with some lives.",
  fields,
  usualLetters: 9,
  extension,
  describe: ({ board, letters }) =>
    isMidGame({ board }) ? `Hangman from ${board}` : `Hangman with ${counted(letters, "letter")}`,
  outline: ({ objective, lives, host, missed }) =>
    [
      OBJECTIVES[objective],
      lives && counted(lives, "life", "lives"),
      byChance({ lives, host }) && `the host picks ${HOSTS[host]}`,
      missed && `missed ${missed}`,
    ].filter(Boolean).join(", "),
  standing: ({ progress: { best, bound }, request, stopped_by: stoppedBy }) => [
    byChance(request) ? `${percent(best)} won` : counted(best, ...UNITS[request.objective]),
    best === bound || stoppedBy === "proof"
      ? "proven"
      : `at ${request.lives ? "most" : "least"} ${(byChance(request) ? percentAbove : number)(bound)}`,
  ],
  figures,
  bestIs:
    "the guesses or misses needed at worst; with lives, it is the chance to win, from 0 to 1, " +
    "or the words won if the host picks evenly",
  chart,
  answerTitle: "Play against the strategy",
  answer: () => withReason(withPicks(withLost(game()))),
  files: [
    ["Strategy", "-strategy.json", async ({ job }) => JSON.stringify(await fetchStrategy(job))],
    [...proofFile, ({ request }) => !request.lives],
    ["Words", "-words.json", async ({ job }) => JSON.stringify(await artefact(job, "words")), ({ request }) => Boolean(request.lives)],
    ["Text", ".txt", async ({ job }) => outlineOf(await fetchStrategy(job))],
  ],
};
