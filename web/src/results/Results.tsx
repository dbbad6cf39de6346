import type { JSX } from "preact";

import { Prose } from "../shell/Prose";
import { Tabs } from "../shell/Tabs";
import { resultTab, type ResultTab } from "../shell/view";
import { CALCULATIONS, isBroken, isMap, mainAnswer, pinned, report } from "./answers";
import { Compare } from "./Compare";
import { MainAnswer } from "./MainAnswer";
import { BestOrder, BestPlay, Least, MapOrder } from "./Questions";
import { Fault } from "./Remarks";
import { Log, Measure } from "./Runs";
import { openingOf, pageOf } from "./screen";
import { Sections } from "./Sections";
import { Dated, Elsewhere, Status } from "./Status";
import { Tune } from "./Tune";

const PANELS: Record<ResultTab, () => JSX.Element | null> = {
  charts: Charts,
  log: Log,
  measure: Measure,
  least: Least,
  order: BestOrder,
  play: BestPlay,
  tune: Tune,
  compare: Compare,
};

export function Results(): JSX.Element {
  const tabs: [ResultTab, string][] = [
    ["charts", "Charts"],
    ["log", "Log"],
    ["measure", "Measure"],
    ["least", "Least value"],
    ["order", "Best order"],
    ["play", "Best play"],
    ["tune", "Tune"],
  ];
  if (pinned.value) tabs.push(["compare", "Compare"]);
  const Panel = PANELS[resultTab.value];
  return (
    <section class="results" aria-label="Results">
      <MainAnswer />
      <Elsewhere inView={[mainAnswer, CALCULATIONS[resultTab.value]]} />
      <Tabs
        label="Questions"
        tabs={tabs}
        isBusy={(tab) => CALCULATIONS[tab].activity !== undefined}
        chosen={resultTab.value}
        onChoose={(tab) => (resultTab.value = tab)}
      >
        <Panel />
      </Tabs>
    </section>
  );
}

function Charts(): JSX.Element {
  if (isMap.value) return <MapOrder />;
  const answer = report.last;
  // A route that is meant to be planned has a report on its best order, and that must be said.
  const opening = answer && pageOf(answer)?.querySelector("header.planned") ? openingOf(answer) : undefined;
  return (
    <>
      {report.error && report.error.kind !== "stopped" && !isBroken.value && !mainAnswer.error && (
        <Fault error={report.error} />
      )}
      {mainAnswer.fresh && <Status calculation={report} canEstimate={report.error !== undefined} />}
      {answer && (
        <Dated calculation={report}>
          {opening && (
            <div class="found">
              <p class="headline">{opening.verdict}</p>
              <p class="lead">
                <Prose text={opening.evidence} />
              </p>
            </div>
          )}
          <Sections answer={answer} />
        </Dated>
      )}
    </>
  );
}
