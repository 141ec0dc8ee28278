// JSON that keeps whole numbers past 2^53 exact, as BigInt: seeds and counts of ladders reach that.

function exact(_, value, context) {
  const rounded = typeof value === "number" && !Number.isSafeInteger(value);
  return rounded && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value;
}

export function parse(text) {
  return JSON.parse(text, /\d{16}/.test(text) ? exact : undefined);
}

export function stringify(value, indent) {
  const raw = (_, part) => (typeof part === "bigint" ? JSON.rawJSON(String(part)) : part);
  return JSON.stringify(value, raw, indent);
}
