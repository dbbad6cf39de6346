import { render, type JSX } from "preact";

/** The library's words, in which backticks mark a key or an amount. What is in quotes is the user's, and stays as it is. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = text.split(/("[^"]*"|`[^`]+`)/);
  const isCode = (part: string): boolean => /^`.+`$/.test(part);
  return (
    <span>{parts.map((part, index) => (isCode(part) ? <code key={index}>{part.slice(1, -1)}</code> : part))}</span>
  );
}

/** The same, in place of what `element` holds. It is for parts of the page that Preact does not draw. */
export function fillWithProse<Holder extends Element>(element: Holder, text: string): Holder {
  element.replaceChildren();
  render(<Prose text={text} />, element);
  return element;
}
