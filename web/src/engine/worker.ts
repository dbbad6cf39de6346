// A worker, which holds one copy of the engine and answers one request at a time.

import { ask, initSync } from "../../generated/engine";
import type { News, Order } from "./protocol";

let memory: WebAssembly.Memory | undefined;
let panicMessage: string | undefined;

function tell(news: News): void {
  postMessage(news);
}

// The engine calls these.
Object.assign(globalThis, {
  host: {
    tellProgress: (words: string, share: number | undefined) => tell({ progress: { words, share } }),
    tellPanic: (message: string) => (panicMessage = message),
  },
});

onmessage = ({ data: order }: MessageEvent<Order>) => {
  try {
    if (order instanceof WebAssembly.Module) {
      memory = initSync({ module: order }).memory;
    } else {
      tell({ reply: ask(JSON.stringify(order, withWholeCharacters)), memoryBytes: memory?.buffer.byteLength ?? 0 });
    }
  } catch (error) {
    tell({ crash: panicMessage ?? String(error) });
  }
};

/** Half of a surrogate pair is no text to Rust. */
function withWholeCharacters(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
