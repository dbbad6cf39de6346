// A reload brings back this tab's own scenario, with every keystroke. Leaving waits until that is saved.

import * as v from "valibot";

import type { Edit } from "../engine/protocol";
import { keepThroughReload, keptThroughReload } from "../shell/reload";
import { pendingEdits } from "./edits";
import { newId, opened, type Opened } from "./history";
import { resume, resumeUnsaved, saveState, slotOf, type Saved } from "./saved";
import { isSameWork, WorkSchema } from "./work";

const NAME = "onehp scenario";

const KeptSchema = v.object({
  slot: v.optional(v.object({ key: v.string(), savedAt: v.number() })),
  /** Left out if it is too large. */
  state: v.optional(v.object({ work: WorkSchema, original: WorkSchema, isWorthSaving: v.boolean() })),
  /** The engine checks them. */
  edits: v.array(v.custom<Edit>(() => true)),
});

export function guardAgainstUnload(): void {
  keepThroughReload(NAME, () => {
    const least = { slot: slotOf(opened.value), edits: pendingEdits() };
    return [{ ...least, state: opened.value }, least];
  });
  addEventListener("beforeunload", (event) => {
    if (saveState.value === "saving" || saveState.value === "failed") event.preventDefault();
  });
}

/** What this tab had open before it was reloaded, and the edits that were still to be made. */
export function openBeforeReload(saved: Saved[]): { next: Opened; edits: Edit[] } | undefined {
  const kept = keptThroughReload(NAME, KeptSchema);
  if (!kept) return undefined;
  const { slot, state, edits } = kept;
  const record = saved.find(({ key }) => key === slot?.key);
  if (record && (!state || isSameWork(record.work, state.work))) return { next: resume(record), edits };
  // Another tab has changed that record, or this one had not yet.
  return state && { next: resumeUnsaved({ id: newId(), ...state }, slot), edits };
}
