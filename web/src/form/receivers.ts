// Who can be given the rule of a recipe.

import type { Fields, Path } from "../engine/protocol";
import { keysAt } from "../engine/reference";
import { outline, steps } from "../work/outline";
import { isAMonster, nameOfHero, nameOfMember, nameOfStep, namedMonsterOf } from "./fighters";

/** More would make a list that is slow to open, and no easier than choosing the row first. */
const MOST_STEPS = 200;

export interface Receiver {
  name: string;
  /** Several for a whole party, and none for a step that is still to be added. */
  fighters: { path: Path; fields: Fields }[];
}

export const NEW_STEP: Receiver = { name: "A new step, as above", fighters: [] };

function one(name: string, path: Path, fields: Fields): Receiver {
  return { name, fighters: [{ path, fields }] };
}

/** The last is all of them. */
export function heroesThatTake(): Receiver[] {
  const heroes = outline.last?.heroes ?? [];
  const pathOf = (index: number): Path => (outline.last?.lists_heroes ? ["hero", index] : ["hero"]);
  const each = heroes.map((hero, index) => one(nameOfHero(hero, index), pathOf(index), hero.fields));
  return each.length > 1 ? [...each, { name: "Every hero", fighters: each.flatMap(({ fighters }) => fighters) }] : each;
}

/** Steps, members of packs and named monsters. `owner` is among them even in a long list. */
export function stepsThatTake(keys: string[], owner: Path): Receiver[] {
  const receivers: Receiver[] = [];
  const isForAnyStep = keys.every((key) => key === "do");
  for (const [index, step] of (steps.value ?? []).entries()) {
    if (index >= MOST_STEPS && index !== owner[1]) continue;
    if (isForAnyStep || isAMonster(step)) receivers.push(one(nameOfStep(step, index), ["step", index], step));
    for (const [place, member] of (outline.last?.lists_of_steps[index]?.pack ?? []).entries()) {
      receivers.push(one(nameOfMember(member, place), ["step", index, "pack", place], member.fields));
    }
  }
  for (const [name, { fields }] of Object.entries(outline.last?.monsters ?? {})) {
    receivers.push(one(name, ["monsters", name], fields));
  }
  return receivers.filter(({ fighters }) => fighters.every(({ path, fields }) => takes(path, fields, keys)));
}

/** A key of its own would take the place of its named monster's, so that monster is offered instead. */
function takes(path: Path, fields: Fields, keys: string[]): boolean {
  const named = namedMonsterOf(fields)?.monster;
  const isLent = (key: string): boolean =>
    named !== undefined && (key === "move" ? named.moves.length > 0 : key in named.fields);
  return keys.every((key) => keysAt(path).includes(key) && (key in fields || !isLent(key)));
}
