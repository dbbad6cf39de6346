//! The answer to "where does the hero die, and what would change it?", and its JSON.

use std::fmt;

use serde::{Serialize, Serializer};

use super::best::Best;
use super::summary::{Precision, Summary};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::model::{Parameter, Scenario};
use crate::solve::min::MinResult;
use crate::solve::report::worth::Worth;
use crate::solve::report::{self, ReportResult};

/// A run of a scenario, with what would change its answer: the least max HP, attack and defense that survive,
/// a curve of the ending against each of them and each var, the best order of a route, and best play.
/// For a map, or another route that is meant to be planned, the page is about the best order.
///
/// ```
/// use onehp::{Control, Scenario};
///
/// let pit = Scenario::from_toml("hero.max_hp = 20\nstep = [{ damage = 7, times = 2 }]")?;
/// let report = pit.report(&Control::new())?;
/// assert!(report.is_complete());
///
/// let json = serde_json::to_value(&report).unwrap();
/// assert_eq!(json["hp"], 6);
/// assert_eq!(json["least"][0]["key"], "max_hp");
/// assert_eq!(json["least"][0]["value"], 15);
/// # Ok::<(), onehp::Error>(())
/// ```
///
/// It serializes as its headline figures, which `docs/json.md` in the repository lists. With the feature
/// `report`, `to_html` gives all of it as a page.
#[derive(Clone)]
pub struct Report {
    scenario: Scenario,
    result: ReportResult,
}

impl Scenario {
    /// Works out a [`Report`], which takes some hundreds of runs.
    ///
    /// Give `control` a [`time_limit`](Control::time_limit), and the report shares that time among its parts.
    /// A longer one also buys finer curves, larger samples and more proofs. Without one, the search for the best order of a long route may take
    /// very long. It fails only if the run itself fails or is stopped. If a later part is stopped, the report
    /// holds what was known by then, and is not [complete](Report::is_complete).
    pub fn report(&self, control: &Control) -> Result<Report> {
        let mut result = report::report(self, control)?;
        for account in result.listed.iter_mut().chain(&mut result.planned) {
            let is_partly_sampled = account.sample().is_some() && account.run.sample.is_none();
            let on_samples =
                is_partly_sampled.then_some("the run is exact, but some of what would change it is sampled");
            let notices = std::mem::take(&mut account.run.notices);
            account.run.notices = notices.into_iter().map(|notice| account.scenario.locate_notice(notice)).collect();
            account.run.notices.extend(on_samples.map(Diagnostic::new));
        }
        Ok(Report { scenario: self.clone(), result })
    }
}

impl Report {
    /// False if the time limit or a stop has cut a part short: a least value or the best order is not proved, best
    /// play was stopped, or a curve is coarse.
    pub fn is_complete(&self) -> bool {
        !self.result.was_cut_short()
    }

    /// The run's notices of what may be a slip. Those from reading the scenario are in [`Scenario::diagnostics`].
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.result.leading().map_or(&[], |account| &account.run.notices)
    }

    /// `None` if it was not sought.
    pub(crate) fn best_play(&self) -> Option<Result<Best, &Error>> {
        let found = self.result.listed.as_ref()?.best_play.as_ref()?.result.as_ref();
        Some(found.map(|result| Best::new(&self.scenario, None, result.clone())))
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub(crate) fn result(&self) -> &ReportResult {
        &self.result
    }
}

/// It leaves out the hundreds of runs behind the curves.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("scenario", &self.scenario)
            .field("outcome", &self.result.leading().map(|account| account.run.outcome()))
            .field("is_complete", &self.is_complete())
            .finish_non_exhaustive()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ReportJson::of(self).serialize(serializer)
    }
}

#[derive(Default, Serialize)]
pub(super) struct ReportJson<'a> {
    /// Both are left out for a map without an order.
    #[serde(flatten)]
    pub summary: Option<Summary>,
    #[serde(flatten)]
    pub precision: Option<Precision>,
    pub least: Vec<LeastValueJson<'a>>,
    pub worth: Vec<WorthJson<'a>>,
    pub plan: Option<PlanHeadlineJson>,
    pub best: Option<Best>,
    pub complete: bool,
}

#[derive(Serialize)]
pub(super) struct LeastValueJson<'a> {
    key: &'a str,
    chance: f64,
    value: Option<i64>,
    proved: bool,
    /// Why the search gave no answer.
    error: Option<String>,
}

#[derive(Serialize)]
pub(super) struct WorthJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    hero: Option<&'a str>,
    key: &'a str,
    step: String,
    survival: f64,
    mean_hp: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct PlanHeadlineJson {
    hp: Option<i64>,
    proved: bool,
}

impl<'a> ReportJson<'a> {
    fn of(report: &'a Report) -> Self {
        let result = &report.result;
        let mut least = Vec::new();
        let account = result.listed.as_ref().or(result.planned.as_ref());
        for sensitivity in account.iter().flat_map(|account| &account.sensitivities) {
            let values = sensitivity.least_values.iter();
            least.extend(
                values.map(|value| LeastValueJson::of(&sensitivity.parameter, value.goal.chance(), &value.result)),
            );
        }
        let plan = match &result.best_order {
            Some(Ok(best)) => Some(PlanHeadlineJson { hp: best.plan.hp(), proved: best.plan.proved() }),
            Some(Err(_)) | None => None,
        };
        let best = report.best_play().and_then(Result::ok);
        Self {
            summary: account.map(|account| Summary::of(&account.run)),
            precision: account.map(|account| Precision::of(account.sample())),
            least,
            worth: account
                .iter()
                .flat_map(|account| account.worth.iter().flatten())
                .map(|stat| WorthJson::of(stat, None))
                .collect(),
            plan,
            best,
            complete: report.is_complete(),
        }
    }
}

impl<'a> LeastValueJson<'a> {
    pub fn of(parameter: &'a Parameter, chance: f64, result: &Result<MinResult>) -> Self {
        Self {
            key: parameter.name(),
            chance,
            value: result.as_ref().ok().and_then(MinResult::value),
            proved: result.as_ref().is_ok_and(MinResult::proved),
            error: result.as_ref().err().map(|error| error.diagnostic().summary()),
        }
    }
}

impl<'a> WorthJson<'a> {
    pub fn of(stat: &'a Worth, hero: Option<&'a str>) -> Self {
        Self {
            hero,
            key: stat.parameter.name(),
            step: stat.step.to_string(),
            survival: stat.survival,
            mean_hp: stat.hp,
        }
    }
}
