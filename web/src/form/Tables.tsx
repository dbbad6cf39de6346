// The tables of the scenario: how each is read, and those that are kept but not used.

import type { JSX } from "preact";

import type { Edit, Fields, Outline, Reading, Role } from "../engine/protocol";
import { labelOf } from "../engine/reference";
import { onFirstClick } from "../shell/clicks";
import { apply, setOrClear } from "../work/edits";
import { work } from "../work/history";
import { review } from "../work/outline";
import { fileName, isAmong } from "../work/work";
import { Columns } from "./Columns";
import { mistakes } from "./fault";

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

export function Tables({ outline }: { outline: Outline }): JSX.Element {
  const named = Object.entries(outline.tables) as [Role, string][];
  const unused = work.value.tables.filter((table) => !isAmong(table, Object.values(outline.tables)));
  return (
    <>
      {named.map(([role, path]) => (
        <Table key={role} role={role} path={path} outline={outline} />
      ))}
      {unused.length > 0 && (
        <section aria-label="Tables that are not used">
          {unused.map(({ name }) => (
            <Removable
              key={name}
              name={name}
              words={`${name} is kept with the scenario, and not used.`}
              remove={() => removeFile(name, [])}
            />
          ))}
        </section>
      )}
    </>
  );
}

function removeFile(name: string, edits: Edit[]): void {
  apply(edits, { tables: work.value.tables.filter((table) => table.name !== name), news: `Removed ${name}.` });
}

function Table({ role, path, outline }: { role: Role; path: string; outline: Outline }): JSX.Element {
  const title = `Table of ${role}`;
  const readings = review.last?.readings ?? [];
  const reading = readings.find((candidate) => candidate.role === role);
  const remove = (): void => {
    const edits: Edit[] = [{ kind: "remove_table", role }];
    const hasBothRoles = outline.tables.steps === outline.tables.monsters;
    if (hasBothRoles) apply(edits, { news: `Removed the table of ${role}.` });
    else removeFile(fileName(path), edits);
  };
  return (
    <section aria-label={title}>
      <div class="heading">
        <h2>
          {title} <small>{path}</small>
        </h2>
        <button class="quiet" aria-label={`Remove the table of ${role}`} onClick={onFirstClick(remove)}>
          Remove
        </button>
      </div>
      {reading && <FileChoices reading={reading} written={outline.rest} />}
      {role === Object.keys(outline.tables)[0] && <WrittenChoices outline={outline} readings={readings} />}
      {reading && <Columns reading={reading} />}
      {role === "steps" && outline.rest.by !== undefined && (
        <p class="caption">To change the rows of a campaign, save its sheet and drop that on this page again.</p>
      )}
      {reading && outline.tables.monsters === undefined && <MonsterOffers reading={reading} />}
    </section>
  );
}

/** Each is a key of the scenario, whose values are `written`. */
function FileChoices({ reading, written }: { reading: Reading; written: Fields }): JSX.Element {
  const { role, sheets, sheet } = reading;
  const headers = reading.columns.map(({ header }) => header);
  return (
    <div class="file-choices">
      {sheets.length > 0 ? (
        <>
          <Choice label="Sheet" name={`${role}_sheet`} none="Choose…" options={sheets} chosen={sheet} />
          <Choice
            label="Hidden rows"
            name="hidden_rows"
            none="Ask"
            options={["use", "skip"]}
            chosen={written.hidden_rows}
          />
        </>
      ) : (
        <Choice label="Encoding" name="encoding" none="Detect" options={ENCODINGS} chosen={written.encoding} />
      )}
      {role === "steps" && (
        <Choice label="A scenario for each" name="by" none="No column" options={headers} chosen={written.by} />
      )}
    </div>
  );
}

/** The entries of `[where]`, and those of `[columns]` that no column shows: templates, and headers that are not there. */
function WrittenChoices({ outline, readings }: { outline: Outline; readings: Reading[] }): JSX.Element {
  const headers = readings.flatMap(({ columns }) => columns.map(({ header }) => header));
  const unshown = Object.entries(outline.columns).filter(
    ([, title]) => title !== "" && !headers.includes(String(title)),
  );
  const entry = (table: string, key: string, words: string): JSX.Element => (
    <Removable
      key={`${table} ${key}`}
      name={`the choice of ${key}`}
      words={words}
      isFaulty={mistakes.value.some(({ summary }) => summary.startsWith(`[${table}]`) && summary.includes(key))}
      remove={() => apply([{ kind: "clear", path: [table, key] }], { news: `Removed the choice of ${key}.` })}
    />
  );
  return (
    <>
      {readings.length > 0 &&
        unshown.map(([key, title]) => entry("columns", key, `${labelOf(key)} comes from “${title}”.`))}
      {Object.entries(outline.filters).map(([header, value]) =>
        entry("where", header, `Only the rows with “${value}” under “${header}” are steps.`),
      )}
    </>
  );
}

interface RemovableProps {
  name: string;
  words: string;
  isFaulty?: boolean;
  remove: () => void;
}

function Removable({ name, words, isFaulty, remove }: RemovableProps): JSX.Element {
  return (
    <div class="heading removable">
      <span class={isFaulty ? "caption faulty" : "caption"}>{words}</span>
      <button class="quiet" aria-label={`Remove ${name}`} onClick={onFirstClick(remove)}>
        Remove
      </button>
    </div>
  );
}

/** Steps may only name their monsters, whose stats are then on another sheet or in another table. */
function MonsterOffers({ reading }: { reading: Reading }): JSX.Element {
  const own = fileName(reading.file);
  const candidates = work.value.tables.filter(({ name }) => name !== own || reading.sheets.length > 1);
  return (
    <div class="buttons">
      {candidates.map(({ name }) => (
        <button key={name} onClick={() => apply([{ kind: "set", path: ["monsters_file"], value: name }])}>
          Take monsters from {name === own ? "another sheet" : name}
        </button>
      ))}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  /** That of its key. */
  name: string;
  none: string;
  options: string[];
  chosen: string | number | null | undefined;
}

function Choice({ label, name, none, options, chosen }: ChoiceProps): JSX.Element {
  const value = String(chosen ?? "");
  return (
    <label class="inline">
      <span>{label}</span>
      <select value={value} onChange={(event) => apply([setOrClear([name], event.currentTarget.value)])}>
        {[...new Set(["", ...options, value])].map((option) => (
          <option key={option} value={option}>
            {option || none}
          </option>
        ))}
      </select>
    </label>
  );
}
