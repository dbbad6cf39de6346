import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import type { Path } from "../engine/protocol";
import { labelOf, schemaAt } from "../engine/reference";
import { ManualLink } from "../manual/Manual";
import { Card } from "../shell/Card";
import { Dialog } from "../shell/Dialog";
import { Prose } from "../shell/Prose";
import { AddRecipe } from "./AddRecipe";

interface Props {
  title: string;
  /** The table that the keys belong to. */
  owner: Path;
  keys: string[];
  onAdd: (key: string) => void;
}

/** A button that lists more keys with their meanings, and the recipes of the cookbook, to choose one. */
export function AddKey(props: Props): JSX.Element {
  const shown = useSignal<"search" | Recipe | undefined>(undefined);
  const close = (): void => void (shown.value = undefined);
  return (
    <>
      <button class="quiet" onClick={() => (shown.value = "search")}>
        {props.title}
      </button>
      {shown.value === "search" && <Search {...props} onRecipe={(recipe) => (shown.value = recipe)} close={close} />}
      {typeof shown.value === "object" && <AddRecipe recipe={shown.value} owner={props.owner} close={close} />}
    </>
  );
}

type SearchProps = Props & { onRecipe: (recipe: Recipe) => void; close: () => void };

function Search({ title, owner, keys, onAdd, onRecipe, close }: SearchProps): JSX.Element {
  const filter = useSignal("");
  const words = filter.value.toLowerCase().split(/\s+/);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const aboutOf = (key: string): string => schemaAt([...owner, ...key.split(".")])?.description ?? "";
  const add = (key: string): void => {
    close();
    onAdd(key);
  };
  const foundKeys = keys.filter((key) => matches(`${key} ${labelOf(key)} ${aboutOf(key)}`));
  const byTitle = RECIPES.filter((recipe) => matches(recipe.title));
  const foundRecipes = [...new Set([...byTitle, ...RECIPES.filter(({ about, text }) => matches(about + text))])];
  const chooseFirst = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (foundKeys[0] !== undefined) add(foundKeys[0]);
    else if (foundRecipes[0]) onRecipe(foundRecipes[0]);
  };
  return (
    <Dialog title={title} isWide onClose={close}>
      <input
        type="search"
        aria-label="Search the keys and recipes"
        placeholder="Search, as for “critical” or “poison”"
        data-takes-focus
        onKeyDown={chooseFirst}
        value={filter}
        onInput={(event) => (filter.value = event.currentTarget.value)}
      />
      <p class="caption">
        {foundKeys.length + foundRecipes.length === 0 && "No other key and no recipe has those words. "}
        The manual has <ManualLink page="scenario">every key</ManualLink>, and shows how to{" "}
        <ManualLink page="scripts">write a rule of your own</ManualLink>.
      </p>
      <ul class="gallery" aria-label="Keys">
        {foundKeys.map((key) => (
          <li key={key}>
            <Card title={labelOf(key)} onChoose={() => add(key)}>
              <Prose text={aboutOf(key)} />
            </Card>
          </li>
        ))}
      </ul>
      {foundRecipes.length > 0 && <h3>Recipes</h3>}
      <ul class="gallery" aria-label="Recipes">
        {foundRecipes.map((recipe) => (
          <li key={recipe.title}>
            <Card title={recipe.title} onChoose={() => onRecipe(recipe)}>
              <Prose text={recipe.about} />
            </Card>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
