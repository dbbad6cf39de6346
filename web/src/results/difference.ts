// How two variants differ, in their answers and in their values.

import { diffArrays } from "diff";

import type { AskedWork, Field, Fields, Fighter, Figures, Outline } from "../engine/protocol";
import { labelOf } from "../engine/reference";

/** The engine's figures are within this share of the truth, so a smaller difference may be only rounding. */
const RELATIVE_ERROR = 1e-9;

const SIGNED = new Intl.NumberFormat("en", { signDisplay: "always", maximumFractionDigits: 1 });
/** For a difference that one decimal would show as 0. */
const SIGNED_SMALL = new Intl.NumberFormat("en", { signDisplay: "always", maximumSignificantDigits: 1 });
/** Even that would be a row of zeros below this. */
const LEAST_SHOWN = 0.0001;

/** With more rows gained and lost, it is another list, and matching them would be slow. */
const MOST_CHANGED_ROWS = 500;

/** Such as `+9.4 points of survival, +2.1 HP left`. */
export function differenceInWords(before: Figures, now: Figures): string {
  const points = signed(100 * before.survival, 100 * now.survival);
  const hp = before.hp === null || now.hp === null ? undefined : signed(before.hp, now.hp);
  const parts = [points && `${points} points of survival`, hp && `${hp} HP left`].filter(Boolean);
  const doubt = before.is_exact && now.is_exact ? "" : " (not exact)";
  return (parts.join(", ") || "no difference") + doubt;
}

function signed(before: number, now: number): string | undefined {
  const difference = now - before;
  const size = Math.abs(difference);
  if (
    size <= RELATIVE_ERROR * Math.max(before, now) &&
    !(Number.isInteger(before) && Number.isInteger(now) && size > 0)
  ) {
    return undefined;
  }
  if (size < LEAST_SHOWN) return `${difference > 0 ? "up" : "down"} by less than ${LEAST_SHOWN}`;
  return (size < 0.1 ? SIGNED_SMALL : SIGNED).format(difference).replace("-", "−");
}

/** The group that is asked about, and `withTables` the names of the tables that differ. */
export function changesBesideTheText(before: AskedWork, now: AskedWork, withTables: boolean): string[] {
  const [oldGroup, group] = [before.group?.name ?? "all", now.group?.name ?? "all"];
  const ofGroup = oldGroup === group ? [] : [`${now.group?.by ?? before.group?.by}: ${oldGroup} → ${group}`];
  const changedTables = now.tables.filter((table) => before.tables.every((old) => old.base64 !== table.base64));
  return [...ofGroup, ...(withTables ? changedTables.map(({ name }) => `The table ${name}`) : [])];
}

/** Each value that differs, such as `Hero, Max HP: 20 → 25`. */
export function changesBetween(before: Outline, now: Outline): string[] {
  const restKeys = Object.keys({ ...before.rest, ...now.rest }).filter((key) => before.rest[key] !== now.rest[key]);
  return [
    ...restKeys.map((key) => `In the text: ${key}`),
    ...changedFields(before.vars, now.vars, (name) => name),
    ...(areReordered(before.heroes, now.heroes) ? ["The order of the heroes"] : []),
    ...changedFighters(fightersOf(before), fightersOf(now)),
    ...changedRows(before.steps, now.steps, "step"),
    ...changedFields(before.rules, now.rules, (key) => `Rules, ${labelOf(key)}`),
    ...changedFields(before.define, now.define, (name) => name),
    ...changedFields(before.scripts, now.scripts, (name) => name),
  ];
}

function areReordered(before: Fighter[], now: Fighter[]): boolean {
  const namesAlsoIn = (heroes: Fighter[], others: Fighter[]): string =>
    heroes
      .flatMap(({ fields }) => (others.some((other) => other.fields.name === fields.name) ? fields.name : []))
      .join();
  return namesAlsoIn(before, now) !== namesAlsoIn(now, before);
}

/** Each by what it is called. Of a step there are only the moves, since its fields are a row's. */
function fightersOf({ heroes, steps, lists_of_steps, monsters }: Outline): Map<string, Fighter> {
  const fighters = new Map(Object.entries(monsters));
  const add = (name: Field, fighter: Fighter): void => {
    let title = String(name);
    for (let copy = 2; fighters.has(title); copy++) title = `${name} ${copy}`;
    fighters.set(title, fighter);
  };
  for (const hero of heroes) add(hero.fields.name ?? "Hero", hero);
  for (const [index, { moves, pack }] of Object.entries(lists_of_steps)) {
    const step = steps[Number(index)]?.name ?? `step ${Number(index) + 1}`;
    if (moves.length > 0) add(`the moves of ${step}`, { fields: {}, moves });
    for (const member of pack) add(member.fields.name ?? `a monster of ${step}`, member);
  }
  return fighters;
}

function changedFighters(before: Map<string, Fighter>, now: Map<string, Fighter>): string[] {
  return [...new Set([...before.keys(), ...now.keys()])].flatMap((title) => {
    const [old, fighter] = [before.get(title), now.get(title)];
    if (!old || !fighter) return [`${old ? "Deleted" : "Added"}: ${title}`];
    const ofFields = changedFields(old.fields, fighter.fields, (key) => `${title}, ${labelOf(key)}`);
    return [...ofFields, ...changedRows(old.moves, fighter.moves, "move")];
  });
}

/** A row that only one of two lists has as it is. */
interface OddRow {
  fields: Fields;
  title: string;
  /** The number of the stretch of such rows that it stands in. */
  stretch: number;
}

function changedRows(before: Fields[], now: Fields[], noun: string): string[] {
  const odd = oddRows(before, now, noun);
  if (!odd) return [`Most of the ${noun}s: ${before.length} → ${now.length}`];
  const lines: string[] = [];
  let isReordered = false;
  const twins = twinsOf(odd.lost, odd.gained);
  for (const row of odd.gained) {
    const twin = twins.get(row);
    const changes = twin ? changedFields(twin.fields, row.fields, (key) => `${row.title}, ${labelOf(key)}`) : [];
    isReordered ||= twin !== undefined && (changes.length === 0 || twin.stretch !== row.stretch);
    lines.push(...(twin ? changes : [`Added: ${row.title}`]));
  }
  const matched = new Set(twins.values());
  const deleted = odd.lost.filter((row) => !matched.has(row)).map((row) => `Deleted: ${row.title}`);
  return [...(isReordered ? [`The order of the ${noun}s`] : []), ...deleted, ...lines];
}

function oddRows(before: Fields[], now: Fields[], noun: string): { lost: OddRow[]; gained: OddRow[] } | undefined {
  const asTexts = (rows: Fields[]) => rows.map((row) => JSON.stringify(row, Object.keys(row).sort()));
  const parts = diffArrays(asTexts(before), asTexts(now), { maxEditLength: MOST_CHANGED_ROWS });
  if (!parts) return undefined;
  const rowsOf = (rows: Fields[], side: "added" | "removed"): OddRow[] => {
    const found: OddRow[] = [];
    let [index, stretch] = [0, 0];
    for (const part of parts) {
      const isShared = !part.added && !part.removed;
      for (const fields of part[side] ? rows.slice(index, index + part.count) : []) {
        found.push({ fields, title: String(fields.name ?? `${noun} ${rows.indexOf(fields, index) + 1}`), stretch });
      }
      if (isShared || part[side]) index += part.count;
      if (isShared) stretch += 1;
    }
    return found;
  };
  return { lost: rowsOf(before, "removed"), gained: rowsOf(now, "added") };
}

/** For each gained row, the lost one that it most likely was. The most alike are matched first. */
function twinsOf(lost: OddRow[], gained: OddRow[]): Map<OddRow, OddRow> {
  const pairs = gained.flatMap((row) => lost.map((old) => ({ row, old, likeness: likeness(old, row) })));
  const twins = new Map<OddRow, OddRow>();
  const taken = new Set<OddRow>();
  for (const { row, old } of pairs
    .filter((pair) => pair.likeness > 0)
    .sort((one, other) => other.likeness - one.likeness)) {
    if (twins.has(row) || taken.has(old)) continue;
    twins.set(row, old);
    taken.add(old);
  }
  return twins;
}

/** 0 for rows that are hardly the same. A name counts for more than a place. */
function likeness(old: OddRow, row: OddRow): number {
  const keys = Object.keys({ ...old.fields, ...row.fields });
  const shareAlike = keys.filter((key) => old.fields[key] === row.fields[key]).length / Math.max(keys.length, 1);
  const hasSameName = row.fields.name !== undefined && old.fields.name === row.fields.name;
  const hasOtherName = !hasSameName && row.fields.name !== undefined && old.fields.name !== undefined;
  if (hasSameName || shareAlike === 1) return 2 + shareAlike;
  // Under another name, it is the same row only if most of it is.
  const isInItsPlace = old.stretch === row.stretch && (!hasOtherName || shareAlike >= 1 / 2);
  return isInItsPlace ? 1 + shareAlike : 0;
}

function changedFields(before: Fields, now: Fields, nameOf: (key: string) => string): string[] {
  const keys = Object.keys({ ...before, ...now }).filter((key) => before[key] !== now[key]);
  return keys.map((key) => `${nameOf(key)}: ${before[key] ?? "none"} → ${now[key] ?? "none"}`);
}
