// A link holds a whole scenario after its `#`, which a browser sends to no server.
//
// Version 1 is `#v1=`, and then the work as JSON, gzipped, in base64url. The checksum of gzip makes a damaged link
// an error rather than another scenario.

import { fromUint8Array, toUint8Array } from "js-base64";
import * as v from "valibot";

import { MAX_BYTES, WorkSchema, type StoredWork, type Work } from "./work";

const VERSION = 1;
/** Chromium takes no address of more than 2 MB, and Firefox none of more than 1 MB. */
const MAX_CHARACTERS = 1e6;

/** Its message is for the user. */
export class LinkError extends Error {}

export async function toFragment(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const fragment = `#v${VERSION}=${fromUint8Array(new Uint8Array(packed), true)}`;
  if (json.size > MAX_BYTES || fragment.length > MAX_CHARACTERS) {
    throw new LinkError("This scenario is too large for a link. Download it, and send the file.");
  }
  return fragment;
}

export async function fromFragment(fragment: string): Promise<StoredWork> {
  const [, version, content] = /^#v(\d+)=([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError("This link was made by a later version of onehp.");
  try {
    const packed = new Blob([toUint8Array(content ?? "")]);
    const json = packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(withinLimit());
    return v.parse(WorkSchema, JSON.parse(await textOf(json)));
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError("This link is damaged, or was cut short on its way.");
  }
}

/** A short link can unpack to gigabytes. */
function withinLimit(): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) throw new LinkError(`This link holds more than the limit of ${MAX_BYTES / 1e6} MB.`);
      controller.enqueue(chunk);
    },
  });
}

/** Unlike a `Response`, it passes on the stream's own error. */
async function textOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  await stream.pipeTo(new WritableStream({ write: (chunk) => void (text += decoder.decode(chunk, { stream: true })) }));
  return text;
}
