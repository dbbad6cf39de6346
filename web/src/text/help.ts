// Completion and help on hover, from the library's schema.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { hoverTooltip, type EditorView, type Tooltip } from "@codemirror/view";

import type { Path } from "../engine/protocol";
import { keysAt, schemaAt } from "../engine/reference";
import { fillWithProse } from "../shell/Prose";
import { outline } from "../work/outline";
import { placeAtEnd } from "./scan";

export const help = [autocompletion({ override: [complete], icons: false }), hoverTooltip(explainKey)];

function complete(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/[\p{L}\d_]*/u);
  if (!word || (word.text === "" && !context.explicit)) return null;
  const { path, within } = placeAtEnd(context.state.sliceDoc(0, word.from));
  const isAlreadySet = /^\w*\s*=/.test(context.state.sliceDoc(context.pos, context.state.doc.lineAt(context.pos).to));
  const options = {
    header: () => keyOptions(path, "").filter(({ label }) => isTable([...path, label])),
    key: () => keyOptions(path, isAlreadySet ? "" : " = "),
    value: () => (takes(path, "boolean") ? [{ label: "true" }, { label: "false" }] : []),
    string: () => (takes(path, "number") || takes(path, "integer") ? varOptions() : []),
    comment: () => [],
  }[within]();
  return { from: word.from, options, validFor: /^[\p{L}\d_]*$/u };
}

function takes(path: Path, type: string): boolean {
  return [schemaAt(path)?.type].flat().includes(type);
}

function isTable(path: Path): boolean {
  return takes(path, "object") || keysAt(path).length > 0;
}

function keyOptions(table: Path, suffix: string): Completion[] {
  const option = (key: string): Completion => ({
    label: key,
    apply: key + suffix,
    info: () => description([...table, key]),
  });
  return keysAt(table)
    .filter((key) => key !== "$schema")
    .map(option);
}

function varOptions(): Completion[] {
  return Object.entries(outline.last?.vars ?? {}).map(([label, value]) => ({ label, detail: `var, now ${value}` }));
}

function explainKey(view: EditorView, position: number): Tooltip | null {
  const word = view.state.wordAt(position);
  if (!word) return null;
  const { path, within } = placeAtEnd(view.state.sliceDoc(0, word.to));
  const dom = within === "key" || within === "header" ? description(path) : null;
  return dom && { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

function description(path: Path): HTMLElement | null {
  const text = schemaAt(path)?.description;
  if (text === undefined) return null;
  const dom = document.createElement("div");
  dom.className = "key-help";
  return fillWithProse(dom, text);
}
