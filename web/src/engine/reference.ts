// The keys of a scenario and what they mean, from the library's schema.

import { signal } from "@preact/signals";

import type { Path, Schema } from "./protocol";
import { ask } from "./workers";

const schema = signal<Schema>({});
/** The hero keys that have a least value. */
export const leastKeys = signal<string[]>([]);

export async function loadReference(): Promise<void> {
  const reply = await ask({ kind: "reference" });
  if ("error" in reply) throw new Error(reply.error.summary);
  schema.value = reply.value.schema;
  leastKeys.value = reply.value.least_keys;
}

/** That of the value at `path`. A list stands for its rows, so the path needs no index. */
export function schemaAt(path: Path): Schema | undefined {
  let found: Schema | undefined = schema.value;
  for (const part of path) {
    if (typeof part === "number" || !found) continue;
    const table: Schema = found.items ?? found;
    const named = Object.entries(table.properties ?? {}).find(([key]) => key === part)?.[1];
    found = named ?? (table.additionalProperties || undefined);
  }
  return found;
}

/** The keys of the table at `path`, in the library's order. */
export function keysAt(path: Path): string[] {
  const found = schemaAt(path);
  return Object.keys((found?.items ?? found)?.properties ?? {});
}

export function isTrigger(key: string): boolean {
  return key.startsWith("on_");
}

export function isScript(key: string): boolean {
  return key === "do" || isTrigger(key);
}

/** A key in plain words: `max_hp` is "Max HP", and `potions.drink_at` is "Potions: drink at". */
export function labelOf(key: string): string {
  const words = key.replaceAll("_", " ").replace(".", ": ");
  return capitalized(words.replace(/\bhp\b/, "HP"));
}

/** Beside "Max HP", a hero's plain "HP" would not say which it is. */
export function heroLabelOf(key: string): string {
  return key === "hp" ? "Starting HP" : labelOf(key);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
