// Calls the API.

import { parse, stringify } from "./json.js";
import { askForToken, learnRights, token } from "./token.js";

const NOT_READY = "urn:wordswarm:not-ready";
const READ_TIMEOUT_MS = 15_000;
const WRITE_TIMEOUT_MS = 120_000; // the service may think long over a very large list or batch

/** A refusal or a failure. `status` is 0 when no answer came; `errors` has each field's fault. */
export class Problem extends Error {
  constructor(detail, { status = 0, errors = [], type } = {}) {
    super(detail);
    Object.assign(this, { status, errors, type });
  }
}

async function send(path, { headers, timeout, asBlob, ...options }, bearer) {
  try {
    const response = await fetch(`v1/${path}`, {
      ...options,
      headers: { ...headers, ...(bearer && { Authorization: `Bearer ${bearer}` }) },
      signal: timeout && AbortSignal.timeout(timeout),
      cache: "no-store",
    });
    return [response, await (asBlob && response.ok ? response.blob() : response.text())];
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
    const [response, body] = await send(path, options, bearer);
    if (response.ok && path !== "status") learnRights(() => get("status"));
    if (response.ok) return options.asBlob ? body : body ? parse(body) : null;
    if (response.status !== 401) throw problemIn(response, body);
    await askForToken(bearer);
  }
}

/** A read that is quick when all is well, so that a frozen service is noticed. */
export function get(path) {
  return call(path, { timeout: READ_TIMEOUT_MS });
}

/** The service makes an artefact when asked, and goes on for as long as it is asked again. */
export async function artefact(job, name) {
  for (;;) {
    try {
      return await call(`jobs/${job}/${name}`);
    } catch (error) {
      if (error.type !== NOT_READY) throw error;
    }
  }
}

/** A change that is safe to ask for twice. */
export function change(method, path) {
  return call(path, { method, timeout: WRITE_TIMEOUT_MS });
}

/**
 * A function that posts JSON for one form. If the answer is lost, sending that form again does
 * nothing twice; the same values in a later form are a new wish.
 */
export function poster() {
  const unconfirmed = new Map(); // request → idempotency key
  return async (path, fields) => {
    const body = stringify(fields);
    const request = `${path} ${body}`;
    const key = unconfirmed.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    unconfirmed.set(request, key);
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    const answer = await call(path, { method: "POST", headers, body, timeout: WRITE_TIMEOUT_MS });
    unconfirmed.delete(request);
    return answer;
  };
}
