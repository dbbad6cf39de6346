// Cells that are pasted from a spreadsheet.

import { tsvParseRows } from "d3-dsv";

import { warn } from "../shell/messages";
import { apply, ofSteps, setOrClear } from "../work/edits";
import { countKnownTitles, pasteTable } from "../work/files";

/** One known title may be a step's name, such as "Heal". */
const TITLES_OF_A_HEADER = 2;

export function isSeveralCells(text: string): boolean {
  return /[\t\r\n]/.test(text);
}

/** Pastes `text` with its first cell at `row` under the first of `keys`, unless it is a table with a header. */
export async function pasteCells(text: string, row: number, keys: string[]): Promise<void> {
  const rows = tsvParseRows(text);
  const mayHaveHeader = rows.length > 1;
  if (mayHaveHeader && (await countKnownTitles(text)) >= TITLES_OF_A_HEADER) return pasteTable(text);
  if (keys[0] === "name" && looksLikeHeader(rows)) return pasteTable(text);
  if (rows.some((cells) => cells.slice(keys.length).some((cell) => cell.trim() !== ""))) {
    warn("The pasted cells reach past the last column. Add columns, or copy the header too, which then names them.");
    return;
  }
  const edits = rows.flatMap((cells, offset) =>
    keys
      .slice(0, cells.length)
      .map((key, column) => setOrClear(["step", row + offset, key], cells[column]?.trim() ?? "")),
  );
  // The engine is quickest with edits of one kind together.
  edits.sort((one, other) => other.kind.localeCompare(one.kind));
  apply(ofSteps(edits), { news: rows.length > 1 ? `Pasted ${rows.length} rows.` : undefined });
}

/** Whether the first row has only words, though the library knows none as a title, and numbers stand under them. */
function looksLikeHeader([first = [], ...rest]: string[][]): boolean {
  const isWords = (cell: string): boolean => /^[\p{L} _]+$/u.test(cell);
  return first.length > 1 && first.every(isWords) && rest.some((cells) => cells.some((cell) => /^\d/.test(cell)));
}
