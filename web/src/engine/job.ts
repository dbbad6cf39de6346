// The work on one request. It lasts as long as that request is wanted, through any Stop and Start again.

import { signal } from "@preact/signals";

import type { Figure, Kind, Progress, Reply, Request } from "./protocol";
import { ask } from "./workers";

export interface Activity {
  startedAt: number;
  progress?: Progress;
}

/** Asks once or more often, and shows each reply that is worth showing. */
export type Method<K extends Kind> = (job: Job<K>) => Promise<void>;

/** Thrown through a method whose work has been ended. */
class Ended extends Error {}

export class Job<K extends Kind> {
  readonly state = signal<"new" | "working" | "stopped" | "done">("new");
  /** Present while the engine works. */
  readonly activity = signal<Activity | undefined>(undefined);
  /** The sharpest that the engine has told of. A round that starts again begins with duller ones. */
  readonly figure = signal<Figure | undefined>(undefined);
  /** The time limits of the rounds that are still to come. */
  secondsLeft: number[] = [];
  /** The best order that the engine has told of. */
  order: number[] | undefined;
  /** That of the last reply. */
  shownOrder: number[] | undefined;

  #controller = new AbortController();

  constructor(
    readonly request: Request<K>,
    /** Which scenario or problem it is about. */
    readonly subject: string,
    readonly show: (reply: Reply<K>) => void,
  ) {}

  /** Ends any work under way, and follows `method` once `start` has come. */
  async run(method: Method<K>, start: Promise<unknown>, stateAtTheEnd: "stopped" | "done"): Promise<void> {
    this.end();
    const { signal } = (this.#controller = new AbortController());
    this.state.value = "working";
    try {
      await start;
      if (signal.aborted) return;
      this.activity.value ??= { startedAt: performance.now() };
      await method(this);
    } catch (error) {
      if (error instanceof Ended) return;
      throw error;
    }
    this.activity.value = undefined;
    this.state.value = stateAtTheEnd;
  }

  /** Ends its worker. */
  end(): void {
    this.#controller.abort();
  }

  /** For a method. */
  async ask(request: Request<K>): Promise<Reply<K>> {
    const { signal } = this.#controller;
    const reply = await ask(request, {
      signal,
      onProgress: (progress) => (this.activity.value &&= { ...this.activity.value, progress }),
      onFigure: (figure) => figure.margin < (this.figure.value?.margin ?? Infinity) && (this.figure.value = figure),
      onOrder: (order) => (this.order = order),
    });
    if (signal.aborted) throw new Ended();
    return reply;
  }
}
