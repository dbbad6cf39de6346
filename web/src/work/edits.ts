// Changes that the form and the grid make to the text.
//
// The engine makes them, one after another, so that typing never waits. Until it has, and for as long as the typing goes
// on, a field shows what was typed.

import { computed, effect, signal } from "@preact/signals";

import type { Edit, Path, Reply } from "../engine/protocol";
import { ask } from "../engine/workers";
import { tell, warnOf } from "../shell/messages";
import { change, openedId, UNDO, work } from "./history";
import { columnOfGroups, isOutlineFresh, outline, review, stepsFile } from "./outline";
import { meansTheSame } from "./version";
import type { TableFile, Work } from "./work";

interface Change {
  edits: Edit[];
  gesture?: string;
  /** What to tell the user once it is made. */
  news?: string;
  /** The tables to keep, if not all. */
  tables?: TableFile[];
}

const WRITE_IN_STEPS: Edit = { kind: "write_in_steps" };

const TABLE_IN_DOUBT =
  "The table’s rows cannot be edited here until this is settled, above the grid or in the table itself.";

/** The first is with the engine. */
const waiting: Change[] = [];
export const isEditing = signal(false);
let applied = Promise.resolve();
/** The last change that was made, with the work that its gesture started from. */
let last: { gesture?: string; start: Work; result: Work } | undefined;

/** What was typed, by the path of its field. */
const typed = signal(new Map<string, string>());
/** The field in which typing goes on. */
const typingIn = signal<string | undefined>(undefined);
let gestureCount = 0;

effect(() => {
  if (isEditing.value || !isOutlineFresh.value) return;
  // After an undo, the field shows the text again.
  const stays = work.value === last?.result ? typingIn.value : undefined;
  const kept = [...typed.value].filter(([field]) => field === stays);
  if (kept.length < typed.value.size) typed.value = new Map(kept);
});

export function typedAt(path: Path): string | undefined {
  return typed.value.get(JSON.stringify(path));
}

/** The number of steps there will be at least, once what was typed is in the text. */
export const typedStepCount = computed(() => {
  const paths = [...typed.value].filter(([, value]) => value.trim() !== "").map(([path]) => JSON.parse(path) as Path);
  return Math.max(0, ...paths.map(([table, row]) => (table === "step" ? Number(row) + 1 : 0)));
});

/** For whatever takes the text or replaces it, and must not pass over what has just been typed. */
export function editsApplied(): Promise<void> {
  return applied;
}

export function afterEdits(act: () => void): void {
  void applied.then(act);
}

/** Those that are not yet in the text. */
export function pendingEdits(): Edit[] {
  return waiting.flatMap(({ edits }) => edits);
}

/** A blank value is a key left out. */
export function setOrClear(path: Path, value: string): Edit {
  return value.trim() === "" ? { kind: "clear", path } : { kind: "set", path, value };
}

/** For each keystroke in a field. `edits` must lead from the text as it was before the first. */
export function type(path: Path, value: string, edits = [setOrClear(path, value)]): void {
  const field = JSON.stringify(path);
  apply(edits, { gesture: `${field} ${gestureCount}` });
  typingIn.value = field;
  typed.value = new Map(typed.value).set(field, value);
}

/** What is typed next is undone on its own. */
export function endGesture(): void {
  gestureCount += 1;
  typingIn.value = undefined;
}

export function apply(edits: Edit[], details: Omit<Change, "edits"> = {}): void {
  const { gesture } = details;
  if (gesture !== undefined && waiting.length > 1 && waiting.at(-1)?.gesture === gesture) waiting.pop();
  waiting.push({ edits, ...details });
  if (!isEditing.value) applied = applyWaiting();
}

/** `edits` of the steps, after the one that writes their table in, if they come from one. */
export function ofSteps(edits: Edit[]): Edit[] {
  return [WRITE_IN_STEPS, ...edits];
}

/** The same, if `path` leads into a step. */
export function editsAt(path: Path, edits: Edit[]): Edit[] {
  return path[0] === "step" ? ofSteps(edits) : edits;
}

async function applyWaiting(): Promise<void> {
  isEditing.value = true;
  for (let next = waiting[0]; next; next = waiting[0]) {
    const before = work.value;
    const id = openedId.value;
    const { start, reply } = await edited(before, next);
    waiting.shift();
    if (work.value !== before || openedId.value !== id) {
      // Another scenario came first, and these edits are not meant for that.
      waiting.length = 0;
    } else if ("error" in reply) {
      last = undefined;
      warnOf(reply.error, writesIn(next) && columnOfGroups.value === undefined ? TABLE_IN_DOUBT : "");
    } else {
      const news =
        next.news ??
        (writesIn(next) &&
          `The rows of ${stepsFile.value} are now written into the scenario. Tune and campaigns need the sheet, which Undo brings back.`);
      if (reply.value !== before.text || next.tables) {
        const after = { ...before, text: reply.value, tables: next.tables ?? before.tables };
        if (!next.tables && next.edits.every(isRenaming) && !review.last?.mistakes.length) meansTheSame(after, before);
        change(after, next.gesture);
        if (news) tell(news, UNDO);
      }
      last = { gesture: next.gesture, start, result: work.value };
    }
  }
  isEditing.value = false;
}

/** Each keystroke starts from before its gesture, so a key that is cleared and typed again keeps its place. */
async function edited(before: Work, { edits, gesture }: Change): Promise<{ start: Work; reply: Reply<"edit"> }> {
  let start = before;
  if (gesture !== undefined && last?.gesture === gesture && last.result === before) {
    start = last.start;
  } else if (gesture !== undefined && edits[0] === WRITE_IN_STEPS) {
    // A table is read once for the whole gesture.
    const reply = await ask({ kind: "edit", work: before, edits: [WRITE_IN_STEPS] });
    if ("error" in reply) return { start, reply };
    start = { ...before, text: reply.value };
  }
  return { start, reply: await ask({ kind: "edit", work: start, edits }) };
}

function writesIn({ edits }: Change): boolean {
  return stepsFile.value !== undefined && edits[0] === WRITE_IN_STEPS;
}

function isRenaming(edit: Edit): boolean {
  return edit.kind === "set" && edit.path.join() === "name";
}

/** The open scenario with just the used cells of its tables, written in. If that cannot be made, it says why. */
export async function standAlone(): Promise<Work | undefined> {
  await applied;
  const whole = work.value;
  if (whole.tables.length === 0 && Object.keys(outline.last?.tables ?? {}).length === 0) return whole;
  const reply = await ask({ kind: "edit", work: whole, edits: [{ kind: "write_in_tables" }] });
  if ("value" in reply) return { ...whole, text: reply.value, tables: [] };
  warnOf(reply.error, "It cannot yet be told which cells of the tables are used.");
  return undefined;
}
