// What heroes, steps and monsters are called, and where their rules come from.

import type { Fields, Fighter } from "../engine/protocol";
import { outline } from "../work/outline";

export function nameOfHero({ fields }: Fighter, index: number): string {
  return String(fields.name ?? `Hero ${index + 1}`);
}

export function nameOfStep(step: Fields, index: number): string {
  return String(step.name ?? step.monster ?? `Step ${index + 1}`);
}

/** That of a member of a pack. */
export function nameOfMember({ fields }: Fighter, index: number): string {
  return String(fields.name ?? fields.monster ?? `Monster ${index + 1}`);
}

/** Whether it is a fight against one kind of monster. */
export function isAMonster(step: Fields): boolean {
  return "hp" in step || "monster" in step;
}

/** The one under `[monsters]` that lends its keys to a step or a member of a pack. */
export function namedMonsterOf(fields: Fields): { name: string; monster: Fighter } | undefined {
  const found = Object.entries(outline.last?.monsters ?? {}).find(([name]) => name === fields.monster);
  return found && { name: found[0], monster: found[1] };
}
