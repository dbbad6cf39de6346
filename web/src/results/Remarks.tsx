import type { ComponentChildren, JSX } from "preact";

import type { Remark } from "../engine/protocol";
import { pathOf } from "../form/fault";
import { sentence } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { editorTab, sought } from "../shell/view";
import { outline } from "../work/outline";

/** An error, with what to do about it and where it stands. */
export function Fault({ error, children }: { error: Remark; children?: ComponentChildren }): JSX.Element {
  return (
    <div class={error.kind === "unsupported" ? "fault mild" : "fault"} role="alert">
      <p class="cause">
        <Prose text={sentence(error.summary)} />
      </p>
      {error.help && (
        <p>
          <Prose text={sentence(error.help)} />
        </p>
      )}
      <div class="buttons">
        <Place remark={error} />
        {children}
      </div>
    </div>
  );
}

export function Notices({ notices }: { notices: Remark[] }): JSX.Element | null {
  if (notices.length === 0) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices.map((notice, index) => (
        <li key={index}>
          <b>Notice:</b> <Prose text={notice.summary} /> {notice.span && <Place remark={notice} />}
        </li>
      ))}
    </ul>
  );
}

/** Leads to the field or the line, or names the cell of a table. */
function Place({ remark }: { remark: Remark }): JSX.Element | null {
  const { span, place } = remark;
  if (!span) return place === null ? null : <span class="caption">{place}</span>;
  const show = (): void => {
    const path = editorTab.value === "text" || outline.error ? undefined : pathOf(remark);
    editorTab.value = path ? "form" : "text";
    sought.value = path ? { path } : { span };
  };
  return (
    <button class="link" onClick={show}>
      Show me
    </button>
  );
}
