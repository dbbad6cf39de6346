import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { Contest } from "../contest/Contest";
import { Form } from "../form/Form";
import { Manual } from "../manual/Manual";
import { Headline } from "../results/MainAnswer";
import { Results } from "../results/Results";
import { TextEditor } from "../text/TextEditor";
import { afterEdits, isEditing } from "../work/edits";
import { redo, undo, work } from "../work/history";
import { titleOf } from "../work/work";
import { DropZone } from "./DropZone";
import { Examples, SavedWork } from "./Gallery";
import { Tabs } from "./Tabs";
import { Toast } from "./Toast";
import { HistoryButtons, Toolbar } from "./Toolbar";
import { editorTab, gallery, isNarrow, page } from "./view";

export function App(): JSX.Element {
  useSignalEffect(() => {
    const titles = { scenario: titleOf(work.value), contest: "Contest problems", manual: "Manual" };
    document.title = `${titles[page.value]} · onehp`;
  });
  useEffect(() => addEventListener("keydown", undoOnKey), []);
  return (
    <div class={isNarrow.value ? "app narrow" : "app"}>
      <Toolbar />
      {page.value === "scenario" && <Workspace />}
      {page.value === "contest" && <Contest />}
      {page.value === "manual" && <Manual />}
      {gallery.value === "examples" && <Examples />}
      {gallery.value === "saved" && <SavedWork />}
      <DropZone />
      <Toast />
    </div>
  );
}

function Workspace(): JSX.Element {
  const tabs: [typeof editorTab.value, string][] = [
    ["form", "Form"],
    ["text", "Text"],
  ];
  if (isNarrow.value) tabs.push(["results", "Results"]);
  const tab = editorTab.value === "results" && !isNarrow.value ? "form" : editorTab.value;
  return (
    <main class="workspace">
      {isNarrow.value && <Headline />}
      <section class="editor" aria-label="Scenario">
        <HistoryButtons />
        <Tabs label="Views" tabs={tabs} chosen={tab} onChoose={(chosen) => (editorTab.value = chosen)}>
          {tab === "form" && <Form />}
          {tab === "text" && !isEditing.value && <TextEditor />}
          {tab === "results" && <Results />}
        </Tabs>
      </section>
      {!isNarrow.value && <Results />}
    </main>
  );
}

/** The form and the text share one history. A field that is no part of the scenario keeps the browser's own. */
function undoOnKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && (key === "z" || key === "y");
  const isElsewhere = event.target instanceof Element && event.target.closest("dialog, .question, .contest") !== null;
  if (!isShortcut || isElsewhere || page.value !== "scenario") return;
  event.preventDefault();
  afterEdits(key === "y" || event.shiftKey ? redo : undo);
}
