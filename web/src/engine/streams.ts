// Stands in for Node.js's `stream/web`, which xz-decompress imports.

export const { ReadableStream } = globalThis;
