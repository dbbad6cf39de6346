//! The answer of a run, in a sentence.

use super::voice::{Voice, capitalized};
use super::words::{self, SMALLEST_PERCENTAGE, one_in, percent, stuck, survival};
use super::{margins, party};
use crate::model::Scenario;
use crate::rules::Stuck;
use crate::solve::result::{RunResult, Sample};

pub fn verdict(scenario: &Scenario, run: &RunResult) -> String {
    let voice = Voice::of(scenario);
    let ending = match run.sample {
        Some(sample) => sampled(voice, run, sample),
        None if run.is_undecided => undecided(voice, run),
        None if run.survival > 0.0 => with_survivors(scenario, run),
        None => without_survivors(scenario, run),
    };
    let falls = party::who_falls(scenario, run).map(|falls| format!("; {falls}"));
    format!("{}{}.", capitalized(&ending), falls.unwrap_or_default())
}

fn sampled(voice: &Voice, run: &RunResult, sample: Sample) -> String {
    let Voice { survives, dies, survivor, death, .. } = voice;
    let survival = format!("{survives} {} of the time", words::spelt_out(&words::survival_with_margin(run)));
    let runs = margins::runs(sample);
    if run.stuck > 0.0 {
        let [lost, stuck] = [run.death, run.stuck].map(|chance| margins::percent(sample, chance));
        format!("{survival}, {dies} {lost} and is stuck {stuck}")
    } else if run.death == 0.0 {
        format!("no {death} in {runs}: {survival}")
    } else if run.survival == 0.0 {
        format!("no {survivor} in {runs}: {survival}")
    } else {
        survival
    }
}

fn undecided(voice: &Voice, run: &RunResult) -> String {
    let missing = if run.survival > 0.0 { "fail" } else { "get through" };
    format!("{} {} of the time: no way to {missing} was found, but none is ruled out", voice.survives, survival(run))
}

fn with_survivors(scenario: &Scenario, run: &RunResult) -> String {
    let Voice { survives, dies, hp: unit, .. } = Voice::of(scenario);
    let survival = format!("{survives} {} of the time", survival(run));
    if run.stuck > 0.0 {
        let stuck = percent(run.stuck, run.survival + run.death);
        if run.death == 0.0 {
            return format!("{survival}, and is otherwise stuck");
        }
        format!("{survival}, {dies} {} and is stuck {stuck}", percent(run.death, run.survival + run.stuck))
    } else if scenario.is_party() && run.death.min(run.survival) >= SMALLEST_PERCENTAGE {
        // The sentence goes on with who falls, and has no room to say the same twice.
        survival
    } else if run.death > 0.5 {
        format!("{survival} ({})", one_in(run.survival))
    } else if run.death > 0.0 {
        format!("{survival} ({dies} {})", one_in(run.death))
    } else if let Some(hp) = run.hp {
        format!("{survives} with {hp} {unit}")
    } else {
        format!("{survives} for certain, with {} HP on average", words::mean(run.mean_hp().unwrap_or_default()))
    }
}

fn without_survivors(scenario: &Scenario, run: &RunResult) -> String {
    let dies = Voice::of(scenario).dies;
    if let Some((step, why)) = run.stuck_at {
        let place = stuck(scenario, step, why);
        let how_often = if is_stuck_in_several_steps(run) { ", most often" } else { "" };
        if run.death == 0.0 {
            return format!("stuck{how_often} at {place}");
        }
        let lost = percent(run.death, run.stuck);
        return format!("never gets through: {dies} {lost} of the time, and is otherwise stuck{how_often} at {place}");
    }
    if let Some(step) = run.unhurt_step {
        let place = stuck(scenario, step, Stuck::CannotHurt);
        let dies_only_there = run.steps.iter().all(|row| row.step == step || !row.may_die);
        return if dies_only_there {
            format!("{dies} in {place}")
        } else {
            format!("{dies} for certain, at the latest in {place}")
        };
    }
    match &run.closest {
        _ if run.start_hp <= 0 => format!("{dies} at the start, with no HP"),
        Some(death) => format!("{dies} {}", words::moment(scenario, death)),
        None => format!("{dies} for certain, whatever is rolled"),
    }
}

/// Where the hero is stuck, for a run whose verdict does not say so since some get through.
pub fn where_stuck(scenario: &Scenario, run: &RunResult) -> Option<String> {
    let (step, why) = run.stuck_at.filter(|_| run.survival > 0.0 || run.is_undecided || run.sample.is_some())?;
    let opening = if is_stuck_in_several_steps(run) { "Most often stuck" } else { "Stuck" };
    Some(match why {
        Stuck::Endless if run.sample.is_some() => {
            format!("{opening} at {}: it shows no sign of ending.", scenario.mention(step))
        }
        _ => format!("{opening} at {}.", stuck(scenario, step, why)),
    })
}

fn is_stuck_in_several_steps(run: &RunResult) -> bool {
    run.steps.iter().filter(|row| row.stuck_chance > 0.0).count() > 1
}
