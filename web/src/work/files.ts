// Opens what is dropped on the page, chosen or pasted: a scenario, tables, or both.

import { fromUint8Array } from "js-base64";

import type { Column, Edit, Outline } from "../engine/protocol";
import { ask } from "../engine/workers";
import { tell, warn, warnOf } from "../shell/messages";
import { editorTab, page } from "../shell/view";
import { editsApplied } from "./edits";
import { BLANK } from "./examples";
import { asOpened, change, open, UNDO, work } from "./history";
import { outline as openOutline } from "./outline";
import { readSaved, resumeTwin } from "./saved";
import { isAmong, MAX_BYTES, tableOfText, withTables, workOfFile, type TableFile, type Work } from "./work";

const PASTED_TABLE = "pasted.csv";

export async function openFiles(files: File[]): Promise<void> {
  const scenarios: Work[] = [];
  const tables: TableFile[] = [];
  for (const file of files) {
    const content = await read(file);
    if (!content) return;
    const reply = await ask({ kind: "open", file: content });
    if ("error" in reply) {
      warnOf(reply.error, `${content.name} was not opened.`);
      return;
    }
    if (reply.value === null) tables.push(content);
    else scenarios.push(workOfFile(stem(content.name), reply.value));
  }

  const [scenario, ...others] = scenarios;
  if (others.length > 0) {
    warn("Those are several scenarios. Open one at a time, with its tables.");
    return;
  }
  await editsApplied();
  if (scenario) await openScenario(await withItsSteps(withTables(scenario, tables)));
  else await addTables(tables);
}

/** A text with broken syntax, or with nothing of a scenario, may well be none. So it opens only at the user's wish. */
async function openScenario(scenario: Work): Promise<void> {
  const outline = await ask({ kind: "outline", work: scenario });
  const reply =
    "value" in outline && hasContent(outline.value) ? undefined : await ask({ kind: "review", work: scenario });
  const mistake = reply && "value" in reply ? reply.value.mistakes[0] : undefined;
  if (!mistake) return openAsSaved(scenario);
  const mendIt = (): void => {
    page.value = "scenario";
    editorTab.value = "text";
    open(asOpened(scenario, false));
  };
  const lead = `${scenario.name} was not opened${mistake.place ? `, because of ${mistake.place}` : ""}.`;
  warnOf(mistake, lead, { label: "Open it anyway", act: mendIt });
}

function hasContent({ heroes, vars, steps, tables }: Outline): boolean {
  const parts = [...heroes.map((hero) => hero.fields), vars, steps, tables];
  return parts.some((part) => Object.keys(part).length > 0);
}

/** A hero's file that comes with a table takes its steps from that. */
async function withItsSteps(scenario: Work): Promise<Work> {
  const [table] = scenario.tables;
  const reply = table && (await ask({ kind: "outline", work: scenario }));
  if (!table || !reply || "error" in reply) return scenario;
  const { steps, tables } = reply.value;
  const lacksSteps = steps.length === 0 && Object.keys(tables).length === 0;
  return (lacksSteps ? await withSteps(scenario, table, []) : undefined) ?? scenario;
}

async function openAsSaved(next: Work): Promise<void> {
  const { saved } = await readSaved();
  page.value = "scenario";
  open(resumeTwin(next, saved) ?? asOpened(next, true));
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
  const known = tables.filter((table) => isAmong(table, Object.values(outline?.tables ?? {})));
  const others = tables.filter((table) => !known.includes(table));
  const hasNewSteps = others.length > 0 && !known.some((table) => isAmong(table, [outline?.tables.steps]));
  if (hasNewSteps) return startScenario([...others, ...known], outline);

  page.value = "scenario";
  change(withTables(work.value, tables));
  tell(`Read ${known.map((table) => table.name).join(" and ")}.`, UNDO);
}

/** The first of `tables` has its steps. The open scenario lends all else, if it has an `outline`. */
async function startScenario(tables: TableFile[], outline: Outline | undefined): Promise<void> {
  const [first] = tables;
  if (!first) return;
  const { text, tables: earlier } = outline ? work.value : BLANK;
  const monsters = earlier.filter((table) => isAmong(table, [outline?.tables.monsters]));
  const name = stem(first.name);
  const base = withTables({ name, text, tables: monsters }, tables);
  const next = await withSteps(base, first, [{ kind: "set", path: ["name"], value: name }]);
  if (!next) return;
  await openAsSaved(next);
  editorTab.value = "form";
  tell(`${first.name} is the table of steps of a new scenario, with ${outline ? "the same" : "a new"} hero.`, UNDO);
}

/** The columns that the library would find, if it read `text` as the table of steps. */
export async function columnsOf(text: string): Promise<Column[]> {
  const scenario = JSON.stringify({ steps_file: PASTED_TABLE, columns: openOutline.last?.columns });
  const reply = await ask({ kind: "review", work: { name: "pasted", text: scenario, tables: [pastedTable(text)] } });
  return "value" in reply ? reply.value.readings.flatMap((reading) => reading.columns) : [];
}

/** With a byte-order mark it is read as UTF-8, whatever encoding the scenario names for another table. */
function pastedTable(text: string): TableFile {
  return tableOfText(PASTED_TABLE, `\ufeff${text}`);
}

/** Makes a table with a header the steps of the open scenario. */
export async function pasteTable(text: string): Promise<void> {
  await editsApplied();
  const table = pastedTable(text);
  const next = await withSteps(withTables(work.value, [table]), table, []);
  if (!next) return;
  change(next);
  tell("The rows of the pasted table have replaced the steps.", UNDO);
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
