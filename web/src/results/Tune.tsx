// The tab that finds the numbers of a column which give the wanted chance.

import { toUint8Array } from "js-base64";
import type { JSX } from "preact";

import type { Answer, Edit } from "../engine/protocol";
import { download } from "../shell/export";
import { apply, isEditing } from "../work/edits";
import { work } from "../work/history";
import { columnsOfSteps, stepsFile } from "../work/outline";
import { withTables } from "../work/work";
import { tuneChoices, tunedChance, tunedHeader, tuning } from "./answers";
import { Found } from "./Found";

export function Tune(): JSX.Element {
  if (stepsFile.value === undefined) {
    return (
      <p class="empty">
        Tune finds the numbers for a column of your sheet that give the chance you want. Drop a sheet on this page, or
        open the example “A whole game”.
      </p>
    );
  }
  const choose = (part: "header" | "chance") => (event: { currentTarget: { value: string } }) => {
    tuneChoices.value = { ...tuneChoices.value, [part]: event.currentTarget.value };
  };
  const sheet = tuning.last?.tuned;
  return (
    <>
      <div class="question">
        <label class="field">
          <span>Column to tune</span>
          <select value={tunedHeader.value} onChange={choose("header")}>
            {columnsOfSteps.value.map(({ header }, index) => (
              <option key={index} value={header}>
                {header}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          <span>Chance</span>
          <input value={tunedChance.value} placeholder="e.g. 90% or {Target}" onInput={choose("chance")} />
        </label>
      </div>
      <Found calculation={tuning} command="tune" canEstimate>
        {sheet && <SheetButtons sheet={sheet} isStale={!tuning.fresh || isEditing.value} />}
      </Found>
    </>
  );
}

function SheetButtons({ sheet, isStale }: { sheet: NonNullable<Answer["tuned"]>; isStale: boolean }): JSX.Element {
  const { name, base64, is_converted } = sheet;
  const use = (): void => {
    // What was chosen for a workbook, such as its sheet, does not hold for CSV.
    const edit: Edit = is_converted
      ? { kind: "use_table", file: name }
      : { kind: "set", path: ["steps_file"], value: name };
    const { tables } = withTables(work.value, [{ name, base64 }]);
    apply([edit], { tables, news: `The steps now come from ${name}.` });
  };
  return (
    <>
      <button class="primary" disabled={isStale} onClick={() => download(name, toUint8Array(base64))}>
        Download the tuned sheet
      </button>
      <button disabled={isStale} onClick={use}>
        Use these numbers
      </button>
    </>
  );
}
