// The scenario's text, in CodeMirror. It has no history of its own, since it shares that of the form.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Remark } from "../engine/protocol";
import { mistakes, spanOf } from "../form/fault";
import { mainAnswer } from "../results/answers";
import { sentencesOf } from "../shell/messages";
import { fillWithProse } from "../shell/Prose";
import { sought } from "../shell/view";
import { change, openedId, work } from "../work/history";
import { review } from "../work/outline";
import { help } from "./help";

/** Typing that goes on within this time is undone as one. */
const PAUSE_MILLISECONDS = 700;

/** Marks a change that did not come from typing here. */
const fromElsewhere = Annotation.define<boolean>();
let burst = { number: 0, lastKeyAt: 0 };

export function TextEditor(): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mount(parent.current) : undefined), [openedId.value]);
  return <div ref={parent} class="text-editor" />;
}

/** Returns what takes it down again. */
function mount(parent: HTMLElement): () => void {
  let shownText = work.value.text;
  const onUpdate = (update: ViewUpdate): void => {
    if (!update.docChanged || update.transactions.some((transaction) => transaction.annotation(fromElsewhere))) return;
    shownText = update.state.doc.toString();
    const isNewBurst = performance.now() - burst.lastKeyAt > PAUSE_MILLISECONDS;
    burst = { number: burst.number + (isNewBurst ? 1 : 0), lastKeyAt: performance.now() };
    const [text, gesture] = [shownText, `text ${burst.number}`];
    // What follows from the change may update the editor, which is not allowed during this update.
    queueMicrotask(() => change({ ...work.value, text }, gesture));
  };
  const view = new EditorView({
    parent,
    doc: shownText,
    extensions: [
      lineNumbers(),
      lintGutter(),
      highlightActiveLine(),
      StreamLanguage.define(toml),
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      closeBrackets(),
      help,
      keymap.of([...closeBracketsKeymap, ...defaultKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The scenario's text", tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
    ],
  });

  const followText = effect(() => {
    if (work.value.text === shownText) return;
    shownText = work.value.text;
    replaceText(view, shownText);
  });
  const underline = effect(() => {
    if (!review.hasReplied) return;
    const notices = mainAnswer.fresh?.notices ?? [];
    const isSettled = mainAnswer.hasReplied || review.fresh?.mistakes.length;
    const remarks = isSettled ? [...mistakes.value, ...notices] : [];
    view.dispatch(
      setDiagnostics(
        view.state,
        remarks.flatMap((remark) => asDiagnostics(remark, view.state.doc.length)),
      ),
    );
  });
  const followSought = effect(() => {
    if (!sought.value || !("span" in sought.value)) return;
    const [anchor = 0, head] = sought.value.span.map((offset) => Math.min(offset, view.state.doc.length));
    view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
    sought.value = undefined;
  });
  return () => {
    for (const dispose of [followText, underline, followSought]) dispose();
    view.destroy();
  };
}

/** Replaces only what differs, and puts the cursor there. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from += 1;
  let kept = 0;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept += 1;
  const insert = view.state.toText(text.slice(from, text.length - kept));
  view.dispatch({
    changes: { from, to: old.length - kept, insert },
    selection: { anchor: from + insert.length },
    scrollIntoView: true,
    annotations: fromElsewhere.of(true),
  });
}

function asDiagnostics(remark: Remark, length: number): Diagnostic[] {
  const span = spanOf(remark);
  if (!span) return [];
  const message = sentencesOf(remark).join("\n");
  const renderMessage = () => fillWithProse(document.createElement("span"), message);
  const severity = remark.kind ? "error" : "warning";
  return [{ from: Math.min(span[0], length), to: Math.min(span[1], length), severity, message, renderMessage }];
}
