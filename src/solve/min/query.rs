//! The question that `min` answers, and the checks on it.

use std::ops::RangeInclusive;

use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::Rational;
use crate::model::{Key, Parameter, Scenario};
use crate::solve::best::has_choices;

/// How much of a roll an error quotes, in characters.
const LONGEST_QUOTED_ROLL: usize = 40;

/// The hero keys that can be searched: those that hold a whole number of which less may be too little.
const SEARCHABLE_KEYS: [Key; 9] = {
    use Key::*;
    [MaxHp, StartHp, Attack, Defense, Accuracy, Evasion, Shield, RegenAmount, PotionCount]
};

/// The question "how little of this is enough?", for [`Scenario::min`]. [`Scenario::max`] asks it the other way round.
///
/// By default it asks for certain survival with the steps as listed, and tries every value from 0
/// up (from 1 for `hp`, `max_hp` and the `count` of the only heroes). A [range](Self::range) may start below 0 for a var, and for
/// `defense`, `accuracy` and `evasion`.
#[derive(Clone, Debug)]
pub struct Min {
    pub(crate) key: String,
    pub(crate) range: Option<RangeInclusive<i64>>,
    /// `None` for what is not a number.
    pub(crate) chance: Option<Rational>,
    /// A chance that reads a column, such as `{Target}`. It becomes `chance` once there is a scenario.
    pub(crate) chance_in_columns: Option<String>,
    pub(crate) any_order: bool,
    pub(crate) best_play: bool,
}

impl Min {
    /// Asks about a var, or `max_hp`, `hp`, `attack`, `defense`, `accuracy`, `evasion`, `shield`,
    /// `regen.amount` or `potions.count`. In a party such a key follows a hero's name, as in `Cleric.max_hp`, and
    /// `Archer.count` asks how many of them are needed.
    pub fn new(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            range: None,
            chance: Some(Rational::ONE),
            chance_in_columns: None,
            any_order: false,
            best_play: false,
        }
    }

    /// The keys of a single hero that [`new`](Self::new) takes.
    pub fn hero_keys() -> impl Iterator<Item = &'static str> {
        SEARCHABLE_KEYS.into_iter().map(Key::name)
    }

    /// Tries only these values.
    #[must_use]
    pub fn range(self, values: RangeInclusive<i64>) -> Self {
        Self { range: Some(values), ..self }
    }

    /// Asks for survival with at least this probability, from 0 to 1.
    #[must_use]
    pub fn chance(self, chance: f64) -> Self {
        Self { chance: Rational::parse(&chance.to_string()), chance_in_columns: None, ..self }
    }

    /// Whether it is enough that some order of a route without chance survives.
    #[must_use]
    pub fn any_order(self, any_order: bool) -> Self {
        Self { any_order, ..self }
    }

    /// Lets the hero [play as well as can be](Scenario::best), rather than as written.
    #[must_use]
    pub fn best_play(self, best_play: bool) -> Self {
        Self { best_play, ..self }
    }

    /// Whether the hero plays otherwise than `scenario` says.
    pub(crate) fn chooses_in(&self, scenario: &Scenario) -> bool {
        self.best_play && has_choices(scenario)
    }

    /// Whether samples can answer it. None can tell certainty or an order.
    pub(crate) fn suits_samples(&self) -> bool {
        self.chance != Some(Rational::ONE) && !self.any_order
    }

    /// The chance that is asked for, checked.
    pub(super) fn checked_chance(&self) -> Result<&Rational> {
        let Some(chance) = self.chance.as_ref().filter(|chance| (Rational::ZERO..=Rational::ONE).contains(chance))
        else {
            return Err(Error::invalid("the chance must be from 0 to 1, or from 0% to 100%"));
        };
        if self.any_order && self.best_play {
            return Err(Error::unsupported("best play keeps the listed order, so it does not go with any order"));
        }
        if self.any_order && *chance != Rational::ONE {
            return Err(Error::unsupported(
                "an order is planned only without chance, so any order and a chance do not go together",
            ));
        }
        Ok(chance)
    }

    /// Whether even a hero who is sure to fail meets it.
    pub(super) fn accepts_failure(&self) -> bool {
        self.chance == Some(Rational::ZERO)
    }

    /// The hero key or var that is asked about, checked.
    pub(super) fn parameter(&self, scenario: &Scenario) -> Result<Parameter> {
        let parameter = scenario.parameter(&self.key)?;
        Self::check_key(&parameter)?;
        if let Some((entry, key)) = parameter.hero_key()
            && let Some(amount) = scenario.heroes()[entry].amount(key)
            && (amount.rolls() || amount.reads_state())
        {
            let cause = if amount.rolls() { "holds a roll" } else { "reads the state" };
            let error = Error::unsupported(format!("this {cause}, so it cannot be searched")).at(parameter.place());
            let roll = crate::text::shortened(&amount.to_string(), LONGEST_QUOTED_ROLL);
            return Err(
                error.with_help(format!("write \"{roll} + extra\", put extra = 0 under [vars], and search `extra`"))
            );
        }
        Ok(parameter)
    }

    /// Refuses a hero key that cannot be searched.
    pub(crate) fn check_key(parameter: &Parameter) -> Result<()> {
        if let Some((_, key)) = parameter.hero_key()
            && !SEARCHABLE_KEYS.contains(&key)
            && key != Key::HeroCount
        {
            let searchable = SEARCHABLE_KEYS.map(Key::name).join(", ");
            return Err(Error::unsupported(format!("min and max cannot search `{}`", key.name()))
                .with_help(format!("it takes a var, or {searchable}, or a hero's count; a sweep takes any hero key")));
        }
        Ok(())
    }

    /// The values to search, checked.
    pub(super) fn values(&self, scenario: &Scenario, parameter: &Parameter) -> Result<RangeInclusive<i64>> {
        let Some(range) = &self.range else { return Ok(all_values(scenario, parameter)) };
        let (start, end) = range.clone().into_inner();
        if start > end {
            Err(Error::invalid(format!("the range {start}..{end} runs backwards")))
        } else if start < 0
            && let Some((_, key)) = parameter.hero_key()
            && !scenario.lets_go_negative(key)
        {
            let error = Error::invalid(format!("the range starts at {start}, and `{}` cannot be negative", key.name()));
            Err(if key.may_be_negative() { error.with_help("the rule `negative_stats` is false") } else { error })
        } else if start < -limits::AMOUNT || end > limits::AMOUNT {
            Err(Error::overflow("the range"))
        } else {
            Ok(start..=end)
        }
    }
}

/// Those that are searched if no range is given.
fn all_values(scenario: &Scenario, parameter: &Parameter) -> RangeInclusive<i64> {
    match parameter.hero_key() {
        Some((_, Key::MaxHp | Key::StartHp)) => 1..=limits::AMOUNT,
        Some((entry, Key::HeroCount)) => {
            let others = scenario.heroes().entries_by_place().filter(|&other| other != entry).count();
            i64::from(others == 0)..=(limits::FIGHTERS_A_SIDE - others) as i64
        }
        _ => 0..=limits::AMOUNT,
    }
}
