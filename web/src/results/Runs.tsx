// The tabs that look into the runs: the log of one, and what an amount comes to at their end.

import type { JSX } from "preact";

import { outline } from "../work/outline";
import { isMap, log, logged, measure, measured } from "./answers";
import { Found } from "./Found";

const NEEDS_AN_ORDER = "A map has no run until it has an order. Choose Best order, and open that.";

export function Log(): JSX.Element {
  if (isMap.value) return <p class="empty">{NEEDS_AN_ORDER}</p>;
  const { dies, seed } = logged.value;
  const hasChance = log.last?.figures?.is_exact === false;
  return (
    <>
      {(hasChance || dies) && (
        <div class="question">
          <label class="field">
            <span>Show</span>
            <select
              value={String(dies)}
              onChange={(event) => (logged.value = { seed, dies: event.currentTarget.value === "true" })}
            >
              <option value="false">Any run</option>
              <option value="true">A run that is lost</option>
            </select>
          </label>
          <button onClick={() => (logged.value = { dies, seed: seed + 1 })}>Roll again</button>
          <span class="caption">Seed {seed}</span>
        </div>
      )}
      <Found calculation={log} command="trace" />
    </>
  );
}

export function Measure(): JSX.Element {
  if (isMap.value) return <p class="empty">{NEEDS_AN_ORDER}</p>;
  const { amount, ofAllRuns } = measured.value;
  const examples = ["fight.time", outline.last?.lists_heroes ? "count(heroes)" : "hero.hp", "sum(monsters, it.hp)"];
  return (
    <>
      <div class="question">
        <label class="field">
          <span>Amount</span>
          <input
            value={amount}
            placeholder="e.g. hero.gold"
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => (measured.value = { ofAllRuns, amount: event.currentTarget.value })}
          />
        </label>
        <label class="field">
          <span>Over</span>
          <select
            value={String(ofAllRuns)}
            onChange={(event) => (measured.value = { amount, ofAllRuns: event.currentTarget.value === "true" })}
          >
            <option value="false">Those that survive</option>
            <option value="true">All runs</option>
          </select>
        </label>
      </div>
      {amount.trim() === "" ? (
        <div class="buttons">
          <span class="caption">What does an amount come to when a run ends? Type one, or try</span>
          {examples.map((example) => (
            <button key={example} onClick={() => (measured.value = { ofAllRuns, amount: example })}>
              <code>{example}</code>
            </button>
          ))}
        </div>
      ) : (
        <Found calculation={measure} command="measure" canEstimate />
      )}
    </>
  );
}
