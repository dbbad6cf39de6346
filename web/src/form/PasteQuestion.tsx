import type { JSX } from "preact";

import { Card } from "../shell/Card";
import { Dialog } from "../shell/Dialog";
import { doubtfulPaste } from "./paste";

/** Enough to recognize the row. */
const SHOWN_CHARACTERS = 80;

/** Asks whether what was pasted has a header. */
export function PasteQuestion(): JSX.Element | null {
  const paste = doubtfulPaste.value;
  if (!paste) return null;
  const close = (): void => void (doubtfulPaste.value = undefined);
  const choose = (act: () => void): void => {
    close();
    act();
  };
  return (
    <Dialog title="Cells, or a whole table?" onClose={close}>
      <p>
        What you pasted starts with <code>{paste.firstRow.join(" | ").slice(0, SHOWN_CHARACTERS)}</code>.
      </p>
      <Card title="Cells" onChoose={() => choose(paste.asCells)}>
        <span>Every row is a step. They fill the grid from the cursor on.</span>
      </Card>
      <Card title="A table with a header" onChoose={() => choose(paste.asTable)}>
        <span>Its rows replace all the steps.</span>
      </Card>
    </Dialog>
  );
}
