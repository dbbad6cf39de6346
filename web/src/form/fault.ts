// Finds the fields, and the parts of the text, that the mistakes are about.

import { computed } from "@preact/signals";

import type { Path, Remark } from "../engine/protocol";
import { mainAnswer } from "../results/answers";
import { spanOfKey } from "../text/scan";
import { work } from "../work/history";
import { review } from "../work/outline";
import { version } from "../work/version";

/** All that reading the scenario shows, or else the one that its run has met. */
export const mistakes = computed<Remark[]>(() => {
  const ofReading = review.error ? [] : (review.last?.mistakes ?? []);
  const { error } = mainAnswer;
  const isAtFault = error?.kind === "invalid" || error?.kind === "unsupported";
  return ofReading.length === 0 && isAtFault ? [error] : ofReading;
});

/** The path of the field, or of the row, that `remark` is about. */
export function pathOf({ step, key }: Remark): Path | undefined {
  // Moves and the entries of a pack are written as `move[2]`, and count from 1.
  const parts = (key?.split(/[.[\]]+/) ?? [])
    .filter(Boolean)
    .map((part) => (/^\d+$/.test(part) ? Number(part) - 1 : part));
  if (parts[0] === "hero" || parts[0] === "vars") return parts;
  if (step === null || ["rules", "define", "monsters"].includes(String(parts[0]))) return undefined;
  return ["step", step, ...parts.slice(0, 1)];
}

/** Where `remark` stands in the text as it is now. An answer may be from before a change of its comments or its name. */
export function spanOf(remark: Remark): [number, number] | undefined {
  if (!remark.span) return undefined;
  if (version.value.text === work.value.text || review.fresh?.mistakes.includes(remark)) return remark.span;
  const twin = review.fresh?.mistakes.find(({ summary }) => summary === remark.summary);
  const path = pathOf(remark);
  return twin?.span ?? (path && spanOfKey(work.value.text, path));
}

const mistakesByField = computed(
  () => new Map(mistakes.value.map((mistake) => [JSON.stringify(pathOf(mistake)), mistake])),
);

export function mistakeAt(path: Path): Remark | undefined {
  return mistakesByField.value.get(JSON.stringify(path));
}
