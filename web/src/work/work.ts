// What the user works on: one scenario's text, and its tables.
//
// Links and saved work hold just this, and must open in every later release. So a field may be added only as
// optional. Any other change needs a new version of both, and a reader for this one. tests/data/released has a
// sample of each version, which a test opens.

import { encode } from "js-base64";
import * as v from "valibot";

const TableFileSchema = v.object({
  name: v.string(),
  base64: v.string(),
  /** These two choices are keys of the text. Stored work may have them here, until it is upgraded. */
  sheets: v.optional(v.object({ steps: v.optional(v.string()), monsters: v.optional(v.string()) })),

  encoding: v.optional(v.string()),
});

export const WorkSchema = v.object({
  /** That of its file, without the extension. */
  name: v.string(),
  /** Its lines end with a line feed alone. */
  text: v.string(),
  /** Whether those of its file had a carriage return too. */
  usesCrlf: v.optional(v.boolean()),
  tables: v.array(TableFileSchema),
});

export type StoredWork = v.InferOutput<typeof WorkSchema>;
export type TableFile = Pick<StoredWork["tables"][number], "name" | "base64">;
export type Work = Omit<StoredWork, "tables"> & { tables: TableFile[] };

/** A file or a link with more than this is better given to the command. */
export const MAX_BYTES = 32e6;

export function tableOfText(name: string, text: string): TableFile {
  return { name, base64: encode(text) };
}

/** A scenario as it stands in the file `name`, without its extension. */
export function workOfFile(name: string, content: string): Work {
  return { name, text: content.replaceAll("\r\n", "\n"), usesCrlf: content.includes("\r\n"), tables: [] };
}

export function fileContentOf({ text, usesCrlf }: Work): string {
  return usesCrlf ? text.replaceAll("\n", "\r\n") : text;
}

/** `work` with `tables` too, each in place of any that has its name. */
export function withTables(work: Work, tables: TableFile[]): Work {
  const kept = work.tables.filter((old) => tables.every((table) => table.name !== old.name));
  return { ...work, tables: [...kept, ...tables] };
}

/** The name of the table that a scenario means by `path`. */
export function fileName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/** Whether one of `paths` means `table`. */
export function isAmong(table: TableFile, paths: (string | undefined)[]): boolean {
  return paths.some((path) => fileName(path ?? "") === table.name);
}

export function isJson(text: string): boolean {
  return text.trimStart().startsWith("{");
}

export function isSameWork(one: Work, other: Work): boolean {
  return (
    one.text === other.text &&
    !one.usesCrlf === !other.usesCrlf &&
    JSON.stringify(one.tables) === JSON.stringify(other.tables)
  );
}

/** What a list calls it. It is found without the engine, so that the list shows even work that crashes that. */
export function titleOf(work: Work): string {
  const inToml = /^name *= *(?:"((?:\\.|[^"\\])*)"|'(.*?)')/m.exec(work.text.split(/^\[/m, 1)[0] ?? "");
  const inJson = /^\s*\{\s*"name"\s*:\s*"((?:\\.|[^"\\])*)"/.exec(work.text);
  const name = inToml?.[2] ?? (inToml ?? inJson)?.[1]?.replace(/\\(["\\])/g, "$1") ?? "";
  return name.trim() === "" ? work.name : name;
}
