// How two variants differ, in their answers and in their values.

import type { Fields, Figures, Outline } from "../engine/protocol";
import { labelOf } from "../engine/reference";

/** The engine's figures are within this share of the truth, so a smaller difference may be only rounding. */
const RELATIVE_ERROR = 1e-9;

const SIGNED = new Intl.NumberFormat("en", { signDisplay: "always", maximumFractionDigits: 1 });
/** For a difference that one decimal would show as 0. */
const SIGNED_SMALL = new Intl.NumberFormat("en", { signDisplay: "always", maximumSignificantDigits: 1 });
/** Even that would be a row of zeros below this. */
const LEAST_SHOWN = 0.0001;

/** Such as `+9.4 points of survival, +2.1 HP left`. */
export function differenceInWords(before: Figures, now: Figures): string {
  const points = signed(100 * before.survival, 100 * now.survival);
  const hp = before.hp === null || now.hp === null ? undefined : signed(before.hp, now.hp);
  const parts = [points && `${points} points of survival`, hp && `${hp} HP left`].filter(Boolean);
  const doubt = before.is_exact && now.is_exact ? "" : " (not exact)";
  return (parts.join(", ") || "no difference") + doubt;
}

function signed(before: number, now: number): string | undefined {
  const difference = now - before;
  const size = Math.abs(difference);
  if (
    size <= RELATIVE_ERROR * Math.max(before, now) &&
    !(Number.isInteger(before) && Number.isInteger(now) && size > 0)
  ) {
    return undefined;
  }
  if (size < LEAST_SHOWN) return `${difference > 0 ? "up" : "down"} by less than ${LEAST_SHOWN}`;
  return (size < 0.1 ? SIGNED_SMALL : SIGNED).format(difference).replace("-", "−");
}

/** Each value that differs, such as `Hero, Max HP: 20 → 25`. */
export function changesBetween(before: Outline, now: Outline): string[] {
  const restKeys = Object.keys({ ...before.rest, ...now.rest }).filter((key) => before.rest[key] !== now.rest[key]);
  return [
    ...restKeys.map((key) => `In the text: ${key}`),
    ...changedFields(before.vars, now.vars, (name) => name),
    ...changedFields(before.hero, now.hero, (key) => `Hero, ${labelOf(key)}`),
    ...changedRows(before.moves, now.moves, "move"),
    ...changedRows(before.steps, now.steps, "step"),
  ];
}

function changedRows(before: Fields[], now: Fields[], noun: string): string[] {
  // Rows are matched by their place, which says nothing once some are added or taken out.
  if (before.length !== now.length) return [`Number of ${noun}s: ${before.length} → ${now.length}`];
  const earlier = before.map((row) => JSON.stringify(row));
  const later = now.map((row) => JSON.stringify(row));
  const hasSameRows = earlier.toSorted().join() === later.toSorted().join();
  if (hasSameRows && earlier.join() !== later.join()) return [`The order of the ${noun}s`];
  return now.flatMap((row, index) =>
    changedFields(before[index] ?? {}, row, (key) => `${row.name ?? `${noun} ${index + 1}`}, ${labelOf(key)}`),
  );
}

function changedFields(before: Fields, now: Fields, nameOf: (key: string) => string): string[] {
  const keys = Object.keys({ ...before, ...now }).filter((key) => before[key] !== now[key]);
  return keys.map((key) => `${nameOf(key)}: ${before[key] ?? "none"} → ${now[key] ?? "none"}`);
}
