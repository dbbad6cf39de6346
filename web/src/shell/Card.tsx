import type { ComponentChildren, JSX } from "preact";

interface Props {
  title: string;
  isDisabled?: boolean;
  onChoose: () => void;
  /** What stands under the title. */
  children: ComponentChildren;
}

/** One of the things that a dialog offers. */
export function Card({ title, isDisabled, onChoose, children }: Props): JSX.Element {
  return (
    <button class="choice" disabled={isDisabled} onClick={onChoose}>
      <b>{title}</b>
      {children}
    </button>
  );
}
