// Cells that are pasted from a spreadsheet.

import { signal } from "@preact/signals";
import { tsvParseRows } from "d3-dsv";

import type { Edit } from "../engine/protocol";
import { warn } from "../shell/messages";
import { apply, ofSteps, setOrClear } from "../work/edits";
import { columnsOf, pasteTable } from "../work/files";
import { steps } from "../work/outline";

/** One known title may be a step's name, such as "Heal". */
const TITLES_OF_A_HEADER = 2;

/** A paste whose first row may be a header or a step, and what to do in either case. */
export const doubtfulPaste = signal<{ firstRow: string[]; asCells: () => void; asTable: () => void } | undefined>(
  undefined,
);

export function isSeveralCells(text: string): boolean {
  return /[\t\r\n]/.test(text);
}

/** Pastes `text` with its first cell at `row` under the first of `keys`, unless it is a table with a header. */
export async function pasteCells(text: string, row: number, keys: string[]): Promise<void> {
  const rows = tsvParseRows(text);
  const asCells = (): void => fillCells(rows, row, keys);
  const kind = await kindOf(text, rows, keys[0] === "name");
  if (kind === "cells") asCells();
  else if (kind === "table") await pasteTable(text);
  else doubtfulPaste.value = { firstRow: rows[0] ?? [], asCells, asTable: () => void pasteTable(text) };
}

async function kindOf(text: string, rows: string[][], isUnderName: boolean): Promise<"cells" | "table" | "either"> {
  const [firstRow = [], ...others] = rows;
  if (others.length === 0) return "cells";
  const known = (await columnsOf(text)).filter((column) => column.keys.length > 0);
  const hasAHeader = known.length >= TITLES_OF_A_HEADER && known.some((column) => column.cells.some(isFigure));
  if (firstRow.some(isFigure)) return hasAHeader ? "either" : "cells";
  if (hasAHeader) return "table";
  // Under any other column, words over figures are vars.
  const isOverFigures = (cell: string, column: number) =>
    cell !== "" && others.some((cells) => isFigure(cells[column]));
  return known.length > 0 || (isUnderName && firstRow.some(isOverFigures)) ? "either" : "cells";
}

/** A number or dice, and not a title that starts with a digit, such as "1st floor". */
function isFigure(cell: string | undefined): boolean {
  return /^\s*[-+]?\d[\d\s.,:%dD+*/~-]*$/.test(cell ?? "");
}

function fillCells(rows: string[][], row: number, keys: string[]): void {
  if (rows.some((cells) => cells.slice(keys.length).some((cell) => cell.trim() !== ""))) {
    warn("The pasted cells reach past the last column. Add columns, or copy the header too, which then names them.");
    return;
  }
  const editsOf = (index: number, key: string, cell: string): Edit[] => {
    // No cell of a spreadsheet can hold tables, so an empty one does not mean to delete them.
    const holdsTables = typeof steps.value?.[index]?.[key] === "number";
    return holdsTables && cell === "" ? [] : [setOrClear(["step", index, key], cell)];
  };
  const edits = rows.flatMap((cells, offset) =>
    keys.slice(0, cells.length).flatMap((key, column) => editsOf(row + offset, key, asTyped(cells[column] ?? ""))),
  );
  // The engine is quickest with edits of one kind together.
  edits.sort((one, other) => other.kind.localeCompare(one.kind));
  apply(ofSteps(edits), { news: rows.length > 1 ? `Pasted ${rows.length} rows.` : undefined });
}

/** In many countries a spreadsheet writes a thousand as 1.000. The mark makes that a mistake to be mended, as in a table. */
function asTyped(cell: string): string {
  return cell.trim().replace(/^[1-9]\d{0,2}\.\d{3}$/, "$&?");
}
