import type { JSX } from "preact";

import { Dialog } from "../shell/Dialog";
import { doubtfulPaste } from "./paste";

/** Enough to recognize the row. */
const SHOWN_CHARACTERS = 80;

/** Asks whether what was pasted has a header. */
export function PasteQuestion(): JSX.Element | null {
  const paste = doubtfulPaste.value;
  if (!paste) return null;
  const close = (): void => void (doubtfulPaste.value = undefined);
  const choice = (title: string, about: string, act: () => void): JSX.Element => {
    const choose = (): void => {
      close();
      act();
    };
    return (
      <button class="choice" onClick={choose}>
        <b>{title}</b>
        <span>{about}</span>
      </button>
    );
  };
  return (
    <Dialog title="Cells, or a whole table?" onClose={close}>
      <p>
        What you pasted starts with <code>{paste.firstRow.join(" | ").slice(0, SHOWN_CHARACTERS)}</code>.
      </p>
      {choice("Cells", "Every row is a step. They fill the grid from the cursor on.", paste.asCells)}
      {choice("A table with a header", "Its rows replace all the steps.", paste.asTable)}
    </Dialog>
  );
}
