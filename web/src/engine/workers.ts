// Hands each request to a worker of its own.
//
// A page that is opened from disk cannot share memory with a worker, so it cannot ask a busy one to stop. It ends
// that worker instead, and keeps a spare one ready. The engine is compiled once, for all of them.

import { toUint8Array } from "js-base64";
import { XzReadableStream } from "xz-decompress";

import type { Figure, Kind, News, Progress, Remark, Reply, Request } from "./protocol";

/** Enough for the questions that follow one edit. */
const MAX_IDLE_WORKERS = 3;
/** A worker never gives memory back, so one that has grown past this is ended. */
const MAX_IDLE_BYTES = 200e6;

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
const idle: Worker[] = [];
let engine: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const packed = toUint8Array(document.getElementById("engine")?.textContent ?? "");
  const unpacked = new XzReadableStream(new Blob([packed]).stream());
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

function spawn(module: WebAssembly.Module): Worker {
  const worker = new Worker(script);
  worker.postMessage(module);
  return worker;
}

export interface Watch {
  /** Ends the work. The reply is then an error of the kind `stopped`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onFigure?: (figure: Figure) => void;
  /** For the best order so far, from which another request can go on. */
  onOrder?: (order: number[]) => void;
}

/** It fails only if the browser cannot run the engine at all. */
export async function ask<K extends Kind>(request: Request<K>, watch: Watch = {}): Promise<Reply<K>> {
  const { signal, onProgress, onFigure, onOrder } = watch;
  const module = await (engine ??= compile());
  if (signal?.aborted) return { error: STOPPED };
  const worker = idle.pop() ?? spawn(module);
  if (idle.length === 0) idle.push(spawn(module));

  return new Promise((resolve) => {
    const finish = (reply: Reply<K>, isReusable: boolean): void => {
      signal?.removeEventListener("abort", abort);
      worker.onmessage = null;
      if (isReusable && idle.length < MAX_IDLE_WORKERS) idle.push(worker);
      else worker.terminate();
      resolve(reply);
    };
    const abort = (): void => finish({ error: STOPPED }, false);
    signal?.addEventListener("abort", abort);
    worker.onerror = (event) => {
      event.preventDefault();
      finish({ error: crash(event.message, request) }, false);
    };
    worker.onmessage = ({ data: news }: MessageEvent<News>) => {
      if ("progress" in news) onProgress?.(news.progress);
      else if ("figure" in news) onFigure?.(news.figure);
      else if ("order" in news) onOrder?.(news.order);
      else if ("crash" in news) finish({ error: crash(news.crash, request) }, false);
      else finish(JSON.parse(news.reply) as Reply<K>, news.memoryBytes <= MAX_IDLE_BYTES);
    };
    worker.postMessage(request);
  });
}

const NOWHERE = { help: null, step: null, key: null, place: null, span: null, asked_column: null };
const STOPPED: Remark = { ...NOWHERE, kind: "stopped", summary: "stopped before there was an answer" };

function crash(lastWords: string, request: Request<Kind>): Remark {
  const tables = "work" in request ? request.work.tables : "file" in request ? [request.file] : [];
  const workbook = tables.find((table) => !/\.(csv|tsv|txt)$/i.test(table.name));
  const help = workbook
    ? `${workbook.name} may be damaged; save it again as xlsx or CSV`
    : "the scenario may need more memory than a browser gives; the command can use more";
  return { ...NOWHERE, kind: "crash", summary: "the engine crashed, and has been restarted", help, place: lastWords };
}
