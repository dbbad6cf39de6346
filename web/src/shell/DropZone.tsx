import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { openFiles } from "../work/files";

/** Takes files that are dropped anywhere on the page. */
export function DropZone(): JSX.Element {
  const isOver = useSignal(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would leave the page for the file, or the text editor would insert it.
      event.preventDefault();
      event.stopPropagation();
      isOver.value = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
      if (event.type === "drop") void openFiles([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
  }, []);
  return (
    <div class="drop-zone" hidden={!isOver.value}>
      <p>Drop a CSV file, a workbook, or a scenario with its tables</p>
    </div>
  );
}
