// The questions that the page asks of the open scenario. Each starts once it is in view, and then goes on out of it.

import { computed, effect, signal } from "@preact/signals";

import { Calculation, type Recipe } from "../engine/calculation";
import type { Answer, Kind, Outline, Method, Question } from "../engine/protocol";
import { leastKeys } from "../engine/reference";
import { IN_ROUNDS } from "../engine/rounds";
import { isStarted, showsResult, type ResultTab } from "../shell/view";
import { openedId, type Opened } from "../work/history";
import { outline } from "../work/outline";
import { version } from "../work/version";
import type { Work } from "../work/work";

/** What takes longer than the main answer waits for a pause in typing. */
const PAUSE_MILLISECONDS = 180;

export const method = signal<Method>("usual");

export interface LeastQuery {
  key: string;
  /** Blank for certainty. */
  chance: string;
  /** Such as `1..60`. Blank for any value. */
  range: string;
  play: "as_written" | "any_order" | "best_play";
}

/** The parts of the question that the user has chosen. */
export const leastChoices = signal<Partial<LeastQuery>>({});
export const maximized = signal("");

function asking(question: () => Question): Recipe<"question"> {
  return {
    subject: () => openedId.value,
    request: () => ({ kind: "question", work: version.value, question: question() }),
    rounds: IN_ROUNDS,
  };
}

function inTab<K extends Kind>(tab: ResultTab, recipe: Recipe<K>): Calculation<K> {
  const isNeeded = (): boolean => showsResult(tab) && !isBroken.value && (recipe.isNeeded?.() ?? true);
  return new Calculation({ ...recipe, isNeeded, delayMilliseconds: () => PAUSE_MILLISECONDS });
}

/** The run as listed or, for a map, the best order. */
export const mainAnswer = new Calculation({
  ...asking(() => ({ kind: "main", method: method.value })),
  isNeeded: () => isStarted.value,
});

const freshAnswer = computed(() => mainAnswer.fresh);
export const isMap = computed(() => mainAnswer.last?.figures?.is_plan ?? false);
/** Whether the scenario itself is at fault, so that no question can be asked of it. */
export const isBroken = computed(() => mainAnswer.error?.kind === "invalid" || mainAnswer.error?.kind === "crash");

/** A var that is deleted is no longer chosen. */
const chosenKey = computed(() =>
  [...leastKeys.value, ...Object.keys(outline.last?.vars ?? {})].find((key) => key === leastChoices.value.key),
);
const hasUnlimitedHp = computed(() => outline.last?.hero.max_hp === "unlimited");
const hasChance = computed(() => ![0, 1, undefined].includes(mainAnswer.last?.figures?.survival));

/** What is not chosen suits the scenario: certainty is out of reach for most that have chance. */
export const leastQuery = computed<LeastQuery>(() => ({
  chance: hasChance.value ? "90%" : "",
  range: "",
  play: isMap.value ? "any_order" : "as_written",
  ...leastChoices.value,
  key: chosenKey.value ?? (hasUnlimitedHp.value ? "hp" : "max_hp"),
}));

export const report = inTab("charts", {
  ...asking(() => ({ kind: "report", method: method.value })),
  isNeeded: () => mainAnswer.fresh !== undefined && !isMap.value,
});

export const least = inTab(
  "least",
  asking(() => {
    const { key, chance, range, play } = leastQuery.value;
    return {
      kind: "least",
      key: range.trim() === "" ? key : `${key}=${range.replace(`${key}=`, "")}`,
      chance: play === "any_order" || chance.trim() === "" ? null : chance,
      any_order: play === "any_order",
      best_play: play === "best_play",
      method: method.value,
    };
  }),
);

export const bestOrder = inTab("order", { ...asking(() => ({ kind: "plan" })), isNeeded: () => !isMap.value });

export const bestPlay = inTab("play", {
  ...asking(() => ({ kind: "best", maximize: maximized.value.trim() || null })),
  isNeeded: () => !isMap.value,
});

/** A scenario as it was when it was pinned. */
export interface Variant {
  opened: Opened;
  answer: Answer;
  outline: Outline | undefined;
}

export const pinned = signal<Variant | undefined>(undefined);

/** Those of the pinned variant and of the present one. */
export const comparedCharts = inTab("compare", {
  subject: () => `${openedId.value} ${pinned.value?.opened.id}`,
  request: () => {
    const [variant, answer] = [pinned.value, freshAnswer.value];
    const before = variant && workToChart(variant.opened.work, variant.answer);
    const now = answer && workToChart(version.value, answer);
    const areExact = variant?.answer.figures?.is_exact && answer?.figures?.is_exact;
    return before && now && { kind: "compare", works: [before, now], method: areExact ? "exact" : "estimate" };
  },
});

/** A map is charted in its best order, if it has one. */
function workToChart(work: Work, { figures, rewritten }: Answer): Work | undefined {
  if (!figures?.is_plan) return work;
  return rewritten === null ? undefined : { ...work, text: rewritten, tables: [] };
}

/** By the tab that shows each. */
export const CALCULATIONS = { charts: report, least, order: bestOrder, play: bestPlay, compare: comparedCharts };

const ALL = [mainAnswer, ...Object.values(CALCULATIONS)];

/** The work that is under way, in view or not. The main answer's comes first. */
export const anyActivity = computed(() => ALL.find((one) => one.activity)?.activity);

/** Every Stop button ends all work, so that none goes on unseen. */
export function stopAll(): void {
  for (const calculation of ALL) calculation.stop();
}

// What was chosen for one scenario does not hold for the next.
effect(() => {
  if (!openedId.value) return;

  leastChoices.value = {};
  maximized.value = "";
  method.value = "usual";
});
