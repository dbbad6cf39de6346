// The values that the form shows, as the engine reads them from the text and its tables.

import { computed } from "@preact/signals";

import { Calculation } from "../engine/calculation";
import type { Fields } from "../engine/protocol";
import { editorTab } from "../shell/view";
import { work } from "./history";

/** Reading a large table again can wait until typing pauses, and so can a form that is not in view. */
const PAUSE_MILLISECONDS = 150;

export const outline = new Calculation({
  request: () => ({ kind: "outline", work: work.value }),
  delayMilliseconds: () => (editorTab.value === "text" ? PAUSE_MILLISECONDS : 0),
});

export const namesTables = computed(() => Object.keys(outline.last?.tables ?? {}).length > 0);
export const stepsFile = computed(() => outline.last?.tables.steps);

export const tables = new Calculation({
  request: () => ({ kind: "tables", work: work.value }),
  isNeeded: () => namesTables.value,
  delayMilliseconds: () => PAUSE_MILLISECONDS,
});

/** The rows of the grid. `undefined` while a table of them is not read, or cannot be. */
export const steps = computed<Fields[] | undefined>(() =>
  stepsFile.value === undefined ? outline.last?.steps : (tables.last?.steps ?? undefined),
);

export const isOutlineFresh = computed(
  () => outline.hasReplied && (stepsFile.value === undefined || tables.hasReplied),
);
