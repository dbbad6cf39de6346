// Which part of the page is in view.

import { computed, signal } from "@preact/signals";

export type EditorTab = "form" | "text";
export type ResultTab = "charts" | "log" | "measure" | "least" | "order" | "play" | "tune" | "compare";

/** Below this there is no room for the editor and the results side by side. layout.css goes by the class `narrow`. */
const narrowScreen = matchMedia("(max-width: 899px)");
export const isNarrow = signal(narrowScreen.matches);
narrowScreen.addEventListener("change", () => (isNarrow.value = narrowScreen.matches));

/** False until it is known which scenario the page opens on. */
export const isStarted = signal(false);
export const page = signal<"scenario" | "contest" | "manual">("scenario");
export const MANUAL_FRAGMENT = "#manual";
/** The page of the manual that is open, and after a slash its heading. */
export const manualPlace = signal("");
/** A narrow screen has the results as a third tab. */
export const editorTab = signal<EditorTab | "results">("form");
export const resultTab = signal<ResultTab>("charts");
/** The list of scenarios that is open, if any. */
export const gallery = signal<"saved" | "examples" | undefined>(undefined);

const showsScenario = computed(() => isStarted.value && page.value === "scenario");

export function showsResult(tab: ResultTab): boolean {
  return showsScenario.value && resultTab.value === tab && (!isNarrow.value || editorTab.value === "results");
}

/** What the editor is asked to bring into view: some of the text, or a field of the form by its path. */
export const sought = signal<{ span: [number, number] } | { path: (string | number)[] } | undefined>(undefined);
