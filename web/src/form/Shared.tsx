// What all fighters share: the rules, and the amounts and scripts that have names.

import type { JSX } from "preact";

import type { Fields, Outline } from "../engine/protocol";
import { LabelledField } from "./FieldSet";
import { FighterForm } from "./FighterForm";
import { useShownKeys } from "./useShownKeys";

export function Shared({ outline }: { outline: Outline }): JSX.Element {
  return (
    <>
      <section aria-labelledby="rules-title">
        <FighterForm
          owner={["rules"]}
          fighter={{ fields: outline.rules, moves: [] }}
          usual={{}}
          heading={<h2 id="rules-title">Rules for all</h2>}
          addTitle="Add a rule"
        />
      </section>
      <Named table="define" title="Defines" fields={outline.define} />
      <Named table="scripts" title="Named scripts" fields={outline.scripts} />
    </>
  );
}

function Named({ table, title, fields }: { table: string; title: string; fields: Fields }): JSX.Element | null {
  const [names] = useShownKeys([], Object.keys(fields));
  if (names.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <div class="fields">
        {names.map((name) => (
          <LabelledField key={name} path={[table, name]} label={name} value={fields[name] ?? ""} isTall />
        ))}
      </div>
    </section>
  );
}
