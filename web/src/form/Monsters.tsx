// What a row of the grid cannot hold: a monster's triggers and moves, the members of a pack, and the named monsters.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";

import type { Fields, Fighter, Outline } from "../engine/protocol";
import { isTrigger, labelOf } from "../engine/reference";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply } from "../work/edits";
import { outline } from "../work/outline";
import { hasMistakeWithin } from "./fault";
import { FighterForm } from "./FighterForm";
import { isAMonster, nameOfMember, nameOfStep } from "./fighters";

/** The fields that every monster has, each with an example of what it takes. */
const USUAL_KEYS = { hp: "20", attack: "1d6", defense: "0" };
const IN_A_PACK = { name: "Goblin", count: "1", ...USUAL_KEYS };

/** Those from a table have no lists. */
function listsOf(index: number): Outline["lists_of_steps"][number] {
  return outline.last?.lists_of_steps[index] ?? { moves: [], pack: [] };
}

/** What the card of a step holds, such as `2 moves, on hit`. */
export function rulesOf(step: Fields, index: number): string {
  const { moves, pack } = listsOf(index);
  const counted = (rows: unknown[], one: string, many: string): string[] =>
    rows.length === 0 ? [] : [rows.length === 1 ? `1 ${one}` : `${rows.length} ${many}`];
  const triggers = Object.keys(step).filter(isTrigger);
  const parts = [...counted(pack, "kind", "kinds"), ...counted(moves, "move", "moves"), ...triggers.map(labelOf)];
  return parts.join(", ").toLowerCase();
}

/** That of the current step, if it is a fight. */
export function StepCard({ step, index }: { step: Fields; index: number }): JSX.Element | null {
  const { moves, pack } = listsOf(index);
  const name = nameOfStep(step, index);
  if (pack.length > 0) return <Pack pack={pack} step={index} />;
  if (!isAMonster(step) && rulesOf(step, index) === "") return null;
  return (
    <div class="fighter" role="group" aria-label={`Rules of ${name}`}>
      <FighterForm
        owner={["step", index]}
        fighter={{ fields: step, moves }}
        usual={{}}
        heading={<h3>{name}</h3>}
        addTitle="Add a trigger"
        hasField={isTrigger}
      />
    </div>
  );
}

function Pack({ pack, step }: { pack: Fighter[]; step: number }): JSX.Element {
  const path = ["step", step, "pack"];
  const add = (): void => {
    apply([{ kind: "set", path: [...path, pack.length, "hp"], value: USUAL_KEYS.hp }]);
    sought.value = { path: [...path, pack.length, "name"] };
  };
  const member = (fighter: Fighter, index: number): JSX.Element => {
    const name = nameOfMember(fighter, index);
    const remove = (): void => apply([{ kind: "delete", path, index }], { news: `Deleted ${name}.` });
    return (
      <div key={index} class="fighter" role="group" aria-label={name}>
        <FighterForm owner={[...path, index]} fighter={fighter} usual={IN_A_PACK} heading={<h3>{name}</h3>}>
          {pack.length > 1 && (
            <button class="quiet" aria-label={`Delete ${name}`} onClick={onFirstClick(remove)}>
              Delete
            </button>
          )}
        </FighterForm>
      </div>
    );
  };
  return (
    <>
      {pack.map(member)}
      <div class="buttons">
        <button onClick={add}>Add a monster to this pack</button>
      </div>
    </>
  );
}

/** Those under `[monsters]`. There may be hundreds, so one is shown at a time. */
export function NamedMonsters({ monsters }: { monsters: Outline["monsters"] }): JSX.Element | null {
  const chosen = useSignal("");
  useSignalEffect(() => {
    const [table, name] = sought.value && "path" in sought.value ? sought.value.path : [];
    if (table === "monsters") chosen.value = String(name);
  });
  const names = Object.keys(monsters);
  const name = names.includes(chosen.value) ? chosen.value : (names[0] ?? "");
  const monster = monsters[name];
  if (names.length === 0 || !monster) return null;
  const heading = (
    <select aria-label="Named monster" value={name} onChange={(event) => (chosen.value = event.currentTarget.value)}>
      {names.map((option) => (
        <option key={option} value={option}>
          {option}
          {hasMistakeWithin(["monsters", option]) && " (has a mistake)"}
        </option>
      ))}
    </select>
  );
  return (
    <section aria-labelledby="monsters-title">
      <h2 id="monsters-title">Named monsters</h2>
      <div key={name} class="fighter" role="group" aria-label={name}>
        <FighterForm owner={["monsters", name]} fighter={monster} usual={USUAL_KEYS} heading={heading} />
      </div>
    </section>
  );
}
