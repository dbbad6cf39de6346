// Opens what is dropped on the page, chosen or pasted: a scenario, tables, or both.

import { fromUint8Array } from "js-base64";

import type { Edit, Outline } from "../engine/protocol";
import { ask } from "../engine/workers";
import { tell, warn, warnOf } from "../shell/messages";
import { editorTab, page } from "../shell/view";
import { BLANK } from "./examples";
import { asOpened, change, open, UNDO, work } from "./history";
import { fileName, MAX_BYTES, tableOfText, withTables, type TableFile, type Work } from "./work";

const PASTED_TABLE = "pasted.csv";

export async function openFiles(files: File[]): Promise<void> {
  const scenarios: Work[] = [];
  const tables: TableFile[] = [];
  for (const file of files) {
    const content = await read(file);
    if (!content) return;
    const reply = await ask({ kind: "open", file: content });
    if ("error" in reply) {
      warnOf(reply.error);
      return;
    }
    if (reply.value === null) tables.push(content);
    else scenarios.push({ name: stem(content.name), text: reply.value, tables: [] });
  }

  const [scenario, ...others] = scenarios;
  if (others.length > 0) {
    warn("Those are several scenarios. Open one at a time, with its tables.");
    return;
  }
  page.value = "scenario";
  if (scenario) open(asOpened(withTables(scenario, tables), true));
  else await addTables(tables);
}

async function read(file: File): Promise<TableFile | undefined> {
  if (file.size > MAX_BYTES) {
    warn(`${file.name} is past the page's limit of ${MAX_BYTES / 1e6} MB. The command takes larger files.`);
    return undefined;
  }
  try {
    return { name: file.name.normalize(), base64: fromUint8Array(new Uint8Array(await file.arrayBuffer())) };
  } catch {
    warn(`${file.name} cannot be read. If it is a folder, choose the files in it.`);
    return undefined;
  }
}

/** Tables that the scenario names are for that. Any other makes a new scenario. */
async function addTables(tables: TableFile[]): Promise<void> {
  const reply = await ask({ kind: "outline", work: work.value });
  const outline = "value" in reply ? reply.value : undefined;
  const named = Object.values(outline?.tables ?? {}).map(fileName);
  if (!tables.some((table) => named.includes(table.name))) return startScenario(tables, outline);

  // A new version of a table is read as the old one was.
  const withChoices = (table: TableFile): TableFile => ({
    ...work.value.tables.find((old) => old.name === table.name),
    ...table,
  });
  change(withTables(work.value, tables.map(withChoices)));
  tell(`Read ${tables.map((table) => table.name).join(" and ")}.`, UNDO);
}

/** The first of `tables` has its steps. The open scenario lends its hero and monsters, if it has an `outline`. */
async function startScenario(tables: TableFile[], outline: Outline | undefined): Promise<void> {
  const [first] = tables;
  if (!first) return;
  const { text, tables: earlier } = outline ? work.value : BLANK;
  const monsters = earlier.filter((table) => table.name === fileName(outline?.tables.monsters ?? ""));
  const name = stem(first.name);
  const base = withTables({ name, text, tables: monsters }, tables);
  const next = await withSteps(base, first, [{ kind: "set", path: ["name"], value: name }]);
  if (!next) return;
  open(asOpened(next, true));
  editorTab.value = "form";
  tell(`${first.name} is the table of steps of a new scenario, with ${outline ? "the same" : "a new"} hero.`, UNDO);
}

/** How many columns the library knows by their titles, if it reads `text` as a table. */
export async function countKnownTitles(text: string): Promise<number> {
  const alone = { name: "pasted", text: `steps_file = "${PASTED_TABLE}"`, tables: [tableOfText(PASTED_TABLE, text)] };
  const reply = await ask({ kind: "tables", work: alone });
  const columns = "value" in reply ? reply.value.readings.flatMap((reading) => reading.columns) : [];
  return columns.filter((column) => column.keys.length > 0).length;
}

/** Makes a table with a header the steps of the open scenario. */
export async function pasteTable(text: string): Promise<void> {
  const table = tableOfText(PASTED_TABLE, text);
  const next = await withSteps(withTables(work.value, [table]), table, []);
  if (!next) return;
  change(next);
  tell("The pasted table has a header, so its rows have replaced the steps.", UNDO);
}

async function withSteps(base: Work, table: TableFile, edits: Edit[]): Promise<Work | undefined> {
  const reply = await ask({ kind: "edit", work: base, edits: [...edits, { kind: "use_table", file: table.name }] });
  if ("value" in reply) return { ...base, text: reply.value };
  warnOf(reply.error);
  return undefined;
}

function stem(name: string): string {
  return name.replace(/(?<=.)\.[^.]*$/, "");
}
