// Shows which column of a table is read as what, and lets the user say otherwise.

import type { JSX } from "preact";

import type { Column, Reading } from "../engine/protocol";
import { keysAt, labelOf } from "../engine/reference";
import { endGesture, type, typedAt } from "../work/edits";
import { work } from "../work/history";
import { columnOfGroups, namesTargets } from "../work/outline";
import { mistakes } from "./fault";

export function Columns({ reading }: { reading: Reading }): JSX.Element | null {
  if (reading.columns.length === 0) return null;
  return (
    <table class="columns">
      <thead>
        <tr>
          <th>Column</th>
          <th>First cells</th>
          <th>Read as</th>
        </tr>
      </thead>
      <tbody>
        {reading.columns.map((column, index) => (
          <ColumnRow key={index} column={column} isAsked={isAsked(reading, column)} />
        ))}
      </tbody>
    </table>
  );
}

/** Whether there is no answer until the user has said what `column` holds. */
function isAsked(reading: Reading, column: Column): boolean {
  return mistakes.value.some(
    ({ asked_column }) => asked_column?.[0] === reading.file && asked_column[1] === column.number,
  );
}

/** The value of a choice that is still to be made. With it, the key that is guessed can be chosen too. */
const UNCHOSEN = "?";

/** A column that holds no key may still make the groups, or give each a value. */
function roleWithoutAKey(header: string): string {
  const by = columnOfGroups.value;
  if (header === by) return "The groups";
  if (work.value.text.includes(`{${header}}`)) return `The value {${header}}`;
  return by !== undefined && namesTargets(header) ? "The target" : "Not used";
}

function ColumnRow({ column, isAsked }: { column: Column; isAsked: boolean }): JSX.Element {
  const { header, keys, cells } = column;
  const path = ["headers", header];
  const [firstKey = "", ...otherKeys] = keys;
  const key = typedAt(path) ?? (isAsked ? UNCHOSEN : firstKey);
  const choose = (chosen: string): void => {
    type(path, chosen, [{ kind: "read_as", header, key: chosen || null }]);
    endGesture();
  };
  return (
    <tr class={key === "" ? "unreached" : undefined}>
      <th scope="row">{header}</th>
      <td>{cells.filter(Boolean).join(", ")}</td>
      <td>
        <select aria-label={`Read ${header} as`} value={key} onChange={(event) => choose(event.currentTarget.value)}>
          {isAsked && (
            <option value={UNCHOSEN} disabled>
              Choose…
            </option>
          )}
          <option value="">{roleWithoutAKey(header)}</option>
          {keysAt(["columns"]).map((option) => (
            <option key={option} value={option}>
              {labelOf(option)}
            </option>
          ))}
        </select>
        {otherKeys.length > 0 && <small>and {otherKeys.map(labelOf).join(", ")}</small>}
      </td>
    </tr>
  );
}
