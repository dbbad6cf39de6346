// The tabs of the other questions: with how little, in which order, and by which moves.

import type { JSX } from "preact";

import {
  bestOrder,
  bestPlay,
  isMap,
  least,
  leastChoices,
  leastOptions,
  leastQuery,
  mainAnswer,
  maximized,
  type LeastQuery,
} from "./answers";
import { Found, RewriteButton, type Rewrite } from "./Found";
import { Sections } from "./Sections";
import { Dated } from "./Status";

export function Least(): JSX.Element {
  const { key, end, chance, range, play } = leastQuery.value;
  const choose = (part: keyof LeastQuery) => (event: { currentTarget: { value: string } }) => {
    leastChoices.value = { ...leastChoices.value, [part]: event.currentTarget.value };
  };
  return (
    <>
      <div class="question">
        <label class="field">
          <span>Find</span>
          <select value={end} onChange={choose("end")}>
            <option value="least">The least</option>
            <option value="greatest">The greatest</option>
          </select>
        </label>
        <label class="field">
          <span>Stat</span>
          <select value={key} onChange={choose("key")}>
            {leastOptions.value.map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          <span>Chance</span>
          <input
            value={play === "any_order" ? "" : chance}
            placeholder="for certain"
            disabled={play === "any_order"}
            onInput={choose("chance")}
          />
        </label>
        <label class="field">
          <span>Played</span>
          <select value={play} onChange={choose("play")}>
            <option value="as_written">As written</option>
            <option value="any_order">In some order</option>
            <option value="best_play">Under best play</option>
          </select>
        </label>
        <label class="field">
          <span>Values to try</span>
          <input value={range} placeholder="e.g. 1..60" onInput={choose("range")} />
        </label>
      </div>
      <Found
        calculation={least}
        command={end === "least" ? "min" : "max"}
        canEstimate={play === "as_written" && chance.trim() !== ""}
      />
    </>
  );
}

export function BestOrder(): JSX.Element {
  // The main answer of a map is its best order already.
  const rewrite = { label: "Open in this order", suffix: "planned" };
  return isMap.value ? (
    <MapOrder rewrite={rewrite} />
  ) : (
    <Found calculation={bestOrder} command="plan" rewrite={rewrite} />
  );
}

export function MapOrder({ rewrite }: { rewrite?: Rewrite }): JSX.Element {
  const answer = mainAnswer.last;
  return (
    <Dated calculation={mainAnswer}>
      {answer && rewrite && (
        <div class="buttons">
          <RewriteButton answer={answer} rewrite={rewrite} isStale={!mainAnswer.fresh} />
        </div>
      )}
      {answer && <Sections answer={answer} />}
    </Dated>
  );
}

export function BestPlay(): JSX.Element {
  if (isMap.value) {
    return (
      <p class="empty">
        Best play keeps the order of the steps, and a map has none yet. Choose Best order, and open that.
      </p>
    );
  }
  return (
    <>
      <div class="question">
        <label class="field long">
          <span>Maximize</span>
          <input
            value={maximized.value}
            placeholder="the chance to survive, or an amount such as hero.hp"
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => (maximized.value = event.currentTarget.value)}
          />
        </label>
      </div>
      <Found calculation={bestPlay} command="best" rewrite={{ label: "Open with this advice", suffix: "advised" }} />
    </>
  );
}
