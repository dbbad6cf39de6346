//! The questions about each group of a table. `tune` and `diff` ask them of one scenario too.

use std::path::PathBuf;

use onehp::answer::Groups;
use onehp::{Control, Error, Loader};
use pyo3::prelude::*;

use crate::answer::{Answer, Only, Page};
use crate::calculation::{Limits, aside};
use crate::diagnostics::{KEYWORDS, exception};
use crate::draft::{Draft, TableOptions, loaded};
use crate::scenario::{Measure, Search};

#[pyclass(frozen, module = "onehp._native")]
pub struct Campaign(onehp::Campaign);

/// The fields of `onehp._source.Purpose`.
#[derive(FromPyObject)]
pub struct Purpose {
    varied_key: Option<String>,
    chance: Option<String>,
    expected_survival: Option<String>,
}

impl Purpose {
    fn told_to(self, mut loader: Loader) -> Loader {
        loader = crate::cli::load::varying(loader, self.varied_key.as_slice());
        loader = self.chance.into_iter().fold(loader, Loader::expect_columns);
        self.expected_survival.into_iter().fold(loader, Loader::expect_survival)
    }
}

#[pymethods]
impl Campaign {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        read: Py<PyAny>,
        options: TableOptions,
        settings: Vec<(String, String)>,
        purpose: Purpose,
    ) -> PyResult<Self> {
        let campaign = loaded(py, read, options, |loader, files| {
            let loader = settings.into_iter().fold(loader, |loader, (key, value)| loader.set(key, value));
            purpose.told_to(loader).load_campaign(path, files)
        });
        campaign.map(Self)
    }

    /// That of its only scenario.
    fn draft(&self, py: Python<'_>) -> PyResult<Draft> {
        py.detach(|| self.0.clone().into_draft()).map(Draft).map_err(|error| exception(py, error))
    }

    fn run(&self, py: Python<'_>, measure: Measure, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| match measure {
            Some((amount, all)) => self.0.measure(&amount, all, control),
            None => self.0.run(control),
        })
    }

    fn min(&self, py: Python<'_>, search: Search, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| self.0.min(&search.query()?, control))
    }

    fn max(&self, py: Python<'_>, search: Search, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| self.0.max(&search.query()?, control))
    }

    fn check(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| self.0.check(control))
    }

    fn tune(&self, py: Python<'_>, header: &str, chance: &str, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| self.0.tune(header, chance, control))
    }

    fn tune_scenario(&self, py: Python<'_>, header: &str, chance: &str, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| Only::of(self.0.tune(header, chance, control)?).map(Answer::from))
    }

    fn diff(&self, py: Python<'_>, new: &Self, limits: Limits) -> PyResult<Answer> {
        for_each_group(py, limits, |control| self.0.diff(&new.0, control))
    }

    fn diff_scenario(&self, py: Python<'_>, new: &Self, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| Only::of(self.0.diff_as_scenarios(&new.0, control)?).map(Answer::from))
    }

    /// `sources` are the names of the files, for the page.
    fn report(&self, py: Python<'_>, sources: Vec<String>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits.of_a_report(), |control| Ok(Page(self.0.report(control)?.named(KEYWORDS), sources).into()))
    }
}

fn for_each_group<A>(
    py: Python<'_>,
    limits: Limits,
    question: impl FnOnce(&Control) -> Result<Groups<A>, Error> + Send,
) -> PyResult<Answer>
where
    Answer: From<Groups<A>>,
{
    aside(py, limits, |control| Ok(question(control)?.named(KEYWORDS).into()))
}
