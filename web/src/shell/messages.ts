// Short messages about what the page has done, or could not do.

import { signal } from "@preact/signals";

import type { Remark } from "../engine/protocol";
import { capitalized } from "../engine/reference";

export interface Message {
  text: string;
  isWarning: boolean;
  action?: { label: string; act: () => void };
}

/** Long enough to read two lines and reach a button. A warning stays until it is closed. */
const SHOWN_MILLISECONDS = 8000;

export const message = signal<Message | undefined>(undefined);

export function tell(text: string, action?: Message["action"]): void {
  const told = { text, isWarning: false, action };
  message.value = told;
  setTimeout(() => message.value === told && (message.value = undefined), SHOWN_MILLISECONDS);
}

/** A message is about the last change, and its button would undo the wrong one after the next. */
export function dismiss(): void {
  message.value = undefined;
}

export function warn(text: string, action?: Message["action"]): void {
  message.value = { text, isWarning: true, action };
}

/** `lead` says what has come of it. */
export function warnOf(remark: Remark, lead = "", action?: Message["action"]): void {
  warn([lead, ...sentencesOf(remark)].join(" ").trim(), action);
}

/** What is wrong, and then how to mend it if the library says. */
export function sentencesOf({ summary, help }: Remark): string[] {
  return help ? [sentence(summary), sentence(help)] : [sentence(summary)];
}

/** The library's words as a sentence. A key or a file's name at their start keeps its spelling. */
export function sentence(words: string): string {
  const opened = /^[a-z]+ /.test(words) ? capitalized(words) : words;
  return /[.?]$/.test(opened) ? opened : `${opened}.`;
}
