import type { JSX } from "preact";

import type { Answer, Figure } from "../engine/protocol";
import { copy, download } from "../shell/export";
import { sentence } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { editorTab, gallery, isNarrow } from "../shell/view";
import { isEditing } from "../work/edits";
import { canUndo, undo, work } from "../work/history";
import { columnOfGroups, review } from "../work/outline";
import { titleOf } from "../work/work";
import { anyActivity, chosenGroup, isMap, mainAnswer, method, pinned, stopAll } from "./answers";
import { Difference, pin } from "./Compare";
import { OddsBar } from "./OddsBar";
import { Fault, Notices, OtherMistakes } from "./Remarks";
import { openingOf } from "./screen";
import { Dated, Status, STOPPED, Working } from "./Status";

/** Does the hero survive? */
export function MainAnswer(): JSX.Element {
  const { figure, error } = mainAnswer;
  const answer = figure ? undefined : mainAnswer.last;
  return (
    <section class="main-answer" aria-label="Answer">
      <GroupChoice />
      {error && (
        <Fault error={error}>
          {canUndo.value && <button onClick={undo}>Undo the last change</button>}
          {(error.kind === "crash" || !canUndo.value) && (
            <button onClick={() => (gallery.value = "saved")}>Open another scenario</button>
          )}
        </Fault>
      )}
      <OtherMistakes />
      {answer && !mainAnswer.fresh && (error ?? mainAnswer.wasStopped) && (
        <p class="caption">Out of date: this is the answer before the last change.</p>
      )}
      {figure && <SoFar figure={figure} />}
      {answer ? (
        <Dated calculation={mainAnswer}>
          <Verdict answer={answer} />
          <Actions answer={answer} />
          <Notices notices={answer.notices} />
        </Dated>
      ) : (
        !error && !figure && <p class="verdict waiting">{mainAnswer.wasStopped ? "No answer yet." : "Calculating…"}</p>
      )}
      <ChosenMethod />
      <Status calculation={mainAnswer} canEstimate={!isMap.value} />
    </section>
  );
}

/** A campaign's questions are about all its groups, or about one. */
function GroupChoice(): JSX.Element | null {
  const by = columnOfGroups.value;
  if (by === undefined) return null;
  const names = new Set([...(review.last?.groups ?? []), chosenGroup.value ?? []].flat());
  return (
    <label class="inline group-choice">
      <span>{by}</span>
      <select
        aria-label="Group to ask about"
        value={chosenGroup.value ?? ""}
        onChange={(event) => (chosenGroup.value = event.currentTarget.value || undefined)}
      >
        <option value="">All</option>
        {[...names].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** It holds for every question about this scenario, so it stays in view. */
function ChosenMethod(): JSX.Element | null {
  if (method.value === "usual") return null;
  return (
    <p class="caption">
      {method.value === "exact" ? "Answers are exact, however long that takes. " : "Answers with chance are sampled. "}
      <button class="link" onClick={() => (method.value = "usual")}>
        Go back to the usual method
      </button>
    </p>
  );
}

/** A sample stands in for the answer, and sharpens until that comes. */
function SoFar({ figure }: { figure: Figure }): JSX.Element {
  return (
    <div class="so-far">
      {!isNarrow.value && (
        <h2 id="answer" class="verdict" aria-busy>
          {sentence(figure.words)}
        </h2>
      )}
      <p class="lead">This is from the runs sampled so far.</p>
      <OddsBar figures={figure} />
    </div>
  );
}

function Verdict({ answer }: { answer: Answer }): JSX.Element {
  const { verdict, evidence } = openingOf(answer);
  return (
    <>
      {!isNarrow.value && (
        <h2 id="answer" class="verdict" aria-live="polite">
          <Prose text={verdict} />
        </h2>
      )}
      <p class="lead">
        <Prose text={evidence} />
      </p>
      {answer.figures && <OddsBar figures={answer.figures} />}
    </>
  );
}

function Actions({ answer }: { answer: Answer }): JSX.Element {
  const isStale = mainAnswer.fresh === undefined || isEditing.value;
  const { verdict, evidence } = openingOf(answer);
  const isSampled = answer.figures?.is_exact === false && !isMap.value;
  const line = `${titleOf(work.value)}: ${verdict} ${evidence}`.trim();
  return (
    <div class="buttons">
      {answer.figures && (
        <button disabled={isStale} title="Keep this variant, to compare the next with it" onClick={() => pin(answer)}>
          {pinned.value ? "Pin this instead" : "Pin"}
        </button>
      )}
      <button disabled={isStale} onClick={() => void copy(line, "The answer is copied.")}>
        Copy answer
      </button>
      <JsonButton answer={answer} question={isMap.value ? "plan" : "run"} isStale={isStale} />
      {isSampled && method.value !== "exact" && (
        <button onClick={() => (method.value = "exact")}>Calculate exactly</button>
      )}
      <Difference />
    </div>
  );
}

/** Downloads what the command's `question` prints with `--json`. */
export function JsonButton({ answer, question, isStale }: { answer: Answer; question: string; isStale: boolean }) {
  const save = (): void => download(`${work.value.name}-${question}.json`, answer.json);
  return (
    <button class="quiet" disabled={isStale} title="Download every figure of this answer" onClick={save}>
      JSON
    </button>
  );
}

/** On a narrow screen, the answer stays in view above whichever tab is open. */
export function Headline(): JSX.Element {
  const { last: answer, figure, error } = mainAnswer;
  const isStale = !mainAnswer.hasReplied || isEditing.value;
  const isStopped = mainAnswer.wasStopped && !mainAnswer.fresh;
  const latest = figure ? sentence(figure.words) : answer && openingOf(answer).verdict;
  const verdict = isStopped ? STOPPED : (latest ?? "Calculating…");
  const activity = anyActivity.value;
  return (
    <div class={`headline-bar dated${isStale && !isStopped && !figure ? " stale" : ""}${error ? " faulty" : ""}`}>
      <h2
        id="answer"
        aria-live="polite"
        aria-busy={isStale && !isStopped}
        onClick={() => (editorTab.value = "results")}
      >
        <Prose text={error ? sentence(error.summary) : verdict} />
      </h2>
      {editorTab.value !== "results" && activity && <Working activity={activity} onStop={stopAll} />}
      {editorTab.value !== "results" && isStopped && <button onClick={() => mainAnswer.goOn()}>Start again</button>}
    </div>
  );
}
