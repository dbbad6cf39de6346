import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

import type { Activity, Calculation } from "../engine/calculation";
import type { Kind } from "../engine/protocol";
import { inRounds, LONGER_SECONDS } from "../engine/rounds";
import { isEditing } from "../work/edits";
import { wantsEstimate } from "./answers";

/** Quicker work shows no progress, so that the page does not flicker as one types. */
const QUIET_MILLISECONDS = 500;
const TICK_MILLISECONDS = 250;

/** Shows its content as out of date unless `calculation` has answered the scenario as it is now. */
export function Dated<K extends Kind>(props: {
  calculation: Calculation<K>;
  children: ComponentChildren;
}): JSX.Element {
  const isStale = props.calculation.fresh === undefined || isEditing.value;
  return (
    <div class={isStale ? "dated stale" : "dated"} aria-busy={isStale}>
      {props.children}
    </div>
  );
}

/** Progress with a way to stop, or else a way to go on. */
export function Status({ calculation, canEstimate }: { calculation: Calculation<"question">; canEstimate: boolean }) {
  const activity = calculation.activity.value;
  const estimate = canEstimate && !wantsEstimate.value && (
    <button title="Count HP on a coarser grid, which takes about a second" onClick={() => (wantsEstimate.value = true)}>
      Estimate
    </button>
  );
  if (activity) {
    return (
      <Working activity={activity} onStop={() => calculation.stop()}>
        {estimate}
      </Working>
    );
  }
  if (calculation.wasStopped) {
    return (
      <div class="status">
        <span>{calculation.fresh ? "Stopped. This is the best so far." : "Stopped before there was an answer."}</span>
        <button onClick={() => calculation.askAgain()}>Start again</button>
        {estimate}
      </div>
    );
  }
  const ranOutOfTime = calculation.fresh?.is_complete === false || calculation.error?.kind === "stopped";
  if (ranOutOfTime && calculation.hasReplied) {
    return (
      <div class="status">
        <span>More time may give a better answer.</span>
        <button onClick={() => calculation.askAgain(inRounds(LONGER_SECONDS))}>Search for a minute</button>
        {estimate}
      </div>
    );
  }
  return calculation.error?.kind === "limit" && estimate ? <div class="status">{estimate}</div> : null;
}

interface WorkingProps {
  activity: Activity;
  onStop: () => void;
  children?: ComponentChildren;
}

export function Working({ activity, onStop, children }: WorkingProps): JSX.Element | null {
  const now = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => (now.value = performance.now()), TICK_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  const elapsed = now.value - activity.startedAt;
  if (elapsed < QUIET_MILLISECONDS) return null;
  const share = activity.progress?.share;
  return (
    <div class="status">
      {share ? <progress key="share" aria-label="Progress" value={share} /> : <progress aria-label="Progress" />}
      <span>
        {Math.floor(elapsed / 1000)} s · {activity.progress?.words ?? "calculating"}
      </span>
      <button onClick={onStop}>Stop</button>
      {children}
    </div>
  );
}
