// A worker, which holds one copy of the engine and answers one request at a time.

import { ask, initSync } from "../../generated/engine";
import type { News, Task } from "./protocol";

let memory: WebAssembly.Memory | undefined;
let panicMessage: string | undefined;

function tell(news: News): void {
  postMessage(news);
}

// The engine calls these.
Object.assign(globalThis, {
  host: {
    tellProgress: (words: string, share: number | undefined) => tell({ progress: { words, share } }),
    tellFigure: (words: string, survival: number, margin: number) => tell({ figure: { words, survival, margin } }),
    tellOrder: (order: Uint32Array) => tell({ order: [...order] }),
    tellPanic: (message: string) => (panicMessage = message),
  },
});

onmessage = ({ data: task }: MessageEvent<Task>) => {
  try {
    if (task instanceof WebAssembly.Module) {
      memory = initSync({ module: task }).memory;
    } else {
      tell({ reply: ask(JSON.stringify(task, withWholeCharacters)), memoryBytes: memory?.buffer.byteLength ?? 0 });
    }
  } catch (error) {
    tell({ crash: panicMessage ?? String(error) });
  }
};

/** Half of a surrogate pair is no text to Rust. */
function withWholeCharacters(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
