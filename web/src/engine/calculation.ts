// Keeps the answer to one request up to date while that request changes.

import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";

import type { Kind, Progress, Remark, Reply, Request, Value } from "./protocol";
import { ask } from "./workers";

/** Work that is younger than this may finish before the next starts, so that a slider shows answers as it moves. */
const GRACE_MILLISECONDS = 60;

export interface Recipe<K extends Kind> {
  /** It is asked again whenever a signal that this reads changes. */
  request: () => Request<K> | undefined;
  /** Nothing is worked out while this is false. */
  isNeeded?: () => boolean;
  /** How long the request must stand still first. */
  delayMilliseconds?: () => number;
  /** Asks once or more often, and calls `show` with each reply that is worth showing. */
  rounds?: Rounds<K>;
}

export type Rounds<K extends Kind> = (
  request: Request<K>,
  ask: (request: Request<K>) => Promise<Reply<K>>,
  show: (reply: Reply<K>) => void,
) => Promise<void>;

export interface Activity {
  startedAt: number;
  progress?: Progress;
}

/** Thrown through the rounds of a request that is no longer wanted. */
class Superseded extends Error {}

export class Calculation<K extends Kind> {
  /** Present while the engine works. */
  readonly activity = signal<Activity | undefined>(undefined);

  readonly #recipe: Recipe<K>;
  readonly #wanted: ReadonlySignal<Request<K> | undefined>;
  readonly #found = signal<{ request: Request<K>; value: Value<K> } | undefined>(undefined);
  readonly #failed = signal<{ request: Request<K>; error: Remark } | undefined>(undefined);
  readonly #stopped = signal<Request<K> | undefined>(undefined);
  /** The last request that needs no more work. */
  #settled: Request<K> | undefined;
  /** Counts the starts, so that an earlier one can tell that it is superseded. */
  #turn = 0;
  #running:
    { request: Request<K>; controller: AbortController; startedAt: number; finished: Promise<void> } | undefined;

  constructor(recipe: Recipe<K>) {
    this.#recipe = recipe;
    this.#wanted = computed(recipe.request);
    const needed = computed(() => ((recipe.isNeeded?.() ?? true) ? this.#wanted.value : undefined));
    effect(() => {
      const request = needed.value;
      untracked(() => void this.#start(request === this.#settled ? undefined : request, recipe.rounds));
    });
  }

  /** The last answer, which may be to an earlier request. */
  get last(): Value<K> | undefined {
    return this.#found.value?.value;
  }

  /** The answer to the request as it is now. */
  get fresh(): Value<K> | undefined {
    return this.#found.value?.request === this.#wanted.value ? this.last : undefined;
  }

  /** The last error, until the next reply. */
  get error(): Remark | undefined {
    return this.#failed.value?.error;
  }

  /** Whether the request as it is now has had a reply. */
  get hasReplied(): boolean {
    return this.fresh !== undefined || (this.error !== undefined && this.#failed.value?.request === this.#wanted.value);
  }

  get wasStopped(): boolean {
    return this.#stopped.value !== undefined && this.#stopped.value === this.#wanted.value;
  }

  /** Keeps what has been found so far. */
  stop(): void {
    this.#settled = this.#stopped.value = this.#wanted.value;
    void this.#start(undefined, undefined);
  }

  askAgain(rounds: Rounds<K> | undefined = this.#recipe.rounds): void {
    this.#stopped.value = undefined;
    void this.#start(this.#wanted.value, rounds);
  }

  /** Drops the last reply and any that is on its way, unless it is to the request as it is now. */
  forget(): void {
    if (this.#running?.request !== this.#wanted.peek()) this.#running?.controller.abort();
    if (!untracked(() => this.hasReplied)) this.#found.value = this.#failed.value = undefined;
  }

  async #start(request: Request<K> | undefined, rounds: Rounds<K> | undefined): Promise<void> {
    const turn = ++this.#turn;
    const earlier = this.#running;
    if (earlier) {
      await Promise.race([earlier.finished, sleep(earlier.startedAt + GRACE_MILLISECONDS - performance.now())]);
      earlier.controller.abort();
    }
    const delay = request && this.#recipe.delayMilliseconds?.();
    if (delay) await sleep(delay);
    if (turn !== this.#turn) return;
    this.activity.value = undefined;
    if (!request) return;

    const controller = new AbortController();
    const finished = this.#work(request, rounds ?? askOnce, turn, controller.signal);
    this.#running = { request, controller, startedAt: performance.now(), finished };
  }

  async #work(request: Request<K>, rounds: Rounds<K>, turn: number, signal: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    this.activity.value = { startedAt };
    const onProgress = (progress: Progress): void => {
      this.activity.value = { startedAt, progress };
    };
    const askIfWanted = async (round: Request<K>): Promise<Reply<K>> => {
      const reply = turn === this.#turn ? await ask(round, { signal, onProgress }) : undefined;
      if (!reply || signal.aborted) throw new Superseded();
      return reply;
    };
    try {
      await rounds(request, askIfWanted, (reply) => this.#show(request, reply));
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
    }
    if (turn === this.#turn) {
      this.#settled = request;
      this.activity.value = undefined;
    }
  }

  #show(request: Request<K>, reply: Reply<K>): void {
    batch(() => {
      this.#failed.value = "error" in reply ? { request, error: reply.error } : undefined;
      if ("value" in reply) this.#found.value = { request, value: reply.value };
    });
  }
}

async function askOnce<K extends Kind>(...[request, ask, show]: Parameters<Rounds<K>>): Promise<void> {
  show(await ask(request));
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
