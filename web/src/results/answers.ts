// The questions that the page asks of the open scenario. Each is worked out only while it is in view.

import { computed, effect, signal } from "@preact/signals";

import { Calculation, type Recipe } from "../engine/calculation";
import type { Question } from "../engine/protocol";
import { leastKeys } from "../engine/reference";
import { inRounds, USUAL_SECONDS } from "../engine/rounds";
import { isStarted, showsResult, type ResultTab } from "../shell/view";
import { openedId, work } from "../work/history";
import { outline, tables } from "../work/outline";
import type { Work } from "../work/work";

/** What takes longer than the main answer waits for a pause in typing. */
const PAUSE_MILLISECONDS = 180;

export const wantsEstimate = signal(false);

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

function asking(question: () => Question, of: () => Work | undefined = () => work.value): Recipe<"question"> {
  const request: Recipe<"question">["request"] = () => {
    const asked = of();
    return asked && { kind: "question", work: asked, question: question() };
  };
  return { request, rounds: inRounds(USUAL_SECONDS) };
}

function inTab(tab: ResultTab, recipe: Recipe<"question">): Calculation<"question"> {
  const isNeeded = (): boolean => showsResult(tab) && !isBroken.value && (recipe.isNeeded?.() ?? true);
  return new Calculation({ ...recipe, isNeeded, delayMilliseconds: () => PAUSE_MILLISECONDS });
}

/** The run as listed or, for a map, the best order. */
export const mainAnswer = new Calculation({
  ...asking(() => ({ kind: "main", estimate: wantsEstimate.value, charts: false })),
  isNeeded: () => isStarted.value,
});

export const isMap = computed(() => mainAnswer.last?.figures?.is_plan ?? false);
/** Whether the scenario itself is at fault, so that no question can be asked of it. */
export const isBroken = computed(() => mainAnswer.error?.kind === "invalid" || mainAnswer.error?.kind === "crash");

/** What is not chosen suits the scenario: certainty is out of reach for most that have chance. */
export const leastQuery = computed<LeastQuery>(() => ({
  chance: hasChance.value ? "90%" : "",
  range: "",
  play: isMap.value ? "any_order" : "as_written",
  ...leastChoices.value,
  key: chosenKey.value ?? (hasUnlimitedHp.value ? "hp" : "max_hp"),
}));
/** A var that is deleted is no longer chosen. */
const chosenKey = computed(() =>
  [...leastKeys.value, ...Object.keys(outline.last?.vars ?? {})].find((key) => key === leastChoices.value.key),
);
const hasUnlimitedHp = computed(() => outline.last?.hero.max_hp === "unlimited");
const hasChance = computed(() => ![0, 1, undefined].includes(mainAnswer.last?.figures?.survival));

export const report = inTab("charts", {
  ...asking(() => ({ kind: "report", estimate: wantsEstimate.value })),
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
      estimate: wantsEstimate.value,
    };
  }),
);

export const bestOrder = inTab("order", { ...asking(() => ({ kind: "plan" })), isNeeded: () => !isMap.value });

export const bestPlay = inTab("play", {
  ...asking(() => ({ kind: "best", maximize: maximized.value.trim() || null })),
  isNeeded: () => !isMap.value,
});

/** The charts of a variant, for a comparison. */
export function chartsOf(variant: () => Work | undefined): Calculation<"question"> {
  return inTab(
    "compare",
    asking(() => ({ kind: "main", estimate: wantsEstimate.value, charts: true }), variant),
  );
}

// Nothing that was found or chosen for one scenario is shown for the next.
effect(() => {
  if (!openedId.value) return;
  for (const calculation of [outline, tables, mainAnswer, report, least, bestOrder, bestPlay]) calculation.forget();
  leastChoices.value = {};
  maximized.value = "";
  wantsEstimate.value = false;
});
