//! The questions about one scenario, asked of each group of a campaign.

use super::groups::{Answered, GroupId, Groups};
use super::{Answer, Check, Greatest, Least, Run};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::load::{Campaign, Part};
use crate::math::Rational;
use crate::model::{Draft, ExpectedRange, Scenario, to_percent};
use crate::solve::min::Min;
use crate::solve::tune::ON_TARGET;

impl Campaign {
    /// [`Scenario::run_with`] for each group and hero.
    ///
    /// # Errors
    ///
    /// Only one that every group has. Any other stands in the place of its group's answer.
    pub fn run(&self, control: &Control) -> Result<Groups<Run>> {
        self.run_each(control, Scenario::run_with)
    }

    /// [`Scenario::measure`] for each, or with `of_all_runs` [`Scenario::measure_all`].
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn measure(&self, amount: &str, of_all_runs: bool, control: &Control) -> Result<Groups<Run>> {
        self.run_each(control, |scenario, control| scenario.measure_among(amount, of_all_runs, control))
    }

    /// [`Scenario::min_with_evidence`] for each.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn min(&self, query: &Min, control: &Control) -> Result<Groups<Least>> {
        self.ask(
            control,
            |draft| draft.build_for_min(query),
            |scenario, control| scenario.min_with_evidence(query, control),
        )
    }

    /// [`Scenario::max`] for each.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn max(&self, query: &Min, control: &Control) -> Result<Groups<Greatest>> {
        self.ask(control, |draft| draft.build_for_min(query), |scenario, control| scenario.max(query, control))
    }

    /// [`Scenario::check`] for each.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and so if nothing is expected.
    pub fn check(&self, control: &Control) -> Result<Groups<Check>> {
        self.ask(control, Draft::build, Scenario::check)
    }

    /// Whether it has an `[expect]` for any hero, or was [told](crate::Loader::expect_survival) what to expect.
    pub fn expects_anything(&self) -> bool {
        self.parts.iter().any(Part::expects_anything)
    }

    fn ask<A: Answer + Send>(
        &self,
        control: &Control,
        build: impl Fn(Draft) -> Result<Scenario> + Sync,
        question: impl Fn(&Scenario, &Control) -> Result<A> + Sync,
    ) -> Result<Groups<A>> {
        self.ask_parts(control, |part, control| {
            let scenario = build(part.draft()?)?;
            Ok(Answered::about(&scenario, question(&scenario, control)?))
        })
    }

    fn run_each(
        &self,
        control: &Control,
        run: impl Fn(&Scenario, &Control) -> Result<Run> + Sync,
    ) -> Result<Groups<Run>> {
        self.ask_parts(control, |part, control| {
            let scenario = part.draft()?.build()?;
            Ok(Answered::about(&scenario, run(&scenario, control)?).with_target(part, &scenario))
        })
    }

    pub(super) fn ask_parts<A: Send>(
        &self,
        control: &Control,
        question: impl Fn(&Part, &Control) -> Result<Answered<A>> + Sync,
    ) -> Result<Groups<A>> {
        let ids: Vec<_> = self.parts.iter().map(GroupId::of).collect();
        Groups::ask(self.by.as_deref(), &ids, control, |index, control| question(&self.parts[index], control))
    }
}

impl GroupId {
    pub(super) fn of(part: &Part) -> Self {
        Self { group: part.group().map(str::to_owned), hero: part.hero().map(str::to_owned) }
    }
}

impl<A: Answer> Answered<A> {
    pub(super) fn about(scenario: &Scenario, answer: A) -> Self {
        Self { notices: [scenario.diagnostics(), answer.diagnostics()].concat(), answer, target: None }
    }
}

impl<A> Answered<A> {
    /// The same with its [target](target_of), or else with a notice of why that cannot be read.
    pub(super) fn with_target(mut self, part: &Part, scenario: &Scenario) -> Self {
        match target_of(part, scenario) {
            Ok(target) => self.target = target,
            Err(error) => self.notices.push(error.context("the target is left out").into_notice()),
        }
        self
    }
}

/// What the `scenario` of `part` expects of survival, or else to be as near to its column `Target` as tuning comes.
pub(super) fn target_of(part: &Part, scenario: &Scenario) -> Result<Option<ExpectedRange>> {
    if let Some(expected) = &scenario.expect().survival {
        return Ok(Some(expected.clone()));
    }
    let Some(text) = part.target().transpose()? else { return Ok(None) };
    let chance = ExpectedRange::survival(&text.as_str().into())?.aim();
    let margin = Rational::parse(&ON_TARGET.to_string()).unwrap_or(Rational::ZERO);
    Ok(Some(ExpectedRange::around(&chance, &margin, format!("{}%", to_percent(&chance)))))
}
