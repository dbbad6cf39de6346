// Shows which column of a table is read as what, and lets the user say otherwise.

import type { JSX } from "preact";

import type { Column, Reading } from "../engine/protocol";
import { keysAt, labelOf } from "../engine/reference";
import { endGesture, type, typedAt } from "../work/edits";
import { change, work } from "../work/history";
import { fileName, withTables, type TableFile } from "../work/work";

/** Those in which spreadsheet programs save CSV. The library knows more. */
const ENCODINGS = [
  "utf-8",
  "utf-16",
  "cp949",
  "shift_jis",
  "gbk",
  "big5",
  "windows-1250",
  "windows-1251",
  "windows-1252",
];

interface Props {
  reading: Reading;
  /** Those of all tables, this one among them. */
  readings: Reading[];
}

export function Table({ reading, readings }: Props): JSX.Element {
  const file = work.value.tables.find((table) => table.name === fileName(reading.file));
  const update = (changes: Partial<TableFile>): void => {
    if (file) change(withTables(work.value, [{ ...file, ...changes }]));
  };
  // One workbook may hold both tables. Naming only one sheet would leave it open which of them is meant.
  const sheetsOf = (chosen: string): TableFile["sheets"] => {
    const inThisFile = readings.filter((other) => other.file === reading.file && other.sheet !== null);
    return { ...Object.fromEntries(inThisFile.map((other) => [other.role, other.sheet])), [reading.role]: chosen };
  };
  const title = `Table of ${reading.role}`;
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>
          {title} <small>{reading.file}</small>
        </h2>
        {reading.sheets.length > 0 ? (
          <Choice
            label="Sheet"
            none="Choose…"
            options={reading.sheets}
            chosen={reading.sheet}
            onChoose={(sheet) => sheet && update({ sheets: sheetsOf(sheet) })}
          />
        ) : (
          <Choice
            label="Encoding"
            none="Detect"
            options={ENCODINGS}
            chosen={file?.encoding ?? null}
            onChoose={(encoding) => update({ encoding })}
          />
        )}
      </div>
      {reading.columns.length > 0 && (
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
              <ColumnRow key={index} column={column} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

interface ChoiceProps {
  label: string;
  none: string;
  options: string[];
  chosen: string | null;
  onChoose: (option: string | undefined) => void;
}

function Choice({ label, none, options, chosen, onChoose }: ChoiceProps): JSX.Element {
  return (
    <label class="inline">
      <span>{label}</span>
      <select value={chosen ?? ""} onChange={(event) => onChoose(event.currentTarget.value || undefined)}>
        <option value="">{none}</option>
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

function ColumnRow({ column: { header, keys, cells } }: { column: Column }): JSX.Element {
  const path = ["headers", header];
  const [firstKey = "", ...otherKeys] = keys;
  const key = typedAt(path) ?? firstKey;
  const choose = (chosen: string): void => type(path, chosen, [{ kind: "read_as", header, key: chosen || null }]);
  return (
    <tr class={key === "" ? "unreached" : undefined}>
      <th scope="row">{header}</th>
      <td>{cells.filter(Boolean).join(", ")}</td>
      <td>
        <select
          aria-label={`Read ${header} as`}
          value={key}
          onChange={(event) => choose(event.currentTarget.value)}
          onBlur={endGesture}
        >
          <option value="">Not used</option>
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
