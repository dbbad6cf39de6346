import type { ComponentChildren, JSX } from "preact";

import type { Remark } from "../engine/protocol";
import { mistakes, pathOf, spanOf } from "../form/fault";
import { sentence } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { editorTab, sought } from "../shell/view";
import { outline, steps } from "../work/outline";
import { mainAnswer } from "./answers";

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

/** Those after the one that stands in place of the answer. */
export function OtherMistakes(): JSX.Element | null {
  const others = mainAnswer.error ? mistakes.value.filter(({ summary }) => summary !== mainAnswer.error?.summary) : [];
  return <Remarks remarks={others} title="Other mistakes" label="Also:" />;
}

export function Notices({ notices }: { notices: Remark[] }): JSX.Element | null {
  return <Remarks remarks={notices} title="Notices" label="Notice:" />;
}

function Remarks({ remarks, title, label }: { remarks: Remark[]; title: string; label: string }): JSX.Element | null {
  if (remarks.length === 0) return null;
  return (
    <ul class="notices" aria-label={title}>
      {remarks.map((remark, index) => (
        <li key={index} class={remark.kind ? "mistake" : undefined}>
          <b>{label}</b> <Prose text={remark.summary} /> {(remark.span ?? remark.kind) && <Place remark={remark} />}
        </li>
      ))}
    </ul>
  );
}

/** Leads to the field or the line, and names the cell of a table. */
function Place({ remark }: { remark: Remark }): JSX.Element {
  const isInTheGrid = pathOf(remark)?.[0] === "step" && steps.value !== undefined && remark.place !== null;
  const show = (): void => {
    const span = spanOf(remark);
    const path = span && (editorTab.value === "text" || outline.error) ? undefined : pathOf(remark);
    editorTab.value = path ? "form" : "text";
    sought.value = path ? { path } : span && { span };
  };
  return (
    <>
      {!remark.span && remark.place !== null && <span class="caption">{remark.place}</span>}
      {(remark.span ?? isInTheGrid) && (
        <button class="link" onClick={show}>
          Show me
        </button>
      )}
    </>
  );
}
