// The scenario that is open, and the way back through all that it has been.

import { batch, computed, signal } from "@preact/signals";

import { dismiss } from "../shell/messages";
import { FIRST_EXAMPLE } from "./examples";
import type { Work } from "./work";

export interface Opened {
  /** Stays the same through edits. */
  id: string;
  work: Work;
  /** As it was first opened, for a reset. */
  original: Work;
  /** False for an example or a link that has only been looked at. */
  isWorthSaving: boolean;
}

/** Each holds a whole text, so they are not kept for ever. */
const MAX_UNDOS = 200;

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export function asOpened(work: Work, isWorthSaving: boolean): Opened {
  return { id: newId(), work, original: work, isWorthSaving };
}

export const opened = signal(asOpened(FIRST_EXAMPLE.work, false));
export const openedId = computed(() => opened.value.id);
export const work = computed(() => opened.value.work);

const past = signal<Opened[]>([]);
const future = signal<Opened[]>([]);
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

/** The gesture that made the last change, such as typing in one field. */
let lastGesture: string | undefined;

/** Opens another scenario. The one before stays saved, and undo returns to it. */
export function open(next: Opened): void {
  advance(next, undefined);
}

/** Changes in a row that have the same `gesture` are undone as one. */
export function change(changed: Work, gesture?: string): void {
  advance({ ...opened.value, work: changed, isWorthSaving: true }, gesture);
}

function advance(next: Opened, gesture: string | undefined): void {
  batch(() => {
    if (gesture === undefined || gesture !== lastGesture) {
      past.value = [...past.value, opened.value].slice(-MAX_UNDOS);
      dismiss();
    }
    future.value = [];
    opened.value = next;
    lastGesture = gesture;
  });
}

export function undo(): void {
  travel(past, future);
}

/** The button of a message that takes back the change it tells of. */
export const UNDO = { label: "Undo", act: undo };

export function redo(): void {
  travel(future, past);
}

function travel(from: typeof past, to: typeof past): void {
  const next = from.value.at(-1);
  if (!next) return;
  // What is saved must follow, also back to an example as it came.
  const isWorthSaving = next.isWorthSaving || next.id === opened.value.id;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, opened.value];
    opened.value = { ...next, isWorthSaving };
    lastGesture = undefined;
    dismiss();
  });
}
