//! Any answer of the library's. It is turned into JSON, text or HTML only when that is asked for.

use onehp::answer::{Answer as _, Each, Explanation, Groups, Report, Sweep, Trace};
use onehp::{Best, Control, Error, Least, Plan, Run};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calculation::{Limits, aside};
use crate::diagnostics::{KEYWORDS, exception, notices};

#[pyclass(frozen, module = "onehp._native")]
pub struct Answer(Box<Found>);

type Runs = Groups<Run>;
type LeastValues = Groups<Least>;

#[expect(clippy::large_enum_variant, reason = "an answer holds it in a box")]
enum Found {
    Run(Run),
    Trace(Trace),
    Explanation(Explanation),
    Each(Each),
    Least(Least),
    Plan(Plan),
    Best(Best),
    Sweep(Sweep),
    Runs(Runs),
    LeastValues(LeastValues),
    /// With the names of its files.
    Report(Report, Vec<String>),
}

macro_rules! answers {
    ($($kind:ident),*) => {
        $(impl From<$kind> for Answer {
            fn from(answer: $kind) -> Self {
                Self(Box::new(Found::$kind(answer)))
            }
        })*

        impl Found {
            fn json(&self) -> serde_json::Result<String> {
                match self {
                    $(Self::$kind(answer) => serde_json::to_string(answer),)*
                    Self::Report(report, _) => serde_json::to_string(report),
                }
            }

            fn text(&self) -> String {
                match self {
                    $(Self::$kind(answer) => answer.to_text(KEYWORDS),)*
                    Self::Report(report, _) => report.verdict(),
                }
            }

            fn diagnostics(&self) -> &[onehp::Diagnostic] {
                match self {
                    $(Self::$kind(answer) => answer.diagnostics(),)*
                    Self::Report(report, _) => report.diagnostics(),
                }
            }
        }
    };
}

answers!(Run, Trace, Explanation, Each, Least, Plan, Best, Sweep, Runs, LeastValues);

impl Found {
    /// `None` for an answer that has only its text.
    fn html(&self, control: &Control) -> Option<Result<String, Error>> {
        match self {
            Self::Run(run) => Some(run.to_html(KEYWORDS, control)),
            Self::Least(least) => Some(least.to_html(KEYWORDS, control)),
            Self::Plan(plan) => Some(plan.to_html(KEYWORDS, control)),
            Self::Best(best) => Some(best.to_html(KEYWORDS, control)),
            Self::Sweep(sweep) => Some(sweep.to_html(KEYWORDS, control)),
            Self::Report(report, sources) => Some(report.to_html(sources, KEYWORDS)),
            Self::Trace(_) | Self::Explanation(_) | Self::Each(_) | Self::Runs(_) | Self::LeastValues(_) => None,
        }
    }

    fn rewritten(&self) -> Result<Option<onehp::Scenario>, Error> {
        match self {
            Self::Plan(plan) => plan.scenario(),
            Self::Best(best) => Ok(Some(best.advised_scenario().clone())),
            _ => Ok(None),
        }
    }
}

impl Answer {
    pub fn of_report(report: Report, sources: Vec<String>) -> Self {
        Self(Box::new(Found::Report(report, sources)))
    }
}

#[pymethods]
impl Answer {
    /// Without `notices`.
    fn json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.json()).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.text())
    }

    fn notices(&self) -> Vec<(String, String)> {
        notices(self.0.diagnostics())
    }

    fn html(&self, py: Python<'_>, limits: Limits) -> PyResult<Option<String>> {
        aside(py, limits, |control| self.0.html(control).transpose())
    }

    /// The TOML of the scenario with the order or the advice written in.
    fn rewritten(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let scenario = self.0.rewritten().map_err(|error| exception(py, error))?;
        Ok(scenario.map(|scenario| scenario.to_toml()))
    }

    /// That of a sweep or a campaign.
    fn csv(&self) -> Option<String> {
        match &*self.0 {
            Found::Sweep(sweep) => Some(sweep.to_csv()),
            Found::Runs(runs) => Some(runs.to_csv()),
            Found::LeastValues(values) => Some(values.to_csv()),
            _ => None,
        }
    }
}
