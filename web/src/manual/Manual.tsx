// The manual, which is in the page so that it is there offline too.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { parsed } from "../results/screen";
import { MANUAL_FRAGMENT, manualPlace } from "../shell/view";

export function Manual(): JSX.Element {
  const [name = "", anchor] = manualPlace.value.split("/");
  const [shownName, shown] = Object.entries(MANUAL).find(([key]) => key === name) ?? Object.entries(MANUAL)[0] ?? [];
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => article.current?.replaceChildren(...parsed(shown?.html ?? "").body.childNodes), [shown]);
  useLayoutEffect(() => {
    const heading = [...(article.current?.querySelectorAll("[id]") ?? [])].find(
      ({ id }) => encodeURI(id) === `manual-${anchor}`,
    );
    (heading ?? article.current)?.scrollIntoView();
  }, [shownName, anchor]);
  return (
    <main class="manual">
      <nav aria-label="Manual">
        {Object.entries(MANUAL).map(([key, { title }]) => (
          <a key={key} href={`${MANUAL_FRAGMENT}/${key}`} aria-current={key === shownName ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <article ref={article} />
    </main>
  );
}

export function ManualLink(props: { page: string; anchor?: string; children: ComponentChildren }): JSX.Element {
  return <a href={[MANUAL_FRAGMENT, props.page, props.anchor].filter(Boolean).join("/")}>{props.children}</a>;
}
