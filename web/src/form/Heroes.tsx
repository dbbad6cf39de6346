// One hero, or a party as a card for each.

import type { JSX } from "preact";

import type { Edit, Fighter, Outline } from "../engine/protocol";
import { mainAnswer } from "../results/answers";
import { Dated } from "../results/Status";
import { onFirstClick } from "../shell/clicks";
import { sought } from "../shell/view";
import { apply } from "../work/edits";
import { FighterForm } from "./FighterForm";
import { nameOfHero } from "./fighters";

/** The fields that every hero has, each with an example of what it takes. */
const USUAL_KEYS = { max_hp: "100", attack: "1d8+3", defense: "0", hit_chance: "100%" };
const OF_ONE_HERO = { ...USUAL_KEYS, "potions.count": "0", "potions.heal": "2d4+2", "potions.drink_at": "30%" };
const OF_A_MEMBER = { name: "Cleric", ...USUAL_KEYS };
/** A move mostly spends something, so a hero with moves has this field too. */
const BESIDE_MOVES = { counters: "bandages: 3" };
const FIRST_NAME = "Leader";
const ADD_HERO_ID = "add-hero";

export function Heroes({ outline: { lists_heroes, heroes } }: { outline: Outline }): JSX.Element {
  const [first] = heroes;
  if (!lists_heroes && first) {
    return (
      <section aria-labelledby="hero-title">
        <FighterForm
          owner={["hero"]}
          fighter={first}
          usual={usualKeys(OF_ONE_HERO, first)}
          heading={<h2 id="hero-title">Hero</h2>}
        >
          <AddHero heroes={heroes} />
        </FighterForm>
      </section>
    );
  }
  return (
    <section aria-labelledby="hero-title">
      <div class="heading">
        <h2 id="hero-title">Party</h2>
        <AddHero heroes={heroes} />
      </div>
      {heroes.map((hero, index) => (
        <HeroCard key={index} hero={hero} index={index} isAlone={heroes.length === 1} />
      ))}
    </section>
  );
}

function usualKeys(usual: Record<string, string>, hero: Fighter): Record<string, string> {
  return hero.moves.length > 0 ? { ...usual, ...BESIDE_MOVES } : usual;
}

/** The new hero starts as strong as the first, so that the party has an answer at once. */
function AddHero({ heroes }: { heroes: Fighter[] }): JSX.Element {
  const add = (): void => {
    const path = ["hero", heroes.length];
    const names = heroes.map((hero) => hero.fields.name);
    const name = ["Ally", ...names.map((_, index) => `Ally${index + 2}`)].find((free) => !names.includes(free));
    const { max_hp = USUAL_KEYS.max_hp, attack = USUAL_KEYS.attack } = heroes[0]?.fields ?? {};
    const set = ([key, value]: [string, unknown]): Edit => ({
      kind: "set",
      path: [...path, key],
      value: String(value),
    });
    // Only a hero with a name can be asked about.
    const naming: Edit[] =
      names[0] === undefined ? [{ kind: "set", path: ["hero", 0, "name"], value: FIRST_NAME }] : [];
    apply([{ kind: "list_heroes" }, ...naming, ...Object.entries({ name, max_hp, attack }).map(set)]);
    sought.value = { path: [...path, "name"] };
  };
  return (
    <button id={ADD_HERO_ID} class="quiet" onClick={add}>
      Add a hero
    </button>
  );
}

function HeroCard({ hero, index, isAlone }: { hero: Fighter; index: number; isAlone: boolean }): JSX.Element {
  const name = nameOfHero(hero, index);
  const remove = (): void => {
    apply([{ kind: "delete", path: ["hero"], index }], { news: `Deleted ${name}.` });
    document.getElementById(ADD_HERO_ID)?.focus();
  };
  const heading = (
    <div>
      <h3>{name}</h3>
      <Dated calculation={mainAnswer}>
        <p class="caption fate">{mainAnswer.last?.fates[index]}</p>
      </Dated>
    </div>
  );
  return (
    <div class="fighter" role="group" aria-label={name}>
      <FighterForm owner={["hero", index]} fighter={hero} usual={usualKeys(OF_A_MEMBER, hero)} heading={heading}>
        {!isAlone && (
          <button class="quiet" aria-label={`Delete ${name}`} onClick={onFirstClick(remove)}>
            Delete
          </button>
        )}
      </FighterForm>
    </div>
  );
}
