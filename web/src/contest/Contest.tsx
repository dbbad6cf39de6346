// The three contest problems: an input's answer and its steps, and a check of the user's own output.

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import * as v from "valibot";

import { Calculation } from "../engine/calculation";
import type { Judgement, Submission } from "../engine/protocol";
import { ask } from "../engine/workers";
import { Fault } from "../results/Remarks";
import { splitScreen } from "../results/screen";
import { Dated, Elsewhere, Status } from "../results/Status";
import { copy } from "../shell/export";
import { warnOf } from "../shell/messages";
import { keepThroughReload, keptThroughReload } from "../shell/reload";
import { Tabs } from "../shell/Tabs";
import { page } from "../shell/view";
import { asOpened, open } from "../work/history";
import { StepsTable } from "./StepsTable";

const PROBLEMS = {
  bandage: {
    title: "Bandage",
    source: "Programmers 250137 · 붕대 감기",
    question: "How much HP is left after timed attacks, with healing between them? -1 if the hero dies.",
    format: "bandage, health and attacks, as the site shows them",
  },
  "battle-royale": {
    title: "Battle royale",
    source: "BOJ 19639 · 배틀로얄",
    question: "In which order of enemies and healing items does the hero survive? 0 if there is none.",
    format: "X Y M, then the damage of X enemies and the healing of Y items",
  },
  dungeon: {
    title: "Dungeon",
    source: "BOJ 16434 · 드래곤 앤 던전",
    question: "What is the least max HP that gets through rooms of monsters and potions?",
    format: "N and the attack, then t a h for each of N rooms",
  },
};
type Problem = keyof typeof PROBLEMS;

/** The longest answer that stands as a headline. An order of moves is longer. */
const HEADLINE_CHARACTERS = 60;
/** The answer to a battle royale that no order survives. */
const NO_ORDER = "0";

function example(problem: Problem): Submission {
  return { problem, input: EXAMPLE_FILES[`${problem}.txt`] ?? "", output: "" };
}

const KEPT_NAME = "onehp contest";
const KeptSchema = v.object({
  chosen: v.picklist(Object.keys(PROBLEMS) as Problem[]),
  submissions: v.record(v.string(), v.object({ problem: v.string(), input: v.string(), output: v.string() })),
});
const kept = keptThroughReload(KEPT_NAME, KeptSchema);

const chosen = signal(kept?.chosen ?? "bandage");
/** Those that the user has typed, by their problem. */
const submissions = signal(kept?.submissions ?? {});
const submission = computed(() => submissions.value[chosen.value] ?? example(chosen.value));
keepThroughReload(KEPT_NAME, () =>
  [submissions.value, { [chosen.value]: submission.value }].map((some) => ({
    chosen: chosen.value,
    submissions: some,
  })),
);

const judgement = new Calculation({
  subject: () => chosen.value,
  request: () => ({ kind: "contest", submission: submission.value }),
  isNeeded: () => page.value === "contest",
});

async function openAsScenario(submission: Submission): Promise<void> {
  const reply = await ask({ kind: "convert", submission });
  if ("error" in reply) {
    warnOf(reply.error);
    return;
  }
  open(asOpened({ name: submission.problem, text: reply.value, tables: [] }, false));
  page.value = "scenario";
}

export function Contest(): JSX.Element {
  const tabs = Object.entries(PROBLEMS).map(([name, { title }]): [Problem, string] => [name as Problem, title]);
  const { source, question, format } = PROBLEMS[chosen.value];
  const { input, output } = submission.value;
  const typeInto = (part: "input" | "output") => (event: { currentTarget: { value: string } }) => {
    submissions.value = {
      ...submissions.value,
      [chosen.value]: { ...submission.value, [part]: event.currentTarget.value },
    };
  };

  return (
    <main class="contest">
      <Tabs label="Problems" tabs={tabs} chosen={chosen.value} onChoose={(problem) => (chosen.value = problem)}>
        <div class="submission">
          <h2>{source}</h2>
          <p class="lead">{question}</p>
          <label class="field">
            <span>Input: {format}</span>
            <textarea rows={9} spellcheck={false} value={input} onInput={typeInto("input")} />
          </label>
          <label class="field">
            <span>Your output, to have it verified</span>
            <textarea rows={4} spellcheck={false} value={output} onInput={typeInto("output")} />
          </label>
        </div>
        <section class="judgement" aria-label="Answer">
          {judgement.error && <Fault error={judgement.error} />}
          <Elsewhere inView={[]} />
          <Status calculation={judgement} onStop={() => judgement.stop()} />
          <Dated calculation={judgement}>
            {judgement.last && !judgement.error && !judgement.wasStopped && <Judged judged={judgement.last} />}
          </Dated>
        </section>
      </Tabs>
    </main>
  );
}

function Judged({ judged }: { judged: Judgement }): JSX.Element {
  const { answer, steps, fatal_steps, verdict, notices } = judged;
  const inOneLine = answer.trim().replaceAll("\n", " ");
  const isLong = inOneLine.length > HEADLINE_CHARACTERS;
  const isStale = judgement.fresh === undefined;
  return (
    <>
      <p
        class={verdict ? `judged ${verdict.passed ? "right" : "wrong"}` : undefined}
        role="status"
        aria-label="Verdict"
      >
        {verdict?.text}
      </p>
      {fatal_steps && <Steps screen={fatal_steps} label="Steps of your order" />}
      <h2 id="answer" class="verdict">
        {fatal_steps && answer.trim() !== NO_ORDER ? "A right order" : "Answer"}
        {isLong ? "" : `: ${inOneLine}`}
      </h2>
      {isLong && <textarea class="long-answer" aria-label="The whole answer" rows={4} readOnly value={inOneLine} />}
      {notices.map((notice) => (
        <p key={notice} class="caption">
          <b>Notice:</b> {notice}
        </p>
      ))}
      <Steps screen={steps} label="Steps" />
      <div class="buttons">
        <button disabled={isStale} onClick={() => void copy(answer, "The answer is copied, as the judge expects it.")}>
          Copy answer
        </button>
        <button disabled={isStale} onClick={() => void openAsScenario(submission.value)}>
          Open as a scenario
        </button>
      </div>
    </>
  );
}

/** `screen` is a sentence, a blank line and a table. */
function Steps({ screen, label }: { screen: string; label: string }): JSX.Element {
  const [lead, table] = splitScreen(screen);
  return (
    <>
      <p class="lead">{lead}</p>
      {table && <StepsTable text={table} label={label} />}
    </>
  );
}
