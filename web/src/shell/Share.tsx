import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import { linkTo } from "../work/address";
import { standAlone } from "../work/edits";
import { LinkError, toFragment } from "../work/link";
import { Dialog } from "./Dialog";
import { tryToCopy } from "./export";
import { warn } from "./messages";

/** Chat programs take messages of a few thousand characters. */
const LONG_LINK = 2000;

/** A button that copies a link to the scenario, and shows it. */
export function Share(): JSX.Element {
  const shown = useSignal<{ link: string; isCopied: boolean } | undefined>(undefined);
  const share = async (): Promise<void> => {
    try {
      const shared = await standAlone();
      if (!shared) return;
      const link = linkTo(shared, await toFragment(shared));
      shown.value = { link, isCopied: await tryToCopy(link) };
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      warn(error.message);
    }
  };
  return (
    <>
      <button class="primary" onClick={() => void share()}>
        Copy link
      </button>
      {shown.value && (
        <Dialog
          title={shown.value.isCopied ? "Link copied" : "Copy this link"}
          onClose={() => (shown.value = undefined)}
        >
          <p>
            The link itself holds the scenario’s text, with its comments. Of a table it holds only the cells that are
            used, and no file. Nothing is uploaded.
          </p>
          <input
            aria-label="Link"
            readOnly
            value={shown.value.link}
            onFocus={(event) => event.currentTarget.select()}
          />
          {location.protocol === "file:" && (
            <p class="caption">
              This page is a file on your computer. Others can add the link from its # on to the address of their copy.
            </p>
          )}
          {shown.value.link.length > LONG_LINK && (
            <p class="caption">It has {shown.value.link.length} characters, which some chat programs cut short.</p>
          )}
        </Dialog>
      )}
    </>
  );
}
