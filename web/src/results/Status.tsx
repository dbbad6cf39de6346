import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

import type { Calculation } from "../engine/calculation";
import type { Activity } from "../engine/job";
import type { Kind } from "../engine/protocol";
import { LONGER_SECONDS } from "../engine/rounds";
import { isEditing } from "../work/edits";
import { anyActivity, method, stopAll } from "./answers";

/** Quicker work shows no progress, so that the page does not flicker as one types. */
const QUIET_MILLISECONDS = 500;
const TICK_MILLISECONDS = 250;

export const STOPPED = "Stopped before there was an answer.";

/** The words of progress and of a Stop. The contest view has them in its own language. */
const ENGLISH = {
  progress: "Progress",
  doing: (seconds: number, words = "calculating") => `${seconds} s · ${words}`,
  stop: "Stop",
  stopped: STOPPED,
  startAgain: "Start again",
};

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

interface StatusProps {
  calculation: Calculation<"question"> | Calculation<"compare"> | Calculation<"contest">;
  canEstimate?: boolean;
  onStop?: () => void;
  wording?: typeof ENGLISH;
}

/** Progress with a way to stop, or else a way to go on. */
export function Status({
  calculation,
  canEstimate = false,
  onStop = stopAll,
  wording = ENGLISH,
}: StatusProps): JSX.Element | null {
  const { activity, fresh, error } = calculation;
  const estimate = canEstimate && method.value !== "estimate" && (
    <button
      title="Play runs with random rolls, without waiting for an exact answer"
      onClick={() => (method.value = "estimate")}
    >
      Estimate
    </button>
  );
  if (activity) {
    return (
      <Working activity={activity} onStop={onStop} wording={wording}>
        {estimate}
      </Working>
    );
  }
  if (calculation.wasStopped) {
    return (
      <div class="status">
        <span>{fresh ? "Stopped. This is the best so far." : wording.stopped}</span>
        <button onClick={() => calculation.goOn()}>{fresh ? "Go on" : wording.startAgain}</button>
        {estimate}
      </div>
    );
  }
  const isIncomplete = fresh && "is_complete" in fresh && !fresh.is_complete;
  if ((isIncomplete || error?.kind === "stopped") && calculation.hasReplied) {
    return (
      <div class="status">
        <span>
          {isIncomplete ? "More time may give a better answer." : "The time ran out before this was worked out."}
        </span>
        <button onClick={() => calculation.goOn(LONGER_SECONDS)}>
          {isIncomplete ? "Search for a minute" : "Give it a minute"}
        </button>
        {estimate}
      </div>
    );
  }
  return error?.kind === "limit" && estimate ? <div class="status">{estimate}</div> : null;
}

/** For work that goes on out of view, unless that `inView` has a Stop already. */
export function Elsewhere({ inView }: { inView: { activity: Activity | undefined }[] }): JSX.Element | null {
  const activity = inView.some((calculation) => calculation.activity) ? undefined : anyActivity.value;
  return activity ? <Working activity={activity} where="In another tab: " onStop={stopAll} /> : null;
}

interface WorkingProps {
  activity: Activity;
  where?: string;
  onStop: () => void;
  wording?: typeof ENGLISH;
  children?: ComponentChildren;
}

export function Working({ activity, where, onStop, wording = ENGLISH, children }: WorkingProps): JSX.Element | null {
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
      {share ? (
        <progress key="share" aria-label={wording.progress} value={share} />
      ) : (
        <progress aria-label={wording.progress} />
      )}
      <span>
        {where}
        {wording.doing(Math.floor(elapsed / 1000), activity.progress?.words)}
      </span>
      <button onClick={onStop}>{wording.stop}</button>
      {children}
    </div>
  );
}
