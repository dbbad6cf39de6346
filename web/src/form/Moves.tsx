// The moves of a hero or a monster.

import type { JSX } from "preact";

import type { Edit, Fields, Path } from "../engine/protocol";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply, editsAt } from "../work/edits";
import { FieldSet } from "./FieldSet";
import { fieldId } from "./Input";
import { useShownKeys } from "./useShownKeys";

/** The fields that every move has, each with an example of what it takes. */
const OF_A_HERO: Record<string, string> = {
  name: "Bandage",
  needs: "self.bandages",
  when: "self.hp <= 10",
  target: "allies",
  time: "2",
  cooldown: "5",
  do: "self.bandages -= 1; self.hp += 2d4",
};
const OF_A_MONSTER: Record<string, string> = {
  name: "Sweep",
  needs: "self.hp <= 20",
  weight: "3",
  target: "last(foes)",
  time: "2",
  cooldown: "5",
  do: "each foes { hit 2d6 }",
};

interface Props {
  /** The fighter. */
  owner: Path;
  moves: Fields[];
}

function addButtonId(owner: Path): string {
  return fieldId([...owner, "move"]);
}

/** `lent` are the moves that it has from a named monster. It gets copies, since its own take their place. */
export function AddMove({ owner, moves, lent }: Props & { lent: Fields[] }): JSX.Element {
  const add = (): void => {
    // A move that does nothing would take the place of every attack.
    const added = [...(moves.length === 0 ? lent : []), { do: "attack" }];
    const pathOf = (index: number, key: string): Path => [...owner, "move", moves.length + index, key];
    const edits = added.flatMap((move, index) =>
      Object.entries(move).map(([key, value]): Edit => ({
        kind: "set",
        path: pathOf(index, key),
        value: String(value),
      })),
    );
    apply(editsAt(owner, edits));
    sought.value = { path: pathOf(added.length - 1, "name") };
  };
  return (
    <button id={addButtonId(owner)} class="quiet" onClick={add}>
      Add a move
    </button>
  );
}

export function Moves({ owner, moves }: Props): JSX.Element {
  return (
    <>
      {moves.map((fields, index) => (
        <Move key={index} owner={owner} index={index} fields={fields} />
      ))}
    </>
  );
}

function Move({ owner, index, fields }: { owner: Path; index: number; fields: Fields }): JSX.Element {
  const examples = owner[0] === "hero" ? OF_A_HERO : OF_A_MONSTER;
  const [keys] = useShownKeys(Object.keys(examples), Object.keys(fields));
  const [path, title] = [[...owner, "move"], `Move ${index + 1}`];
  const remove = (): void => {
    apply([{ kind: "delete", path, index }], { news: `Deleted move ${index + 1}.` });
    document.getElementById(addButtonId(owner))?.focus();
  };
  // The first move that is open is taken.
  const moveUp = (): void => apply([{ kind: "swap", path, index: index - 1 }]);
  return (
    <div class="move" role="group" aria-label={title}>
      <div class="heading">
        <h3>{title}</h3>
        {index > 0 && (
          <button class="quiet" aria-label={`Put move ${index + 1} earlier`} onClick={moveUp}>
            Earlier
          </button>
        )}
        <button class="quiet" aria-label={`Delete move ${index + 1}`} onClick={onFirstClick(remove)}>
          Delete
        </button>
      </div>
      <FieldSet owner={[...path, index]} keys={keys} fields={fields} examples={examples} />
    </div>
  );
}
