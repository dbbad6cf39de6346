//! The questions.

use onehp::{Error, Min};
use pyo3::prelude::*;

use crate::answer::{Answer, Page};
use crate::calculation::{Limits, aside, in_place};
use crate::diagnostics::notices;

#[pyclass(frozen, module = "onehp._native")]
pub struct Scenario(pub onehp::Scenario);

/// The question of `min` or `max`: its key and range, `chance`, `any_order` and `best`.
#[derive(FromPyObject)]
pub struct Search(String, Option<String>, bool, bool);

impl Search {
    pub fn query(&self) -> Result<Min, Error> {
        let Self(key, chance, any_order, best) = self;
        let query = key.parse::<Min>()?.any_order(*any_order).best_play(*best);
        chance.iter().try_fold(query, |query, chance| query.chance_from_text(chance))
    }
}

/// The amount to measure, if there is one, and whether that is over all runs.
pub type Measure = Option<(String, bool)>;

#[pymethods]
impl Scenario {
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn notices(&self) -> Vec<(String, String)> {
        notices(self.0.diagnostics())
    }

    fn run(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        in_place(py, limits, |control| self.0.run_with(control).map(Answer::from))
    }

    fn measure(&self, py: Python<'_>, amount: &str, all: bool, limits: Limits) -> PyResult<Answer> {
        let measure = if all { onehp::Scenario::measure_all } else { onehp::Scenario::measure };
        in_place(py, limits, |control| measure(&self.0, amount, control).map(Answer::from))
    }

    fn trace(&self, py: Python<'_>, death: bool, limits: Limits) -> PyResult<Answer> {
        let trace = if death { onehp::Scenario::trace_death } else { onehp::Scenario::trace };
        in_place(py, limits, |control| trace(&self.0, control).map(Answer::from))
    }

    fn explain(&self, py: Python<'_>, step: &str, limits: Limits) -> PyResult<Answer> {
        in_place(py, limits, |control| self.0.explain(step, control).map(Answer::from))
    }

    fn each(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.each(control).map(Answer::from))
    }

    fn min(&self, py: Python<'_>, search: Search, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.min_with_evidence(&search.query()?, control).map(Answer::from))
    }

    fn max(&self, py: Python<'_>, search: Search, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.max(&search.query()?, control).map(Answer::from))
    }

    fn check(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.check(control).map(Answer::from))
    }

    fn plan(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.plan_with(control).map(Answer::from))
    }

    fn best(&self, py: Python<'_>, maximize: Option<&str>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| {
            maximize.map_or_else(|| self.0.best(control), |amount| self.0.maximize(amount, control)).map(Answer::from)
        })
    }

    fn sweep(&self, py: Python<'_>, ranges: Vec<String>, measure: Measure, limits: Limits) -> PyResult<Answer> {
        let measure = measure.as_ref().map(|(amount, all)| (amount.as_str(), *all));
        aside(py, limits, |control| self.0.sweep_with(&ranges, measure, control).map(Answer::from))
    }

    /// `sources` are the names of the files, for the page.
    fn report(&self, py: Python<'_>, sources: Vec<String>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits.of_a_report(), |control| Ok(Page(self.0.report(control)?, sources).into()))
    }
}
