// The version of the open scenario that questions are asked of. A change that can alter no answer makes no new one.

import { computed } from "@preact/signals";

import { withoutComments } from "../text/scan";
import { opened } from "./history";
import { isJson, type Work } from "./work";

/** The scenario's own name, which stands before any table. One that is not valid does change the answer. */
const NAME_LINE = /^name *= *(?:"(?:\\["\\]|[^"\\\p{Cc}])*"|'[^'\p{Cc}]*')\n/mu;

const meanings = new WeakMap<Work, string>();
let latest: { id: string; meaning: string; work: Work } | undefined;

/** The work as it was at the last change of more than its name and its comments. */
export const version = computed<Work>(() => {
  const { id, work } = opened.value;
  const meaning = meaningOf(work);
  if (latest?.id !== id || latest.work.tables !== work.tables || latest.meaning !== meaning) {
    latest = { id, meaning, work };
  }
  return latest.work;
});

/** For a change that is known to alter no answer, though its text may not show that: the form turns JSON into TOML. */
export function meansTheSame(work: Work, as: Work): void {
  meanings.set(work, meaningOf(as));
}

function meaningOf(work: Work): string {
  const meaning = meanings.get(work) ?? bareText(work.text);
  meanings.set(work, meaning);
  return meaning;
}

function bareText(text: string): string {
  if (isJson(text)) return text;
  const bare = withoutComments(text + "\n").trimStart();
  const [top = ""] = bare.split(/^\[/m, 1);
  return top.replace(NAME_LINE, "") + bare.slice(top.length);
}
