//! Chances, numbers and steps in plain words.

use std::fmt::Display;

use super::margins;
pub use super::verdict::{verdict, where_stuck};
use super::voice::Voice;
use crate::answer::names;
use crate::math::Rational;
use crate::model::{Key, Owner, Scenario, Value, clock, to_percent};
use crate::rules::Stuck;
use crate::solve::result::{HpSummary, Moment, RunResult, Sample, StepResult};
use crate::text::{printable, quoted, shortened};

/// A probability below this is known only to be possible: the solver's error bound ends there.
const SMALLEST_EXACT: f64 = 1e-280;
/// A chance nearer than this to 0 or 1 would need more decimals than a percentage can show.
pub const SMALLEST_PERCENTAGE: f64 = 1e-6;
/// Characters of a name in a table.
const LABEL_CHARS: usize = 40;

/// A chance as a percentage, given the chance of the opposite. It is `100%` only if that is 0, and
/// `0%` only if the chance itself is.
pub fn percent(chance: f64, opposite: f64) -> String {
    match (chance, opposite) {
        (0.0, _) => "0%".to_owned(),
        (_, 0.0) => "100%".to_owned(),
        (..SMALLEST_PERCENTAGE, _) => "<0.0001%".to_owned(),
        (_, ..SMALLEST_PERCENTAGE) => ">99.9999%".to_owned(),
        _ => {
            // Enough decimals to reach the first digit of the smaller of the two.
            let smaller_percent = 100.0 * chance.min(opposite);
            let decimals = (-smaller_percent.log10().floor()).max(1.0) as usize;
            format!("{:.decimals$}%", 100.0 * chance.min(1.0))
        }
    }
}

/// A chance that the user gave, with all its digits.
pub fn exact_percent(chance: &Rational) -> String {
    format!("{}%", to_percent(chance))
}

/// A change of a chance in percentage points, with no digit beyond the `margin` of a sample.
pub fn points(change: f64, margin: f64) -> String {
    /// Anything less would be rounded to 0.00.
    const LEAST_SHOWN: f64 = 0.005;
    let size = 100.0 * change.abs();
    let digits = match size {
        _ if change.abs() < margin => return "within the margin".to_owned(),
        0.0 => return "none".to_owned(),
        ..LEAST_SHOWN => return "under 0.01 points".to_owned(),
        ..0.1 if margin == 0.0 => format!("{size:.2}"),
        _ => margins::within(size, 100.0 * margin, 1).unwrap_or_else(|| format!("{size:.1}")),
    };
    format!("{}{}", if change < 0.0 { '−' } else { '+' }, count(digits, "point"))
}

/// `chance`, but above 0 if it is `possible`, so that [`percent`] does not call it impossible.
pub fn nonzero_if(possible: bool, chance: f64) -> f64 {
    chance.max(if possible { f64::MIN_POSITIVE } else { 0.0 })
}

/// The chance that the hero gets through.
pub fn survival(run: &RunResult) -> String {
    let (survival, failure) = survival_and_failure(run);
    share(run, survival, failure)
}

/// The same, with the margin of a sample.
pub fn survival_with_margin(run: &RunResult) -> String {
    run.sample.map_or_else(|| survival(run), |sample| margins::percent_with_margin(sample, run.survival))
}

/// A sampled `percentage` for a sentence, in which `<2%` is `less than 2%`.
pub fn spelt_out(percentage: &str) -> String {
    percentage.replace('<', "less than ").replace('>', "more than ")
}

/// [`percent`], for a chance of `run`, which may be sampled.
pub fn share(run: &RunResult, chance: f64, opposite: f64) -> String {
    share_among(run, 1.0, chance, opposite)
}

/// The same for a chance within a `part` of all runs, such as the survivors.
pub fn share_among(run: &RunResult, part: f64, chance: f64, opposite: f64) -> String {
    match run.sample {
        Some(sample) => margins::percent(Sample { runs: sample.runs_in(part).max(1), ..sample }, chance),
        None => percent(chance, opposite),
    }
}

/// Neither is 0 for a run that is undecided.
pub fn survival_and_failure(run: &RunResult) -> (f64, f64) {
    (nonzero_if(run.is_undecided, run.survival), nonzero_if(run.is_undecided, run.failure()))
}

/// A chance of at most a half, as `about 1 in 3`.
pub fn one_in(chance: f64) -> String {
    /// Below "1 in 3", whole odds are too coarse: 40% is neither 1 in 2 nor 1 in 3.
    const COARSE_ODDS: f64 = 2.95;
    const MAX_ROUNDING: f64 = 0.2;
    let odds = 1.0 / chance;
    if chance < SMALLEST_EXACT {
        "less often than 1 in 1e280".to_owned()
    } else if odds < COARSE_ODDS && (odds - odds.round()).abs() > MAX_ROUNDING {
        format!("about {:.0} in 10", 10.0 * chance)
    } else if odds < 1e6 {
        format!("about 1 in {odds:.0}")
    } else {
        format!("about 1 in {odds:.1e}")
    }
}

/// A mean, with one decimal unless it is whole or in the thousands.
pub fn mean(value: f64) -> String {
    if value.abs() > crate::limits::AMOUNT as f64 {
        format!("{value:.1e}")
    } else if value == value.round() || value.abs() >= 1e3 {
        format!("{value:.0}")
    } else {
        format!("{value:.1}")
    }
}

/// The same for the mean of `summary`, which may be sampled.
pub fn mean_of(summary: HpSummary) -> String {
    mean_within(summary.mean, summary.margin)
}

/// The same for a mean count in `run`, such as its rounds.
pub fn mean_count(run: &RunResult, value: f64) -> String {
    mean_within(value, run.sample.map_or(0.0, |sample| margins::margin_of_count(sample, value)))
}

/// The same, with no digit beyond `margin`.
pub fn mean_within(value: f64, margin: f64) -> String {
    let decimals = if value == value.round() || value.abs() >= 1e3 { 0 } else { 1 };
    margins::within(value, margin, decimals).unwrap_or_else(|| mean(value))
}

/// The final HP, or else its mean; nothing without survivors.
pub fn final_hp(run: &RunResult) -> String {
    match run.hp {
        Some(hp) => hp.to_string(),
        None => run.last.map(mean_of).unwrap_or_default(),
    }
}

/// How often something happens in a run, on average. It has two decimals, since it is often below 1.
pub fn frequency(run: &RunResult, mean: f64) -> String {
    /// Anything less would be rounded to 0.00.
    const LEAST_SHOWN: f64 = 0.005;
    match mean {
        0.0 => "–".to_owned(),
        ..LEAST_SHOWN => "<0.01".to_owned(),
        _ => {
            let margin = run.sample.map_or(0.0, |sample| margins::margin_of_count(sample, mean));
            margins::within(mean, margin, 2).filter(|_| margin < mean).unwrap_or_else(|| format!("{mean:.2}"))
        }
    }
}

/// `1 potion`, `2 potions`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// From the 10th to the 90th percentile.
pub fn middle(hp: &HpSummary) -> String {
    range(percentile(hp, hp.p10), percentile(hp, hp.p90))
}

/// `value`, a percentile of `hp`. That of a sample has no more digits than the mean.
pub fn percentile(hp: &HpSummary, value: i64) -> i64 {
    margins::within(value as f64, hp.margin, 0)
        .filter(|_| hp.margin > 1.0)
        .and_then(|text| text.parse().ok())
        .unwrap_or(value)
}

/// `3–8`, or `-3 to 8`, where a dash would look like a minus.
pub fn range(from: i64, to: i64) -> String {
    match from {
        _ if from == to => from.to_string(),
        ..0 => format!("{from} to {to}"),
        _ => format!("{from}–{to}"),
    }
}

/// A user's text, short enough for a table and safe to print.
pub fn label(text: &str) -> String {
    printable(&shortened(text, LABEL_CHARS))
}

/// A move's name, or `move 2`. For `None`, what its owner falls back on.
pub fn move_name(scenario: &Scenario, owner: Owner, index: Option<usize>) -> String {
    let name = label(&names::of_move(scenario, owner, index));
    let is_numbered = index.is_some_and(|index| !scenario.fields_of(owner).moves()[index].has(Key::Name));
    if is_numbered { format!("move {name}") } else { name }
}

/// `hero: Drink`, or `Wolf: usual attack`.
pub fn fighter_and_move(scenario: &Scenario, owner: Owner, index: Option<usize>) -> String {
    format!("{}: {}", label(&names::fighter(scenario, owner)), move_name(scenario, owner, index))
}

/// A step as a table shows it: `Wolf`, or `Goblins ×3` for a pack.
pub fn step(scenario: &Scenario, step: usize) -> String {
    let name = label(&scenario.label(step));
    match scenario.steps()[step].get(Key::Count) {
        Some(Value::Count(count @ 2..)) => format!("{name} ×{count}"),
        Some(Value::Amount(count)) => format!("{name} ×({})", label(&count.to_string())),
        _ => name,
    }
}

/// Just its name: `Wolf`, or `step 3`.
pub fn step_name(scenario: &Scenario, index: usize) -> String {
    label(&names::fighter(scenario, Owner::Step(index)))
}

/// A step as a table shows it, with how often it happens: `Wolf (2 times)`.
pub fn step_with_repeats(scenario: &Scenario, index: usize) -> String {
    let fields = &scenario.steps()[index];
    let name = step(scenario, index);
    match (fields.has(Key::While), fields.occurrences()) {
        (false, times @ 2..) => format!("{name} ({times} times)"),
        (false, _) => name,
        (true, _) if !fields.has(Key::Times) => format!("{name} (repeated)"),
        (true, times) => format!("{name} (up to {})", count(times, "time")),
    }
}

/// The same for a row of `run`. That knows how often a step with `while` happens.
pub fn row_with_repeats(scenario: &Scenario, run: &RunResult, row: &StepResult) -> String {
    if !scenario.steps()[row.step].has(Key::While) {
        return step_with_repeats(scenario, row.step);
    }
    let name = step(scenario, row.step);
    match row.mean_occurrences {
        Some(mean) if run.rolled => format!("{name} (mean {} times)", frequency(run, mean)),
        None if run.rolled => step_with_repeats(scenario, row.step),
        _ if row.reached < 2 || row.stuck => name,
        _ => format!("{name} ({} times)", row.reached),
    }
}

/// `in "Wolf" (repeat 2) at 1:30`.
pub fn moment(scenario: &Scenario, moment: &Moment) -> String {
    let mut text = format!("in {}", scenario.mention(moment.step));
    if moment.repeat > 1 {
        text += &format!(" (repeat {})", moment.repeat);
    }
    if let Some(at) = moment.at {
        text += &format!(" at {}", clock(at));
    }
    text
}

/// `"Door": it takes 2 "key", and the hero has 1`.
pub fn stuck(scenario: &Scenario, step: usize, why: Stuck) -> String {
    let hero = Voice::of(scenario).hero;
    let why = match why {
        Stuck::CannotHurt => format!("no blow of the {hero}'s can hurt it"),
        Stuck::Endless => "it can never end".to_owned(),
        Stuck::LacksCounter { entry, needs, has } => {
            let name = &scenario.steps()[step].items(Key::Takes)[entry].name;
            format!("it takes {needs} {}, and the {hero} has {has}", quoted(name))
        }
        Stuck::Lacks { item, needs, has } => {
            format!("it takes {needs} {}, and the {hero} has {has}", quoted(&scenario.items()[item]))
        }
    };
    format!("{}: {why}", scenario.mention(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_certain_and_the_impossible_are_100_and_0_percent() {
        let shown = [0.0, 1e-300, 2e-6, 0.00049, 0.683, 0.99951, 0.999998].map(|chance| percent(chance, 1.0 - chance));
        assert_eq!(shown, ["0%", "<0.0001%", "0.0002%", "0.05%", "68.3%", "99.95%", "99.9998%"]);
        assert_eq!([percent(1.0, 1e-31), percent(1.0, 0.0)], [">99.9999%", "100%"]);
    }
}
