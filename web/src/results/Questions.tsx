// The tabs of the other questions: with how little, in which order, and by which moves.

import type { JSX } from "preact";

import type { Calculation } from "../engine/calculation";
import type { Answer } from "../engine/protocol";
import { heroLabelOf, leastKeys } from "../engine/reference";
import { tell } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { apply } from "../work/edits";
import { asOpened, open, undo, work } from "../work/history";
import { outline } from "../work/outline";
import {
  bestOrder,
  bestPlay,
  isBroken,
  isMap,
  least,
  leastChoices,
  leastQuery,
  mainAnswer,
  maximized,
  type LeastQuery,
} from "./answers";
import { JsonButton } from "./MainAnswer";
import { Fault, Notices } from "./Remarks";
import { openingOf } from "./screen";
import { Sections } from "./Sections";
import { Dated, Status } from "./Status";

export function Least(): JSX.Element {
  const { key, chance, range, play } = leastQuery.value;
  const choose = (part: keyof LeastQuery) => (event: { currentTarget: { value: string } }) => {
    leastChoices.value = { ...leastChoices.value, [part]: event.currentTarget.value };
  };
  return (
    <>
      <div class="question">
        <label class="field">
          <span>Stat</span>
          <select value={key} onChange={choose("key")}>
            {Object.keys(outline.last?.vars ?? {}).map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
            {leastKeys.value.map((name) => (
              <option key={name} value={name}>
                {heroLabelOf(name)}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          <span>Chance</span>
          <input
            value={play === "any_order" ? "" : chance}
            placeholder="for certain"
            disabled={play === "any_order"}
            onInput={choose("chance")}
          />
        </label>
        <label class="field">
          <span>Played</span>
          <select value={play} onChange={choose("play")}>
            <option value="as_written">As written</option>
            <option value="any_order">In some order</option>
            <option value="best_play">Under best play</option>
          </select>
        </label>
        <label class="field">
          <span>Values to try</span>
          <input value={range} placeholder="e.g. 1..60" onInput={choose("range")} />
        </label>
      </div>
      <Found calculation={least} command="min" canEstimate={play === "as_written" && chance.trim() !== ""} />
    </>
  );
}

export function BestOrder(): JSX.Element {
  // The main answer of a map is its best order already.
  const rewrite = { label: "Open in this order", suffix: "planned" };
  return isMap.value ? (
    <MapOrder rewrite={rewrite} />
  ) : (
    <Found calculation={bestOrder} command="plan" rewrite={rewrite} />
  );
}

export function MapOrder({ rewrite }: { rewrite?: Rewrite }): JSX.Element {
  const answer = mainAnswer.last;
  return (
    <Dated calculation={mainAnswer}>
      {answer && rewrite && (
        <div class="buttons">
          <RewriteButton answer={answer} rewrite={rewrite} isStale={!mainAnswer.fresh} />
        </div>
      )}
      {answer && <Sections answer={answer} />}
    </Dated>
  );
}

export function BestPlay(): JSX.Element {
  if (isMap.value) {
    return (
      <p class="empty">
        Best play keeps the order of the steps, and a map has none yet. Choose Best order, and open that.
      </p>
    );
  }
  return (
    <>
      <div class="question">
        <label class="field long">
          <span>Maximize</span>
          <input
            value={maximized.value}
            placeholder="the chance to survive, or an amount such as hero.hp"
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => (maximized.value = event.currentTarget.value)}
          />
        </label>
      </div>
      <Found calculation={bestPlay} command="best" rewrite={{ label: "Open with this advice", suffix: "advised" }} />
    </>
  );
}

/** Offers the scenario with an answer written into it. */
interface Rewrite {
  label: string;
  /** For the name of its file. */
  suffix: string;
}

interface FoundProps {
  calculation: Calculation<"question">;
  /** The command that gives the same answer. */
  command: string;
  canEstimate?: boolean;
  rewrite?: Rewrite;
}

function Found({ calculation, command, canEstimate = false, rewrite }: FoundProps): JSX.Element {
  const answer = calculation.last;
  const error = isBroken.value ? undefined : calculation.error;
  const isStale = calculation.fresh === undefined;
  const opening = answer && openingOf(answer);
  const isNew = (summary: string): boolean => !mainAnswer.last?.notices.some((known) => known.summary === summary);
  return (
    <>
      {error && <Fault error={error} />}
      <Status calculation={calculation} canEstimate={canEstimate} />
      {answer && opening && !error && (
        <Dated calculation={calculation}>
          <div class="found">
            <p class="headline">
              <Prose text={opening.verdict} />
            </p>
            <p class="lead">
              <Prose text={opening.evidence} />
            </p>
            <Notices notices={answer.notices.filter(({ summary }) => command !== "best" && isNew(summary))} />
            <div class="buttons">
              {rewrite && <RewriteButton answer={answer} rewrite={rewrite} isStale={isStale} />}
              <JsonButton answer={answer} question={command} isStale={isStale} />
            </div>
          </div>
          <Sections answer={answer} />
        </Dated>
      )}
    </>
  );
}

function RewriteButton({
  answer: { rewritten },
  rewrite,
  isStale,
}: {
  answer: Answer;
  rewrite: Rewrite;
  isStale: boolean;
}) {
  if (rewritten === null) return null;
  const act = (): void => {
    const name = outline.last?.name;
    open(asOpened({ name: `${work.value.name}-${rewrite.suffix}`, text: rewritten, tables: [] }, true));
    // The answer may be from before the scenario was renamed.
    if (name) apply([{ kind: "set", path: ["name"], value: name }]);
    tell("This is a new scenario. The one before is unchanged.", { label: "Go back", act: undo });
  };
  return (
    <button disabled={isStale} onClick={act}>
      {rewrite.label}
    </button>
  );
}
