// Finds the field that an error is about.

import { computed } from "@preact/signals";

import type { Path, Remark } from "../engine/protocol";
import { mainAnswer } from "../results/answers";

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

const faultyField = computed(() => {
  const error = mainAnswer.error;
  return error && JSON.stringify(pathOf(error));
});

export function isAtFault(path: Path): boolean {
  return faultyField.value === JSON.stringify(path);
}
