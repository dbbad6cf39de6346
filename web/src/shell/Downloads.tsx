import { useSignal } from "@preact/signals";
import { toUint8Array } from "js-base64";
import type { JSX } from "preact";

import type { Question } from "../engine/protocol";
import { FULL_SECONDS } from "../engine/rounds";
import { ask } from "../engine/workers";
import { asked, method } from "../results/answers";
import { afterEdits, standAlone } from "../work/edits";
import { work } from "../work/history";
import { columnOfGroups, outline } from "../work/outline";
import { fileContentOf, isAmong, isJson, type TableFile } from "../work/work";
import { Card } from "./Card";
import { Dialog } from "./Dialog";
import { download } from "./export";
import { tell, warnOf } from "./messages";

/** A button that offers the scenario, its tables and its report as files. */
export function Downloads(): JSX.Element {
  const isOpen = useSignal(false);
  return (
    <>
      <button onClick={() => afterEdits(() => (isOpen.value = true))}>Download</button>
      {isOpen.value && <Choices close={() => (isOpen.value = false)} />}
    </>
  );
}

function giveTable({ name, base64 }: TableFile): void {
  download(name, toUint8Array(base64));
}

function Choices({ close }: { close: () => void }): JSX.Element {
  const underWay = useSignal<string | undefined>(undefined);
  const { name, text, tables } = work.value;
  const paths = [...new Set(Object.values(outline.last?.tables ?? {}))];
  const needed = tables.filter((table) => isAmong(table, paths));
  const scenarioFile = `${name}.${isJson(text) ? "json" : "toml"}`;
  const need = `needs ${paths.join(" and ")} beside it`;

  const giveScenario = (): void => {
    download(scenarioFile, fileContentOf(work.value));
    if (needed.length === 0) return;
    const label = needed.length > 1 ? "Download them too" : "Download it too";
    tell(`${scenarioFile} ${need}.`, { label, act: () => needed.forEach(giveTable) });
  };
  const giveStandAlone = async (): Promise<void> => {
    const whole = await standAlone();
    if (whole) download(`${name}-whole.toml`, fileContentOf(whole));
  };
  const giveReport = async (): Promise<void> => {
    const question: Question = { kind: "report", method: method.value };
    const reply = await ask({
      kind: "question",
      work: { ...work.value, group: asked.value.group },
      question,
      seconds: FULL_SECONDS,
    });
    if ("value" in reply) download(`${name}.html`, reply.value.html ?? "");
    else warnOf(reply.error);
  };
  const choice = (title: string, about: string, give: () => unknown): JSX.Element => {
    const act = async (): Promise<void> => {
      underWay.value = title;
      await give();
      close();
    };
    return (
      <Card title={title} isDisabled={underWay.value !== undefined} onChoose={() => void act()}>
        <span>{underWay.value === title ? "Working it out…" : about}</span>
      </Card>
    );
  };
  return (
    <Dialog title="Download" onClose={close}>
      {choice(
        "Scenario",
        `${scenarioFile}, with its comments. The command runs it too${needed.length > 0 ? `, and ${need}` : ""}.`,
        giveScenario,
      )}
      {tables.map((table) =>
        choice(table.name, `The table, as it was opened.${needed.includes(table) ? "" : " It is not used."}`, () =>
          giveTable(table),
        ),
      )}
      {needed.length > 0 &&
        columnOfGroups.value === undefined &&
        choice("Scenario with its tables written in", "One file that needs no other.", giveStandAlone)}
      {choice("Report", "One HTML page with the charts, for the team.", giveReport)}
    </Dialog>
  );
}
