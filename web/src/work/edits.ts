// Changes that the form and the grid make to the text.
//
// The engine makes them, one after another, so that typing never waits. Until it has, a field shows what was typed.

import { computed, effect, signal } from "@preact/signals";

import type { Edit, Path } from "../engine/protocol";
import { ask } from "../engine/workers";
import { tell, warnOf } from "../shell/messages";
import { change, openedId, UNDO, work, workBefore } from "./history";
import { isOutlineFresh, stepsFile } from "./outline";

interface Change {
  edits: Edit[];
  gesture?: string;
  /** What to tell the user once it is made. */
  news?: string;
}

const waiting: Change[] = [];
export const isEditing = signal(false);
/** What was typed and is not yet in the outline, by the path of its field. */
const typed = signal(new Map<string, string>());
let gestureCount = 0;
let applied = Promise.resolve();

effect(() => {
  if (!isEditing.value && isOutlineFresh.value && typed.value.size > 0) typed.value = new Map();
});

export function typedAt(path: Path): string | undefined {
  return typed.value.get(JSON.stringify(path));
}

/** The number of steps there will be at least, once what was typed is in the text. */
export const typedStepCount = computed(() => {
  const paths = [...typed.value].filter(([, value]) => value.trim() !== "").map(([path]) => JSON.parse(path) as Path);
  return Math.max(0, ...paths.map(([table, row]) => (table === "step" ? Number(row) + 1 : 0)));
});

/** For an undo, which must not pass over what has just been typed. */
export function afterEdits(act: () => void): void {
  void applied.then(act);
}

/** A blank value is a key left out. */
export function setOrClear(path: Path, value: string): Edit {
  return value.trim() === "" ? { kind: "clear", path } : { kind: "set", path, value };
}

/** For each keystroke in a field. `edits` must lead from the text as it was before the first. */
export function type(path: Path, value: string, edits = [setOrClear(path, value)]): void {
  const field = JSON.stringify(path);
  apply(edits, { gesture: `${field} ${gestureCount}` });
  typed.value = new Map(typed.value).set(field, value);
}

/** What is typed next is undone on its own. */
export function endGesture(): void {
  gestureCount += 1;
}

export function apply(edits: Edit[], { gesture, news }: Omit<Change, "edits"> = {}): void {
  if (gesture !== undefined && waiting.at(-1)?.gesture === gesture) waiting.pop();
  waiting.push({ edits, gesture, news });
  if (!isEditing.value) applied = applyWaiting();
}

/** `edits` of the steps, after the one that writes their table in, if they come from one. */
export function ofSteps(edits: Edit[]): Edit[] {
  return [{ kind: "write_in_table" }, ...edits];
}

async function applyWaiting(): Promise<void> {
  isEditing.value = true;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const before = work.value;
    const id = openedId.value;
    // Starting from before the gesture, a key that is cleared and typed again keeps its place and its comment.
    const reply = await ask({ kind: "edit", work: workBefore(next.gesture), edits: next.edits });
    if (work.value !== before || openedId.value !== id) {
      // An undo or another scenario came first, and these edits are not meant for that.
      waiting.length = 0;
    } else if ("error" in reply) {
      warnOf(reply.error);
    } else if (reply.value !== before.text) {
      const news = next.news ?? newsOfWritingIn(next.edits);
      change({ ...before, text: reply.value }, next.gesture);
      if (news) tell(news, UNDO);
    }
  }
  isEditing.value = false;
}

function newsOfWritingIn(edits: Edit[]): string | undefined {
  const isWrittenIn = stepsFile.value !== undefined && edits[0]?.kind === "write_in_table";
  return isWrittenIn ? `The rows of ${stepsFile.value} are now written into the scenario.` : undefined;
}
