// Keeps a page current, and says so when it cannot.

import { setText } from "./dom.js";
import { sentence } from "./format.js";

export const BUSY_MS = 750;
export const CALM_MS = 2500;

export function showTrouble(message) {
  setText(document.getElementById("trouble"), message);
}

/**
 * Calls `refresh` again and again until the signal fires, but not while the tab is hidden.
 * `refresh` returns the pause before its next call, or null to stop. Calls never overlap, so an old
 * answer cannot replace a newer one. Returns a function that cuts the pause short.
 */
export function poll(signal, refresh) {
  let wake;
  const hurry = () => wake();
  document.addEventListener("visibilitychange", hurry, { signal });

  async function loop() {
    while (!signal.aborted) {
      const woken = new Promise((resolve) => (wake = resolve));
      const pause = await attempt(signal, refresh);
      if (pause === null) return;
      const timer = document.hidden ? null : setTimeout(wake, pause);
      await woken;
      clearTimeout(timer);
    }
  }
  loop();
  return hurry;
}

async function attempt(signal, refresh) {
  let [pause, message] = [CALM_MS, ""];
  try {
    pause = await refresh();
  } catch (error) {
    if (!("status" in error)) reportError(error);
    message = `${sentence(error.message)} This page may be out of date; trying again.`;
  }
  if (!signal.aborted) showTrouble(message);
  return pause;
}
