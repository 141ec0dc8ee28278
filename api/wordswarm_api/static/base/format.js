// Numbers and times as a person reads them.

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const CHANCE = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Takes a BigInt too, which `Math` does not. */
export function number(value) {
  return value == null ? "–" : (-1 < value && value < 1 ? CHANCE : NUMBER).format(value);
}

/** Rounded up to the digits shown, so that a bound stays true as written. */
export function numberAbove(value) {
  return number(value == null ? null : roundedUp(value));
}

function roundedUp(value) {
  const per = Math.abs(value) < 1 ? 10_000 : 100;
  return Math.ceil(value * per - 1e-7) / per + 0;
}

/** Rounded away from the best answer, since it may be a lower bound or an upper one. */
export function boundOn(bound, best) {
  if (bound == null || bound === best || typeof bound === "bigint") return number(bound);
  return number(bound < best ? 0 - roundedUp(-bound) : roundedUp(bound));
}

export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** In its two largest units, such as 2 min 32 s. */
export function duration(seconds) {
  if (seconds < 59.95) return `${+seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
  const [per, large, small] = seconds < 3599.5 ? [1, "min", "s"] : [60, "h", "min"];
  const count = Math.round(seconds / per);
  return `${Math.floor(count / 60)} ${large}${count % 60 ? ` ${count % 60} ${small}` : ""}`;
}

const UNIT_SECONDS = { d: 86400, h: 3600, m: 60, s: 1 };
const AMOUNT = /(\d*\.?\d+) *(?:(d)(?:ays?)?|(h)(?:rs?|ours?)?|(m)(?:ins?|inutes?)?|(s)(?:ecs?|econds?)?)/g;

/** The seconds in the usual ways to type a duration, or NaN. The service knows a few more. */
export function secondsIn(text) {
  let seconds = 0;
  const rest = text.toLowerCase().replace(AMOUNT, (_, amount, ...units) => {
    seconds += amount * UNIT_SECONDS[units.find(Boolean)];
    return "";
  });
  return seconds ? (rest.trim() ? NaN : seconds) : Number(text);
}

export function ago(moment) {
  const minutes = Math.floor((Date.now() - Date.parse(moment)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}

export function dateAndTime(moment) {
  return MOMENT.format(Date.parse(moment));
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!…]$/.test(text) ? "" : ".");
}
