import type { JSX } from "preact";

import type { Path } from "../engine/protocol";
import { editorTab, sought } from "../shell/view";
import { spanOfKey } from "../text/scan";
import { work } from "../work/history";
import { fieldId } from "./Input";

interface Props {
  path: Path;
  title?: string;
  tabIndex?: number;
}

/** Stands for a value that has more lines than a field, and leads to it in the text. */
export function InText({ path, title = "In the text…", tabIndex }: Props): JSX.Element {
  const show = (): void => {
    sought.value = { span: spanOfKey(work.value.text, path) };
    editorTab.value = "text";
  };
  return (
    <button id={fieldId(path)} class="link" tabIndex={tabIndex} onClick={show}>
      {title}
    </button>
  );
}
