//! The least or the greatest value for each group of a campaign.

use super::{Listed, column, in_brackets, mention};
use crate::answer::{Greatest, Group, Groups, Least};
use crate::render::table::cell;
use crate::render::{min, words};
use crate::solve::min::MinResult;
use crate::solve::result::Sample;

impl Listed for Least {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        findings(groups, "least", |least| least, |_| false)
    }

    fn cells(_: &Group<Self>, least: &Self) -> Vec<(String, String)> {
        cells(least, value(&least.result, '≤'))
    }

    fn figure(_: &Group<Self>, least: &Self) -> Option<String> {
        Some(value(&least.result, '≤'))
    }

    fn is_notable(_: &Group<Self>, least: &Self) -> bool {
        least.value().is_none()
    }

    fn sample(&self) -> Option<Sample> {
        self.result.sample
    }
}

impl Listed for Greatest {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        findings(groups, "greatest", |greatest| &greatest.found, |greatest| greatest.survives_to().is_some())
    }

    fn cells(group: &Group<Self>, greatest: &Self) -> Vec<(String, String)> {
        cells(&greatest.found, cell(Self::figure(group, greatest)))
    }

    fn figure(_: &Group<Self>, greatest: &Self) -> Option<String> {
        Some(if greatest.survives_to().is_some() { "no end".to_owned() } else { value(&greatest.found.result, '≥') })
    }

    fn is_notable(_: &Group<Self>, greatest: &Self) -> bool {
        greatest.value().is_none()
    }

    fn sample(&self) -> Option<Sample> {
        self.found.result.sample
    }
}

/// `bound` is the sign for a value that survives, where a better one may too.
pub fn value(result: &MinResult, bound: char) -> String {
    match (result.value(), result.proved()) {
        (Some(value), true) => value.to_string(),
        (Some(value), false) if result.sample.is_some() && !result.is_unfinished() => format!("≈ {value}"),
        (Some(value), false) => format!("{bound} {value}"),
        (None, true) => "none".to_owned(),
        (None, false) => "none found".to_owned(),
    }
}

fn cells(found: &Least, value: String) -> Vec<(String, String)> {
    let Least { scenario, evidence, query, .. } = found;
    let wanted = query.chance_in_columns.as_ref().and(query.chance.as_ref());
    vec![
        column(&min::key(found), value),
        column("now", cell(evidence.own_value)),
        column("target", cell(wanted.map(words::exact_percent))),
        column("survival", cell(evidence.at.as_ref().filter(|run| run.rolled).map(words::survival_with_margin))),
        column("hardest step", cell(evidence.step.map(|step| words::step_name(scenario, step)))),
    ]
}

/// `extreme` is `least` or `greatest`, and `is_endless` tells an answer in which every value survives.
fn findings<A>(groups: &Groups<A>, extreme: &str, found: fn(&A) -> &Least, is_endless: fn(&A) -> bool) -> Vec<String> {
    let Some((_, first)) = groups.answered().next() else { return Vec::new() };
    let key = min::key(found(first));
    let goal = if found(first).query.chance_in_columns.is_some() {
        "meets its target".to_owned()
    } else {
        min::goal(found(first))
    };
    let values: Vec<_> =
        groups.answered().filter_map(|(group, answer)| Some((group, found(answer).value()?))).collect();
    let which = |is_wanted: &dyn Fn(&A) -> bool| mention(groups, |group| group.answer().is_ok_and(is_wanted));

    let span = values.iter().min_by_key(|(_, value)| value).zip(values.iter().max_by_key(|(_, value)| value));
    let span = span.map(|((lowest, low), (highest, high))| match low == high {
        true => format!("The {extreme} {key} that {goal} is {low}."),
        false => format!(
            "The {extreme} {key} that {goal} goes from {low}{} to {high}{}.",
            in_brackets(lowest),
            in_brackets(highest)
        ),
    });
    let none = which(&|answer| found(answer).value().is_none() && !is_endless(answer));
    let endless = which(&is_endless);
    let unproved = which(&|answer| !found(answer).proved() && found(answer).is_exact());
    let findings = [
        span,
        none.map(|none| format!("No {key} was found that {goal}: {none}.")),
        endless.map(|endless| format!("The highest {key} that was tried still {goal}: {endless}.")),
        largest_jump(groups, &values),
        unproved.map(|unproved| format!("Not proved: {unproved}.")),
    ];
    findings.into_iter().flatten().collect()
}

/// From one group to the next, if that is well above the usual.
fn largest_jump<A>(groups: &Groups<A>, values: &[(&Group<A>, i64)]) -> Option<String> {
    /// How many times the mean change a jump must be.
    const NOTABLE: f64 = 2.0;
    let mut jumps = Vec::new();
    for hero in groups.heroes() {
        let curve: Vec<_> = values.iter().filter(|(group, _)| group.hero() == hero).collect();
        jumps.extend(curve.windows(2).map(|pair| (pair[1].1.abs_diff(pair[0].1), pair[0].1, pair[1])));
    }
    let usual = jumps.iter().map(|(size, ..)| *size as f64).sum::<f64>() / jumps.len() as f64;
    let (size, from, (group, to)) = jumps.into_iter().rev().max_by_key(|(size, ..)| *size)?;
    (size > 1 && size as f64 > NOTABLE * usual)
        .then(|| format!("The largest jump is at {}: from {from} to {to}.", group.label()))
}
