// Keeps the answer to one request up to date while that request changes.
//
// Every worker and every reply belongs to one job, and so to one version of one scenario. A job ends only when its
// request changes or the user stops it. A reply to an earlier version is out of date, and one about another scenario is
// never shown.

import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";

import { Job, type Activity, type Method } from "./job";
import type { Figure, Kind, Remark, Reply, Request, Value } from "./protocol";

/** Work that is younger than this may finish before the next starts, so that a slider shows answers as it moves. */
const GRACE_MILLISECONDS = 60;
/** An error stays so long after a change. Mostly the next reply comes sooner, so typing does not make it blink. */
const ERROR_LINGERS_MILLISECONDS = 400;

export interface Recipe<K extends Kind> {
  /** Which scenario or problem the request is about. */
  subject: () => string;
  /** It is asked again whenever a signal that this reads changes. */
  request: () => Request<K> | undefined;
  /** No work is started while this is false. */
  isNeeded?: () => boolean;
  /** How long the request must stand still first. It is told whether the last reply came at once. */
  delayMilliseconds?: (wasQuick: boolean) => number;
  /** For a request that is asked in rounds: how, with which time limits, and what can be saved after a Stop. */
  rounds?: { method: Method<K>; seconds: number[]; afterStop: Method<K> };
}

export class Calculation<K extends Kind> {
  readonly #recipe: Recipe<K>;
  readonly #job: ReadonlySignal<Job<K> | undefined>;
  readonly #found = signal<{ job: Job<K>; value: Value<K> } | undefined>(undefined);
  readonly #failed = signal<{ job: Job<K>; error: Remark } | undefined>(undefined);
  /** The job that was started last. */
  #started: { job: Job<K>; finished: Promise<void> } | undefined;
  /** Settles once no earlier job has a worker. */
  #handover = Promise.resolve();
  /** Whether the last job had its reply within the grace, so that starting one at each key wastes little. */
  #wasQuick = true;

  constructor(recipe: Recipe<K>) {
    this.#recipe = recipe;
    this.#job = computed(() => this.#newJob());
    effect(() => {
      const job = this.#job.value;
      untracked(() => this.#endAllBut(job));
      if ((recipe.isNeeded?.() ?? true) && job?.state.peek() === "new") untracked(() => this.#start(job));
    });
  }

  /** The last answer, which may be to an earlier version. */
  get last(): Value<K> | undefined {
    const found = this.#found.value;
    return found?.job.subject === this.#recipe.subject() ? found.value : undefined;
  }

  /** The answer to the request as it is now. */
  get fresh(): Value<K> | undefined {
    return this.#found.value?.job === this.#job.value ? this.last : undefined;
  }

  /** The error of the request as it is now, or for a moment that of the one before. */
  get error(): Remark | undefined {
    const failed = this.#failed.value;
    return failed?.job.subject === this.#recipe.subject() ? failed.error : undefined;
  }

  /** Whether the request as it is now has had a reply. */
  get hasReplied(): boolean {
    return this.fresh !== undefined || (this.error !== undefined && this.#failed.value?.job === this.#job.value);
  }

  get activity(): Activity | undefined {
    return this.#job.value?.activity.value;
  }

  /** What stands in for the reply until that comes. */
  get figure(): Figure | undefined {
    return this.hasReplied ? undefined : this.#job.value?.figure.value;
  }

  get wasStopped(): boolean {
    return this.#job.value?.state.value === "stopped";
  }

  /** Keeps what has been found so far. */
  stop(): void {
    const job = this.#job.value;
    if (job?.state.value !== "working") return;
    const afterStop = this.#recipe.rounds?.afterStop ?? (() => Promise.resolve());
    this.#started = { job, finished: job.run(afterStop, Promise.resolve(), "stopped") };
  }

  /** From where it was stopped, or with rounds of so many more `seconds`. */
  goOn(seconds?: number[]): void {
    const job = this.#job.value;
    if (!job) return;
    if (seconds) job.secondsLeft = [...seconds];
    this.#start(job);
  }

  #newJob(): Job<K> | undefined {
    const request = this.#recipe.request();
    if (!request) return undefined;
    const job: Job<K> = new Job(request, this.#recipe.subject(), (reply) => this.#show(job, reply));
    job.secondsLeft = [...(this.#recipe.rounds?.seconds ?? [])];
    return job;
  }

  #endAllBut(job: Job<K> | undefined): void {
    const earlier = this.#started;
    if (!earlier || earlier.job === job) return;
    this.#started = undefined;
    const startedAt = earlier.job.activity.value?.startedAt;
    if (startedAt === undefined) {
      earlier.job.end();
    } else {
      const grace = sleep(startedAt + GRACE_MILLISECONDS - performance.now());
      this.#handover = Promise.race([earlier.finished, grace]).then(() => earlier.job.end());
    }
    const forgetItsError = () => this.#failed.value?.job === earlier.job && (this.#failed.value = undefined);
    setTimeout(forgetItsError, ERROR_LINGERS_MILLISECONDS);
  }

  #start(job: Job<K>): void {
    const start = this.#handover.then(() => this.#pause());
    this.#started = { job, finished: job.run(this.#recipe.rounds?.method ?? askOnce, start, "done") };
  }

  async #pause(): Promise<void> {
    const delay = this.#recipe.delayMilliseconds?.(this.#wasQuick);
    this.#wasQuick = false;
    if (delay) await sleep(delay);
  }

  #show(job: Job<K>, reply: Reply<K>): void {
    const startedAt = job.activity.peek()?.startedAt ?? -Infinity;
    this.#wasQuick = performance.now() - startedAt < GRACE_MILLISECONDS;
    batch(() => {
      if ("value" in reply) this.#found.value = { job, value: reply.value };
      this.#failed.value = "error" in reply ? { job, error: reply.error } : undefined;
    });
  }
}

async function askOnce<K extends Kind>(job: Job<K>): Promise<void> {
  job.show(await job.ask(job.request));
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
