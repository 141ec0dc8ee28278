// Calls the API.

import { parse, stringify } from "./json.js";
import { askForToken, token } from "./token.js";

const READ_TIMEOUT_MS = 15_000;

/** A refusal or a failure. `status` is 0 when no answer came; `errors` has each field's fault. */
export class Problem extends Error {
  constructor(detail, { status = 0, errors = [], type } = {}) {
    super(detail);
    Object.assign(this, { status, errors, type });
  }
}

async function send(path, { headers, timeout, ...options }, bearer) {
  try {
    const response = await fetch(`v1/${path}`, {
      ...options,
      headers: { ...headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) },
      signal: timeout && AbortSignal.timeout(timeout),
      cache: "no-store",
    });
    return [response, await response.text()];
  } catch {
    throw new Problem("The service is not answering");
  }
}

function problemIn({ status, headers }, text) {
  const ours = headers.get("Content-Type")?.startsWith("application/problem+json");
  const { detail, ...rest } = ours ? parse(text) : { detail: `The service answered ${status}` };
  return new Problem(detail, { ...rest, status });
}

/** The answer's JSON, or a `Problem`. A request that lacked the token is sent again with it. */
export async function call(path, options = {}) {
  for (;;) {
    const bearer = token();
    const [response, text] = await send(path, options, bearer);
    if (response.ok) return text ? parse(text) : null;
    if (response.status !== 401) throw problemIn(response, text);
    await askForToken(bearer);
  }
}

/** A read that is quick when all is well, so that a frozen service is noticed. */
export function get(path) {
  return call(path, { timeout: READ_TIMEOUT_MS });
}

const unconfirmed = new Map(); // request → idempotency key

/** Posts JSON. If the answer is lost, posting the same again does not do it twice. */
export async function post(path, fields) {
  const body = stringify(fields);
  const request = `${path} ${body}`;
  const key = unconfirmed.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unconfirmed.set(request, key);
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  const answer = await call(path, { method: "POST", headers, body });
  unconfirmed.delete(request);
  return answer;
}
