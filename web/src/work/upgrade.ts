// Stored work as the page holds it now.

import { ask } from "../engine/workers";
import type { StoredWork, Work } from "./work";

/** A sheet or an encoding that is kept beside its table moves into the text, where the command finds it too. */
export async function upgraded(work: StoredWork): Promise<Work> {
  if (work.tables.every((table) => !table.sheets && table.encoding === undefined)) return work;
  const reply = await ask({ kind: "upgrade", work });
  if ("error" in reply) return work;
  return { ...work, text: reply.value, tables: work.tables.map(({ name, base64 }) => ({ name, base64 })) };
}
