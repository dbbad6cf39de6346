// What bundle.mjs puts into the script.

declare const WORKER_SCRIPT: string;
/** The text of each file in `examples`, by its name. */
declare const EXAMPLE_FILES: Record<string, string>;
