import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import type { Answer } from "../engine/protocol";
import { fillWithProse } from "../shell/Prose";
import { pageOf, parsed } from "./screen";

/** The page has the answer above these, and the inputs beside them. */
const ALL_SECTIONS = "main > :not(header, footer, #inputs)";

/** The library's charts and tables of `answer`. */
export function Sections({ answer }: { answer: Answer }): JSX.Element {
  return <Parts page={pageOf(answer)} selector={ALL_SECTIONS} />;
}

/** One chart, as the library has drawn it. */
export function Chart({ html }: { html: string }): JSX.Element {
  return <Parts page={useMemo(() => parsed(html), [html])} selector=".chart" />;
}

function Parts({ page, selector }: { page: Document | undefined; selector: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const sections = [...(page?.querySelectorAll(selector) ?? [])];
    parent.current?.replaceChildren(...sections.map((section) => document.importNode(section, true)));
    for (const caption of parent.current?.querySelectorAll(".caption") ?? []) {
      if (caption.textContent.includes("`")) fillWithProse(caption, caption.textContent);
    }
    for (const scrolling of parent.current?.querySelectorAll<HTMLElement>(".scroll") ?? []) {
      // So that the keyboard can scroll it.
      if (scrolling.scrollWidth > scrolling.clientWidth) scrolling.tabIndex = 0;
    }
  }, [page, selector]);
  return <div ref={parent} class="report" />;
}
