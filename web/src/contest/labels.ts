// The language of the contest view, and its labels. They come from the catalogue that the command uses.

import { signal } from "@preact/signals";
import * as v from "valibot";

import { Calculation } from "../engine/calculation";
import type { Language } from "../engine/protocol";
import { keepThroughReload, keptThroughReload } from "../shell/reload";
import { page } from "../shell/view";

/** Each has its name in its own words, so that a reader finds it from any other. */
export const LANGUAGES: [Language, string][] = [
  ["en", "English"],
  ["ko", "한국어"],
];

const KEPT_NAME = "onehp contest language";
const kept = keptThroughReload(KEPT_NAME, v.picklist(LANGUAGES.map(([code]) => code)));
const ofBrowser: Language = /^ko(-|$)/i.test(navigator.language) ? "ko" : "en";

export const language = signal(kept ?? ofBrowser);
keepThroughReload(KEPT_NAME, () => [language.value]);

const labels = new Calculation({
  // The labels of the last language stay until those of the next have come.
  subject: () => "labels",
  request: () => ({ kind: "contest_labels", language: language.value }),
  isNeeded: () => page.value === "contest",
});

export function hasLabels(): boolean {
  return labels.last !== undefined;
}

/** `name` is an attribute of the catalogue's message `page`. */
export function label(name: string): string {
  return labels.last?.[name] ?? name;
}
