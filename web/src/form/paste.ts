// Cells that are pasted from a spreadsheet.

import { tsvParseRows } from "d3-dsv";

import { warn } from "../shell/messages";
import { apply, ofSteps, setOrClear } from "../work/edits";
import { pasteTable } from "../work/files";

/** Pastes `text` with its first cell at `row` under the first of `keys`. False if it is just one value. */
export function pasteCells(text: string, row: number, keys: string[]): boolean {
  if (!/[\t\r\n]/.test(text)) return false;
  const rows = tsvParseRows(text).filter((cells) => cells.some((cell) => cell.trim() !== ""));
  if (hasHeader(rows)) {
    void pasteTable(text);
    return true;
  }
  if (rows.some((cells) => cells.slice(keys.length).some((cell) => cell.trim() !== ""))) {
    warn("The pasted cells reach past the last column. Add columns, or copy the header too, which then names them.");
    return true;
  }
  const edits = rows.flatMap((cells, offset) =>
    keys
      .slice(0, cells.length)
      .map((key, column) => setOrClear(["step", row + offset, key], cells[column]?.trim() ?? "")),
  );
  // The engine is quickest with edits of one kind together.
  edits.sort((one, other) => other.kind.localeCompare(one.kind));
  apply(ofSteps(edits), { news: rows.length > 1 ? `Pasted ${rows.length} rows.` : undefined });
  return true;
}

/** A header has several words and no number, and some row under it has a number. */
function hasHeader([first = [], ...rest]: string[][]): boolean {
  const isAmount = (cell: string): boolean => /^\s*[-+.]?\d|^d\d/.test(cell);
  const titles = first.filter((cell) => cell.trim() !== "");
  return titles.length > 1 && !titles.some(isAmount) && rest.some((cells) => cells.some(isAmount));
}
