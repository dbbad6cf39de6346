//! Scenarios written in Rust.
//!
//! A setter never fails: [`ScenarioBuilder::build`] checks every value.

mod party;
mod pending;
mod scripted;

use pending::Pending;
pub use scripted::Move;

use super::amount::{Amount, DefineHeader, Definition};
use super::draft::{Draft, Slips};
use super::key::Key;
use super::raw::Raw;
use super::scenario::Scenario;
use super::script::NamedScripts;
use crate::diagnostic::{Error, Holder, Result};

/// Defines a public setter for each line `name(type) => how key`. It hands its argument to the method
/// `how` of the struct's field `pending`.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($type:ty) => $how:ident $key:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.pending.$how(Key::$key, value);
            self
        }
    )*};
}

use setters;

/// The setters that a hero and a step share.
macro_rules! combat_setters {
    () => {
        setters! {
            /// The strength of blows that go through the formulas.
            attack(impl Into<Amount>) => set_amount Attack;
            /// `def` in the formulas of blows against this fighter.
            defense(impl Into<Amount>) => set_amount Defense;
            /// `acc` in the formulas of this attacker's blows.
            accuracy(impl Into<Amount>) => set_amount Accuracy;
            /// `eva` in the formulas of blows against this fighter.
            evasion(impl Into<Amount>) => set_amount Evasion;
            /// The chance, from 0 to 1, that a blow lands. The default is 1.
            hit_chance(f64) => set_text HitChance;
            /// The chance, from 0 to 1, to dodge a blow.
            dodge_chance(f64) => set_text DodgeChance;
            /// The share, from 0 to 1, of landed blows that are critical.
            crit_chance(f64) => set_text CritChance;
            /// What a critical blow is multiplied by, from 1 to 10. The default is 2.
            crit_damage(f64) => set_text CritDamage;
            /// Blows per attack, each resolved alone. The default is 1.
            hits(u64) => set_text Hits;
            /// Seconds between attacks in a fight, not rounded. The default is 1.
            interval(impl Into<Amount>) => set_amount Interval;
            /// Replaces the scenario's attack formula for this attacker.
            attack_formula(impl Into<Amount>) => set_amount AttackFormula;
            /// Replaces the scenario's hit formula for this attacker.
            hit_formula(impl Into<Amount>) => set_amount HitFormula;
        }
    };
}

/// The one whose survival is in question, or one of a [party](ScenarioBuilder::hero).
#[derive(Clone, Debug)]
pub struct Hero {
    pending: Pending,
}

impl Hero {
    /// A hero who starts with `max_hp`, and cannot be healed past it.
    pub fn new(max_hp: impl Into<Amount>) -> Self {
        Self { pending: Pending::with_amount(Key::MaxHp, max_hp) }
    }

    /// A hero who starts with `hp`, and can be healed without end.
    pub fn unlimited(hp: impl Into<Amount>) -> Self {
        let mut pending = Pending::default();
        pending.set_text(Key::MaxHp, "unlimited");
        pending.set_amount(Key::StartHp, hp);
        Self { pending }
    }

    combat_setters!();
    setters! {
        /// HP at the start, at most max HP.
        hp(impl Into<Amount>) => set_amount StartHp;
        /// Absorbs damage before HP does.
        shield(impl Into<Amount>) => set_amount Shield;
    }

    /// Healing that comes with time.
    #[must_use]
    pub fn regen(mut self, regen: Regen) -> Self {
        self.pending.replace_table("regen.", regen.pending);
        self
    }

    /// Healing that comes when HP is low.
    #[must_use]
    pub fn potions(mut self, potions: Potions) -> Self {
        self.pending.replace_table("potions.", potions.pending);
        self
    }
}

/// Healing that comes in pulses as time passes.
#[derive(Clone, Debug)]
pub struct Regen {
    pending: Pending,
}

impl Regen {
    /// Heals `amount` every second.
    pub fn new(amount: impl Into<Amount>) -> Self {
        Self { pending: Pending::with_amount(Key::RegenAmount, amount) }
    }

    setters! {
        /// Seconds between pulses, to the millisecond.
        every(f64) => set_text RegenEvery;
        /// Extra seconds before the first pulse, to the millisecond.
        delay(f64) => set_text RegenDelay;
        /// Whether a blow that takes HP starts the clock and the streak again.
        reset_on_hit(bool) => set_text RegenReset;
    }

    /// Heals `bonus` too at every `pulses`-th pulse in a row.
    #[must_use]
    pub fn streak(mut self, pulses: u64, bonus: impl Into<Amount>) -> Self {
        self.pending.set_text(Key::RegenStreak, pulses);
        self.pending.set_amount(Key::RegenBonus, bonus);
        self
    }
}

/// Potions, drunk after a blow that leaves the hero low.
#[derive(Clone, Debug)]
pub struct Potions {
    pending: Pending,
}

impl Potions {
    /// Each potion heals `heal`, and the hero drinks while HP is at or below `drink_at`.
    pub fn new(heal: impl Into<Amount>, drink_at: impl Into<Amount>) -> Self {
        let mut pending = Pending::with_amount(Key::PotionHeal, heal);
        pending.set_amount(Key::DrinkAt, drink_at);
        Self { pending }
    }

    setters! {
        /// Potions at the start. The default is none.
        count(u64) => set_text PotionCount;
    }
}

/// One thing that happens to the hero: blows or a fight, then gains, then healing.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pending: Pending,
}

impl Step {
    /// A step that does nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A blow that skips the formulas and the hero's dodge, like a trap or poison.
    pub fn damage(damage: impl Into<Amount>) -> Self {
        Self::new().deals(damage)
    }

    /// A fight against a monster with `hp`. It needs [`attack`](Self::attack) or [`deals`](Self::deals).
    pub fn fight(hp: impl Into<Amount>) -> Self {
        Self { pending: Pending::with_amount(Key::Hp, hp) }
    }

    /// A heal.
    pub fn heal(heal: impl Into<Amount>) -> Self {
        Self::new().heals(heal)
    }

    combat_setters!();
    setters! {
        /// Shown in results, and the target of [`after`](Self::after).
        name(&str) => set_text Name;
        /// The key `damage`: blows that skip the formulas and the hero's dodge, in place of `attack`.
        deals(impl Into<Amount>) => set_amount Damage;
        /// The key `heal`: healed after the step's blows and gains.
        heals(impl Into<Amount>) => set_amount Heal;
        /// Whether its blows reset regeneration. The default is true.
        interrupts(bool) => set_text Interrupts;
        /// Added to the hero's shield.
        gain_shield(impl Into<Amount>) => set_amount GainShield;
        /// Added to the hero's attack for good.
        gain_attack(impl Into<Amount>) => set_amount GainAttack;
        /// Added to the hero's defense for good.
        gain_defense(impl Into<Amount>) => set_amount GainDefense;
        /// Added to max HP for good, and to HP.
        gain_max_hp(impl Into<Amount>) => set_amount GainMaxHp;
        /// Added to the hero's potions.
        gain_potions(u64) => set_text GainPotions;
        /// How often the whole step happens.
        times(u64) => set_text Times;
        /// How many such monsters fight at once.
        count(u64) => set_text Count;
        /// The chance, from 0 to 1, that the monsters get an opening attack.
        first(f64) => set_text First;
        /// On a route: quiet seconds before the step.
        wait(f64) => set_text Wait;
        /// Whether a plan may leave the step out.
        optional(bool) => set_text Optional;
        /// Whether the run ends with this step. Every other step is then optional, unless it says otherwise.
        goal(bool) => set_text Goal;
        /// Its character on the [map](ScenarioBuilder::floor). Each such tile is one copy of the step.
        tile(&str) => set_text Tile;
        /// Seconds from the start, to the millisecond. Makes the scenario a timeline.
        at(f64) => set_text At;
        /// On a timeline: seconds between repeats. It needs [`times`](Self::times) or [`until`](Self::until).
        every(f64) => set_text Every;
        /// On a timeline: the last instant at which a repeat may fall.
        until(f64) => set_text Until;
    }

    /// On a timeline: for `lasts` seconds, later blows do `share` less.
    #[must_use]
    pub fn reduce(mut self, share: f64, lasts: f64) -> Self {
        self.pending.set_text(Key::Reduce, share);
        self.pending.set_text(Key::Lasts, lasts);
        self
    }

    /// In a plan, comes after the step of that name. Call it once for each.
    #[must_use]
    pub fn after(mut self, name: &str) -> Self {
        self.pending.add_name(Key::After, name);
        self
    }

    /// In a plan, comes after any one of the steps that are named so. Call it once for each.
    #[must_use]
    pub fn after_any(mut self, name: &str) -> Self {
        self.pending.add_name(Key::AfterAny, name);
        self
    }

    /// Uses up `count` of `item`; without them the hero is stuck. Call it once for each item.
    #[must_use]
    pub fn takes(mut self, item: &str, count: u64) -> Self {
        self.pending.add_item(Key::Takes, item, count);
        self
    }

    /// Yields `count` of `item`. Call it once for each item.
    #[must_use]
    pub fn gives(mut self, item: &str, count: u64) -> Self {
        self.pending.add_item(Key::Gives, item, count);
        self
    }
}

/// Puts a [`Scenario`] together.
///
/// Its triggers, such as [`on_turn`](Self::on_turn), are those of every fighter. Each runs just before the fighter's own.
#[derive(Clone, Debug)]
pub struct ScenarioBuilder {
    /// The keys of `[rules]`.
    pending: Pending,
    name: Option<String>,
    heroes: Vec<Hero>,
    vars: Vec<(String, i64)>,
    defines: Vec<(String, Amount)>,
    scripts: Vec<(String, String)>,
    monsters: Vec<(String, Step)>,
    floors: Vec<String>,
    steps: Vec<Step>,
}

impl Scenario {
    /// Starts a scenario about `hero`.
    pub fn builder(hero: Hero) -> ScenarioBuilder {
        ScenarioBuilder {
            pending: Pending::default(),
            name: None,
            heroes: vec![hero],
            vars: Vec::new(),
            defines: Vec::new(),
            scripts: Vec::new(),
            monsters: Vec::new(),
            floors: Vec::new(),
            steps: Vec::new(),
        }
    }
}

impl ScenarioBuilder {
    setters! {
        /// A blow's damage, from `atk`, `def`, `acc`, `eva` and vars. The default is `atk - def`.
        attack_formula(impl Into<Amount>) => set_amount AttackFormula;
        /// A blow's chance to land, from the same names. The default is `1`.
        hit_formula(impl Into<Amount>) => set_amount HitFormula;
        /// Whether defense, accuracy and evasion may go below 0. By default they may.
        negative_stats(bool) => set_text NegativeStats;
    }

    /// Names the scenario.
    #[must_use]
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    /// Names a whole number that any amount may read.
    #[must_use]
    pub fn var(mut self, name: &str, value: i64) -> Self {
        self.vars.push((name.to_owned(), value));
        self
    }

    /// Names an amount that any other may use. `name` may have parameters, as in `swing(d, bonus)`.
    ///
    /// ```
    /// # use onehp::{Amount, Hero, Scenario, Step};
    /// let pit = Scenario::builder(Hero::new(20))
    ///     .define("fall(feet)", "feet / 2 + 1".parse::<Amount>()?)
    ///     .step(Step::damage("fall(30)".parse::<Amount>()?))
    ///     .build()?;
    /// assert_eq!(pit.run()?.hp(), Some(4));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    #[must_use]
    pub fn define(mut self, name: &str, amount: impl Into<Amount>) -> Self {
        self.defines.push((name.to_owned(), amount.into()));
        self
    }

    /// Adds a floor to the map: a line for each row, and a character for each tile. `#` is a wall, `.` floor and
    /// `@` the start, `>` leads to the next floor's `<`, and any other is the [`tile`](Step::tile) of a step.
    ///
    /// ```
    /// # use onehp::{Hero, Scenario, Step};
    /// let cellar = Scenario::builder(Hero::new(10))
    ///     .floor("@^^E\n.^..")
    ///     .step(Step::damage(3).name("Spikes").tile("^"))
    ///     .step(Step::new().name("Exit").tile("E").goal(true))
    ///     .build()?;
    /// assert_eq!(cellar.plan()?.hp(), Some(7));
    /// # Ok::<(), onehp::Error>(())
    /// ```
    #[must_use]
    pub fn floor(mut self, rows: &str) -> Self {
        self.floors.push(rows.to_owned());
        self
    }

    /// Adds a step.
    #[must_use]
    pub fn step(self, step: Step) -> Self {
        self.steps([step])
    }

    /// Adds steps.
    #[must_use]
    pub fn steps(mut self, steps: impl IntoIterator<Item = Step>) -> Self {
        self.steps.extend(steps);
        self
    }

    /// Checks everything, by the rules that hold for a scenario file.
    ///
    /// # Errors
    ///
    /// Names the first step and key that is not valid.
    pub fn build(self) -> Result<Scenario, Error> {
        let mut draft = Draft::default();
        draft.name = self.name;
        draft.floors = self.floors;
        for (entry, hero) in self.heroes.into_iter().enumerate() {
            let keys = hero.pending.check(&Holder::Hero(entry).into())?;
            match entry {
                0 => draft.heroes[0] = keys,
                _ => draft.heroes.push(keys),
            }
        }
        draft.rules = self.pending.check(&Holder::Rules.into())?;
        for (name, value) in &self.vars {
            draft.set_var(name, *value)?;
        }
        for (name, body) in self.defines {
            draft.definitions.add(Definition { header: DefineHeader::parse(&name)?, body })?;
        }
        for (name, script) in &self.scripts {
            draft.scripts.add(NamedScripts::header(name)?, &Raw::from(script.as_str()))?;
        }
        for (name, monster) in self.monsters {
            let keys = monster.pending.check(&Holder::Monster(name.as_str().into()).into())?;
            draft.monsters.insert(name.into(), keys);
        }
        for (index, step) in self.steps.into_iter().enumerate() {
            let checked = step.pending.check(&Holder::Step(index).into());
            let fields = checked.map_err(|error| error.in_step(index, None))?;
            draft.push(fields)?;
        }
        draft.into_scenario(Slips::Refused)
    }
}
