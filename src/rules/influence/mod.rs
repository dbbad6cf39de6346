//! Whether more of something can hurt the hero.
//!
//! The analysis goes over the keys that a scenario has, works out the [`Trend`] of each, and adds
//! that to what the table of keys says the key [`Affects`]. `solve::shortcuts` decides from the
//! result which shortcuts a search may take.

use std::ops::RangeInclusive;

use super::trend::{BoundedTrend, Trend};
use crate::model::{Affects, Amount, Fields, Key, KeyScope, Name, Parameter, Scenario, Stat};

/// How each side of a scenario moves when a hero key or a var rises. `Up` is always the way that
/// looks good for the hero.
///
/// Say that the hero has `attack = "10 + level"` and a trap has `damage = "2 * level"`. Then the
/// influence of `level` has `pace` up and `blows` down, so [`overall`](Self::overall) it is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Influence {
    /// How soon fights end, and how slowly monsters strike.
    pub pace: Trend,
    /// How little each attack on the hero does.
    pub blows: Trend,
    /// HP, its cap, and heals.
    pub hp: Trend,
    pub regen: Trend,
    pub shield: Trend,
    pub potion_heal: Trend,
    pub potion_count: Trend,
    pub drink_at: Trend,
}

/// Another parameter, which does not move but may have any of these values.
type Held<'a> = Option<(&'a Parameter, &'a RangeInclusive<i64>)>;

impl Influence {
    /// Anything may move in any way.
    pub const UNKNOWN: Self = Self {
        pace: Trend::Unknown,
        blows: Trend::Unknown,
        hp: Trend::Unknown,
        regen: Trend::Unknown,
        shield: Trend::Unknown,
        potion_heal: Trend::Unknown,
        potion_count: Trend::Unknown,
        drink_at: Trend::Unknown,
    };

    /// Whether the influence of every key that the scenario has is known.
    pub fn is_known_for(scenario: &Scenario) -> bool {
        let unknown_keys = |scope| Key::all_in(scope).filter(move |key| !is_understood(key.affects(), scope));
        let in_hero = unknown_keys(KeyScope::Hero).any(|key| scenario.hero().has(key));
        let in_rules = unknown_keys(KeyScope::Rules).any(|key| scenario.rules().has(key));
        let in_steps = unknown_keys(KeyScope::Step).any(|key| scenario.steps().iter().any(|step| step.has(key)));
        !(in_hero || in_rules || in_steps)
    }

    /// The influence of `parameter`. `values` are those that it may take.
    pub fn of(scenario: &Scenario, parameter: &Parameter, values: &RangeInclusive<i64>) -> Self {
        Self::while_holding(None, scenario, parameter, values)
    }

    /// That of max HP, whichever of its `values` another `parameter` has.
    pub fn of_max_hp_at_any(scenario: &Scenario, parameter: &Parameter, values: &RangeInclusive<i64>) -> Self {
        Self::while_holding(Some((parameter, values)), scenario, &Parameter::Hero(Key::MaxHp), &(0..=0))
    }

    fn while_holding(held: Held, scenario: &Scenario, parameter: &Parameter, values: &RangeInclusive<i64>) -> Self {
        if !Self::is_known_for(scenario) {
            return Self::UNKNOWN;
        }
        let reader = TrendReader::new(scenario, parameter, values, held);
        let mut influence = Self::default();
        let mut hero = FighterTrends::default();
        for (key, amount) in scenario.hero().amounts() {
            if *parameter != Parameter::Hero(key) && !key.kind().reads_stats() {
                influence.add(key.affects(), reader.amount(amount), &mut hero);
            }
        }
        if let Parameter::Hero(key) = parameter {
            if key.kind().reads_stats() {
                // A number would replace the formula, and with it the trends that it has now.
                return Self::UNKNOWN;
            }
            influence.add(key.affects(), Trend::Up, &mut hero);
        }
        if !scenario.has_potions() && influence.potion_count == Trend::Flat {
            influence.potion_heal = Trend::Flat;
            influence.drink_at = Trend::Flat;
        }
        hero.attack = hero.attack.and(reader.gains.attack);
        hero.defense = hero.defense.and(reader.gains.defense);
        for step in scenario.steps() {
            influence.add_step(step, &hero, &reader);
        }
        influence
    }

    /// The influence of a stat that the hero gains, given as the hero's key for that stat.
    pub fn of_gain(scenario: &Scenario, key: Key) -> Self {
        Self::of(scenario, &Parameter::Hero(key), &(0..=0))
    }

    fn add_step(&mut self, step: &Fields, hero: &FighterTrends, reader: &TrendReader) {
        let mut enemy = FighterTrends::default();
        for (key, amount) in step.amounts() {
            if !key.kind().reads_stats() {
                self.add(key.affects(), reader.amount(amount), &mut enemy);
            }
        }
        let hero_side = BlowSide { keys: reader.scenario.hero(), trends: hero };
        let enemy_side = BlowSide { keys: step, trends: &enemy };
        if step.has(Key::Hp) {
            let hero_blow = reader.attack(hero_side, enemy_side);
            self.pace = self.pace.and(hero_blow).and(hero.interval.flipped()).and(enemy.interval);
        }
        if step.has(Key::Attack) || step.has(Key::Damage) {
            self.blows = self.blows.and(reader.attack(enemy_side, hero_side).flipped());
        }
    }

    /// Takes in one key that moves by `trend`. What matters only in a blow is noted for the key's `owner`.
    /// Amounts that may read the stats of a blow do not come here: the [`TrendReader`] follows them into each blow.
    fn add(&mut self, affects: Affects, trend: Trend, owner: &mut FighterTrends) {
        use Affects::*;
        match affects {
            MonsterHp | PackSize => self.pace = self.pace.and(trend.flipped()),
            Damage => self.blows = self.blows.and(trend.flipped()),
            Reduction => self.blows = self.blows.and(trend),
            MaxHp | Hp => self.hp = self.hp.and(trend),
            Regen => self.regen = self.regen.and(trend),
            Shield => self.shield = self.shield.and(trend),
            PotionHeal => self.potion_heal = self.potion_heal.and(trend),
            PotionCount => self.potion_count = self.potion_count.and(trend),
            DrinkAt => self.drink_at = self.drink_at.and(trend),
            Attack => owner.attack = owner.attack.and(trend),
            Defense => owner.defense = owner.defense.and(trend),
            Accuracy => owner.accuracy = owner.accuracy.and(trend),
            Evasion => owner.evasion = owner.evasion.and(trend),
            Interval => owner.interval = owner.interval.and(trend),
            Force => owner.force = owner.force.and(trend),
            // The `TrendReader` follows these into each blow.
            Formula | Dodge | AttackGain | DefenseGain => {}
            // These are understood only as constants.
            Label | Selection | Items | Time | BlowRule | RegenTiming | StatFloor => {
                if trend != Trend::Flat {
                    *self = Self::UNKNOWN;
                }
            }
            Unknown => *self = Self::UNKNOWN,
        }
    }

    /// Whether each side moves only one way, though they need not all move the same way.
    pub fn each_side_is_monotone(&self) -> bool {
        let Self { pace, blows, hp, regen, shield, potion_heal, potion_count, drink_at } = *self;
        ![pace, blows, hp, regen, shield, potion_heal, potion_count, drink_at].contains(&Trend::Unknown)
    }

    /// How little damage each step does in all.
    pub fn damage_avoided(&self) -> Trend {
        self.pace.and(self.blows)
    }

    /// How survival and final HP move, in any one order and under any one fall of the dice.
    ///
    /// With potions, whatever looks good can hurt: more HP can put off a potion until it is too late.
    pub fn overall(&self, scenario: &Scenario) -> Trend {
        let moves_only_potion_count = Self { potion_count: Trend::Flat, ..*self } == Self::default();
        if moves_only_potion_count && scenario.potions_found() == 0 {
            // With none to be found, a spare potion only matters once the others are gone.
            return self.potion_count;
        }
        let involves_potions = scenario.has_potions() || self.potion_count != Trend::Flat;
        if involves_potions && *self != Self::default() {
            return Trend::Unknown;
        }
        self.without_potions(scenario)
    }

    /// [`overall`](Self::overall), for a hero who has no potions.
    ///
    /// With regeneration, what looks good can hurt in two ways. A shorter fight has fewer pulses, and
    /// moves all later ones. A blow that takes no HP does not reset regeneration, which also moves them.
    pub fn without_potions(&self, scenario: &Scenario) -> Trend {
        let Self { pace, blows, shield, .. } = *self;
        let hero = scenario.hero();
        let moves_pulses_by_pace = hero.has(Key::RegenAmount) && pace != Trend::Flat;
        let moves_pulses_by_resets = hero.flag(Key::RegenReset) == Some(true) && blows.and(shield) != Trend::Flat;
        if moves_pulses_by_pace || moves_pulses_by_resets {
            return Trend::Unknown;
        }
        self.without_potions_or_pulses()
    }

    /// The same, if it did not matter when regeneration pulses.
    pub fn without_potions_or_pulses(&self) -> Trend {
        let Self { pace, blows, hp, regen, shield, potion_heal: _, potion_count: _, drink_at: _ } = *self;
        pace.and(blows).and(hp).and(regen).and(shield)
    }
}

/// Whether the analyses know what a key means in `scope`. They would not know, for instance, a step
/// that changes regeneration.
fn is_understood(affects: Affects, scope: KeyScope) -> bool {
    use Affects::*;
    match affects {
        Label | Formula => true,
        Attack | Defense | Accuracy | Evasion | Interval | Force | Dodge | BlowRule => scope != KeyScope::Rules,
        PackSize | Reduction => scope == KeyScope::Step,
        StatFloor => scope == KeyScope::Rules,
        MaxHp | Hp | Shield | PotionCount => scope != KeyScope::Rules,
        Regen | RegenTiming | PotionHeal | DrinkAt => scope == KeyScope::Hero,
        Selection | Items | Time | MonsterHp | Damage | AttackGain | DefenseGain => scope == KeyScope::Step,
        Unknown => false,
    }
}

/// How the combat stats of the hero, or of one step, move.
#[derive(Default)]
struct FighterTrends {
    attack: Trend,
    defense: Trend,
    accuracy: Trend,
    evasion: Trend,
    interval: Trend,
    force: Trend,
}

/// The hero or a step, as one side of a blow.
#[derive(Clone, Copy)]
struct BlowSide<'a> {
    keys: &'a Fields,
    trends: &'a FighterTrends,
}

/// How all that the steps add to the hero's combat stats moves.
#[derive(Default)]
struct GainTrends {
    attack: Trend,
    defense: Trend,
}

/// Works out how the amounts and blows of a scenario move when one parameter rises.
struct TrendReader<'a> {
    scenario: &'a Scenario,
    parameter: &'a Parameter,
    values: &'a RangeInclusive<i64>,
    held: Held<'a>,
    /// The hero's max HP with its gains, as amounts read it.
    max_hp: Trend,
    gains: GainTrends,
    may_lose_defense: bool,
    formula_keys: Vec<Key>,
    /// The chances of an attacker, and of a defender, that may be formulas too.
    force_keys: Vec<Key>,
    dodge_keys: Vec<Key>,
}

impl<'a> TrendReader<'a> {
    fn new(scenario: &'a Scenario, parameter: &'a Parameter, values: &'a RangeInclusive<i64>, held: Held<'a>) -> Self {
        let keys_reading_stats = |affects| {
            Key::ALL.iter().copied().filter(|key| key.affects() == affects && key.kind().reads_stats()).collect()
        };
        let mut reader = Self {
            scenario,
            parameter,
            values,
            held,
            max_hp: Trend::Flat,
            gains: GainTrends::default(),
            may_lose_defense: false,
            formula_keys: keys_reading_stats(Affects::Formula),
            force_keys: keys_reading_stats(Affects::Force),
            dodge_keys: keys_reading_stats(Affects::Dodge),
        };
        reader.max_hp = reader.total(Affects::MaxHp);
        reader.may_lose_defense = !scenario.steps().iter().all(|step| reader.is_never_negative(step, Key::GainDefense));
        reader.gains.attack = reader.total(Affects::AttackGain);
        reader.gains.defense = reader.total(Affects::DefenseGain);
        reader
    }

    /// The trend of the sum of all keys, of the hero and of the steps, that have this influence.
    fn total(&self, affects: Affects) -> Trend {
        let mut total = Trend::Flat;
        for &key in Key::ALL.iter().filter(|key| key.affects() == affects) {
            if *self.parameter == Parameter::Hero(key) {
                total = total.and(Trend::Up);
            } else if let Some(amount) = self.scenario.hero().amount(key) {
                total = total.and(self.amount(amount));
            }
            if key.stands_in(KeyScope::Step) {
                for amount in self.scenario.steps().iter().filter_map(|step| step.amount(key)) {
                    total = total.and(self.amount(amount));
                }
            }
        }
        total
    }

    /// The trend of an amount that reads no combat stat.
    fn amount(&self, amount: &Amount) -> Trend {
        Trend::of(amount, &|name| self.name(name, &|_| BoundedTrend::unbounded(Trend::Flat)))
    }

    /// How well an attack does for the attacker.
    fn attack(&self, attacker: BlowSide, defender: BlowSide) -> Trend {
        let stats = |stat| match stat {
            Stat::Atk => self.stat(attacker, Key::Attack, attacker.trends.attack),
            Stat::Def => self.stat(defender, Key::Defense, defender.trends.defense),
            Stat::Acc => self.stat(attacker, Key::Accuracy, attacker.trends.accuracy),
            Stat::Eva => self.stat(defender, Key::Evasion, defender.trends.evasion),
        };
        let trend_of = |formula| Trend::of(formula, &|name| self.name(name, &stats));
        let mut attack = attacker.trends.force;
        for chance in self.force_keys.iter().filter_map(|&key| attacker.keys.amount(key)) {
            attack = attack.and(trend_of(chance));
        }
        if attacker.keys.has(Key::Damage) {
            // Its blows skip the formulas and the dodge.
            return attack;
        }
        for chance in self.dodge_keys.iter().filter_map(|&key| defender.keys.amount(key)) {
            attack = attack.and(trend_of(chance).flipped());
        }
        let formula = |key| attacker.keys.amount(key).or(self.scenario.rules().amount(key));
        if formula(Key::AttackFormula).is_none() {
            // The default is `atk - def`.
            attack = attack.and(attacker.trends.attack).and(defender.trends.defense.flipped());
        }
        for formula in self.formula_keys.iter().filter_map(|&key| formula(key)) {
            attack = attack.and(trend_of(formula));
        }
        attack
    }

    /// The stat that `side` has under `key`, which moves by `trend`.
    fn stat(&self, side: BlowSide, key: Key, trend: Trend) -> BoundedTrend {
        let may_be_lost = key == Key::Defense && self.may_lose_defense;
        let is_written_non_negative = self.is_never_negative(side.keys, key) && !may_be_lost;
        let is_tried_below_zero = *self.parameter == Parameter::Hero(key) && *self.values.start() < 0;
        if self.scenario.lets_go_negative(key) && (is_tried_below_zero || !is_written_non_negative) {
            BoundedTrend::unbounded(trend)
        } else {
            BoundedTrend::non_negative(trend)
        }
    }

    /// Whether `key` is left out, or is 0 or more at all the values that are tried.
    fn is_never_negative(&self, fields: &Fields, key: Key) -> bool {
        let names = |name: &Name| self.name(name, &|_| BoundedTrend::unbounded(Trend::Flat));
        fields.amount(key).is_none_or(|amount| BoundedTrend::of(amount, &names).is_non_negative())
    }

    fn name(&self, name: &Name, stats: &dyn Fn(Stat) -> BoundedTrend) -> BoundedTrend {
        match name {
            Name::MaxHp => BoundedTrend::non_negative(self.max_hp),
            Name::Stat(stat) => stats(*stat),
            Name::State(_) | Name::Group(_) | Name::FightTime | Name::Dealt | Name::Let(_) => {
                BoundedTrend::unbounded(Trend::Unknown)
            }
            Name::Var(var) if matches!(self.parameter, Parameter::Var(rising) if rising == var) => {
                BoundedTrend::between(Trend::Up, *self.values.start(), *self.values.end())
            }
            Name::Var(var) => {
                let value = self.scenario.vars().get(var).copied().unwrap_or_default();
                let (low, high) = match self.held {
                    Some((Parameter::Var(held), values)) if held == var => (*values.start(), *values.end()),
                    _ => (value, value),
                };
                BoundedTrend::between(Trend::Flat, low, high)
            }
        }
    }
}

#[cfg(test)]
mod tests;
