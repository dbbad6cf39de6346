// Finds the fields, and the parts of the text, that the mistakes are about.

import { computed } from "@preact/signals";

import type { Path, Remark } from "../engine/protocol";
import { mainAnswer } from "../results/answers";
import { spanOfKey } from "../text/scan";
import { work } from "../work/history";
import { outline, review } from "../work/outline";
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
  const [table, ...within] = partsOf(key ?? "");
  if (table === "hero") {
    // A message gives the first of a party no number.
    const lacksIndex = outline.last?.lists_heroes && typeof within[0] !== "number";
    return [table, ...(lacksIndex ? [0] : []), ...within];
  }
  if (table === "vars" || table === "rules" || table === "scripts") return [table, ...within];
  if (table === "define" || table === "monsters") return pathOfNamed(table, key ?? "");
  if (step === null) return undefined;
  if (table === undefined) return ["step", step];
  const lists = outline.last?.lists_of_steps[step];
  const isInACard = table === "move" ? lists?.moves.length : table === "pack" && lists?.pack.length;
  return ["step", step, table, ...(isInACard ? within : [])];
}

/** The rows of a list are written as `move[2]`, and count from 1. */
function partsOf(key: string): Path {
  return [...key.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([word, number]) => (number ? Number(number) - 1 : word));
}

/** A monster's name may hold any character, and a define's has its arguments after it. */
function pathOfNamed(table: "define" | "monsters", key: string): Path | undefined {
  const rest = `${key.slice(table.length + 1)}.`;
  const named = (name: string): string => `${table === "define" ? name.replace(/\s*\(.*/, "") : name}.`;
  const name = Object.keys(outline.last?.[table] ?? {}).find((candidate) => rest.startsWith(named(candidate)));
  return name === undefined ? undefined : [table, name, ...partsOf(rest.slice(named(name).length))];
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

/** Whether any field under `owner` has a mistake, of those whose key there `isMeant`. */
export function hasMistakeWithin(owner: Path, isMeant: (key: string) => boolean = () => true): boolean {
  const isWithin = (path: Path = []): boolean =>
    owner.every((part, depth) => path[depth] === part) && isMeant(String(path[owner.length]));
  return mistakes.value.some((mistake) => isWithin(pathOf(mistake)));
}
