//! The questions about each group of a table.

use std::path::PathBuf;

use onehp::{Loader, Min};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::calculation::{Limits, aside};
use crate::diagnostics::KEYWORDS;
use crate::draft::{TableOptions, loaded};

#[pyclass(frozen, module = "onehp._native")]
pub struct Campaign(onehp::Campaign);

#[pymethods]
impl Campaign {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        read: Py<PyAny>,
        options: TableOptions,
        by: Option<String>,
        heroes: Vec<PathBuf>,
        settings: Vec<(String, String)>,
    ) -> PyResult<Self> {
        let campaign = loaded(py, read, |files| {
            let loader = by.into_iter().fold(options.loader()?.heroes(heroes), Loader::by);
            settings.into_iter().fold(loader, |loader, (key, value)| loader.set(key, value)).load_campaign(path, files)
        });
        campaign.map(Self)
    }

    fn run(&self, py: Python<'_>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| self.0.run(control).map(|runs| runs.named(KEYWORDS).into()))
    }

    fn min(&self, py: Python<'_>, key: &str, chance: Option<&str>, limits: Limits) -> PyResult<Answer> {
        aside(py, limits, |control| {
            let query = chance.into_iter().try_fold(key.parse::<Min>()?, Min::chance_from_text)?;
            self.0.min(&query, control).map(|values| values.named(KEYWORDS).into())
        })
    }
}
