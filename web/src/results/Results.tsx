import type { JSX } from "preact";

import { Prose } from "../shell/Prose";
import { Tabs } from "../shell/Tabs";
import { resultTab, type ResultTab } from "../shell/view";
import { CALCULATIONS, isBroken, isMap, mainAnswer, pinned, report } from "./answers";
import { Compare } from "./Compare";
import { MainAnswer } from "./MainAnswer";
import { BestOrder, BestPlay, Least, MapOrder } from "./Questions";
import { Fault } from "./Remarks";
import { openingOf, pageOf } from "./screen";
import { Sections } from "./Sections";
import { Dated, Elsewhere, Status } from "./Status";

const PANELS: Record<ResultTab, () => JSX.Element | null> = {
  charts: Charts,
  least: Least,
  order: BestOrder,
  play: BestPlay,
  compare: Compare,
};

export function Results(): JSX.Element {
  const tabs: [ResultTab, string][] = [
    ["charts", "Charts"],
    ["least", "Least value"],
    ["order", "Best order"],
    ["play", "Best play"],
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
        isBusy={(tab) => tab !== resultTab.value && CALCULATIONS[tab].activity !== undefined}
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
