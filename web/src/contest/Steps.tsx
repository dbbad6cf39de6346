// The library's steps. As text in columns they are too wide for a phone, and in a table their words can wrap.

import type { JSX } from "preact";

import type { ContestSteps } from "../engine/protocol";

export function Steps({ steps, title }: { steps: ContestSteps; title: string }): JSX.Element {
  const { columns, rows, note } = steps.table;
  const headings = columns.map(({ heading }) => heading);
  const rowOf = (cells: string[], Cell: "th" | "td", key?: number): JSX.Element => (
    <tr key={key}>
      {cells.map((cell, column) => (
        <Cell key={column} class={columns[column]?.holds_words ? "words" : undefined}>
          {cell}
        </Cell>
      ))}
    </tr>
  );
  return (
    <>
      <p class="lead">{steps.lead}</p>
      {(rows.length > 0 || note) && (
        <div class="panel scroll" role="region" aria-label={title} tabIndex={0}>
          <table>
            <thead>{rowOf(headings, "th")}</thead>
            <tbody>{rows.map((cells, row) => rowOf(cells, "td", row))}</tbody>
          </table>
          {note && <p class="caption">{note}</p>}
        </div>
      )}
    </>
  );
}
