// Shows a recipe of the cookbook, and puts its rule into the open scenario.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import type { Edit, Path } from "../engine/protocol";
import { isScript, isTrigger, labelOf } from "../engine/reference";
import { ManualLink } from "../manual/Manual";
import { Dialog } from "../shell/Dialog";
import { Prose } from "../shell/Prose";
import { sought } from "../shell/view";
import { afterEdits, apply, ofSteps } from "../work/edits";
import { asOpened, open } from "../work/history";
import { heroesThatTake, NEW_STEP, stepsThatTake, type Receiver } from "./receivers";

/** Under these, and in scripts, a recipe adds to what is there. Any other value it replaces. */
const KEYS_ADDED_TO = ["move", "counters", "gives"];

interface Props {
  recipe: Recipe;
  /** Whose button it was found under. That one gets the rule, unless another is chosen. */
  owner: Path;
  close: () => void;
}

export function AddRecipe({ recipe, owner, close }: Props): JSX.Element {
  const { title, about, text, parts, anchor } = recipe;
  const [heroKeys, stepKeys] = [keysFor("hero", parts), keysFor("step", parts)];
  // A rule that is only a hero's trigger, such as a stun, suits a monster too.
  const suitsMonsters = stepKeys.length === 0 && heroKeys.length > 0 && heroKeys.every(isTrigger);
  const heroes = [...heroesThatTake(), ...(suitsMonsters ? stepsThatTake(heroKeys, owner) : [])];
  const steps = [...stepsThatTake(stepKeys, owner), NEW_STEP];
  // A monster's half of a rule, such as its poison, may meet any hero.
  const chosenHero = useSignal(stepKeys.length > 0 ? heroes.length - 1 : placeOf(owner, heroes));
  const chosenStep = useSignal(placeOf(owner, steps));

  const add = (): void => {
    const paths = heroes[chosenHero.value]?.fighters.map(({ path }) => path) ?? [];
    const step = steps[chosenStep.value]?.fighters[0]?.path ?? null;
    const edits: Edit[] = [{ kind: "add_recipe", text, parts, heroes: paths, step }];
    const changesSteps = parts.some((part) => part.startsWith("step.")) || paths[0]?.[0] === "step";
    close();
    apply(changesSteps ? ofSteps(edits) : edits, { news: `Added “${title}”. Its numbers are only examples.` });
    if (stepKeys[0] && step) sought.value = { path: [...step, stepKeys[0]] };
    else if (heroKeys[0] && paths[0]) sought.value = { path: [...paths[0], heroKeys[0]] };
  };
  const openIt = (): void => afterEdits(() => open(asOpened({ name: anchor, text, tables: [] }, false)));
  return (
    <Dialog title={title} onClose={close}>
      <p>
        <Prose text={about} />{" "}
        <ManualLink page="cookbook" anchor={anchor}>
          More in the cookbook
        </ManualLink>
      </p>
      <pre class="scroll recipe" tabIndex={0}>
        {text}
      </pre>
      {heroKeys.length > 0 && <Choice keys={heroKeys} receivers={heroes} chosen={chosenHero} />}
      {stepKeys.length > 0 && <Choice keys={stepKeys} receivers={steps} chosen={chosenStep} />}
      {parts.some((part) => /^hero\.\d+$/.test(part)) && <p class="caption">This adds a new hero to your party.</p>}
      <div class="buttons">
        <button class="primary" data-takes-focus onClick={add}>
          Add to my scenario
        </button>
        <button onClick={openIt}>Open the example</button>
      </div>
    </Dialog>
  );
}

/** Those that the recipe gives to a hero, or to a step, that is already there. */
function keysFor(table: string, parts: string[]): string[] {
  return parts.map((part) => part.split(".")).flatMap(([first, , key]) => (first === table && key ? [key] : []));
}

/** That of `owner`, or else the first. */
function placeOf(owner: Path, receivers: Receiver[]): number {
  const place = receivers.findIndex(({ fighters }) => fighters[0]?.path.join() === owner.join());
  return Math.max(place, 0);
}

interface ChoiceProps {
  keys: string[];
  receivers: Receiver[];
  /** The place of one of them. */
  chosen: { value: number };
}

function Choice({ keys, receivers, chosen }: ChoiceProps): JSX.Element {
  const stats = keys.filter((key) => !isScript(key) && !KEYS_ADDED_TO.includes(key));
  const replaced = receivers[chosen.value]?.fighters.flatMap(({ fields }) =>
    stats.filter((key) => key in fields).map((key) => `${labelOf(key)} (now ${fields[key]})`),
  );
  return (
    <>
      <label class="field">
        <span>Who gets its {keys.map((key) => `“${labelOf(key)}”`).join(" and ")}</span>
        <select value={chosen.value} onChange={(event) => (chosen.value = Number(event.currentTarget.value))}>
          {receivers.map(({ name }, place) => (
            <option key={place} value={place}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {replaced && replaced.length > 0 && <p class="caption">This replaces {replaced.join(" and ")}.</p>}
    </>
  );
}
