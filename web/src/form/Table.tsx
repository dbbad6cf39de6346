// Shows which column of a table is read as what, and lets the user say otherwise.

import type { JSX } from "preact";

import type { Column, Reading } from "../engine/protocol";
import { keysAt, labelOf } from "../engine/reference";
import { mainAnswer } from "../results/answers";
import { apply, endGesture, setOrClear, type, typedAt } from "../work/edits";
import { change, work } from "../work/history";
import { outline } from "../work/outline";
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
  const title = `Table of ${reading.role}`;
  const files = work.value.tables.filter((table) => readings.some((other) => isOf(other, table)));
  const update = (changes: (table: TableFile) => Partial<TableFile>): void =>
    change(
      withTables(
        work.value,
        files.map((table) => ({ ...table, ...changes(table) })),
      ),
    );
  // The library gives a sheet's name to the first workbook that has such a sheet, so every table's sheet is named.
  const chooseSheet = (chosen: string | undefined): void => {
    const sheetOf = (other: Reading) => [other.role, (other === reading ? chosen : other.sheet) ?? undefined] as const;
    update((table) => ({ sheets: Object.fromEntries(readings.filter((other) => isOf(other, table)).map(sheetOf)) }));
  };
  // It has one encoding for all text tables.
  const encoding = files.find((table) => table.encoding !== undefined)?.encoding ?? null;
  const chooseEncoding = (chosen: string | undefined): void =>
    update((table) => ({
      encoding: readings.some((other) => isOf(other, table) && other.sheets.length === 0) ? chosen : undefined,
    }));
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>
          {title} <small>{reading.file}</small>
        </h2>
        {reading.sheets.length > 0 ? (
          <>
            <Choice
              label="Sheet"
              none="Choose…"
              options={reading.sheets}
              chosen={reading.sheet}
              onChoose={chooseSheet}
            />
            <HiddenRows />
          </>
        ) : (
          <Choice label="Encoding" none="Detect" options={ENCODINGS} chosen={encoding} onChoose={chooseEncoding} />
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
              <ColumnRow key={index} column={column} isAsked={isAsked(reading, column)} />
            ))}
          </tbody>
        </table>
      )}
      {readings.every((other) => other.role !== "monsters") && <MonsterOffers reading={reading} />}
    </section>
  );
}

/** What becomes of the rows that a workbook hides or filters out. It is a key of the scenario. */
function HiddenRows(): JSX.Element {
  const written = outline.last?.rest.hidden_rows;
  const chosen = typeof written === "string" ? written : null;
  const choose = (choice: string | undefined): void => apply([setOrClear(["hidden_rows"], choice ?? "")]);
  return <Choice label="Hidden rows" none="Ask" options={["use", "skip"]} chosen={chosen} onChoose={choose} />;
}

/** Whether there is no answer until the user has said what `column` holds. */
function isAsked(reading: Reading, column: Column): boolean {
  const [file, number] = mainAnswer.error?.asked_column ?? [];
  return file === reading.file && number === column.number;
}

function isOf(reading: Reading, table: TableFile): boolean {
  return fileName(reading.file) === table.name;
}

/** Steps may only name their monsters, whose stats are then on another sheet or in another table. */
function MonsterOffers({ reading }: { reading: Reading }): JSX.Element {
  const candidates = work.value.tables.filter((table) => !isOf(reading, table) || reading.sheets.length > 1);
  return (
    <div class="buttons">
      {candidates.map((table) => (
        <button key={table.name} onClick={() => apply([{ kind: "set", path: ["monsters_file"], value: table.name }])}>
          Take monsters from {isOf(reading, table) ? "another sheet" : table.name}
        </button>
      ))}
    </div>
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

/** The value of a choice that is still to be made. With it, the key that is guessed can be chosen too. */
const UNCHOSEN = "?";

function ColumnRow({ column, isAsked }: { column: Column; isAsked: boolean }): JSX.Element {
  const { header, keys, cells } = column;
  const path = ["headers", header];
  const [firstKey = "", ...otherKeys] = keys;
  const key = typedAt(path) ?? (isAsked ? UNCHOSEN : firstKey);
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
          {isAsked && (
            <option value={UNCHOSEN} disabled>
              Choose…
            </option>
          )}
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
