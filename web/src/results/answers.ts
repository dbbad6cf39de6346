// The questions that the page asks of the open scenario. Each starts once it is in view, and then goes on out of it.

import { computed, effect, signal } from "@preact/signals";

import { Calculation, type Recipe } from "../engine/calculation";
import type { Answer, AskedWork, Kind, Method, Outline, Question } from "../engine/protocol";
import { heroLabelOf, leastKeys } from "../engine/reference";
import { IN_ROUNDS } from "../engine/rounds";
import { isStarted, showsResult, type ResultTab } from "../shell/view";
import { openedId, type Opened } from "../work/history";
import { columnOfGroups, columnsOfSteps, namesTargets, outline, stepsFile } from "../work/outline";
import { version } from "../work/version";

/** A question that takes a while waits for a pause in typing. */
const PAUSE_MILLISECONDS = 180;

const FIRST_RUN = { dies: false, seed: 0 };
/** The keys of which a column is most often tuned. */
const KEYS_TO_TUNE = ["attack", "damage", "hp"];

export const method = signal<Method>("usual");

export interface LeastQuery {
  key: string;
  end: "least" | "greatest";
  /** Blank for certainty. */
  chance: string;
  /** Such as `1..60`. Blank for any value. */
  range: string;
  play: "as_written" | "any_order" | "best_play";
}

/** The parts of the question that the user has chosen. */
export const leastChoices = signal<Partial<LeastQuery>>({});
export const maximized = signal("");
export const logged = signal(FIRST_RUN);
export const measured = signal({ amount: "", ofAllRuns: false });
/** The parts of the question that the user has chosen. */
export const tuneChoices = signal<{ header?: string; chance?: string }>({});
/** The one group of a campaign that the questions are about, if not all. */
export const chosenGroup = signal<string | undefined>(undefined);

export const asked = computed<AskedWork>(() => {
  const name = chosenGroup.value;
  const by = name === undefined ? undefined : columnOfGroups.value;
  return name === undefined || by === undefined ? version.value : { ...version.value, group: { by, name } };
});
export const isAboutAllGroups = computed(() => columnOfGroups.value !== undefined && !asked.value.group);

/** Nothing is asked while there is no `question`. */
function asking(question: () => Question | undefined): Recipe<"question"> {
  return {
    subject: () => `${openedId.value} ${chosenGroup.value}`,
    request: () => {
      const present = question();
      return present && { kind: "question", work: asked.value, question: present };
    },
    rounds: IN_ROUNDS,
  };
}

function inTab<K extends Kind>(tab: ResultTab, recipe: Recipe<K>): Calculation<K> {
  const isNeeded = (): boolean => showsResult(tab) && !isBroken.value && (recipe.isNeeded?.() ?? true);
  return new Calculation({ ...recipe, isNeeded, delayMilliseconds: (wasQuick) => (wasQuick ? 0 : PAUSE_MILLISECONDS) });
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

/** The keys that have a least value, each with its label. In a party, they are those of the heroes with names. */
export const leastOptions = computed<[string, string][]>(() => {
  const { vars = {}, heroes = [] } = outline.last ?? {};
  const isParty = heroes.length > 1 || heroes.some(({ fields }) => (fields.count ?? "1") !== "1");
  const names = heroes.flatMap(({ fields }) => fields.name ?? []);
  const ofHero = (name?: string | number) =>
    leastKeys.value.map((key): [string, string] =>
      name === undefined ? [key, heroLabelOf(key)] : [`${name}.${key}`, `${name}, ${heroLabelOf(key)}`],
    );
  const ofVars = Object.keys(vars).map((name): [string, string] => [name, name]);
  return [...ofVars, ...(isParty ? names.flatMap(ofHero) : ofHero())];
});

/** A var that is deleted is no longer chosen. */
const leastKey = computed(() => {
  const keys = leastOptions.value.map(([key]) => key);
  const usual = outline.last?.heroes[0]?.fields.max_hp === "unlimited" ? "hp" : "max_hp";
  const wanted = [leastChoices.value.key, isAboutAllGroups.value ? keys[0] : usual, keys[0]];
  return wanted.find((key) => key !== undefined && keys.includes(key)) ?? usual;
});
const hasChance = computed(() => ![0, 1, undefined].includes(mainAnswer.last?.figures?.survival));
const usualChance = computed(() => {
  const target = columnsOfSteps.value.find(({ header, keys }) => namesTargets(header) && keys.length === 0);
  return target && columnOfGroups.value !== undefined ? `{${target.header}}` : "90%";
});

/** What is not chosen suits the scenario: certainty is out of reach for most that have chance. */
export const leastQuery = computed<LeastQuery>(() => ({
  end: "least",
  chance: hasChance.value || isAboutAllGroups.value ? usualChance.value : "",
  range: "",
  play: isMap.value ? "any_order" : "as_written",
  ...leastChoices.value,
  key: leastKey.value,
}));

export const tunedHeader = computed(() => {
  const columns = columnsOfSteps.value;
  const usual = KEYS_TO_TUNE.flatMap((key) => columns.filter(({ keys }) => keys.includes(key)));
  return (columns.find(({ header }) => header === tuneChoices.value.header) ?? usual[0] ?? columns[0])?.header;
});
export const tunedChance = computed(() => tuneChoices.value.chance ?? usualChance.value);

export const report = inTab("charts", {
  ...asking(() => ({ kind: "report", method: method.value })),
  isNeeded: () => mainAnswer.fresh !== undefined && !isMap.value,
});

export const log = inTab("log", {
  ...asking(() => ({ kind: "log", dies: logged.value.dies, seed: logged.value.seed || null })),
  isNeeded: () => !isMap.value,
});

export const measure = inTab(
  "measure",
  asking(() => {
    const { amount, ofAllRuns } = measured.value;
    return amount.trim() === "" ? undefined : { kind: "measure", amount, of_all_runs: ofAllRuns, method: method.value };
  }),
);

export const tuning = inTab(
  "tune",
  asking(() => {
    const [header, chance] = [tunedHeader.value, tunedChance.value];
    const isAsked = header !== undefined && stepsFile.value !== undefined && chance.trim() !== "";
    return isAsked ? { kind: "tune", header, chance, method: method.value } : undefined;
  }),
);

export const least = inTab(
  "least",
  asking(() => {
    const { key, end, chance, range, play } = leastQuery.value;
    return {
      kind: "extreme",
      is_greatest: end === "greatest",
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
  asked: AskedWork;
  answer: Answer;
  outline: Outline | undefined;
}

export const pinned = signal<Variant | undefined>(undefined);

/** Those of the pinned variant and of the present one. */
export const comparedCharts = inTab("compare", {
  subject: () => `${openedId.value} ${pinned.value?.opened.id}`,
  request: () => {
    const [variant, answer] = [pinned.value, freshAnswer.value];
    const before = variant && workToChart(variant.asked, variant.answer);
    const now = answer && workToChart(asked.value, answer);
    const areExact = variant?.answer.figures?.is_exact && answer?.figures?.is_exact;
    return before && now && { kind: "compare", works: [before, now], method: areExact ? "exact" : "estimate" };
  },
});

/** A map is charted in its best order, if it has one. A whole campaign is not charted. */
function workToChart(work: AskedWork, { figures, rewritten }: Answer): AskedWork | undefined {
  if (!figures?.is_plan) return figures ? work : undefined;
  return rewritten === null ? undefined : { name: work.name, text: rewritten, tables: [] };
}

/** By the tab that shows each. */
export const CALCULATIONS = {
  charts: report,
  log,
  measure,
  least,
  order: bestOrder,
  play: bestPlay,
  tune: tuning,
  compare: comparedCharts,
};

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
  logged.value = FIRST_RUN;
  measured.value = { amount: "", ofAllRuns: false };
  tuneChoices.value = {};
  method.value = "usual";
});

// Nor does a group, which is also gone with its column.
for (const owner of [openedId, columnOfGroups]) owner.subscribe(() => (chosenGroup.value = undefined));
