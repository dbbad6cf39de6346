// The lists of scenarios to open: the user's saved ones, and the examples.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { capitalized } from "../engine/reference";
import { afterEdits, editsApplied } from "../work/edits";
import { BLANK, EXAMPLES } from "../work/examples";
import { asOpened, open, openedId, type Opened } from "../work/history";
import { deleteSaved, isOpenNow, readSaved, resume, type Saved } from "../work/saved";
import { titleOf } from "../work/work";
import { Card } from "./Card";
import { onFirstClick } from "./clicks";
import { Dialog } from "./Dialog";
import { Prose } from "./Prose";
import { gallery, page } from "./view";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
/** As many changed lines as fit on a card. */
const SHOWN_LINES = 3;
const SHOWN_CHARACTERS = 40;

function close(): void {
  gallery.value = undefined;
}

function choose(next: Opened): void {
  afterEdits(() => {
    if (next.id !== openedId.value) open(next);
    page.value = "scenario";
    close();
  });
}

export function Examples(): JSX.Element {
  return (
    <Dialog title="Examples" isWide onClose={close}>
      <ul class="gallery" aria-label="Examples">
        {EXAMPLES.map(({ work, about }) => (
          <li key={work.name}>
            <Card title={capitalized(titleOf(work))} onChoose={() => choose(asOpened(work, false))}>
              <Prose text={about} />
            </Card>
          </li>
        ))}
        <li>
          <Card title="New scenario" onChoose={() => choose(asOpened(BLANK, false))}>
            <span>Just a hero, and no steps yet.</span>
          </Card>
        </li>
      </ul>
    </Dialog>
  );
}

export function SavedWork(): JSX.Element {
  const saved = useSignal<Saved[] | undefined>(undefined);
  const refresh = async (): Promise<void> => void (saved.value = (await readSaved()).saved);
  useEffect(() => void editsApplied().then(refresh), []);
  if (!saved.value) return <></>;
  return (
    <Dialog title="My work" isWide onClose={close}>
      <p class="caption">
        {saved.value.length > 0 ? "Saved in this browser, the latest first." : "Whatever you change is saved here."}
      </p>
      <ul class="gallery" aria-label="Saved scenarios">
        {saved.value.map((one) => (
          <SavedCard key={one.key} saved={one} onDelete={() => void deleteSaved(one).then(refresh)} />
        ))}
      </ul>
    </Dialog>
  );
}

function SavedCard({ saved, onDelete }: { saved: Saved; onDelete: () => void }): JSX.Element {
  const isAsking = useSignal(false);
  const title = titleOf(saved.work);
  const isOpen = isOpenNow(saved);
  return (
    <li class="saved">
      <Card title={title} onChoose={() => choose(resume(saved))}>
        <span>{isOpen ? "Open now" : TIME.format(saved.savedAt)}</span>
        {changesOf(saved).map((line, index) => (
          <code key={index}>{line}</code>
        ))}
      </Card>
      {!isOpen && (
        <button
          class={isAsking.value ? "danger" : "quiet"}
          aria-label={`${isAsking.value ? "Really delete" : "Delete"} ${title}`}
          onClick={onFirstClick(() => (isAsking.value ? onDelete() : (isAsking.value = true)))}
          onBlur={() => (isAsking.value = false)}
        >
          {isAsking.value ? "Really?" : "Delete"}
        </button>
      )}
    </li>
  );
}

/** What tells it from others of its name: the first lines that it has gained or lost since it was opened. */
function changesOf({ work, original }: Saved): string[] {
  const gained = linesOnlyIn(work.text, original.text);
  const lines = gained.length > 0 ? gained : linesOnlyIn(original.text, work.text).map((line) => `without ${line}`);
  const shown = lines.slice(0, SHOWN_LINES).map((line) => line.slice(0, SHOWN_CHARACTERS));
  return lines.length > SHOWN_LINES ? [...shown, `and ${lines.length - SHOWN_LINES} more lines`] : shown;
}

function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>();
  for (const line of other.split("\n")) counts.set(line, (counts.get(line) ?? 0) + 1);
  const isNew = (line: string): boolean => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0;
  };
  return text.split("\n").filter((line) => line.includes("=") && isNew(line));
}
