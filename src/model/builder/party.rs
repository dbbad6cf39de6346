//! The setters for parties: further heroes, targets, initiative, named scripts and monsters to summon.

use super::{Hero, Move, ScenarioBuilder, Step, setters};
use crate::model::amount::Amount;
use crate::model::key::Key;

impl Hero {
    setters! {
        /// Shown in results. If it is a word, amounts and groups can name the hero by it, as in `Cleric.hp`.
        name(&str) => set_text HeroName;
        /// How many such heroes there are. The default is 1.
        count(u64) => set_text HeroCount;
        /// The group of which it strikes the first foe, as in `lowest(foes, it.hp)`. The default is `foes`.
        target(&str) => set_text Target;
        /// Rolled once in each fight. Of those who are due at an instant, the highest goes next.
        initiative(impl Into<Amount>) => set_amount Initiative;
    }
}

impl Step {
    setters! {
        /// For a monster, the group of which it strikes the first foe; the default is `random(foes)`. For a step that
        /// is no fight, the heroes whom it is for; the default is `heroes`.
        target(&str) => set_text Target;
        /// Rolled once in each fight. Of those who are due at an instant, the highest goes next.
        initiative(impl Into<Amount>) => set_amount Initiative;
        /// Absorbs damage before the monster's HP does.
        shield(impl Into<Amount>) => set_amount MonsterShield;
        /// For an optional step of a timeline: it is skipped if it was taken less than so many seconds ago.
        cooldown(f64) => set_text StepCooldown;
    }
}

impl Move {
    setters! {
        /// The group, of either side, whose first member it is aimed at. It is open only if there is one.
        target(&str) => set_text Target;
        /// Seconds from when it is taken until it is open again, not rounded.
        cooldown(impl Into<Amount>) => set_amount Cooldown;
    }
}

impl ScenarioBuilder {
    setters! {
        /// The `target` of every fighter that has none.
        target(&str) => set_text Target;
        /// The `initiative` of every fighter that has none.
        initiative(impl Into<Amount>) => set_amount Initiative;
        /// A script that runs once at each whole second of a fight, after all `on_second`. It has no `self`.
        on_round(&str) => set_text OnRound;
    }

    /// Adds a hero after those that it has, which makes them a party.
    ///
    /// ```
    /// use onehp::{Hero, Move, Scenario, Step};
    ///
    /// let mend = Move::new("Mend").target("allies where it.hp <= 4").cooldown(2).does("target.hp += 6");
    /// let cave = Scenario::builder(Hero::new(10).name("Knight").attack(4))
    ///     .hero(Hero::new(6).name("Cleric").attack(1).add_move(mend))
    ///     .script("split(n)", "repeat n { summon Droplet }")
    ///     .monster("Droplet", Step::fight(4).deals(1))
    ///     .target("foes")
    ///     .step(Step::fight(15).name("Slime").deals(3).on_death("split(2)"))
    ///     .build()?;
    /// assert_eq!(cave.run()?.survival(), 1.0);
    /// assert_eq!(cave.with("Cleric.count", 0)?.with("Knight.max_hp", 9)?.run()?.survival(), 0.0);
    /// # Ok::<(), onehp::Error>(())
    /// ```
    #[must_use]
    pub fn hero(mut self, hero: Hero) -> Self {
        self.heroes.push(hero);
        self
    }

    /// Names a script that any other may run. `name` may have parameters, as in `bleed(n)`.
    #[must_use]
    pub fn script(mut self, name: &str, script: &str) -> Self {
        self.scripts.push((name.to_owned(), script.to_owned()));
        self
    }

    /// Describes a monster that scripts may `summon` by `name`. It is a [`fight`](Step::fight) that has only the keys
    /// of a monster. Of two with one name, the later counts.
    #[must_use]
    pub fn monster(mut self, name: &str, monster: Step) -> Self {
        self.monsters.push((name.trim().to_owned(), monster));
        self
    }
}
