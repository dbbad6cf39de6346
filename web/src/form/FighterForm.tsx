import type { ComponentChildren, JSX } from "preact";

import type { Fighter, Path } from "../engine/protocol";
import { isTrigger, keysAt } from "../engine/reference";
import { sought } from "../shell/view";
import { AddKey } from "./AddKey";
import { FieldSet } from "./FieldSet";
import { namedMonsterOf } from "./fighters";
import { AddMove, Moves } from "./Moves";
import { useShownKeys } from "./useShownKeys";

interface Props {
  owner: Path;
  fighter: Fighter;
  /** The keys that always have a field, each with an example of what it takes. */
  usual: Record<string, string>;
  heading: ComponentChildren;
  /** That of the button which offers more keys. */
  addTitle?: string;
  /** Whether a key has its field here. By default all do. */
  hasField?: (key: string) => boolean;
  /** More buttons for the heading. */
  children?: ComponentChildren;
}

/** The keys and the moves of a hero or a monster, under a heading with the buttons that add to them. */
export function FighterForm(props: Props): JSX.Element {
  const { owner, fighter, usual, heading, addTitle = "Add a stat", hasField = () => true, children } = props;
  const present = [...Object.keys(usual), ...Object.keys(fighter.fields).filter(hasField)];
  const [keys, showKey] = useShownKeys([], present);
  const addKey = (key: string): void => {
    showKey(key);
    sought.value = { path: [...owner, ...key.split(".")] };
  };
  const others = fieldKeysAt(owner).filter((key) => hasField(key) && !keys.includes(key));
  const named = namedMonsterOf(fighter.fields);
  const lentMoves = named?.monster.moves ?? [];
  const lendsRules = lentMoves.length > 0 || Object.keys(named?.monster.fields ?? {}).some(isTrigger);
  return (
    <>
      <div class="heading">
        {heading}
        <AddKey title={addTitle} owner={owner} keys={others} onAdd={addKey} />
        {keysAt(owner).includes("move") && <AddMove owner={owner} moves={fighter.moves} lent={lentMoves} />}
        {children}
      </div>
      {named && lendsRules && <Lender name={named.name} />}
      <FieldSet owner={owner} keys={keys} fields={fighter.fields} examples={usual} />
      <Moves owner={owner} moves={fighter.moves} />
    </>
  );
}

function Lender({ name }: { name: string }): JSX.Element {
  return (
    <p class="caption">
      It has the rules of{" "}
      <button class="link" onClick={() => (sought.value = { path: ["monsters", name, "hp"] })}>
        {name}
      </button>
      . Moves or a trigger here take the place of that monster’s.
    </p>
  );
}

/** Those of `regen` and `potions` are dotted. */
function fieldKeysAt(owner: Path): string[] {
  const withMembers = (key: string): string[] => {
    const members = keysAt([...owner, key]);
    return members.length > 0 ? members.map((member) => `${key}.${member}`) : [key];
  };
  return keysAt(owner)
    .filter((key) => key !== "move" && key !== "pack")
    .flatMap(withMembers);
}
