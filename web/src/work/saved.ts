// Autosave. Each scenario has a record of its own in the browser, so opening one never overwrites another.

import { computed, effect, signal } from "@preact/signals";
import { createStore, del, entries, update, type UseStore } from "idb-keyval";
import * as v from "valibot";

import { warn } from "../shell/messages";
import { isEditing } from "./edits";
import { newId, opened, type Opened } from "./history";
import { upgraded } from "./upgrade";
import { isSameWork, WorkSchema, type Work } from "./work";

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

/** Where a scenario is saved, and the time of that record when this tab last read or wrote it. */
interface Slot {
  key: string;
  savedAt: number;
}

const stateOfText = signal<"untouched" | "saving" | "saved" | "failed">("untouched");
/** Whether the browser has the scenario as it is now, with all that was typed. */
export const saveState = computed(() => (isEditing.value ? "saving" : stateOfText.value));

let store: UseStore | undefined;
/** By the id of their scenario. */
const slots = new Map<string, Slot>();
/** What was opened just as its record has it. */
const resumed = new WeakSet<Opened>();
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
    if (!v.is(RecordSchema, record)) continue;
    saved.push({ ...record, key, work: await upgraded(record.work), original: await upgraded(record.original) });
  }
  saved.sort((one, other) => other.savedAt - one.savedAt);
  return { saved, unreadable: all.length - saved.length };
}

/** `saved` as a scenario to open, whose edits go to its record. */
export function resume({ key, savedAt, work, original }: Saved): Opened {
  const id = [...slots].find(([, slot]) => slot.key === key)?.[0] ?? newId();
  slots.set(id, { key, savedAt });
  const next = { id, work, original, isWorthSaving: true };
  resumed.add(next);
  return next;
}

/** `next` as a scenario to open that is ahead of its record, if it has one. */
export function resumeUnsaved(next: Opened, slot: Slot | undefined): Opened {
  if (slot) slots.set(next.id, slot);
  return next;
}

/** The record that has just this `work`, so that opening it again makes no second one. */
export function resumeTwin(work: Work, saved: Saved[]): Opened | undefined {
  const twin = saved.find((candidate) => candidate.work.name === work.name && isSameWork(candidate.work, work));
  return twin && resume(twin);
}

export function slotOf({ id }: Opened): Slot | undefined {
  return slots.get(id);
}

export function isOpenNow(saved: Saved): boolean {
  return slots.get(opened.value.id)?.key === saved.key;
}

export async function deleteSaved(saved: Saved): Promise<void> {
  await del(saved.key, records());
}

export function startAutosave(): void {
  let previous = resumed.has(opened.value) ? opened.value : undefined;
  let waiting: Opened | undefined;
  stateOfText.value = "saved";
  effect(() => {
    const now = opened.value;
    if (now === previous) return;
    previous = now;
    stateOfText.value = now.isWorthSaving ? "saving" : "untouched";
    if (!now.isWorthSaving) return;
    waiting = now;
    writes = writes.then(async () => {
      // A later state of the same scenario is about to be written.
      if (waiting !== now && waiting?.id === now.id) return;
      const outcome = await write(now).then(() => "saved" as const, warnOfFailure);
      if (opened.value === now) stateOfText.value = outcome;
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
