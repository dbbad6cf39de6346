// Asks a question with more and more time.
//
// A worker that is ended gives nothing. So a search is first given a moment, and then longer: there is soon something
// to show, and to keep when the user stops it.

import type { Rounds } from "./calculation";
import type { Answer } from "./protocol";

/** Each is several times the one before, so that little is lost by starting again. The last is the command's limit. */
export const USUAL_SECONDS = [0.4, 2.5, 10];
export const LONGER_SECONDS = [60];

export function inRounds(limits: readonly number[]): Rounds<"question"> {
  return async (request, ask, show) => {
    let best: Answer | undefined;
    for (const seconds of limits) {
      let reply = await ask({ ...request, seconds });
      if ("error" in reply && reply.error.kind === "stopped") {
        // Only a search has something to give before its end, and a report needs its limit to share out the time.
        if (request.question.kind !== "report") reply = await ask(request);
        else if (seconds !== limits.at(-1)) continue;
      }
      if ("error" in reply) {
        show(reply);
        return;
      }
      if (!best || !isWorseOrder(reply.value, best)) {
        best = reply.value;
        show(reply);
      }
      if (reply.value.is_complete) return;
    }
  };
}

/** A longer search for an order may end a little worse than a shorter one. */
function isWorseOrder(answer: Answer, earlier: Answer): boolean {
  return (answer.figures?.hp ?? 0) < (earlier.figures?.hp ?? 0);
}
