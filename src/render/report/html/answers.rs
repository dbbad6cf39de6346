//! The page of a single answer: those sections of a report that are about it.

use serde::Serialize;

use super::best_play::BestPlaySection;
use super::histogram::Histogram;
use super::listing::Listing;
use super::{Page, course, subtitle, sweep, title};
use crate::answer::{Answer, Best, Groups, Least, Plan, Run, Sweep, Trace};
use crate::control::Control;
use crate::diagnostic::{Naming, Result};
use crate::model::Scenario;
use crate::render::campaign::Listed;
use crate::render::trace;
use crate::solve::report::Account;

impl Scenario {
    /// The report's chart of HP for this scenario and for `other`, on the same scales. Each is a fragment of HTML for a
    /// page with the report's style sheet. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// As for a [run](Self::run_with) of either.
    pub fn charts_beside(&self, other: &Self, control: &Control) -> Result<[String; 2]> {
        let own_run = Account::of_run_alone(self, control)?.run;
        let other_run = Account::of_run_alone(other, control)?.run;
        Ok(course::hp_charts_alike([(self, &own_run), (other, &other_run)]).map(|chart| chart.to_string()))
    }
}

impl Run {
    /// The answer as an HTML page, with the report's charts of this run, or with that of its measure. It needs the
    /// feature `report`.
    ///
    /// # Errors
    ///
    /// The report's charts take the run again, which `control` may stop.
    pub fn to_html(&self, naming: Naming, control: &Control) -> Result<String> {
        let page = if self.measured_amount.is_some() {
            Page { measure: Histogram::of_measure(self), ..Page::default() }.under_headline_of(self, naming)
        } else {
            let control = control.clone().repeating(self.result.sample.map(|sample| (sample.runs, sample.seed)));
            Page::of_account(&Account::of_run_alone(&self.scenario, &control)?, naming)
        };
        Page { is_sampled: !self.is_exact(), ..page }.about(&self.scenario).to_html()
    }
}

impl Trace {
    /// The answer as an HTML page, with a table of its events. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// If the page cannot be laid out.
    pub fn to_html(&self) -> Result<String> {
        let page = Page {
            verdict: trace::headline(self),
            listing: Some(Listing::of_events(self)).filter(|listing| !listing.rows.is_empty()),
            is_sampled: !self.run.is_exact(),
            ..Page::default()
        };
        page.about(&self.run.scenario).to_html()
    }
}

impl<A: Listed + Serialize> Groups<A> {
    /// The answer as an HTML page, with a row for each group. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// If the page cannot be laid out.
    pub fn to_html(&self, naming: Naming) -> Result<String> {
        let page = Page {
            listing: Some(Listing::of_groups(self)).filter(|listing| !listing.rows.is_empty()),
            is_sampled: self.answered().any(|(_, answer)| answer.sample().is_some()),
            ..Page::default()
        };
        page.under_headline_of(self, naming).to_html()
    }
}

impl Plan {
    /// The answer as an HTML page, with the order on its map and the report's charts of it. It needs the
    /// feature `report`.
    ///
    /// # Errors
    ///
    /// The charts take a run of the order, which `control` may stop.
    pub fn to_html(&self, naming: Naming, control: &Control) -> Result<String> {
        Page::of_plan(self, naming, control)?.about(self.route()).to_html()
    }
}

impl Least {
    /// The answer as an HTML page, with the report's charts of the run or the order at the least value. Under
    /// best play, and for a search by samples, there are none. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// The charts take one more run, which `control` may stop.
    pub fn to_html(&self, naming: Naming, control: &Control) -> Result<String> {
        let charts = match (self.plan(), self.value()) {
            (Some(plan), _) => Page::of_plan(plan, naming, control)?,
            (None, Some(value)) if !self.query.best_play && self.is_exact() => {
                let scenario = self.scenario.with_parameter(&self.result.parameter, value)?;
                Page::of_account(&Account::of_run_alone(&scenario, &control.clone().repeating(None))?, naming)
            }
            (None, _) => Page::default(),
        };
        charts.under_headline_of(self, naming).about(&self.scenario).to_html()
    }
}

impl Best {
    /// The answer as an HTML page, with the advice and the map of the best move. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// If `control` stops it.
    pub fn to_html(&self, naming: Naming, control: &Control) -> Result<String> {
        control.check()?;
        let mut section = BestPlaySection::of(self, naming);
        let verdict = section.headline.take().unwrap_or_default();
        let evidence = std::mem::take(&mut section.caption);
        let best_play = (!section.rules.is_empty()).then_some(section);
        Page { verdict, evidence, best_play, ..Page::default() }.about(&self.scenario).to_html()
    }
}

impl Sweep {
    /// The answer as an HTML page, with a curve for a sweep of one key. It needs the feature `report`.
    ///
    /// # Errors
    ///
    /// If `control` stops it.
    pub fn to_html(&self, naming: Naming, control: &Control) -> Result<String> {
        control.check()?;
        let screen = self.to_text(naming);
        let text = screen.split_once("\n\n").map(|(_, table)| table.to_owned()).unwrap_or_default();
        let page = Page { sweep: sweep::chart(&self.result), text, ..Page::default() };
        page.under_headline_of(self, naming).to_html()
    }
}

impl Page {
    /// A screen starts with its answer, and goes on to a blank line with what supports that.
    fn under_headline_of(self, answer: &impl Answer, naming: Naming) -> Self {
        let screen = answer.to_text(naming);
        let mut opening = screen.lines().take_while(|line| !line.is_empty());
        let verdict = opening.next().unwrap_or_default().to_owned();
        Self { verdict, evidence: opening.collect::<Vec<_>>().join(" "), ..self }
    }

    fn of_plan(plan: &Plan, naming: Naming, control: &Control) -> Result<Self> {
        let account = plan.scenario()?.map(|planned| Account::of_run_alone(&planned, control)).transpose()?;
        let mut page = account.as_ref().map(|account| Self::of_account(account, naming)).unwrap_or_default();
        page.lead_with(&plan.result, account.as_ref(), naming);
        Ok(page)
    }

    fn about(self, scenario: &Scenario) -> Self {
        Self { title: title(scenario, &[]), subtitle: subtitle(scenario), ..self }
    }
}
