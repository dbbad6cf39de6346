//! The text of a least value: the answer, what goes wrong with one less, and whether more can hurt.

use std::ops::RangeInclusive;

use super::apart::{self, Odds};
use super::best::nothing_to_choose;
use super::{margins, plan, words};
use crate::answer::{Answer, Least};
use crate::diagnostic::{Diagnostic, Message, Naming, Setting};
use crate::limits;
use crate::math::Rational;
use crate::model::{Key, Parameter};
use crate::rules::Stuck;
use crate::solve::min::Obstacle;
use crate::solve::result::Sample;
use crate::text::printable;

/// Ranges of higher values that fail, as many as fit in a sentence.
const MAX_RANGES: usize = 6;

impl Answer for Least {
    fn to_text(&self, naming: Naming) -> String {
        if let Some(sample) = self.result.sample {
            return sampled(self, sample, naming);
        }
        let mut lines = vec![headline(self, naming)];
        if self.query.best_play && !self.query.chooses_in(&self.scenario) {
            lines.push(nothing_to_choose(&self.scenario).to_owned());
        }
        if !self.proved() {
            lines.push(how_far_it_got(self, naming));
            lines.extend(certainty_may_be_out_of_reach(self, naming));
        }
        if may_be_below_zero(self) {
            lines.push(format!("No value below 0 was tried. For those, give {}.", a_range(self, "-100..0", naming)));
        }
        lines.extend(beside_the_answer(self, -1));
        lines.extend(higher_values(self));
        lines.join("\n") + "\n" + &self.plan().map(plan::route).unwrap_or_default()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.notices
    }
}

fn sampled(least: &Least, sample: Sample, naming: Naming) -> String {
    let key = key(least);
    let goal = goal(least);
    let now = own_value(least);
    let headline = match least.value() {
        Some(value) if least.result.is_unfinished() => {
            format!("The search is unfinished: {key} of about {value} {goal}, but far less may be enough{now}.")
        }
        None if least.result.is_unfinished() => {
            format!("The search is unfinished, and has yet to find a {key} that {goal}{now}.")
        }
        Some(value) => format!("{key} of about {value} {goal}, but is not proved to be the least{now}."),
        None => {
            let range = least.query.range.as_ref().map(|range| format!(" from {} to {}", range.start(), range.end()));
            format!("No {key}{} was found that {goal}, but that is not proved{now}.", range.unwrap_or_default())
        }
    };
    let mut lines = vec![headline];
    lines.extend(beside_the_answer(least, -1));
    lines.push(margins::source(sample));
    if least.result.was_stopped {
        let time_limit = naming.of(Setting::TimeLimit);
        lines.push(format!(
            "The search stopped early. Try {}, or a longer {time_limit}.",
            a_range(least, "A..B", naming)
        ));
    }
    lines.join("\n") + "\n"
}

pub(super) fn key(least: &Least) -> String {
    printable(least.result.parameter.name())
}

/// How to give the range `example`, unless there is one.
pub(super) fn a_range(least: &Least, example: &str, naming: Naming) -> String {
    if least.query.range.is_some() {
        return "a narrower range".to_owned();
    }
    let in_a_form = Message::from(format!("{example} under ")) + Setting::Range;
    format!(
        "a range, as in {}",
        naming.say(&Message::from(format!("{}={example}", key(least))).or_in_a_form(in_a_form))
    )
}

fn headline(least: &Least, naming: Naming) -> String {
    let key = key(least);
    let goal = goal(least);
    let now = own_value(least);
    let range = match &least.query.range {
        Some(range) => format!(" from {} to {}", range.start(), range.end()),
        None if may_be_below_zero(least) => " from 0 up".to_owned(),
        None if may_do_without_that_hero(least) => " from 1 up".to_owned(),
        None => String::new(),
    };
    match (least.value(), least.proved(), least.result.obstacle) {
        (Some(value), true, _) => format!("{key} {value} is the least{range} that {goal}{now}."),
        (Some(value), false, _) => format!("{key} {value} {goal}, but is not proved to be the least{now}."),
        (None, true, Some(Obstacle::Endless(step))) => {
            let why = format!("the hero can miss for ever in {}", least.scenario.mention(step));
            format!("No {key}{range} is certain: {why}. Try {} 99%.", naming.of(Setting::Chance))
        }
        (None, true, Some(Obstacle::Stuck(step, why))) => {
            let fate = if why == Stuck::CannotHurt { "cannot get past" } else { "is stuck at" };
            format!("No {key}{range} {goal}: the hero {fate} {}.", words::stuck(&least.scenario, step, why))
        }
        (None, true, None) => format!("No {key}{range} {goal}."),
        (None, false, _) => format!("No {key} was found that {goal}, but that is not proved."),
    }
}

/// Whether the answer is 0 only because the search starts there, for a key that the scenario lets go lower.
fn may_be_below_zero(least: &Least) -> bool {
    let can_be_negative = match least.result.parameter {
        Parameter::Hero(key) | Parameter::Member { key, .. } => least.scenario.lets_go_negative(key),
        Parameter::Var(_) => least.evidence.own_value.is_some_and(|value| value < 0),
    };
    can_be_negative && least.query.range.is_none() && least.value() == Some(0)
}

/// Whether the answer is 1 only because the search starts there: a party may survive a hero who starts with no HP.
fn may_do_without_that_hero(least: &Least) -> bool {
    let is_hp = matches!(least.result.parameter, Parameter::Member { key: Key::MaxHp | Key::StartHp, .. });
    is_hp && least.value() == Some(1)
}

/// What was asked of a value, as a verb.
pub(super) fn goal(least: &Least) -> String {
    let survives = survives(least);
    if least.query.best_play { format!("{survives} under best play") } else { survives }
}

/// Whether the search went by the solver of plain scenarios.
fn is_plain(least: &Least) -> bool {
    least.scenario.is_plain() && !least.query.chooses_in(&least.scenario)
}

fn survives(least: &Least) -> String {
    // Certainty in a plain scenario with chance is settled without a run, so there is then none to show.
    let is_certain_despite_chance = if is_plain(least) {
        least.value().is_some() && least.proved() && least.evidence.at.is_none()
    } else {
        [&least.evidence.at, &least.evidence.at_own_value].into_iter().flatten().any(|run| run.rolled)
    };
    match &least.query.chance {
        Some(chance) if *chance != Rational::ONE => format!("survives {} of the time", words::exact_percent(chance)),
        _ if least.query.any_order => "survives in some order".to_owned(),
        _ if is_certain_despite_chance => "is certain to survive".to_owned(),
        _ => "survives".to_owned(),
    }
}

/// ` (now 20: 68.3%)`, if the scenario has a value of its own.
pub(super) fn own_value(least: &Least) -> String {
    let Some(value) = least.evidence.own_value else { return String::new() };
    let runs_of_the_answer = least.result.sample.map(|sample| sample.runs);
    match &least.evidence.at_own_value {
        // The screen tells the size only of the answer's own samples.
        Some(run) if run.sample.is_some_and(|sample| Some(sample.runs) != runs_of_the_answer) => {
            format!(" (now {value}: {})", words::survival_with_margin(run))
        }
        Some(run) if run.sample.is_some() => format!(" (now {value}: {})", words::survival(run)),
        Some(run) if run.rolled => {
            format!(" (now {value}: {})", apart::chance_beside(Odds::of(run), least.query.chance.as_slice()))
        }
        _ => format!(" (now {value})"),
    }
}

fn how_far_it_got(least: &Least, naming: Naming) -> String {
    let when = match least.settled() {
        Some(values) => format!("after ruling out {} to {}", values.start(), values.end()),
        None => "before any value was ruled out".to_owned(),
    };
    if let Some(refusal) = &least.result.refusal {
        return format!("The search stopped {when}: {}.", refusal.clone().named(naming).diagnostic().summary());
    }
    if let Some(value) = least.result.undecided.filter(|_| !is_plain(least)) {
        return format!("The search stopped {when}: it could not be decided whether {value} {}.", goal(least));
    }
    let time_limit = naming.of(Setting::TimeLimit);
    let range = a_range(least, "A..B", naming);
    if let Some(value) =
        least.value().filter(|_| least.result.is_at_an_edge()).filter(|&value| least.result.fails_below < value - 1)
    {
        let left = list_of_ranges(&[least.result.fails_below..=value - 2]);
        return format!("There was no time to rule out {left}. For a proof, try {range}, or a longer {time_limit}.");
    }
    let estimate = if least.may_estimate { format!(" {},", naming.of(Setting::Estimate)) } else { String::new() };
    format!("The search stopped {when}. Try {range},{estimate} or a longer {time_limit}.")
}

/// With scripts it is not looked into whether bad luck can beat any value, which is the likely reason for finding none.
fn certainty_may_be_out_of_reach(least: &Least, naming: Naming) -> Option<String> {
    let asks_for_certainty = least.query.chance == Some(Rational::ONE);
    let has_chance = least.evidence.at_own_value.as_ref().is_some_and(|run| run.rolled);
    let applies = !is_plain(least) && least.value().is_none() && asks_for_certainty && has_chance;
    applies.then(|| format!("With chance, it may be that no value is certain. Try {} 99%.", naming.of(Setting::Chance)))
}

/// What goes wrong one step `outward` from the answer: below a least value, or above a greatest.
pub(super) fn beside_the_answer(least: &Least, outward: i64) -> Option<String> {
    let Least { scenario, evidence, .. } = least;
    let value = least.value()?;
    let next = value + outward;
    let hardest_step = evidence.step.map(|step| scenario.mention(step));
    match (if outward < 0 { &evidence.below } else { &evidence.above }, &evidence.at) {
        (Some(beside), Some(at)) if beside.rolled || at.rolled || at.sample.is_some() => {
            let runs = if outward < 0 { [beside, at] } else { [at, beside] };
            let [first, second] = match at.sample {
                Some(_) => runs.map(words::survival_with_margin),
                None => apart::chances_beside(runs.map(Odds::of), least.query.chance.as_slice()),
            };
            let mut line = format!("{} gives {first}, {} gives {second}.", value.min(next), value.max(next));
            if let Some(step) = hardest_step {
                line += &format!(" The hardest step is {step}.");
            }
            Some(line)
        }
        (Some(beside), _) => Some(format!("With {next}: {}", words::verdict(scenario, beside))),
        (None, _) => Some(format!("With {next}, the hero can fail in {}.", hardest_step?)),
    }
}

/// What is known of values above the answer, where more can hurt.
fn higher_values(least: &Least) -> Option<String> {
    let tried_up_to = least.result.checked_to.filter(|&tried| Some(tried) > least.value());
    let failing = least.fails_above();
    if failing.is_empty() {
        return Some(format!("Every higher value up to {} is enough too.", tried_up_to?));
    }
    let tried = tried_up_to.map(|tried| format!(" (tried up to {tried})")).unwrap_or_default();
    Some(format!("More is not always better: it fails at {}{tried}.", list_of_ranges(failing)))
}

/// `3, 13 to 14, 50 and up`.
pub(super) fn list_of_ranges(ranges: &[RangeInclusive<i64>]) -> String {
    let mut texts = Vec::new();
    for range in ranges.iter().take(MAX_RANGES) {
        texts.push(match (*range.start(), *range.end()) {
            (start, limits::AMOUNT) => format!("{start} and up"),
            (start, end) if start == end => start.to_string(),
            (start, end) => format!("{start} to {end}"),
        });
    }
    if ranges.len() > MAX_RANGES {
        texts.push("and more".to_owned());
    }
    texts.join(", ")
}
