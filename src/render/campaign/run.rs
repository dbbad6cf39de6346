//! The runs of a campaign: the targets that are missed, the sharpest drop, and the hero who falls behind.

use super::{Listed, column, in_brackets, mention};
use crate::answer::{Group, GroupReport, Groups, Run};
use crate::math::Chance;
use crate::render::table::cell;
use crate::render::{margins, words};
use crate::solve::check::survival_is_in;
use crate::solve::result::{RunResult, Sample};
use crate::solve::tune::gap;

/// A player would hardly notice less, from one group to the next or from one hero to another.
const NOTABLE_DROP: f64 = 0.05;
const NOTABLE_LAG: f64 = 0.02;

/// An answer that has a run in it.
pub trait HasRun {
    fn run(&self) -> &Run;
}

impl HasRun for Run {
    fn run(&self) -> &Run {
        self
    }
}

impl HasRun for GroupReport {
    fn run(&self) -> &Run {
        &self.run
    }
}

impl<A: HasRun> Listed for A {
    fn findings(groups: &Groups<Self>) -> Vec<String> {
        let lead = missed_targets(groups).unwrap_or_else(|| span_of_survival(groups));
        [Some(lead), sharpest_drop(groups), hero_behind(groups)].into_iter().flatten().collect()
    }

    fn cells(group: &Group<Self>, answer: &Self) -> Vec<(String, String)> {
        let Run { scenario, result, measured_amount, .. } = answer.run();
        let deadliest = result.deadliest().map(|row| words::step_name(scenario, result.steps[row].step));
        let nobody_falls = result.party.as_ref().map(|party| {
            // A rare fall is lost in the difference from 1.
            let someone_falls = party.heroes.iter().map(|hero| hero.falls).fold(1.0 - party.nobody_falls, f64::max);
            words::share(result, party.nobody_falls, someone_falls)
        });
        vec![
            column("target", cell(group.target.as_ref().map(|target| words::label(&target.text)))),
            column("survival", words::survival_with_margin(result)),
            column("nobody falls", cell(nobody_falls)),
            column("HP left", words::final_hp(result)),
            column(&words::label(measured_amount.as_deref().unwrap_or("measure")), cell(measure(result))),
            column("deadliest step", cell(deadliest)),
            column("", cell(miss(group).map(|miss| if miss <= 0.0 { "← too hard" } else { "← too easy" }))),
        ]
    }

    fn figure(group: &Group<Self>, answer: &Self) -> Option<String> {
        let result = &answer.run().result;
        let mark = match miss(group) {
            Some(..=0.0) => " ↓",
            Some(_) => " ↑",
            None if group.target.is_some() => "  ",
            None => "",
        };
        // A measure needs a column of its own.
        result.measured.is_none().then(|| words::survival_with_margin(result) + mark)
    }

    fn is_notable(group: &Group<Self>, _: &Self) -> bool {
        miss(group).is_some()
    }

    fn sample(&self) -> Option<Sample> {
        self.run().result.sample
    }
}

fn measure(run: &RunResult) -> Option<String> {
    Some(words::mean_of(run.measured.as_ref()?.summary?))
}

fn result_of<A: HasRun>(group: &Group<A>) -> Option<&RunResult> {
    Some(&group.answer().ok()?.run().result)
}

/// How far survival is above its target, if it misses that: for a sample, with all its interval.
pub fn miss<A: HasRun>(group: &Group<A>) -> Option<f64> {
    let (target, run) = (group.target.as_ref()?, result_of(group)?);
    (survival_is_in(target, run) == Some(false)).then(|| gap(run, Chance::of(&target.aim())))
}

fn missed_targets<A: HasRun>(groups: &Groups<A>) -> Option<String> {
    groups.iter().find(|group| group.target.is_some())?;
    let misses = groups.iter().filter_map(|group| Some((group, miss(group)?)));
    let Some((furthest, _)) = misses.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
        return Some("No target is missed.".to_owned());
    };
    let too = |what: &str, is_hard: bool| {
        let which = mention(groups, |group| miss(group).is_some_and(|miss| (miss <= 0.0) == is_hard))?;
        Some(format!("Too {what}: {which}."))
    };
    let (found, wanted) = (words::survival(result_of(furthest)?), words::label(&furthest.target.as_ref()?.text));
    let furthest = format!("The furthest off is {found} for a target of {wanted}{}.", in_brackets(furthest));
    Some([too("hard", true), too("easy", false), Some(furthest)].into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn span_of_survival<A: HasRun>(groups: &Groups<A>) -> String {
    let runs = groups.iter().filter_map(|group| Some((group, result_of(group)?)));
    let by_survival = |a: &(_, &RunResult), b: &(_, &RunResult)| {
        a.1.survival.total_cmp(&b.1.survival).then(b.1.failure().total_cmp(&a.1.failure()))
    };
    let Some((lowest, highest)) = runs.clone().min_by(by_survival).zip(runs.max_by(by_survival)) else {
        return String::new();
    };
    let [low, high] = [lowest.1, highest.1].map(words::survival);
    if low == high {
        return format!("Survival is {low} throughout.");
    }
    format!("Survival goes from {low}{} to {high}{}.", in_brackets(lowest.0), in_brackets(highest.0))
}

/// The two neighbouring groups of one hero between which survival falls most, if that is notable.
pub fn spike<A: HasRun>(groups: &Groups<A>) -> Option<[&Group<A>; 2]> {
    let drop = |pair: &[&Group<A>]| {
        let (before, after) = (result_of(pair[0])?, result_of(pair[1])?);
        Some(before.survival - after.survival - before.margin() - after.margin()).filter(|drop| *drop >= NOTABLE_DROP)
    };
    let mut sharpest = None;
    for hero in groups.heroes() {
        let curve: Vec<_> = groups.iter().filter(|group| group.hero() == hero).collect();
        for (pair, drop) in curve.windows(2).filter_map(|pair| Some((pair, drop(pair)?))) {
            if sharpest.is_none_or(|(_, deepest)| drop > deepest) {
                sharpest = Some(([pair[0], pair[1]], drop));
            }
        }
    }
    sharpest.map(|(pair, _)| pair)
}

fn sharpest_drop<A: HasRun>(groups: &Groups<A>) -> Option<String> {
    let [before, after] = spike(groups)?;
    let [from, to] = [result_of(before)?, result_of(after)?].map(words::survival);
    Some(format!("The sharpest drop is at {}: from {from} to {to}.", after.label()))
}

/// It goes by the groups in which every hero has an answer.
fn hero_behind<A: HasRun>(groups: &Groups<A>) -> Option<String> {
    let heroes = groups.heroes();
    let runs = groups.by_group().map(|of_heroes| {
        of_heroes.iter().filter_map(|group| Some((group.hero(), result_of(group)?))).collect::<Vec<_>>()
    });
    let common: Vec<_> = runs.filter(|runs| runs.len() == heroes.len() && runs.len() > 1).collect();
    let sample = Sample::smallest(common.first()?.iter().filter_map(|(_, run)| run.sample));
    let mean = |index: usize| common.iter().map(|runs| runs[index].1.survival).sum::<f64>() / common.len() as f64;
    let last = (0..heroes.len()).min_by(|&a, &b| mean(a).total_cmp(&mean(b)))?;
    let first = (0..heroes.len()).max_by(|&a, &b| mean(a).total_cmp(&mean(b)))?;
    let margin = sample.map_or(0.0, |sample| 2.0 * sample.margin(0.5) / (common.len() as f64).sqrt());
    if mean(first) - mean(last) < NOTABLE_LAG + margin {
        return Some("No hero falls behind.".to_owned());
    }
    let percent = |index| {
        sample.map_or_else(
            || words::percent(mean(index), 1.0 - mean(index)),
            |sample| margins::percent(sample, mean(index)),
        )
    };
    let [behind, ahead] = [last, first].map(|index| words::label(common[0][index].0.unwrap_or_default()));
    let on_average = if common.len() > 1 { " on average" } else { "" };
    Some(format!("{behind} falls behind: {}{on_average}, against {} for {ahead}.", percent(last), percent(first)))
}
