import type { JSX, TargetedEvent } from "preact";
import { useRef } from "preact/hooks";

import { afterEdits } from "../work/edits";
import { openFiles } from "../work/files";
import { canRedo, canUndo, change, opened, redo, undo, UNDO } from "../work/history";
import { isSameWork } from "../work/work";
import { Downloads } from "./Downloads";
import { tell } from "./messages";
import { Share } from "./Share";
import { gallery, page } from "./view";

const FILE_TYPES = ".toml,.json,.csv,.tsv,.tab,.txt,.xlsx,.xlsm,.xls,.ods";

export function Toolbar(): JSX.Element {
  return (
    <header class="toolbar">
      <h1 class="brand">
        one<b>hp</b>
      </h1>
      <nav aria-label="Pages">
        <PageButton name="scenario" title="Scenario" />
        <PageButton name="contest" title="Contest problems" />
        <PageButton name="manual" title="Manual" />
      </nav>
      <p class="tagline">Survival odds for heroes with capped hit points</p>
      {page.value === "scenario" && (
        <div class="actions">
          <button onClick={() => (gallery.value = "saved")}>My work</button>
          <button onClick={() => (gallery.value = "examples")}>Examples</button>
          <OpenButton />
          <Downloads />
          <Share />
        </div>
      )}
    </header>
  );
}

function PageButton({ name, title }: { name: typeof page.value; title: string }): JSX.Element {
  return (
    <button aria-current={page.value === name ? "page" : undefined} onClick={() => (page.value = name)}>
      {title}
    </button>
  );
}

function OpenButton(): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    const files = [...(input.files ?? [])];
    // The same file may be chosen again, once it has been changed.
    input.value = "";
    void openFiles(files);
  };
  return (
    <>
      <button title="A scenario, a CSV file or a workbook" onClick={() => picker.current?.click()}>
        Open file
      </button>
      <input
        ref={picker}
        type="file"
        aria-label="Files to open"
        accept={FILE_TYPES}
        multiple
        hidden
        onChange={onChange}
      />
    </>
  );
}

export function HistoryButtons(): JSX.Element {
  const { work, original } = opened.value;
  const reset = (): void => {
    change(original);
    tell("The scenario is again as it was opened.", UNDO);
  };
  return (
    <div class="history">
      <button class="quiet" disabled={!canUndo.value} onClick={() => afterEdits(undo)}>
        Undo
      </button>
      <button class="quiet" disabled={!canRedo.value} onClick={() => afterEdits(redo)}>
        Redo
      </button>
      <button
        class="quiet"
        title="Back to the scenario as it was opened"
        disabled={isSameWork(work, original)}
        onClick={() => afterEdits(reset)}
      >
        Reset
      </button>
    </div>
  );
}
