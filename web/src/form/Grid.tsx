// The steps as a grid of fields. Only the rows in view are in the page, so thousands cost no more than ten.
//
// Grid libraries edit a cell in a mode of their own, and tell of it when the cursor leaves. Here each keystroke needs an
// answer, and each cell a label and the phone's own keyboard.

import { useSignal, useSignalEffect, type Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Fields } from "../engine/protocol";
import { isTrigger, labelOf, schemaAt } from "../engine/reference";
import { sought } from "../shell/view";
import { hasMistakeWithin, mistakeAt } from "./fault";
import { fieldId, Input } from "./Input";
import { InText } from "./InText";
import { rulesOf } from "./Monsters";
import { isSeveralCells, pasteCells } from "./paste";

/** The last column, which is no key: it tells what the card of each step holds. */
export const RULES = "rules";

const ROW_PIXELS = 34;
/** The grid is this many rows high at most, and then scrolls. */
const ROWS_IN_VIEW = 12;
/** Rows that are drawn beyond those in view, so that quick scrolling shows no gap. */
const SPARE_ROWS = 6;
/** The rows by which a column's width is judged. */
const SAMPLED_ROWS = 100;
const WIDEST_CHARACTERS = 40;
/** The first column, of names, stays in view. So it must leave room for the others on a phone. */
const WIDEST_NAME = "min(28ch, 30vw)";
/** The padding and the border of a cell, and room for the cursor. */
const CELL_MARGINS = "19px";

const ROWS_BY_KEY: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  Enter: 1,
  PageUp: -ROWS_IN_VIEW,
  PageDown: ROWS_IN_VIEW,
};

interface Props {
  steps: Fields[];
  keys: string[];
  /** The index of the row that the keyboard and the buttons act on. One past the steps is the row for a new one. */
  current: Signal<number>;
}

/** `onLeave` is for the Escape key, since Tab leads on from row to row. */
export function Grid({ steps, keys, current, onLeave }: Props & { onLeave: () => void }): JSX.Element {
  const grid = useRef<HTMLDivElement>(null);
  const firstInView = useSignal(0);
  const currentRow = Math.min(current.value, steps.length);
  useSignalEffect(() => {
    const [table, row] = sought.value && "path" in sought.value ? sought.value.path : [];
    if (table === "step" && typeof row === "number") current.value = row;
  });

  useLayoutEffect(() => {
    if (grid.current) scrollToRow(grid.current, currentRow);
  }, [currentRow]);

  const first = Math.max(0, firstInView.value - SPARE_ROWS);
  const last = Math.min(steps.length, firstInView.value + ROWS_IN_VIEW + SPARE_ROWS);
  const inView = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  // The current row stays in the page wherever it is scrolled, so that it keeps the focus.
  const rows = [...new Set([...inView, currentRow])].sort((one, other) => one - other);

  const style = {
    "--name-width": `min(${leastWidth("name", steps)}, ${WIDEST_NAME})`,
    "--columns": keys
      .slice(1)
      .map((key) => `minmax(${leastWidth(key, steps)}, ${characters(key, steps)}fr)`)
      .join(" "),
    "--row": `${ROW_PIXELS}px`,
    "--rows-in-view": ROWS_IN_VIEW,
  };
  return (
    <div
      ref={grid}
      class="steps"
      role="grid"
      aria-label="Steps"
      aria-rowcount={steps.length + 2}
      style={style}
      onKeyDown={(event) => event.key === "Escape" && !event.isComposing && onLeave()}
      onScroll={(event) => (firstInView.value = Math.floor(event.currentTarget.scrollTop / ROW_PIXELS))}
    >
      <div class="row head" role="row" aria-rowindex={1}>
        <span role="columnheader">#</span>
        {keys.map((key) => (
          <span key={key} role="columnheader" title={schemaAt(["step", key])?.description?.replaceAll("`", "")}>
            {labelOf(key)}
          </span>
        ))}
      </div>
      <div class="rows" role="rowgroup" style={{ height: `${(steps.length + 1) * ROW_PIXELS}px` }}>
        {rows.map((row) => (
          <Row key={row} row={row} keys={keys} steps={steps} isCurrent={row === currentRow} current={current} />
        ))}
      </div>
    </div>
  );
}

function characters(key: string, steps: Fields[]): number {
  const lengths = steps
    .slice(0, SAMPLED_ROWS)
    .map((step, row) => String(key === RULES ? rulesOf(step, row) : (step[key] ?? "")).length);
  return Math.min(WIDEST_CHARACTERS, Math.max(key === "name" ? 9 : 3, labelOf(key).length - 1, ...lengths));
}

function leastWidth(key: string, steps: Fields[]): string {
  return `calc(${characters(key, steps)}ch + ${CELL_MARGINS})`;
}

/** By as little as it takes. The header covers the first row of the view. */
function scrollToRow(grid: HTMLElement, row: number): void {
  const top = row * ROW_PIXELS;
  grid.scrollTop = Math.min(top, Math.max(grid.scrollTop, top + 2 * ROW_PIXELS - grid.clientHeight));
}

function Row({ row, keys, steps, isCurrent, current }: Props & { row: number; isCurrent: boolean }): JSX.Element {
  const isNew = row === steps.length;
  const onKeyDown = (event: KeyboardEvent, column: number): void => {
    const input = event.target instanceof HTMLInputElement ? event.target : undefined;
    if (event.isComposing || (event.key === "Enter" && !input)) return;
    const [nextRow, nextColumn] = cellAfter(event, input, [row, column], [steps.length, keys.length - 1]);
    const nextKey = keys[nextColumn];
    if (nextKey === undefined || (nextRow === row && nextColumn === column)) return;
    event.preventDefault();

    sought.value = { path: ["step", nextRow, nextKey] };
  };
  const onPaste = (event: ClipboardEvent, column: number): void => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!isSeveralCells(text)) return;
    event.preventDefault();
    void pasteCells(
      text,
      row,
      keys.slice(column).filter((key) => key !== RULES),
    );
  };
  return (
    <div
      class={`row${isCurrent ? " current" : ""}${mistakeAt(["step", row]) ? " faulty" : ""}`}
      role="row"
      aria-rowindex={row + 2}
      style={{ top: `${row * ROW_PIXELS}px` }}
      onFocusIn={() => (current.value = row)}
      onClick={() => (current.value = row)}
    >
      <span role="rowheader">{isNew ? "+" : row + 1}</span>
      {keys.map((key, column) => (
        <span
          key={key}
          role="gridcell"
          onKeyDown={(event) => onKeyDown(event, column)}
          onPaste={(event) => onPaste(event, column)}
        >
          {key === RULES ? (
            <RulesCell row={row} step={steps[row] ?? {}} tabIndex={isCurrent ? 0 : -1} />
          ) : (
            <Cell row={row} name={key} value={steps[row]?.[key] ?? ""} isNew={isNew} tabIndex={isCurrent ? 0 : -1} />
          )}
        </span>
      ))}
    </div>
  );
}

type Position = [row: number, column: number];

/** Where a key leads from `cell`. Tab goes on in the next row, and leaves the grid only at its first and its `last` cell. */
function cellAfter(
  event: KeyboardEvent,
  input: HTMLInputElement | undefined,
  cell: Position,
  last: Position,
): Position {
  const [[row, column], [lastRow, lastColumn]] = [cell, last];
  if (event.key !== "Tab") {
    return [Math.max(0, Math.min(lastRow, row + (ROWS_BY_KEY[event.key] ?? 0))), column + sidewaysStep(event, input)];
  }
  if (event.shiftKey) return column === 0 && row > 0 ? [row - 1, lastColumn] : cell;
  return column === lastColumn && row < lastRow ? [row + 1, 0] : cell;
}

/** An arrow leaves a cell only from that end of its text. */
function sidewaysStep(event: KeyboardEvent, input: HTMLInputElement | undefined): number {
  if (event.shiftKey) return 0;
  if (event.key === "ArrowLeft" && (input?.selectionEnd ?? 0) === 0) return -1;
  if (event.key === "ArrowRight" && (!input || input.selectionStart === input.value.length)) return 1;
  return 0;
}

interface CellProps {
  row: number;
  name: string;
  value: string | number;
  isNew: boolean;
  tabIndex: number;
}

function Cell({ row, name, value, isNew, tabIndex }: CellProps): JSX.Element {
  const path = ["step", row, name];
  if (typeof value === "number" || value.includes("\n")) return <InText path={path} tabIndex={tabIndex} />;
  return (
    <Input
      path={path}
      value={value}
      label={`${labelOf(name)}, step ${row + 1}`}
      placeholder={isNew && name === "name" ? "New step" : undefined}
      tabIndex={tabIndex}
    />
  );
}

/** Leads to the card of its step. */
function RulesCell({ row, step, tabIndex }: { row: number; step: Fields; tabIndex: number }): JSX.Element {
  const rules = rulesOf(step, row);
  const isInTheCard = (key: string): boolean => isTrigger(key) || key === "move" || key === "pack";
  const isFaulty = rules !== "" && hasMistakeWithin(["step", row], isInTheCard);
  const showCard = (): void => {
    // The card follows the current row, which this click has only just chosen.
    requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(".row-actions + .fighter :is(input, textarea)")?.focus(),
    );
  };
  return (
    <button
      id={fieldId(["step", row, RULES])}
      class={isFaulty ? "link faulty" : "link"}
      aria-label={`Rules, step ${row + 1}: ${rules || "none"}`}
      tabIndex={tabIndex}
      onClick={showCard}
    >
      {rules}
    </button>
  );
}
