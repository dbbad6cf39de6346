// Autosave. Each scenario has a record of its own in the browser, so opening one never overwrites another.

import { effect, signal } from "@preact/signals";
import { createStore, del, entries, update, type UseStore } from "idb-keyval";
import * as v from "valibot";

import { warn } from "../shell/messages";
import { newId, opened, type Opened } from "./history";
import { WorkSchema } from "./work";

const RecordSchema = v.object({
  version: v.literal(1),
  /** Milliseconds since 1970. */
  savedAt: v.number(),
  work: WorkSchema,
  original: WorkSchema,
});

export interface Saved extends v.InferOutput<typeof RecordSchema> {
  key: string;
}

/** Whether the browser has the scenario as it is now. */
export const saveState = signal<"untouched" | "saving" | "saved" | "failed">("untouched");

let store: UseStore | undefined;
/** By its id, where each scenario is saved, and the time of that record when this tab last read or wrote it. */
const slots = new Map<string, { key: string; savedAt: number }>();
let writes = Promise.resolve();

function records(): UseStore {
  return (store ??= createStore("onehp", "scenarios"));
}

/** The latest first. Records that cannot be read are counted, and left as they are. */
export async function readSaved(): Promise<{ saved: Saved[]; unreadable: number }> {
  await writes;
  const all = await (async () => entries<string, unknown>(records()))().catch(() => []);
  const saved: Saved[] = [];
  for (const [key, record] of all) {
    if (v.is(RecordSchema, record)) saved.push({ ...record, key });
  }
  saved.sort((one, other) => other.savedAt - one.savedAt);
  return { saved, unreadable: all.length - saved.length };
}

/** `saved` as a scenario to open, whose edits go to its record. */
export function resume({ key, savedAt, work, original }: Saved): Opened {
  const id = [...slots].find(([, slot]) => slot.key === key)?.[0] ?? newId();
  slots.set(id, { key, savedAt });
  return { id, work, original, isWorthSaving: true };
}

export function isOpenNow(saved: Saved): boolean {
  return slots.get(opened.value.id)?.key === saved.key;
}

export async function deleteSaved(saved: Saved): Promise<void> {
  await del(saved.key, records());
}

export function startAutosave(): void {
  let previous = opened.value;
  let waiting: Opened | undefined;
  saveState.value = previous.isWorthSaving ? "saved" : "untouched";
  effect(() => {
    const now = opened.value;
    if (now === previous) return;
    previous = now;
    saveState.value = now.isWorthSaving ? "saving" : "untouched";
    if (!now.isWorthSaving) return;
    waiting = now;
    writes = writes.then(async () => {
      // A later state of the same scenario is about to be written.
      if (waiting !== now && waiting?.id === now.id) return;
      const outcome = await write(now).then(() => "saved" as const, warnOfFailure);
      if (opened.value === now) saveState.value = outcome;
    });
  });
}

async function write({ id, work, original }: Opened): Promise<void> {
  const slot = slots.get(id) ?? { key: newId(), savedAt: 0 };
  const record: v.InferOutput<typeof RecordSchema> = { version: 1, savedAt: Date.now(), work, original };
  let stored: unknown;
  const unlessChangedElsewhere = (old: unknown): unknown => {
    const isOurs = old === undefined || (v.is(RecordSchema, old) && old.savedAt === slot.savedAt);
    return (stored = isOurs ? record : old);
  };
  await update(slot.key, unlessChangedElsewhere, records());
  // Another tab has changed that record, so this one goes on in a new one.
  const key = stored === record ? slot.key : newId();
  if (key !== slot.key) await update(key, () => record, records());
  slots.set(id, { key, savedAt: record.savedAt });
}

let hasWarned = false;

function warnOfFailure(): "failed" {
  if (!hasWarned) warn("This browser does not let the page save your work. Download it, or copy a link, to keep it.");
  hasWarned = true;
  return "failed";
}
