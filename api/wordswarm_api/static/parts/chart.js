// The answer and its bound over a job's clock, as steps, with the gap between them shaded.

import { h, setText, svg } from "../base/dom.js";
import { boundOn, duration, number } from "../base/format.js";

const HEIGHT = 250;
const MARGIN = { top: 10, right: 18, bottom: 26 };
const DIGIT_WIDTH = 7;
const LEAD = 1.02; // the lines run a little past the end, so that a last step shows as one
const OPENING = 0.2; // the share of the time whose values a close-up leaves off the scale

/** The least of 1, 2, 5, 10, 20… (or of their tenths, and so on) that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least * (1 - 1e-9));
}

function multiples(step, first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Round values that enclose the samples'. */
function valueTicks(samples, finest) {
  const values = samples.flatMap(({ best, bound }) => [best, bound ?? best]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = roundStep(Math.max((high - low) / 5, high <= 1 && !Number.isInteger(low) ? 0.001 : low === high ? 1 : finest));
  const room = low === high ? 1 : 0;
  const first = Math.max(low < 0 ? -Infinity : 0, Math.floor(low / step) - room);
  return multiples(step, first, Math.ceil(high / step) + room);
}

function timeTicks(end, most) {
  const [unit, name] = end > 7200 ? [3600, "h"] : end > 180 ? [60, "min"] : [1, "s"];
  const step = roundStep(Math.max(end / unit / most, 0.01));
  const ticks = multiples(step, 0, Math.floor(end / unit / step));
  return ticks.map((tick) => [tick * unit, `${number(tick)} ${name}`]);
}

/** The index of the sample that held at that time. */
function heldAt(samples, seconds) {
  return Math.max(0, samples.findLastIndex((sample) => sample.seconds <= seconds));
}

function scales(samples, end, width, closeUp, finest, showMark) {
  const ticks = valueTicks(samples.slice(closeUp ? heldAt(samples, OPENING * end) : 0), finest);
  const [low, high] = [ticks[0], ticks.at(-1)];
  const left = 14 + DIGIT_WIDTH * Math.max(...ticks.map((tick) => showMark(tick).length));
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const perSecond = (right - left) / (LEAD * end);
  const x = (seconds) => left + perSecond * seconds;
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - low)) / (high - low);
  const secondsAt = (across) => Math.min(end, Math.max(0, (across - left) / perSecond));
  return { ticks, left, right, bottom, end, x, y, secondsAt };
}

function axes({ ticks, left, right, end, x, y }, showMark) {
  const rows = ticks.map((tick) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, showMark(tick)),
  ]);
  const times = timeTicks(end, Math.max(2, (right - left) / 70)).map(([seconds, text]) =>
    svg("text", { x: x(seconds), y: HEIGHT - 6, "text-anchor": "middle" }, text),
  );
  return [rows, times];
}

function lines(samples, { right, bottom, end, x, y }) {
  const corners = (series) =>
    samples.flatMap((sample, index) =>
      (sample[series] === null ? [] : [sample.seconds, samples[index + 1]?.seconds ?? LEAD * end]).map(
        (seconds) => `${x(seconds).toFixed(1)},${y(sample[series]).toFixed(1)}`,
      ),
    );
  const [best, bound] = [corners("best"), corners("bound")];
  // An inner <svg> clips what a close-up leaves off the scale.
  const clipped = svg(
    "svg",
    { height: bottom + 2 },
    svg("polygon", { class: "gap", points: [...best.slice(best.length - bound.length), ...bound.toReversed()].join(" ") }),
    svg("polyline", { class: "bound", points: bound.join(" ") }),
    svg("polyline", { class: "best", points: best.join(" ") }),
  );
  const tip = (series) =>
    samples.at(-1)[series] !== null &&
    svg("circle", { class: series, cx: right, cy: y(samples.at(-1)[series]), r: 3.5 });
  return [clipped, tip("bound"), tip("best")];
}

/**
 * `names` are those of the two lines, and `finest` is the least step between the scale's marks.
 * The `show…` functions write a mark, the best answer and its bound.
 */
export function chart({ names, finest, showMark = number, showBest = number, showBound = boundOn }) {
  let [samples, end, scale, pointer] = [[], 0, null, null];
  const keys = { best: h("span.key.best"), bound: h("span.key.bound"), time: h("span.hint") };
  const closeUp = h("input", { type: "checkbox", onchange: draw });
  const legend = h("div.legend", {}, Object.values(keys), h("label", {}, closeUp, "Close-up"));
  const cursor = svg("line", { class: "cursor", y1: MARGIN.top, y2: HEIGHT - MARGIN.bottom });
  const point = (event) => {
    const gone = event.type === "pointerleave";
    if (gone && event.pointerType !== "mouse") return; // a finger is lifted to read what it chose
    pointer = gone ? null : event.clientX - plot.getBoundingClientRect().x;
    readOut();
  };
  const plot = h("div.plot", { onpointerdown: point, onpointermove: point, onpointerleave: point });
  new ResizeObserver(draw).observe(plot);

  function readOut() {
    if (!scale) return;
    const seconds = pointer === null ? end : scale.secondsAt(pointer);
    const held = samples.findLast((sample) => sample.seconds <= seconds);
    setText(keys.best, `${names.best} ${held ? showBest(held.best) : "–"}`);
    setText(keys.bound, `${names.bound} ${held?.bound == null ? "–" : showBound(held.bound, held.best)}`);
    keys.bound.hidden = samples.every(({ bound }) => bound === null);
    setText(keys.time, `at ${duration(seconds)}`);
    cursor.setAttribute("transform", `translate(${pointer === null ? -9 : scale.x(seconds)})`);
  }

  function draw() {
    const width = plot.clientWidth;
    legend.hidden = !samples.length;
    if (!samples.length) return plot.replaceChildren(h("p.empty", {}, "No answer yet."));
    if (!width) return;
    scale = scales(samples, end, width, closeUp.checked, finest, showMark);
    const label = `${names.best} and ${names.bound.toLowerCase()} over time`;
    const frame = { width, height: HEIGHT, role: "img", "aria-label": label };
    plot.replaceChildren(svg("svg", frame, axes(scale, showMark), cursor, lines(samples, scale)));
    readOut();
  }

  function update(history, seconds) {
    samples = history.filter(({ best }) => best !== null);
    end = Math.max(seconds, samples.at(-1)?.seconds ?? 0, 0.01);
    draw();
  }
  return { node: h("div.chart", {}, legend, plot), update };
}
