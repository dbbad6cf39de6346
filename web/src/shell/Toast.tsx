import type { JSX } from "preact";

import { dismiss, message } from "./messages";
import { Prose } from "./Prose";

/** Shows the latest message. */
export function Toast(): JSX.Element {
  const shown = message.value;
  const act = (): void => {
    dismiss();
    shown?.action?.act();
  };
  return (
    <div role="status" aria-label="Messages">
      {shown && (
        <div class={shown.isWarning ? "toast warning" : "toast"} role={shown.isWarning ? "alert" : undefined}>
          <p>
            <Prose text={shown.text} />
          </p>
          {shown.action && <button onClick={act}>{shown.action.label}</button>}
          <button aria-label="Close the message" onClick={dismiss}>
            ✕
          </button>
        </div>
      )}
    </div>
  );
}
