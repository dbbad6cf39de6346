// Shows a recipe of the cookbook, and puts its rule into the open scenario.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import type { Edit, Path } from "../engine/protocol";
import { labelOf } from "../engine/reference";
import { ManualLink } from "../manual/Manual";
import { Dialog } from "../shell/Dialog";
import { Prose } from "../shell/Prose";
import { sought } from "../shell/view";
import { afterEdits, apply, ofSteps } from "../work/edits";
import { asOpened, open } from "../work/history";
import { outline, steps } from "../work/outline";
import { nameOfHero } from "./Heroes";
import { isAMonster, nameOfStep } from "./Monsters";

/** More would make a list that is slow to open, and no easier than choosing the row first. */
const MOST_STEPS = 200;
const NEW_STEP = -1;

interface Props {
  recipe: Recipe;
  /** Whose button it was found under. That one gets the rule, unless another is chosen. */
  owner: Path;
  close: () => void;
}

export function AddRecipe({ recipe, owner, close }: Props): JSX.Element {
  const { title, about, text, parts, anchor } = recipe;
  const [heroKeys, stepKeys] = [keysFor("hero", parts), keysFor("step", parts)];
  const heroes = outline.last?.heroes.map((hero, index): Option => [index, nameOfHero(hero, index)]) ?? [];
  const monsters = stepsThatTake(stepKeys, indexIn("step", owner));
  const hero = useSignal(indexIn("hero", owner) ?? 0);
  const step = useSignal(
    (monsters.find(([index]) => index === indexIn("step", owner)) ?? monsters[0])?.[0] ?? NEW_STEP,
  );

  const add = (): void => {
    const chosenStep = step.value === NEW_STEP ? null : step.value;
    const edits: Edit[] = [{ kind: "add_recipe", text, parts, hero: hero.value, step: chosenStep }];
    const changesSteps = parts.some((part) => part.startsWith("step."));
    close();
    apply(changesSteps ? ofSteps(edits) : edits, { news: `Added “${title}”. Its numbers are only examples.` });
    const heroPath = outline.last?.lists_heroes ? ["hero", hero.value] : ["hero"];
    if (stepKeys[0] && chosenStep !== null) sought.value = { path: ["step", chosenStep, stepKeys[0]] };
    else if (heroKeys[0]) sought.value = { path: [...heroPath, heroKeys[0]] };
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
      {heroKeys.length > 0 && <Receiver keys={heroKeys} options={heroes} chosen={hero} />}
      {stepKeys.length > 0 && (
        <Receiver keys={stepKeys} options={[...monsters, [NEW_STEP, "A new step, as above"]]} chosen={step} />
      )}
      <div class="buttons">
        <button class="primary" autofocus onClick={add}>
          Add to my scenario
        </button>
        <button onClick={openIt}>Open the example</button>
      </div>
    </Dialog>
  );
}

/** An index, and what it is called. */
type Option = [number, string];

/** Those that the recipe gives to a hero, or to a step, that is already there. */
function keysFor(table: string, parts: string[]): string[] {
  return parts.map((part) => part.split(".")).flatMap(([first, , key]) => (first === table && key ? [key] : []));
}

function indexIn(table: string, [first, index]: Path): number | undefined {
  return first === table && typeof index === "number" ? index : undefined;
}

/** Any step takes a `do`, and only a monster takes the other keys. */
function stepsThatTake(keys: string[], current: number | undefined): Option[] {
  const isForAny = keys.every((key) => key === "do");
  return (steps.value ?? []).flatMap((step, index): Option[] =>
    (index < MOST_STEPS || index === current) && (isForAny || isAMonster(step))
      ? [[index, nameOfStep(step, index)]]
      : [],
  );
}

function Receiver({ keys, options, chosen }: { keys: string[]; options: Option[]; chosen: { value: number } }) {
  return (
    <label class="field">
      <span>Who gets its {keys.map((key) => `“${labelOf(key)}”`).join(" and ")}</span>
      <select value={chosen.value} onChange={(event) => (chosen.value = Number(event.currentTarget.value))}>
        {options.map(([index, name]) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
