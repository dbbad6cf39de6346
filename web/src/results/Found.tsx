// The answer in the tab of a question.

import type { ComponentChildren, JSX } from "preact";

import type { Calculation } from "../engine/calculation";
import type { Answer } from "../engine/protocol";
import { tell } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { apply } from "../work/edits";
import { asOpened, open, undo, work } from "../work/history";
import { outline } from "../work/outline";
import { isBroken, mainAnswer } from "./answers";
import { JsonButton } from "./MainAnswer";
import { Fault, Notices } from "./Remarks";
import { openingOf } from "./screen";
import { Sections } from "./Sections";
import { Dated, Status } from "./Status";

/** Offers the scenario with an answer written into it. */
export interface Rewrite {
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
  /** More buttons for the answer. */
  children?: ComponentChildren;
}

export function Found({ calculation, command, canEstimate = false, rewrite, children }: FoundProps): JSX.Element {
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
              {children}
              <JsonButton answer={answer} question={command} isStale={isStale} />
            </div>
          </div>
          <Sections answer={answer} />
        </Dated>
      )}
    </>
  );
}

export function RewriteButton({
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
