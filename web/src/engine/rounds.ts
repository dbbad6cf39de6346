// Asks a question with more and more time.
//
// A worker that is ended gives nothing. So a search is first given a moment, and then longer: there is soon something
// to show, and to keep when the user stops it. A search for an order goes on from the best that it has told of.
//
// A run gets that first limit too, and then none. A worker may run on for a while after it is ended, so without the
// limit the runs that typing has outdated would keep the cores from the last one.

import type { Job } from "./job";

/** The command's limit. */
export const FULL_SECONDS = 10;
export const LONGER_SECONDS = [60];

export const IN_ROUNDS = {
  /** Each is several times the one before, so that little is lost by starting again. */
  seconds: [0.4, 2.5, FULL_SECONDS],
  method: askInRounds,
  afterStop: showBestOrder,
};

async function askInRounds(job: Job<"question">): Promise<void> {
  const { request } = job;
  while (job.secondsLeft.length > 0) {
    let reply = await job.ask({ ...request, seconds: job.secondsLeft[0], order: job.order });
    const ranOutOfTime = "error" in reply && reply.error.kind === "stopped";
    // Only a search has something to give before its end, and a report needs its limit to share out the time.
    if (ranOutOfTime && request.question.kind !== "report") reply = await job.ask(request);
    job.secondsLeft.shift();
    if (ranOutOfTime && request.question.kind === "report" && job.secondsLeft.length > 0) continue;
    job.show(reply);
    job.shownOrder = job.order;
    if ("error" in reply || reply.value.is_complete) return;
  }
}

/** The progress line may have told of a better order than the last round gave. */
async function showBestOrder(job: Job<"question">): Promise<void> {
  const isForAnOrder = ["main", "plan"].includes(job.request.question.kind);
  if (!isForAnOrder || job.order?.join() === job.shownOrder?.join()) return;
  const reply = await job.ask({ ...job.request, seconds: 0, order: job.order });
  if ("value" in reply) job.show(reply);
}
