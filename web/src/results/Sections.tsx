import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Answer } from "../engine/protocol";
import { pageOf } from "./screen";

/** The page has the answer above these, and the inputs beside them. */
const ALL_SECTIONS = "main > :not(header, footer, #inputs)";

/** The library's charts and tables of `answer`, or `only` those that a selector finds. */
export function Sections({ answer, only = ALL_SECTIONS }: { answer: Answer; only?: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const sections = [...(pageOf(answer)?.querySelectorAll(only) ?? [])];
    parent.current?.replaceChildren(...sections.map((section) => document.importNode(section, true)));
    for (const scrolling of parent.current?.querySelectorAll<HTMLElement>(".scroll") ?? []) {
      // So that the keyboard can scroll it.
      if (scrolling.scrollWidth > scrolling.clientWidth) scrolling.tabIndex = 0;
    }
  }, [answer, only]);
  return <div ref={parent} class="report" />;
}
