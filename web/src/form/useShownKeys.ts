import { useState } from "preact/hooks";

/**
 * The keys that have a field: the `usual` ones, those that are `present`, and those that are added. A key that has had
 * a field keeps it, so that clearing its value does not take the field away under the cursor.
 */
export function useShownKeys(usual: string[], present: Iterable<string>): [string[], (key: string) => void] {
  const [shown, setShown] = useState(() => new Set(usual));
  for (const key of present) shown.add(key);
  return [[...shown], (key) => setShown(new Set(shown).add(key))];
}
