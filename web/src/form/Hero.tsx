import type { JSX } from "preact";

import type { Fields, Outline, Path } from "../engine/protocol";
import { heroLabelOf, keysAt } from "../engine/reference";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply } from "../work/edits";
import { AddKey } from "./AddKey";
import { Input } from "./Input";
import { InText } from "./InText";
import { useShownKeys } from "./useShownKeys";

/** The fields that every hero has, each with an example of what it takes. */
const USUAL_KEYS: Record<string, string> = {
  max_hp: "100",
  attack: "1d8+3",
  defense: "0",
  hit_chance: "100%",
  "potions.count": "0",
  "potions.heal": "2d4+2",
  "potions.drink_at": "30%",
};
const USUAL_MOVE_KEYS: Record<string, string> = {
  name: "Bandage",
  needs: "hero.bandages",
  when: "hero.hp <= 10",
  do: "hero.bandages -= 1; hero.hp += 2d4",
};
/** A move mostly spends something, so a hero with moves has this field too. */
const KEYS_BESIDE_MOVES: Record<string, string> = { counters: "bandages: 3" };
const ADD_MOVE_ID = "add-move";
const MOVES: Path = ["hero", "move"];
/** A longer value gets a line of the form to itself. */
const SHORT_CHARACTERS = 16;

export function Hero({ outline }: { outline: Outline }): JSX.Element {
  const present = Object.keys({ ...outline.hero, ...(outline.moves.length > 0 && KEYS_BESIDE_MOVES) });
  const [keys, showKey] = useShownKeys(Object.keys(USUAL_KEYS), present);
  const addKey = (key: string): void => {
    showKey(key);
    sought.value = { path: ["hero", ...key.split(".")] };
  };
  const addMove = (): void => {
    // A move that does nothing would take the place of every attack.
    apply([{ kind: "set", path: [...MOVES, outline.moves.length, "do"], value: "attack" }]);
    sought.value = { path: [...MOVES, outline.moves.length, "name"] };
  };
  return (
    <section aria-labelledby="hero-title">
      <div class="heading">
        <h2 id="hero-title">Hero</h2>
        <AddKey
          title="Add a stat"
          owner={["hero"]}
          keys={heroKeys().filter((key) => !keys.includes(key))}
          onAdd={addKey}
        />
        <button id={ADD_MOVE_ID} class="quiet" onClick={addMove}>
          Add a move
        </button>
      </div>
      <FieldSet owner={["hero"]} keys={keys} fields={outline.hero} />
      {outline.moves.map((fields, index) => (
        <Move key={index} index={index} fields={fields} />
      ))}
    </section>
  );
}

/** Those of `regen` and `potions` are dotted. */
function heroKeys(): string[] {
  const withMembers = (key: string): string[] => {
    const members = keysAt(["hero", key]);
    return members.length > 0 ? members.map((member) => `${key}.${member}`) : [key];
  };
  return keysAt(["hero"])
    .filter((key) => key !== "move")
    .flatMap(withMembers);
}

function Move({ index, fields }: { index: number; fields: Fields }): JSX.Element {
  const [keys] = useShownKeys(Object.keys(USUAL_MOVE_KEYS), Object.keys(fields));
  const title = `Move ${index + 1}`;
  const remove = (): void => {
    apply([{ kind: "delete", path: MOVES, index }], { news: `Deleted move ${index + 1}.` });
    document.getElementById(ADD_MOVE_ID)?.focus();
  };
  return (
    <div class="move" role="group" aria-label={title}>
      <div class="heading">
        <h3>{title}</h3>
        <button class="quiet" aria-label={`Delete move ${index + 1}`} onClick={onFirstClick(remove)}>
          Delete
        </button>
      </div>
      <FieldSet owner={[...MOVES, index]} keys={keys} fields={fields} />
    </div>
  );
}

function FieldSet({ owner, keys, fields }: { owner: Path; keys: string[]; fields: Fields }): JSX.Element {
  return (
    <div class="fields">
      {keys.map((key) => (
        <LabelledField key={key} owner={owner} name={key} value={fields[key] ?? ""} />
      ))}
    </div>
  );
}

function LabelledField({ owner, name, value }: { owner: Path; name: string; value: string | number }): JSX.Element {
  const path = [...owner, ...name.split(".")];
  const isScript = name === "do" || name.startsWith("on_");
  const isTall = isScript || String(value).includes("\n");
  const isLong = isTall || name.endsWith("_formula") || String(value).length > SHORT_CHARACTERS;
  const example = (owner.length === 1 ? { ...USUAL_KEYS, ...KEYS_BESIDE_MOVES } : USUAL_MOVE_KEYS)[name];
  return (
    <label class={isLong ? "field long" : "field"}>
      <span>{heroLabelOf(name)}</span>
      {typeof value === "number" ? (
        <InText path={path} />
      ) : (
        <Input path={path} value={value} isTall={isTall} placeholder={example && `e.g. ${example}`} />
      )}
    </label>
  );
}
