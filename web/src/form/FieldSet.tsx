import type { JSX } from "preact";

import type { Field, Fields, Path } from "../engine/protocol";
import { heroLabelOf, isScript, labelOf } from "../engine/reference";
import { Input } from "./Input";
import { InText } from "./InText";

/** A longer value gets a line of the form to itself. */
const SHORT_CHARACTERS = 16;

interface Props {
  /** The table that the keys belong to. */
  owner: Path;
  keys: string[];
  fields: Fields;
  /** What some of the keys take, to be shown while they are empty. */
  examples?: Record<string, string>;
}

/** A labelled field for each key. Those of `regen` and `potions` are dotted. */
export function FieldSet({ owner, keys, fields, examples = {} }: Props): JSX.Element {
  return (
    <div class="fields">
      {keys.map((key) => (
        <LabelledField
          key={key}
          path={[...owner, ...key.split(".")]}
          label={owner[0] === "hero" ? heroLabelOf(key) : labelOf(key)}
          value={fields[key] ?? ""}
          example={examples[key]}
          isTall={isScript(key)}
        />
      ))}
    </div>
  );
}

interface FieldProps {
  path: Path;
  label: string;
  value: Field;
  example?: string;
  isTall: boolean;
}

export function LabelledField({ path, label, value, example, isTall }: FieldProps): JSX.Element {
  const text = String(value);
  const hasLines = isTall || text.includes("\n");
  const isLong = hasLines || String(path.at(-1)).endsWith("_formula") || text.length > SHORT_CHARACTERS;
  return (
    <label class={isLong ? "field long" : "field"}>
      <span>{label}</span>
      {typeof value === "number" ? (
        <InText path={path} />
      ) : (
        <Input path={path} value={value} isTall={hasLines} placeholder={example && `e.g. ${example}`} />
      )}
    </label>
  );
}
