// The library's table of steps. As text in columns it is too wide for a phone, and as a table its words can wrap.

import type { JSX } from "preact";

/** The library parts two columns by three spaces, and no cell has as many. */
const COLUMN = /x+(?: {1,2}x+)*/g;

export function StepsTable({ text, label }: { text: string; label: string }): JSX.Element {
  const lines = text.trimEnd().split("\n");
  const note = lines.at(-1)?.endsWith(".") ? lines.pop() : undefined;
  const width = Math.max(...lines.map((line) => line.length));
  const filled = Array.from({ length: width }, (_, index) => (lines.some((line) => line[index]?.trim()) ? "x" : " "));
  const columns = [...filled.join("").matchAll(COLUMN)];
  const [header = [], ...rows] = lines.map((line) =>
    columns.map(({ index, 0: { length } }) => line.slice(index, index + length)),
  );
  // The library aligns words on the left.
  const classOf = (column: number) => (/^(step|event)?$/.test(header[column]?.trim() ?? "") ? "words" : undefined);
  const rowOf = (cells: string[], Cell: "th" | "td", key?: number): JSX.Element => (
    <tr key={key}>
      {cells.map((cell, column) => (
        <Cell key={column} class={classOf(column)}>
          {cell.trim()}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div class="panel scroll" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>{rowOf(header, "th")}</thead>
        <tbody>{rows.map((cells, row) => rowOf(cells, "td", row))}</tbody>
      </table>
      {note && <p class="caption">{note}</p>}
    </div>
  );
}
