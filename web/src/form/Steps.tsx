import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";

import type { Fields } from "../engine/protocol";
import { isTrigger, keysAt } from "../engine/reference";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply, ofSteps, typedStepCount } from "../work/edits";
import { AddKey } from "./AddKey";
import { Grid, RULES } from "./Grid";
import { InText } from "./InText";
import { rulesOf, StepCard } from "./Monsters";
import { useShownKeys } from "./useShownKeys";

/** Enough for a fight, a trap and a rest. */
const USUAL_KEYS = ["name", "hp", "attack", "defense", "damage", "heal"];
/** A timeline has no fights. */
const USUAL_KEYS_OF_A_TIMELINE = ["name", "at", "damage", "heal"];

/** Triggers and moves have too many lines for a cell, and are in the card under the grid. */
function isAColumn(key: string): boolean {
  return key !== "move" && !isTrigger(key);
}

/** A pack of tables is in that card too, so it brings no column of its own. */
function columnsOf(step: Fields): string[] {
  return Object.keys(step).filter((key) => isAColumn(key) && !(key === "pack" && typeof step.pack === "number"));
}

export function Steps({ steps: inText, hasMap }: { steps: Fields[]; hasMap: boolean }): JSX.Element {
  // A new step has its row at once, so that Enter leads on to the next.
  const count = Math.max(inText.length, typedStepCount.value);
  const steps = useMemo(() => Array.from({ length: count }, (_, index) => inText[index] ?? {}), [inText, count]);
  const current = useSignal(0);
  const actions = useRef<HTMLDivElement>(null);
  const present = useMemo(() => new Set(steps.flatMap((step) => columnsOf(step))), [steps]);
  const hasRules = useMemo(() => steps.some((step, index) => rulesOf(step, index) !== ""), [steps]);
  const [shown, showKey] = useShownKeys(present.has("at") ? USUAL_KEYS_OF_A_TIMELINE : USUAL_KEYS, present);
  const known = keysAt(["step"]);
  const keys = [...known.filter((key) => shown.includes(key)), ...shown.filter((key) => !known.includes(key))];
  if (hasRules) keys.push(RULES);

  const row = Math.min(current.value, steps.length);
  const addKey = (key: string): void => {
    showKey(key);
    sought.value = { path: ["step", row, key] };
  };
  const rowButton = (
    title: string,
    isPossible: boolean,
    kind: "insert" | "delete" | "swap",
    index: number,
    next: number,
  ) => {
    const act = (): void => {
      if (!isPossible) return;
      apply(ofSteps([{ kind, path: ["step"], index }]), {
        news: kind === "delete" ? `Deleted step ${index + 1}.` : undefined,
      });
      current.value = next;
      if (kind === "insert") sought.value = { path: ["step", next, "name"] };
    };
    // A button that is really disabled would drop the focus.
    return (
      <button class="quiet" aria-disabled={!isPossible} onClick={kind === "delete" ? onFirstClick(act) : act}>
        {title}
      </button>
    );
  };
  const isStep = row < steps.length;
  return (
    <section aria-labelledby="steps-title">
      <div class="heading">
        <h2 id="steps-title">Steps</h2>
        {hasMap && <InText path={["map"]} title="Draw the map" />}
        <AddKey
          title="Add a column"
          owner={["step"]}
          keys={known.filter((key) => isAColumn(key) && !shown.includes(key))}
          onAdd={addKey}
        />
      </div>
      <Grid steps={steps} keys={keys} current={current} onLeave={() => actions.current?.focus()} />
      <div ref={actions} tabIndex={-1} class="row-actions" role="group" aria-label="The current step">
        <span class="caption">{isStep ? `Step ${row + 1} of ${steps.length}` : "New step"}</span>
        {rowButton("Insert", isStep, "insert", row, row)}
        {rowButton("Move up", isStep && row > 0, "swap", row - 1, row - 1)}
        {rowButton("Move down", row + 1 < steps.length, "swap", row, row + 1)}
        {rowButton("Delete", isStep, "delete", row, row)}
      </div>
      {steps[row] && <StepCard key={row} step={steps[row]} index={row} />}
      <p class="caption">
        A step with HP is a fight; one with only Damage or Heal is a trap or a rest. Paste cells from a spreadsheet, or
        a whole table with its header. Escape leaves the grid.
      </p>
    </section>
  );
}
