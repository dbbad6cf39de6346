//! A whole campaign on one page, and its JSON.

use serde::{Serialize, Serializer};

use super::groups::{Answered, Groups};
use super::report::{LeastValueJson, ReportJson, WorthJson};
use super::summary::{Precision, Summary};
use super::{Answer, Run};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Naming, Result};
use crate::load::Campaign;
use crate::math::Rational;
use crate::model::{ExpectedRange, Key, Parameter, Scenario};
use crate::parallel;
use crate::solve::min::{Min, MinResult, min};
use crate::solve::report::worth::{self, Worth};

/// The most of the time left that the runs may take, and then the least values. The worth of the stats gets the rest.
const RUNS_SHARE: f64 = 0.5;
const SEARCH_SHARE: f64 = 0.7;
/// With more groups, exact runs that take longer than a moment would not all be done in the usual time.
const FEW_GROUPS: usize = 8;
/// One search may take so many times its part of that, since most take far less.
const PATIENCE_WITH_A_SEARCH: f64 = 3.0;
/// The groups in which the stats are stepped, evenly chosen. More would hardly move the mean.
const GROUPS_FOR_WORTH: usize = 8;
/// The vars that are taken for the hero's level.
const LEVEL_NAMES: [&str; 4] = ["level", "lvl", "lv", "레벨"];
/// The chance for which the least level is sought in a group that has no target.
const USUAL_PERCENT: i128 = 90;

/// The run of each group and hero, the least level with which it meets its target, and what each stat is worth. It
/// serializes as `groups`, `worth` and `complete`. With the feature `report`, `to_html` gives it as a page.
#[derive(Clone, Debug)]
pub struct CampaignReport {
    pub(crate) groups: Groups<GroupReport>,
    /// For each hero.
    pub(crate) worth: Vec<(Option<String>, Vec<Worth>)>,
    was_cut_short: bool,
}

/// What a [`CampaignReport`] knows of one group and hero.
#[derive(Clone, Debug)]
pub struct GroupReport {
    pub(crate) run: Run,
    /// `None` if there is nothing to search, or no time.
    pub(crate) least: Option<LeastLevel>,
}

#[derive(Clone, Debug)]
pub(crate) struct LeastLevel {
    pub parameter: Parameter,
    pub chance: Rational,
    pub result: Result<MinResult>,
}

impl LeastLevel {
    fn was_stopped(&self) -> bool {
        self.result.as_ref().is_ok_and(|result| result.was_stopped)
    }
}

impl Campaign {
    /// Works out a [`CampaignReport`]. Unlike the other questions, its groups share one time limit, and the work that
    /// one run would get. So their samples are smaller.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn report(&self, control: &Control) -> Result<CampaignReport> {
        let for_runs = control.share_of_time_left(RUNS_SHARE).one_of(self.parts.len());
        let for_runs = if self.parts.len() > FEW_GROUPS { for_runs.in_a_hurry() } else { for_runs };
        let mut groups = self.ask_parts(&for_runs, |part, control| {
            control.check()?;
            let scenario = part.draft()?.build()?;
            let run = scenario.run_with(control)?;
            let notices = [scenario.diagnostics(), run.diagnostics()].concat();
            Ok(Answered { answer: GroupReport { run, least: None }, notices, target: None }
                .with_target(part, &scenario))
        })?;
        let all_searched = add_least_levels(&mut groups, &control.quiet().share_of_time_left(SEARCH_SHARE));
        let worth = worth_for_each_hero(&groups, &control.quiet());
        let was_cut_short = !all_searched || worth.is_err();
        Ok(CampaignReport { groups, worth: worth.unwrap_or_default(), was_cut_short })
    }
}

/// Says whether no search ran out of time.
fn add_least_levels(groups: &mut Groups<GroupReport>, control: &Control) -> bool {
    let count = groups.groups.len();
    let control = &control.clone().one_of(count).in_a_hurry().on_one_core();
    let found = parallel::map_in_order(count, |index| {
        control.check().ok()?;
        let group = &groups.groups[index];
        let share = PATIENCE_WITH_A_SEARCH * parallel::threads() as f64 / (count - index) as f64;
        let control = &control.share_of_time_left(share.min(1.0));
        Some((index, group.answer().ok().and_then(|report| least_level(&report.run, group.target.as_ref(), control))))
    });
    let mut is_complete = found.len() == count;
    for (index, least) in found {
        is_complete &= !least.as_ref().is_some_and(LeastLevel::was_stopped);
        if let Ok(report) = &mut groups.groups[index].answer {
            report.least = least;
        }
    }
    is_complete
}

fn least_level(run: &Run, target: Option<&ExpectedRange>, control: &Control) -> Option<LeastLevel> {
    let parameter = level_of(&run.scenario)?;
    let chance = match target {
        Some(target) if target.least.is_some() => target.aim(),
        _ if run.result.rolled => Rational::ratio(USUAL_PERCENT, 100),
        _ => Rational::ONE,
    };
    let query = Min { chance: Some(chance.clone()), ..Min::new(parameter.name()) };
    let control = &if run.is_exact() { control.clone() } else { control.clone().sampling_at_once() };
    Some(LeastLevel { result: min(&run.scenario, &query, control), parameter, chance })
}

/// A var that is named like a level, or else the max HP of a lone hero.
fn level_of(scenario: &Scenario) -> Option<Parameter> {
    let var = scenario.vars().keys().find(|name| LEVEL_NAMES.contains(&name.to_lowercase().as_str()));
    let max_hp = (!scenario.is_party() && !scenario.unlimited()).then_some(Parameter::Hero(Key::MaxHp));
    var.map(|name| Parameter::Var(name.clone())).or(max_hp)
}

fn worth_for_each_hero(groups: &Groups<GroupReport>, control: &Control) -> Result<Vec<(Option<String>, Vec<Worth>)>> {
    let heroes = groups.heroes();
    let control = &control.clone().one_of(GROUPS_FOR_WORTH.min(groups.total) * heroes.len()).in_a_hurry();
    let mut all = Vec::new();
    for hero in heroes {
        let runs: Vec<_> =
            groups.answered().filter(|(group, _)| group.hero() == hero).map(|(_, report)| &report.run).collect();
        let chosen = runs.iter().step_by(runs.len().div_ceil(GROUPS_FOR_WORTH).max(1));
        let worths = chosen
            .map(|run| worth::of_stats(&run.scenario, &run.result, u64::MAX, control))
            .collect::<Result<Vec<_>>>()?;
        all.push((hero.map(str::to_owned), worth::on_average(&worths)));
    }
    Ok(all)
}

impl CampaignReport {
    /// False if more time might have added something.
    pub fn is_complete(&self) -> bool {
        self.groups.is_complete() && !self.was_cut_short
    }

    /// Whether any of its figures is sampled.
    pub(crate) fn has_samples(&self) -> bool {
        let is_sampled = |report: &GroupReport| {
            let mut searches = report.least.iter().flat_map(|least| &least.result);
            !report.run.is_exact() || searches.any(|result| result.sample.is_some())
        };
        let mut stats = self.worth.iter().flat_map(|(_, stats)| stats);
        self.groups.answered().any(|(_, report)| is_sampled(report)) || stats.any(|stat| stat.sample.is_some())
    }

    /// What it knows of each group and hero.
    pub fn groups(&self) -> &Groups<GroupReport> {
        &self.groups
    }

    /// Those from reading the campaign, and from its runs.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.groups.notices
    }

    /// As [`Groups::named`].
    #[must_use]
    pub fn named(self, naming: Naming) -> Self {
        Self { groups: self.groups.named(naming), ..self }
    }
}

impl GroupReport {
    /// The run of the group as it is.
    pub fn run(&self) -> &Run {
        &self.run
    }
}

impl Serialize for GroupReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let least =
            self.least.iter().map(|least| LeastValueJson::of(&least.parameter, least.chance.to_f64(), &least.result));
        let json = ReportJson {
            summary: Some(Summary::of(&self.run.result)),
            precision: Some(Precision::of(self.run.result.sample)),
            least: least.collect(),
            complete: !self.least.as_ref().is_some_and(LeastLevel::was_stopped),
            ..ReportJson::default()
        };
        json.serialize(serializer)
    }
}

impl Serialize for CampaignReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            groups: &'a [super::Group<GroupReport>],
            worth: Vec<WorthJson<'a>>,
            complete: bool,
        }
        let worth =
            self.worth.iter().flat_map(|(hero, stats)| stats.iter().map(|stat| WorthJson::of(stat, hero.as_deref())));
        Json { groups: &self.groups.groups, worth: worth.collect(), complete: self.is_complete() }.serialize(serializer)
    }
}
