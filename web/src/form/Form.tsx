import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { schemaAt } from "../engine/reference";
import { sentencesOf } from "../shell/messages";
import { Prose } from "../shell/Prose";
import { editorTab, sought } from "../shell/view";
import { isEditing } from "../work/edits";
import { openedId, work } from "../work/history";
import { isOutlineFresh, outline, steps } from "../work/outline";
import { saveState } from "../work/saved";
import { mistakeAt } from "./fault";
import { Heroes } from "./Heroes";
import { fieldId, focused, HINT_ID, Input } from "./Input";
import { NamedMonsters } from "./Monsters";
import { PasteQuestion } from "./PasteQuestion";
import { Shared } from "./Shared";
import { Steps } from "./Steps";
import { Tables } from "./Tables";
import { Vars } from "./Vars";

const SAVE_STATES = {
  untouched: "Change any number, and the answer follows. Dice (2d6+3) and ranges (10..14) work too.",
  saving: "Saving…",
  saved: "Saved in this browser.",
  failed: "Not saved.",
};

/** The tables whose keys have no meanings of their own. */
const NAMED_BY_THE_USER = ["vars", "define", "scripts"];

/** The scenario for someone who has never seen its text. */
export function Form(): JSX.Element {
  if (outline.error) return <Unreadable />;
  const shown = outline.last;
  if (!shown) return <></>;

  const rows = steps.value;
  return (
    <div key={openedId.value} class="form" aria-busy={isEditing.value}>
      <div class="sections">
        <div class="title">
          <Input
            path={["name"]}
            value={shown.name}
            label="Name of the scenario"
            placeholder={work.value.name}
            editsFor={(value) => [{ kind: "set", path: ["name"], value }]}
          />
        </div>
        <Vars vars={shown.vars} />
        <Heroes outline={shown} />
        <Tables outline={shown} />
        {rows && <Steps steps={rows} hasMap={shown.has_map} />}
        <NamedMonsters monsters={shown.monsters} />
        <Shared outline={shown} />
      </div>
      <Hint />
      <FocusSought />
      <PasteQuestion />
    </div>
  );
}

function Unreadable(): JSX.Element {
  return (
    <div class="empty">
      <p>The text has a mistake, so there is no form until that is mended or undone.</p>
      <button onClick={() => (editorTab.value = "text")}>Show the text</button>
    </div>
  );
}

/** What the focused field means, or what is wrong with it. */
function Hint(): JSX.Element {
  const path = focused.value;
  const error = path && mistakeAt(path);
  const fault = error && sentencesOf(error).join(" ");
  const meaning = path && schemaAt(NAMED_BY_THE_USER.includes(String(path[0])) ? path.slice(0, 1) : path)?.description;
  return (
    <p id={HINT_ID} class={error ? "hint faulty" : "hint"}>
      <Prose text={fault ?? meaning ?? SAVE_STATES[saveState.value]} />
    </p>
  );
}

/** Gives the focus to the field that is sought, as soon as that is in the page. */
function FocusSought(): null {
  const path = sought.value && "path" in sought.value ? sought.value.path : undefined;
  const isSettled = !isEditing.value && isOutlineFresh.value;
  useLayoutEffect(() => {
    if (!path) return;
    const focus = (): boolean => {
      const field = document.getElementById(fieldId(path)) ?? document.getElementById(fieldId([...path, "name"]));
      field?.focus();
      if (field instanceof HTMLInputElement) field.select();
      if (field) sought.value = undefined;
      return field !== null;
    };
    if (focus()) return;
    // Its row may be drawn only after this.
    const frame = requestAnimationFrame(() => !focus() && isSettled && (sought.value = undefined));
    return () => cancelAnimationFrame(frame);
  }, [path, isSettled]);
  return null;
}
