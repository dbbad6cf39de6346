// What the form shows: the values of the text, the tables as they are read, and every mistake.

import { computed } from "@preact/signals";

import { Calculation } from "../engine/calculation";
import type { Fields } from "../engine/protocol";
import { editorTab, isStarted } from "../shell/view";
import { openedId, work } from "./history";

/** Reading a large table again can wait until typing pauses, and so can a form that is not in view. */
const PAUSE_MILLISECONDS = 150;

export const outline = new Calculation({
  subject: () => openedId.value,
  request: () => ({ kind: "outline", work: work.value }),
  delayMilliseconds: () => (editorTab.value === "text" ? PAUSE_MILLISECONDS : 0),
});

export const review = new Calculation({
  subject: () => openedId.value,
  request: () => ({ kind: "review", work: work.value }),
  isNeeded: () => isStarted.value,
  delayMilliseconds: () => PAUSE_MILLISECONDS,
});

export const stepsFile = computed(() => outline.last?.tables.steps);

/** The rows of the grid. `undefined` while a table of them is not read, or its rows cannot be found. */
export const steps = computed<Fields[] | undefined>(() =>
  stepsFile.value === undefined ? outline.last?.steps : (review.last?.steps ?? undefined),
);

export const isOutlineFresh = computed(
  () => outline.hasReplied && (stepsFile.value === undefined || review.hasReplied),
);

/** The header of the column that makes the groups, if the scenario is a campaign. */
export const columnOfGroups = computed(() => outline.last?.rest.by?.toString());

/** The columns of the table of steps. */
export const columnsOfSteps = computed(
  () => review.last?.readings.find((reading) => reading.role === "steps")?.columns ?? [],
);

/** Whether a campaign takes the chances under this header for its targets. */
export function namesTargets(header: string): boolean {
  return /^target$/i.test(header);
}
