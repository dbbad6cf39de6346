// The three contest problems: an input's answer and its steps, and a check of the user's own output.

import { signal } from "@preact/signals";
import type { JSX } from "preact";

import { Calculation } from "../engine/calculation";
import type { Judgement, Submission } from "../engine/protocol";
import { ask } from "../engine/workers";
import { Fault } from "../results/Remarks";
import { splitScreen } from "../results/screen";
import { Dated, Working } from "../results/Status";
import { copy } from "../shell/export";
import { warnOf } from "../shell/messages";
import { Tabs } from "../shell/Tabs";
import { page } from "../shell/view";
import { asOpened, open } from "../work/history";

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

function example(problem: Problem): Submission {
  return { problem, input: EXAMPLE_FILES[`${problem}.txt`] ?? "", output: "" };
}

const chosen = signal<Problem>("bandage");
const submissions = signal<Record<Problem, Submission>>({
  bandage: example("bandage"),
  "battle-royale": example("battle-royale"),
  dungeon: example("dungeon"),
});
const judgement = new Calculation({
  request: () => ({ kind: "contest", submission: submissions.value[chosen.value] }),
  isNeeded: () => page.value === "contest",
});

function choose(problem: Problem): void {
  chosen.value = problem;
  judgement.forget();
}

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
  const submission = submissions.value[chosen.value];
  const typeInto = (part: "input" | "output") => (event: { currentTarget: { value: string } }) => {
    submissions.value = { ...submissions.value, [chosen.value]: { ...submission, [part]: event.currentTarget.value } };
  };
  const activity = judgement.activity.value;
  return (
    <main class="contest">
      <Tabs label="Problems" tabs={tabs} chosen={chosen.value} onChoose={choose}>
        <div class="submission">
          <h2>{source}</h2>
          <p class="lead">{question}</p>
          <label class="field">
            <span>Input: {format}</span>
            <textarea rows={9} spellcheck={false} value={submission.input} onInput={typeInto("input")} />
          </label>
          <label class="field">
            <span>Your output, to have it verified</span>
            <textarea rows={4} spellcheck={false} value={submission.output} onInput={typeInto("output")} />
          </label>
        </div>
        <section class="judgement" aria-label="Answer">
          {judgement.error && <Fault error={judgement.error} />}
          {activity && <Working activity={activity} onStop={() => judgement.stop()} />}
          <Dated calculation={judgement}>
            {judgement.last && !judgement.error && <Judged judged={judgement.last} submission={submission} />}
          </Dated>
        </section>
      </Tabs>
    </main>
  );
}

function Judged({ judged, submission }: { judged: Judgement; submission: Submission }): JSX.Element {
  const { answer, steps, verdict, notices } = judged;
  const [lead, table] = splitScreen(steps);
  const inOneLine = answer.trim().replaceAll("\n", " ");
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
      <h2 id="answer" class="verdict">
        Answer:{" "}
        {inOneLine.length > HEADLINE_CHARACTERS
          ? `${inOneLine.slice(0, HEADLINE_CHARACTERS).replace(/\S*$/, "")}…`
          : inOneLine}
      </h2>
      <p class="lead">{lead}</p>
      {notices.map((notice) => (
        <p key={notice} class="caption">
          <b>Notice:</b> {notice}
        </p>
      ))}
      {table && (
        <pre class="panel scroll" role="region" aria-label="Steps" tabIndex={0}>
          {table}
        </pre>
      )}
      <div class="buttons">
        <button disabled={isStale} onClick={() => void copy(answer, "The answer is copied, as the judge expects it.")}>
          Copy answer
        </button>
        <button disabled={isStale} onClick={() => void openAsScenario(submission)}>
          Open as a scenario
        </button>
      </div>
    </>
  );
}
