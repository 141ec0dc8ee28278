// What a page remembers for the reader's return: what was typed, and how far it was scrolled.

const MOST_PLACES = 100;
const tops = new Map(); // address → scroll position, the latest last
let returning = false;

/** Keeps values with this entry of the history, so that Back and a reload find them. */
export function remember(values, address) {
  history.replaceState({ ...history.state, ...values }, "", address);
}

export function remembered(name) {
  return history.state?.[name];
}

/** Leaves this page for the list that `isList` knows, as it was last seen, or for `fallback`. */
export function returnTo(isList, fallback) {
  returning = true;
  location.replace([...tops.keys()].findLast(isList) ?? fallback);
}

/** Scrolls the new page to its top, or on a return to where it was, once it is tall enough. */
export function settleScroll({ oldURL }, signal) {
  const left = new URL(oldURL).hash || "#/";
  tops.delete(left);
  tops.set(left, scrollY);
  if (tops.size > MOST_PLACES) tops.delete(tops.keys().next().value);
  const top = ((returning || remembered("seen")) && tops.get(location.hash || "#/")) || 0;
  returning = false;

  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) stop();
  });
  const stop = () => growth.disconnect();
  growth.observe(document.body);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
  signal.addEventListener("abort", stop);
}

history.scrollRestoration = "manual"; // the browser would try before the page has its rows
