import type { JSX } from "preact";

/** The library's words, in which backticks mark a key or an amount. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/);
  return <span>{parts.map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</span>;
}
