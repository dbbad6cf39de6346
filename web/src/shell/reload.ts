// What one tab of the browser keeps for itself through a reload.

import * as v from "valibot";

const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];

/** Keeps the first of `candidates` that the browser has room for, whenever the page may be about to go. */
export function keepThroughReload(name: string, candidates: () => unknown[]): void {
  const keep = (): void => {
    const fits = (value: unknown) => attempt(() => (sessionStorage.setItem(name, JSON.stringify(value)), true));
    attempt(() => sessionStorage.removeItem(name));
    candidates().some(fits);
  };
  addEventListener("pagehide", keep);
  // A tab in the background may be discarded without another word.
  document.addEventListener("visibilitychange", () => document.hidden && keep());
}

/** Nothing, if the page was opened anew. */
export function keptThroughReload<T>(name: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  if (navigation?.type === "navigate") return undefined;
  return attempt(() => v.parse(schema, JSON.parse(sessionStorage.getItem(name) ?? "")));
}

/** The browser may have no room, or allow no storage. */
function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
