import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { capitalized } from "../engine/reference";
import { BLANK, EXAMPLES } from "../work/examples";
import { asOpened, open, openedId, type Opened } from "../work/history";
import { deleteSaved, isOpenNow, readSaved, resume, type Saved } from "../work/saved";
import { titleOf } from "../work/work";
import { Dialog } from "./Dialog";
import { Prose } from "./Prose";
import { isGalleryOpen, page } from "./view";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function close(): void {
  isGalleryOpen.value = false;
}

function choose(next: Opened): void {
  if (next.id !== openedId.value) open(next);
  page.value = "scenario";
  close();
}

/** The user's saved scenarios, and the examples. */
export function Gallery(): JSX.Element {
  const saved = useSignal<Saved[] | undefined>(undefined);
  const refresh = async (): Promise<void> => void (saved.value = (await readSaved()).saved);
  useEffect(() => void refresh(), []);
  // The list comes first, so the rest would jump if it were shown sooner.
  if (!saved.value) return <></>;
  return (
    <Dialog title="Scenarios" isWide onClose={close}>
      {saved.value.length > 0 && <h3>Yours, saved in this browser</h3>}
      <ul class="gallery" aria-label="Saved scenarios">
        {saved.value.map((one) => (
          <SavedCard key={one.key} saved={one} onDelete={() => void deleteSaved(one).then(refresh)} />
        ))}
      </ul>
      <h3>Examples</h3>
      <ul class="gallery" aria-label="Examples">
        {EXAMPLES.map(({ work, about }) => (
          <li key={work.name}>
            <button class="choice" onClick={() => choose(asOpened(work, false))}>
              <b>{capitalized(titleOf(work))}</b>
              <Prose text={about} />
            </button>
          </li>
        ))}
        <li>
          <button class="choice" onClick={() => choose(asOpened(BLANK, false))}>
            <b>New scenario</b>
            <span>Just a hero, and no steps yet.</span>
          </button>
        </li>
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
      <button class="choice" onClick={() => choose(resume(saved))}>
        <b>{title}</b>
        <span>{isOpen ? "Open now" : TIME.format(saved.savedAt)}</span>
      </button>
      {!isOpen && (
        <button
          class={isAsking.value ? "danger" : "quiet"}
          aria-label={`${isAsking.value ? "Really delete" : "Delete"} ${title}`}
          onClick={() => (isAsking.value ? onDelete() : (isAsking.value = true))}
          onBlur={() => (isAsking.value = false)}
        >
          {isAsking.value ? "Really?" : "Delete"}
        </button>
      )}
    </li>
  );
}
