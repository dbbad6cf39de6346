import { signal } from "@preact/signals";
import type { JSX } from "preact";

import type { Edit, Path } from "../engine/protocol";
import { editsAt, endGesture, setOrClear, type, typedAt } from "../work/edits";
import { mistakeAt } from "./fault";

/** The path of the field that has the focus. */
export const focused = signal<Path | undefined>(undefined);
export const HINT_ID = "hint";

interface Props {
  path: Path;
  value: string;
  /** For a field without a visible label. */
  label?: string;
  placeholder?: string;
  /** Whether it may hold several lines. */
  isTall?: boolean;
  tabIndex?: number;
  /** What a typed value does, if that is more than to set or clear the key. */
  editsFor?: (value: string) => Edit[];
}

export function fieldId(path: Path): string {
  return `field-${path.join("-")}`;
}

/** A value of the scenario. Each keystroke changes the text. */
export function Input({ path, value, label, placeholder, isTall, tabIndex, editsFor }: Props): JSX.Element {
  const props = {
    id: fieldId(path),
    value: typedAt(path) ?? value,
    placeholder,
    tabIndex,
    "aria-label": label,
    "aria-invalid": mistakeAt(path) !== undefined,
    "aria-describedby": HINT_ID,
    autocomplete: "off",
    autocapitalize: "off" as const,
    spellcheck: false,
    onInput: ({ currentTarget: { value: typed } }: { currentTarget: { value: string } }) =>
      type(path, typed, editsFor?.(typed) ?? editsAt(path, [setOrClear(path, typed)])),
    onFocus: () => (focused.value = path),
    onBlur: () => {
      focused.value = undefined;
      endGesture();
    },
  };
  return isTall ? <textarea rows={props.value.split("\n").length} {...props} /> : <input {...props} />;
}
