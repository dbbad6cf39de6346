import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import { linkTo } from "../work/address";
import { afterEdits, standAlone } from "../work/edits";
import { work } from "../work/history";
import { LinkError, toFragment } from "../work/link";
import { columnOfGroups, outline } from "../work/outline";
import { isAmong, type Work } from "../work/work";
import { Dialog } from "./Dialog";
import { tryToCopy } from "./export";
import { warn } from "./messages";

/** Chat programs take messages of a few thousand characters. */
const LONG_LINK = 2000;

/** A button that copies a link to the scenario, and shows it. */
export function Share(): JSX.Element {
  const shown = useSignal<{ link: string; isCopied: boolean; hasFiles: boolean } | undefined>(undefined);
  const share = async (shared: Work | undefined): Promise<void> => {
    try {
      if (!shared) return;
      const link = linkTo(shared, await toFragment(shared));
      shown.value = { link, isCopied: await tryToCopy(link), hasFiles: shared.tables.length > 0 };
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      warn(error.message);
    }
  };
  const start = (): void => {
    if (columnOfGroups.value === undefined) return void standAlone().then(share);
    const paths = Object.values(outline.last?.tables ?? {});
    const tables = work.value.tables.filter((table) => isAmong(table, paths));
    const act = (): void => void share({ ...work.value, tables });
    const files = tables.map(({ name }) => name).join(" and ");
    warn(`A link to a campaign holds all of ${files}, also what is not used.`, { label: "Copy it anyway", act });
  };
  return (
    <>
      <button class="primary" onClick={() => afterEdits(start)}>
        Copy link
      </button>
      {shown.value && (
        <Dialog
          title={shown.value.isCopied ? "Link copied" : "Copy this link"}
          onClose={() => (shown.value = undefined)}
        >
          <p>
            The link itself holds the scenario’s text, with its comments.{" "}
            {shown.value.hasFiles
              ? "It also holds the whole files of its tables."
              : "Of a table it holds only the cells that are used, and no file."}{" "}
            Nothing is uploaded.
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
