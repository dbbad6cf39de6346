// The three contest problems: an input's answer and its steps, and a check of the user's own output.

import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import * as v from "valibot";

import { Calculation } from "../engine/calculation";
import type { Judgement, Submission } from "../engine/protocol";
import { ask } from "../engine/workers";
import { Fault } from "../results/Remarks";
import { Dated, Elsewhere, Status } from "../results/Status";
import { copy } from "../shell/export";
import { warnOf } from "../shell/messages";
import { keepThroughReload, keptThroughReload } from "../shell/reload";
import { Tabs } from "../shell/Tabs";
import { page } from "../shell/view";
import { asOpened, open } from "../work/history";
import { hasLabels, label, language, LANGUAGES } from "./labels";
import { Steps } from "./Steps";

const PROBLEMS = ["bandage", "battle-royale", "dungeon"] as const;
type Problem = (typeof PROBLEMS)[number];

/** The longest answer that stands as a headline. An order of moves is longer. */
const HEADLINE_CHARACTERS = 60;
/** The answer to a battle royale that no order survives. */
const NO_ORDER = "0";

function example(problem: Problem): Submission {
  return { problem, input: EXAMPLE_FILES[`${problem}.txt`] ?? "", output: "" };
}

const KEPT_NAME = "onehp contest";
const KeptSchema = v.object({
  chosen: v.picklist(PROBLEMS),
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
  request: () => ({ kind: "contest", submission: submission.value, language: language.value }),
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
  if (!hasLabels()) return <main class="contest" />;
  const tabs = PROBLEMS.map((problem): [Problem, string] => [problem, label(`${problem}-title`)]);
  const { input, output } = submission.value;
  const typeInto = (part: "input" | "output") => (event: { currentTarget: { value: string } }) => {
    submissions.value = {
      ...submissions.value,
      [chosen.value]: { ...submission.value, [part]: event.currentTarget.value },
    };
  };

  return (
    <main class="contest" lang={language.value}>
      <LanguageSwitch />
      <Tabs
        label={label("problems")}
        tabs={tabs}
        chosen={chosen.value}
        onChoose={(problem) => (chosen.value = problem)}
      >
        <div class="submission">
          <h2>{label(`${chosen.value}-source`)}</h2>
          <p class="lead">{label(`${chosen.value}-question`)}</p>
          <label class="field">
            <span>{label(`${chosen.value}-input`)}</span>
            <textarea rows={9} spellcheck={false} value={input} onInput={typeInto("input")} />
          </label>
          <label class="field">
            <span>{label("output")}</span>
            <textarea rows={4} spellcheck={false} value={output} onInput={typeInto("output")} />
          </label>
        </div>
        <section class="judgement" aria-label={label("answer")}>
          {judgement.error && <Fault error={judgement.error} />}
          <div lang="en">
            <Elsewhere inView={[]} />
          </div>
          <JudgementStatus />
          <Dated calculation={judgement}>
            {judgement.last && !judgement.error && !judgement.wasStopped && <Judged judged={judgement.last} />}
          </Dated>
        </section>
      </Tabs>
    </main>
  );
}

function LanguageSwitch(): JSX.Element {
  return (
    <div class="languages" role="group" aria-label={label("language")}>
      {LANGUAGES.map(([code, name]) => (
        <button key={code} lang={code} aria-pressed={code === language.value} onClick={() => (language.value = code)}>
          {name}
        </button>
      ))}
    </div>
  );
}

function JudgementStatus(): JSX.Element {
  const wording = {
    progress: label("progress"),
    doing: (seconds: number, words?: string) => {
      // The engine tells of its progress only in English.
      const doing = words !== undefined && language.value === "en" ? words : label("calculating");
      return `${seconds}${label("seconds")} · ${doing}`;
    },
    stop: label("stop"),
    stopped: label("stopped"),
    startAgain: label("start-again"),
  };
  return <Status calculation={judgement} onStop={() => judgement.stop()} wording={wording} />;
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
        aria-label={label("verdict")}
      >
        {verdict?.text}
      </p>
      {fatal_steps && <Steps steps={fatal_steps} title={label("your-steps")} />}
      <h2 id="answer" class="verdict">
        {fatal_steps && answer.trim() !== NO_ORDER ? label("right-order") : label("answer")}
        {isLong ? "" : `: ${inOneLine}`}
      </h2>
      {isLong && (
        <textarea class="long-answer" aria-label={label("whole-answer")} rows={4} readOnly value={inOneLine} />
      )}
      {notices.map((notice) => (
        <p key={notice} class="caption">
          <b>{label("notice")}</b> {notice}
        </p>
      ))}
      {steps && <Steps steps={steps} title={label("steps")} />}
      <div class="buttons">
        <button disabled={isStale} onClick={() => void copy(answer, label("copied"))}>
          {label("copy")}
        </button>
        <button disabled={isStale} onClick={() => void openAsScenario(submission.value)}>
          {label("open")}
        </button>
      </div>
    </>
  );
}
