//! What a small step in each stat is worth: the run again with one stat a little higher.

use std::fmt;

use super::hero_keys;
use crate::control::Control;
use crate::diagnostic::{ErrorKind, Result};
use crate::math::{Rational, Workspace};
use crate::model::{Key, Name, Parameter, Scenario};
use crate::parallel;
use crate::rules::Resolver;
use crate::solve::result::{Detail, RunResult, Sample};
use crate::solve::run::RunQuery;

/// A step is so many percent of a number, but at least 1, and so many points of a chance. That is about what one piece
/// of gear gives, and is seldom lost to rounding.
const STEP_PERCENT: i64 = 5;
/// More stats would not be read, and would take time from the curves.
const MAX_STATS: usize = 16;
/// The runs share the work that one run would get among so many, which leaves a sample a margin of a point or two.
const SHARERS: usize = 40;

/// The keys that are stepped if a hero has them, beside those that get a curve.
const OTHER_KEYS: [Key; 11] = {
    use Key::*;
    [
        Interval,
        HitChance,
        CritChance,
        CritDamage,
        DodgeChance,
        Accuracy,
        Evasion,
        Shield,
        RegenAmount,
        PotionCount,
        PotionHeal,
    ]
};

#[derive(Clone, Debug)]
pub struct Worth {
    pub parameter: Parameter,
    pub step: StatStep,
    /// What the step adds to the chance of survival, and to the mean final HP of survivors.
    pub survival: f64,
    pub hp: Option<f64>,
    /// If it is sampled: the runs, and the change of survival that luck alone may bring about.
    pub sample: Option<(Sample, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatStep {
    Added(i64),
    /// Percentage points.
    Points(i64),
    /// So many percent less time between turns.
    Faster(i64),
    /// So many percent more, of a share of max HP or of numbers that differ from group to group.
    Percent(i64),
}

impl fmt::Display for StatStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(number) => write!(f, "+{number}"),
            Self::Points(points) => write!(f, "+{points} points"),
            Self::Faster(percent) => write!(f, "-{percent}%"),
            Self::Percent(percent) => write!(f, "+{percent}%"),
        }
    }
}

/// The stats from the most worth to the least. `listed` is the scenario's own run. Samples take about `work` at most.
/// An error only if it is stopped.
pub fn of_stats(scenario: &Scenario, listed: &RunResult, work: u64, control: &Control) -> Result<Vec<Worth>> {
    let parameters = parameters(scenario, listed);
    let run = |scenario: &Scenario, control: &Control| RunQuery::listed(scenario, Detail::default()).answer(control);
    let shared = control.clone().one_of(SHARERS).sampling_within(work / (1 + parameters.len() as u64));
    let shared = if listed.sample.is_some() { shared.sampling_at_once() } else { shared };
    let base = if listed.rolled { run(scenario, &shared) } else { Ok(listed.clone()) };
    let Some(base) = unless_stopped(base)? else { return Ok(Vec::new()) };
    let same_luck = &shared.repeating(base.sample.map(|sample| (sample.runs, sample.seed))).on_one_core();

    let worth = |parameter: &Parameter| {
        same_luck.check()?;
        let Some((step, value)) = unless_stopped(small_step(scenario, parameter, same_luck))?.flatten() else {
            return Ok(None);
        };
        let stepped = scenario.with_parameter(parameter, value).and_then(|stepped| run(&stepped, same_luck));
        Ok(unless_stopped(stepped)?.map(|stepped| Worth {
            parameter: parameter.clone(),
            step,
            survival: if base.survival > 0.5 {
                base.failure() - stepped.failure()
            } else {
                stepped.survival - base.survival
            },
            hp: stepped.mean_hp().zip(base.mean_hp()).map(|(stepped, base)| stepped - base),
            sample: base
                .sample
                .map(|sample| (sample, sample.margin(base.survival).hypot(sample.margin(stepped.survival)))),
        }))
    };
    let all = parallel::map(&parameters, worth).into_iter().collect::<Result<Vec<_>>>()?;
    Ok(ranked(all.into_iter().flatten().collect()))
}

/// The mean of what each stat is worth in several `scenarios`, such as the stages of a game.
pub fn on_average(scenarios: &[Vec<Worth>]) -> Vec<Worth> {
    let Some(first) = scenarios.first() else { return Vec::new() };
    let average = |stat: &Worth| {
        let all: Vec<_> = scenarios.iter().flatten().filter(|other| other.parameter == stat.parameter).collect();
        let mean = |figures: Option<f64>| figures.map(|sum| sum / all.len() as f64);
        let is_one_step = all.iter().all(|other| other.step == stat.step);
        Worth {
            parameter: stat.parameter.clone(),
            step: if is_one_step { stat.step } else { StatStep::Percent(STEP_PERCENT) },
            survival: all.iter().map(|other| other.survival).sum::<f64>() / all.len() as f64,
            hp: mean(all.iter().map(|other| other.hp).sum()),
            sample: all.iter().filter_map(|other| other.sample).max_by(|a, b| a.1.total_cmp(&b.1)),
        }
    };
    ranked(first.iter().map(average).collect())
}

/// Whether survival moves too little to be seen, so that final HP ranks the stats.
pub fn goes_by_hp(stats: &[Worth]) -> bool {
    /// Half of the last digit of a percentage.
    const VISIBLE: f64 = 0.0005;
    stats.iter().all(|stat| stat.survival.abs() < VISIBLE)
        && stats.iter().any(|stat| stat.hp.is_some_and(|hp| hp != 0.0))
}

fn ranked(mut stats: Vec<Worth>) -> Vec<Worth> {
    let by_hp = goes_by_hp(&stats);
    let size = |stat: &Worth| (if by_hp { 0.0 } else { stat.survival }, stat.hp.unwrap_or(0.0));
    stats.sort_by(|a, b| size(b).partial_cmp(&size(a)).unwrap_or(std::cmp::Ordering::Equal));
    stats
}

/// Any other error only means that this stat cannot be stepped.
fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
        result => Ok(result.ok()),
    }
}

fn parameters(scenario: &Scenario, listed: &RunResult) -> Vec<Parameter> {
    let heroes = scenario.heroes();
    let mut keys = hero_keys::chosen(scenario, listed);
    let mut entries: Vec<_> = keys.iter().map(|&(entry, _)| entry).collect();
    entries.dedup();
    keys.retain(|&(entry, key)| hero_keys::is_read(scenario, entry, key));
    let mut parameters: Vec<_> = keys.into_iter().map(|(entry, key)| Parameter::of_hero(entry, key, heroes)).collect();
    let vars = scenario.vars().keys().filter(|name| scenario.reads(&Name::of(name)));
    parameters.extend(vars.take(MAX_STATS / 4).map(|name| Parameter::Var(name.clone())));
    for key in OTHER_KEYS {
        let owners = entries.iter().filter(|&&entry| heroes[entry].has(key));
        parameters.extend(owners.map(|&entry| Parameter::of_hero(entry, key, heroes)));
    }
    parameters.truncate(MAX_STATS);
    parameters
}

/// The step, and the value after it as a scenario file would write it. `None` if there is no room for one.
fn small_step(scenario: &Scenario, parameter: &Parameter, control: &Control) -> Result<Option<(StatStep, String)>> {
    let step_for = |size: i64| ((size.abs() as f64 * STEP_PERCENT as f64 / 100.0).round() as i64).max(1);
    let added_to = |value: i64| (StatStep::Added(step_for(value)), (value + step_for(value)).to_string());
    let Some((entry, key)) = parameter.hero_key() else { return Ok(scenario.value_of(parameter).map(added_to)) };
    let hero = &scenario.heroes()[entry];
    let Some(written) = hero.get(key) else { return Ok((key == Key::Defense).then(|| added_to(0))) };
    if key.kind().is_share() {
        let raised = hero.share(key).map(|share| share + &Rational::ratio(STEP_PERCENT.into(), 100));
        let has_room = |raised: &Rational| key == Key::CritDamage || *raised <= Rational::ONE;
        return Ok(raised.filter(has_room).map(|raised| (StatStep::Points(STEP_PERCENT), raised.to_string())));
    }
    if key == Key::Interval {
        return Ok(Some((StatStep::Faster(STEP_PERCENT), format!("({written}) * {} / 100", 100 - STEP_PERCENT))));
    }
    let Some(amount) = hero.amount(key) else { return Ok(hero.count(key).map(|count| added_to(count as i64))) };
    // A share of max HP must stay one, since that may grow on the way.
    if amount.reads(&Name::MaxHp) {
        let share = written.to_string().strip_suffix('%').and_then(Rational::parse);
        let factor = Rational::ratio((100 + STEP_PERCENT).into(), 100);
        let raised = share.map_or_else(|| format!("({written}) * {factor}"), |share| format!("{}%", &share * &factor));
        return Ok(Some((StatStep::Percent(STEP_PERCENT), raised)));
    }
    let step = if amount.reads_state() {
        1
    } else {
        let workspace = &mut Workspace::new(control);
        let roll = Resolver::of_hero(scenario, entry, workspace)?.hero_amount(key, workspace)?;
        step_for(roll.map_or(0, |roll| roll.low.midpoint(roll.high)))
    };
    Ok(Some((StatStep::Added(step), format!("({written}) + {step}"))))
}
