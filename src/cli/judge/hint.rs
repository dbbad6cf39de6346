//! The likely cause of a failure that needs large numbers.
//!
//! That a sum in the failing input passes 2^31 proves little: the program may be slow, or have too
//! short an array. So each suspicion is put to an experiment. The program gets inputs of one length
//! in which that sum stays just under the limit, and goes just over it. There is a hint only if it
//! is right under the limit and fails over it.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::case::{Case, Row, Side};
use super::problem::Problem;
use super::process::{Exit, Stop};
use super::trial::{Program, Trial};
use onehp::catalogue::{Phrase, phrase};
use onehp::{Control, Language};

/// An experiment's input is quick for a sound program, so one that takes this long has hung.
const EXPERIMENT_TIME: Duration = Duration::from_secs(3);
/// An experiment keeps this far from 2^31, so that adding one more amount to a sum changes nothing.
const MARGIN: i64 = 3_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hint {
    pub cause: Cause,
    /// The sum that grows too large.
    pub sum: Sum,
    /// For an overflow: the sum passes 2 to this power.
    pub bits: Option<u32>,
    #[serde(serialize_with = "in_english")]
    pub text: Phrase,
}

fn in_english<S: Serializer>(phrase: &Phrase, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&phrase.text(Language::English))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Overflow,
    /// A binary search never looks as high as the answer.
    SearchBound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sum {
    TotalDamage,
    TotalHealing,
    Attack,
    FightDamage,
    HpNeeded,
    LoPlusHi,
}

impl Sum {
    fn phrase(self) -> Phrase {
        match self {
            Self::TotalDamage => phrase!("sum-total-damage"),
            Self::TotalHealing => phrase!("sum-total-healing"),
            Self::Attack => phrase!("sum-attack"),
            Self::FightDamage => phrase!("sum-fight-damage"),
            Self::HpNeeded => phrase!("sum-hp-needed"),
            Self::LoPlusHi => phrase!("sum-lo-plus-hi"),
        }
    }
}

/// The likely cause of `failure`, if there is evidence for one.
pub fn find(failure: &Trial, program: &mut Program, time_limit: Duration) -> Result<Option<Hint>, Stop> {
    let mut experiments = Experiments { failure, program, time_limit: time_limit.min(EXPERIMENT_TIME) };
    match failure.case.problem {
        // No number in a bandage comes near a limit.
        Problem::Bandage => Ok(None),
        Problem::BattleRoyale => experiments.on_battle_royale(),
        Problem::Dungeon => experiments.on_dungeon(),
    }
}

struct Experiments<'a, 'p> {
    failure: &'a Trial,
    program: &'a mut Program<'p>,
    time_limit: Duration,
}

impl Experiments<'_, '_> {
    fn on_battle_royale(&mut self) -> Result<Option<Hint>, Stop> {
        let case = &self.failure.case;
        let damage = case.amounts(Side::Harms).sum();
        let healing = case.head[0] + case.amounts(Side::Heals).sum::<i64>();
        if self.overflows_32_bits(damage, battle_with_damage)? {
            return Ok(Some(past_32_bits(Sum::TotalDamage, damage)));
        }
        if self.overflows_32_bits(healing, battle_with_healing)? {
            return Ok(Some(past_32_bits(Sum::TotalHealing, healing)));
        }
        Ok(None)
    }

    fn on_dungeon(&mut self) -> Result<Option<Hint>, Stop> {
        let case = &self.failure.case;
        let attack = case.head[0] + case.amounts(Side::Heals).sum::<i64>();
        let answer = least_max_hp(self.failure)?;
        if let Some(hint) = low_search_bound(self.failure, answer) {
            return Ok(Some(hint));
        }
        if self.overflows_32_bits(attack, dungeon_with_attack)? {
            return Ok(Some(past_32_bits(Sum::Attack, attack)));
        }
        if self.overflows_32_bits(answer, dungeon_of_many_fights)? {
            return Ok(Some(past_32_bits(Sum::HpNeeded, answer)));
        }
        if case.rows.len() == 1 && self.overflows_32_bits(answer - 1, dungeon_of_one_fight)? {
            return Ok(Some(past_32_bits(Sum::FightDamage, answer - 1)));
        }
        if self.midpoint_overflows_32_bits(answer)? {
            return Ok(Some(midpoint_past_32_bits()));
        }
        if self.loses_precision(answer)? {
            return Ok(Some(past_53_bits(answer)));
        }
        if shows_a_wrapped_64_bit_midpoint(self.failure) {
            return Ok(Some(midpoint_past_63_bits()));
        }
        Ok(None)
    }

    /// Whether a sum that is `in_failure` in the failing input breaks the program past 32 bits.
    /// `case_with` makes an input in which that sum has about a given value.
    fn overflows_32_bits(&mut self, in_failure: i64, case_with: fn(i64) -> Case) -> Result<bool, Stop> {
        if in_failure < 1 << 31 || !self.passes_easily(&case_with((1 << 31) - MARGIN))? {
            return Ok(false);
        }
        // The first wraps round to a negative number, and the second to almost nothing.
        Ok(self.fails_alike(&case_with((1 << 31) + MARGIN))? || self.fails_alike(&case_with(1 << 32))?)
    }

    /// An answer between 2^30 and 2^31 fits in 32 bits, but the two ends of a search for it do not.
    /// Their sum is then negative, and the search ends on a negative number, or never.
    fn midpoint_overflows_32_bits(&mut self, answer: i64) -> Result<bool, Stop> {
        // The usual upper ends are 2e9 and 2^31 - 1, so the first midpoint is 1e9 or more.
        const BELOW_FIRST_MIDPOINT: i64 = 900_000_000;
        const ABOVE_FIRST_MIDPOINT: i64 = 1_500_000_000;
        if answer <= BELOW_FIRST_MIDPOINT || !self.passes_easily(&dungeon_of_one_fight(BELOW_FIRST_MIDPOINT))? {
            return Ok(false);
        }
        let Some(trial) = self.run(&dungeon_of_one_fight(ABOVE_FIRST_MIDPOINT))? else { return Ok(false) };
        // -1 is the usual mark of a search that found nothing.
        Ok(trial.execution.exit == Exit::TimeOut || trial.printed_number().is_some_and(|number| number < -1))
    }

    fn loses_precision(&mut self, answer: i64) -> Result<bool, Stop> {
        // So many of the strongest monsters take the wound just past 2^53, where a double holds no
        // odd number. Here the answer is odd, and with one more room the wound is.
        const ROOMS: usize = 9008;
        const ATTACK: i64 = 999_999;
        // With this attack even twice the answer is below 2^53.
        const SAFE_ATTACK: i64 = 499_001;
        let dungeon = |attack, rooms| Case::dungeon(1, vec![Row::monster(attack, 1_000_000); rooms]);
        if answer <= 1 << 52 || !self.passes_easily(&dungeon(SAFE_ATTACK, ROOMS + 1))? {
            return Ok(false);
        }
        Ok(self.fails_alike(&dungeon(ATTACK, ROOMS))? || self.fails_alike(&dungeon(ATTACK, ROOMS + 1))?)
    }

    /// Whether the program is right, and so far from the time limit that a time-out on a like input
    /// is a hang and not slowness.
    fn passes_easily(&mut self, case: &Case) -> Result<bool, Stop> {
        let easily = self.time_limit / 2;
        Ok(self.run(case)?.is_some_and(|trial| !trial.failed() && trial.execution.time < easily))
    }

    /// Whether the program fails in a way that can explain the failure: a wrong answer here does
    /// not explain a time-out there.
    fn fails_alike(&mut self, case: &Case) -> Result<bool, Stop> {
        let Some(trial) = self.run(case)? else { return Ok(false) };
        if self.failure.execution.exit == Exit::TimeOut {
            return Ok(trial.execution.exit == Exit::TimeOut);
        }
        Ok(trial.failed())
    }

    fn run(&mut self, case: &Case) -> Result<Option<Trial>, Stop> {
        Trial::run(self.program, case, self.time_limit)
    }
}

fn least_max_hp(trial: &Trial) -> Result<i64, Stop> {
    Ok(trial.input.solve(&Control::new())?.number().unwrap_or(0))
}

/// `count` amounts, as equal as can be, that add up to `total`.
fn spread(total: i64, count: i64) -> Vec<i64> {
    (0..count).map(|index| (total + index) / count).collect()
}

// Each count below is enough for a total of 2^32 within the judge's bounds.

fn battle_with_damage(total: i64) -> Case {
    Case::battle_royale(100_000, &spread(total, 86_000), &[1])
}

fn battle_with_healing(total: i64) -> Case {
    Case::battle_royale(100_000, &[50_000, 50_000], &spread(total, 86_000))
}

fn dungeon_with_attack(total: i64) -> Case {
    let potions = spread(total, 4300).into_iter().map(|gain| Row::potion(gain, 1));
    Case::dungeon(1, potions.chain([Row::monster(2, 1000), Row::monster(3, 2)]))
}

/// Each monster strikes once.
fn dungeon_of_many_fights(total: i64) -> Case {
    Case::dungeon(1, spread(total, 4300).into_iter().map(|attack| Row::monster(attack, 2)))
}

/// The monster deals up to a million more than `total`, in few blows.
fn dungeon_of_one_fight(total: i64) -> Case {
    const ATTACK: i64 = 1_000_000;
    let blows = total / ATTACK + 1;
    Case::dungeon(1, [Row::monster(ATTACK, blows + 1)])
}

/// A search whose upper end is too low prints that end, or a neighbour of it: a large round number
/// below the answer.
fn low_search_bound(failure: &Trial, answer: i64) -> Option<Hint> {
    /// A smaller number may be round by chance.
    const LEAST_BOUND: i128 = 1_000_000;
    let is_round = |number: i128| number >= LEAST_BOUND && number.to_string().trim_end_matches('0').len() == 1;
    let printed = failure.printed_number()?;
    if !(0..answer.into()).contains(&printed) {
        return None;
    }
    let bound = (printed - 1..=printed + 1).find(|&number| is_round(number))?;
    let text = phrase!("hint-search-bound", bound);
    Some(Hint { cause: Cause::SearchBound, sum: Sum::HpNeeded, bits: None, text })
}

/// No true sum comes near 2^63, but `1 + hi` passes it if a search starts at the largest integer.
/// Half of that is about -2^62, which the search may print; a sanitizer names the integer itself.
fn shows_a_wrapped_64_bit_midpoint(failure: &Trial) -> bool {
    let stderr = String::from_utf8_lossy(&failure.execution.stderr);
    let reported = stderr.contains("overflow") && stderr.contains(&format!("+ {}", i64::MAX));
    let wrapped_midpoints = -(1 << 62) - 1..=-(1 << 61);
    reported || failure.printed_number().is_some_and(|number| wrapped_midpoints.contains(&number))
}

fn overflow(sum: Sum, bits: u32, text: Phrase) -> Hint {
    Hint { cause: Cause::Overflow, sum, bits: Some(bits), text }
}

fn past_32_bits(sum: Sum, value: i64) -> Hint {
    overflow(sum, 31, phrase!("hint-32-bits", sum = sum.phrase(), value))
}

fn past_53_bits(answer: i64) -> Hint {
    let sum = if answer > 1 << 53 { Sum::HpNeeded } else { Sum::LoPlusHi };
    overflow(sum, 53, phrase!("hint-53-bits", sum = sum.phrase()))
}

fn midpoint_past_32_bits() -> Hint {
    overflow(Sum::LoPlusHi, 31, phrase!("hint-midpoint-32-bits", sum = Sum::LoPlusHi.phrase()))
}

fn midpoint_past_63_bits() -> Hint {
    overflow(Sum::LoPlusHi, 63, phrase!("hint-midpoint-63-bits", sum = Sum::LoPlusHi.phrase()))
}
