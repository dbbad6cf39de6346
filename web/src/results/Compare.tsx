// A pinned variant, beside the scenario as it is now.

import type { JSX } from "preact";

import type { Answer, Outline } from "../engine/protocol";
import { tell } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { resultTab } from "../shell/view";
import { asOpened, change, open, opened, UNDO, work } from "../work/history";
import { outline, steps } from "../work/outline";
import { isSameWork, titleOf } from "../work/work";
import { asked, chosenGroup, comparedCharts, mainAnswer, pinned, type Variant } from "./answers";
import { changesBesideTheText, changesBetween, differenceInWords } from "./difference";
import { OddsBar } from "./OddsBar";
import { Fault } from "./Remarks";
import { openingOf } from "./screen";
import { Chart } from "./Sections";
import { Dated, Status } from "./Status";

/** More would no longer be a variant. */
const MAX_CHANGES = 8;

function presentOutline(): Outline | undefined {
  return outline.last && { ...outline.last, steps: steps.value ?? [] };
}

export function pin(answer: Answer): void {
  pinned.value = { opened: opened.value, asked: asked.value, answer, outline: presentOutline() };
  resultTab.value = "compare";
}

function unpin(): void {
  pinned.value = undefined;
  resultTab.value = "charts";
}

function goBackTo({ opened: { id, work: pinnedWork }, asked: { group } }: Variant): void {
  // Its own record may hold later edits, which only the open scenario's undo could bring back.
  if (id !== opened.value.id) open(asOpened(pinnedWork, true));
  else if (!isSameWork(pinnedWork, work.value)) change(pinnedWork);
  chosenGroup.value = group?.name;
  tell("This is the pinned variant again.", UNDO);
}

/** How the answer compares with the pinned one, in a few words. */
export function Difference(): JSX.Element | null {
  const [before, now] = [pinned.value?.answer.figures, mainAnswer.last?.figures];
  return before && now ? <span class="difference">Against the pin: {differenceInWords(before, now)}</span> : null;
}

export function Compare(): JSX.Element | null {
  const variant = pinned.value;
  if (!variant) return null;
  const isUnchanged = isSameWork(variant.opened.work, work.value) && variant.asked.group?.name === chosenGroup.value;
  return (
    <>
      {comparedCharts.error && <Fault error={comparedCharts.error} />}
      <Status calculation={comparedCharts} />
      <div class="variants">
        <section class="panel" aria-label="Pinned">
          <h3>
            Pinned <small>{titleOf(variant.opened.work)}</small>
          </h3>
          <Summary answer={variant.answer} chart={comparedCharts.last?.[0]} />
        </section>
        <section class="panel" aria-label="Now">
          <h3>
            Now <small>{titleOf(work.value)}</small>
          </h3>
          <Dated calculation={mainAnswer}>
            {mainAnswer.last && <Summary answer={mainAnswer.last} chart={comparedCharts.last?.[1]} />}
          </Dated>
        </section>
      </div>
      <section class="panel" aria-label="What has changed">
        <h3>What has changed</h3>
        {isUnchanged ? (
          <p class="caption">Nothing yet. Change the scenario, and see the difference here.</p>
        ) : (
          <Changes variant={variant} />
        )}
        <div class="buttons">
          <button disabled={isUnchanged} onClick={() => goBackTo(variant)}>
            Go back to the pinned one
          </button>
          <button onClick={unpin}>Unpin</button>
        </div>
      </section>
    </>
  );
}

function Summary({ answer, chart }: { answer: Answer; chart: string | undefined }): JSX.Element {
  const { verdict, evidence } = openingOf(answer);
  return (
    <>
      <p class="headline">{verdict}</p>
      <p class="caption">
        <Prose text={evidence} />
      </p>
      {answer.figures && <OddsBar figures={answer.figures} />}
      <Dated calculation={comparedCharts}>{chart && <Chart html={chart} />}</Dated>
    </>
  );
}

function Changes({ variant }: { variant: Variant }): JSX.Element {
  const now = presentOutline();
  const inOutlines = variant.outline && now ? changesBetween(variant.outline, now) : [];
  const changes = [...changesBesideTheText(variant.asked, asked.value, inOutlines.length === 0), ...inOutlines];
  if (changes.length === 0) return <p class="caption">Only comments or layout.</p>;
  return (
    <ul class="changes">
      {changes.slice(0, MAX_CHANGES).map((line, index) => (
        <li key={index}>{line}</li>
      ))}
      {changes.length > MAX_CHANGES && <li>and {changes.length - MAX_CHANGES} more</li>}
    </ul>
  );
}
