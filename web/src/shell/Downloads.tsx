import { useSignal } from "@preact/signals";
import { toUint8Array } from "js-base64";
import type { JSX } from "preact";

import type { Answer, Question } from "../engine/protocol";
import { USUAL_SECONDS } from "../engine/rounds";
import { ask } from "../engine/workers";
import { wantsEstimate } from "../results/answers";
import { work } from "../work/history";
import { namesTables } from "../work/outline";
import { Dialog } from "./Dialog";
import { download } from "./export";
import { warnOf } from "./messages";

/** A button that offers the scenario, its report and its tables as files. */
export function Downloads(): JSX.Element {
  const isOpen = useSignal(false);
  return (
    <>
      <button onClick={() => (isOpen.value = true)}>Download</button>
      {isOpen.value && <Choices close={() => (isOpen.value = false)} />}
    </>
  );
}

function Choices({ close }: { close: () => void }): JSX.Element {
  const underWay = useSignal<Question["kind"] | undefined>(undefined);
  const { name, text, tables } = work.value;
  const give = (file: string, content: BlobPart): void => {
    download(file, content);
    close();
  };
  const giveAnswer = async (file: string, question: Question, content: (answer: Answer) => string): Promise<void> => {
    underWay.value = question.kind;
    const reply = await ask({ kind: "question", work: work.value, question, seconds: USUAL_SECONDS.at(-1) });
    if ("value" in reply) download(file, content(reply.value));
    else warnOf(reply.error);
    close();
  };
  const choice = (title: string, about: string, act: () => unknown): JSX.Element => (
    <button class="choice" disabled={underWay.value !== undefined} onClick={act}>
      <b>{title}</b>
      <span>{about}</span>
    </button>
  );
  const scenarioFile = `${name}.${text.trimStart().startsWith("{") ? "json" : "toml"}`;
  const report: Question = { kind: "report", estimate: wantsEstimate.value };
  return (
    <Dialog title="Download" onClose={close}>
      {choice("Scenario", `${scenarioFile}, with its comments. The command runs it too.`, () =>
        give(scenarioFile, text),
      )}
      {namesTables.value &&
        choice("Scenario with its tables written in", "One file that needs no other.", () =>
          giveAnswer(`${name}-whole.toml`, { kind: "show" }, (answer) => answer.text),
        )}
      {choice(
        "Report",
        underWay.value === "report" ? "Working it out…" : "One HTML page with the charts, for the team.",
        () => giveAnswer(`${name}.html`, report, (answer) => answer.html ?? ""),
      )}
      {tables.map((table) =>
        choice(table.name, "The table, as it was opened.", () => give(table.name, toUint8Array(table.base64))),
      )}
    </Dialog>
  );
}
