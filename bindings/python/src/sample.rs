//! A sample that is played in parts. Python holds each part as its bytes.

use onehp::answer::SamplePart;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::answer::Answer;
use crate::calculation::{Limits, in_place};
use crate::diagnostics::exception;
use crate::scenario::{Measure, Scenario};

#[pyclass(frozen, module = "onehp._native")]
pub struct Sample(onehp::answer::Sample);

#[pymethods]
impl Sample {
    #[new]
    fn new(py: Python<'_>, scenario: &Scenario, runs: u64, seed: u64, measure: Measure) -> PyResult<Self> {
        let sample = onehp::answer::Sample::new(&scenario.0, runs, seed)
            .and_then(|sample| measure.iter().try_fold(sample, |sample, (amount, all)| sample.measure(amount, *all)));
        sample.map(Self).map_err(|error| exception(py, error))
    }

    fn play(&self, py: Python<'_>, start: u64, end: u64, limits: Limits) -> PyResult<Vec<u8>> {
        in_place(py, limits, |control| Ok(self.0.play(start..end, control)?.to_bytes()))
    }

    fn merge(&self, py: Python<'_>, parts: Vec<PyBackedBytes>, limits: Limits) -> PyResult<Answer> {
        in_place(py, limits, |control| {
            let parts = parts.iter().map(|bytes| SamplePart::from_bytes(bytes)).collect::<Result<Vec<_>, _>>()?;
            self.0.merge(&parts, control).map(Answer::from)
        })
    }
}
