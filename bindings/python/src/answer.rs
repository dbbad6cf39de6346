//! Any answer of the library's. It is turned into JSON, text or HTML only when that is asked for.

use onehp::answer::{
    Answer as _, CampaignReport, Check, Difference, Each, Explanation, Groups, Report, Sweep, Trace, TunedTable, Tuning,
};
use onehp::{Best, Control, Diagnostic, Error, ErrorKind, Greatest, Least, Plan, Run};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calculation::{Limits, aside};
use crate::diagnostics::{KEYWORDS, exception, notices};

#[pyclass(frozen, module = "onehp._native")]
pub struct Answer(Box<dyn Found>);

/// A report, and the names of its files.
pub struct Page<R>(pub R, pub Vec<String>);

/// The answer for a campaign that is just one scenario, and the groups that hold it.
pub struct Only<A>(A, Groups<A>);

impl<A: Clone> Only<A> {
    pub fn of(groups: Groups<A>) -> Result<Self, Error> {
        let stopped = || Error::new(ErrorKind::Stopped, "stopped before there was an answer");
        let answer = groups.iter().next().ok_or_else(stopped)?.answer().map_err(Error::clone)?.clone();
        Ok(Self(answer, groups))
    }
}

/// What every answer gives.
pub trait Shown: Send + Sync {
    fn json(&self) -> serde_json::Result<String>;
    fn text(&self) -> String;
    fn notices(&self) -> &[Diagnostic];
}

/// What only some give.
pub trait Found: Shown {
    fn html(&self, _: &Control) -> Option<Result<String, Error>> {
        None
    }

    fn csv(&self) -> Option<String> {
        None
    }

    /// The scenario with the order or the advice written in.
    fn rewritten(&self) -> Result<Option<onehp::Scenario>, Error> {
        Ok(None)
    }

    fn table(&self) -> Result<TunedTable, Error> {
        Err(Error::new(ErrorKind::Unsupported, "nothing has been tuned"))
    }
}

impl<F: Found + 'static> From<F> for Answer {
    fn from(found: F) -> Self {
        Self(Box::new(found))
    }
}

/// Implements [`Shown`] for each kind, with the expressions for its data, its text and its notices.
macro_rules! shown {
    ($($kind:ty),* => |$answer:ident| $data:expr, $text:expr, $notices:expr) => {
        $(impl Shown for $kind {
            fn json(&self) -> serde_json::Result<String> {
                let $answer = self;
                serde_json::to_string($data)
            }

            fn text(&self) -> String {
                let $answer = self;
                $text
            }

            fn notices(&self) -> &[Diagnostic] {
                let $answer = self;
                $notices
            }
        })*
    };
}

shown!(
    Run, Trace, Explanation, Each, Least, Greatest, Plan, Best, Sweep, Check,
    Groups<Run>, Groups<Least>, Groups<Greatest>, Groups<Check>, Groups<Tuning>, Groups<Difference>
    => |answer| answer, answer.to_text(KEYWORDS), answer.diagnostics()
);
shown!(Only<Tuning>, Only<Difference> => |only| &only.0, only.0.to_text(KEYWORDS), only.1.diagnostics());
shown!(Page<Report>, Page<CampaignReport> => |page| &page.0, page.0.verdict(), page.0.diagnostics());

/// Implements [`Found`] for each kind, with the same methods.
macro_rules! found {
    ($($kind:ty),* => $methods:tt) => {
        $(impl Found for $kind $methods)*
    };
}

found!(Trace, Explanation, Each, Greatest, Check, Only<Difference> => {});
found!(Run, Least => {
    fn html(&self, control: &Control) -> Option<Result<String, Error>> {
        Some(self.to_html(KEYWORDS, control))
    }
});
found!(Page<Report>, Page<CampaignReport> => {
    fn html(&self, _: &Control) -> Option<Result<String, Error>> {
        Some(self.0.to_html(&self.1, KEYWORDS))
    }
});
found!(Groups<Run>, Groups<Least>, Groups<Greatest>, Groups<Check>, Groups<Difference> => {
    fn csv(&self) -> Option<String> {
        Some(self.to_csv())
    }
});

impl Found for Plan {
    fn html(&self, control: &Control) -> Option<Result<String, Error>> {
        Some(self.to_html(KEYWORDS, control))
    }

    fn rewritten(&self) -> Result<Option<onehp::Scenario>, Error> {
        self.scenario()
    }
}

impl Found for Best {
    fn html(&self, control: &Control) -> Option<Result<String, Error>> {
        Some(self.to_html(KEYWORDS, control))
    }

    fn rewritten(&self) -> Result<Option<onehp::Scenario>, Error> {
        Ok(Some(self.advised_scenario().clone()))
    }
}

impl Found for Sweep {
    fn html(&self, control: &Control) -> Option<Result<String, Error>> {
        Some(self.to_html(KEYWORDS, control))
    }

    fn csv(&self) -> Option<String> {
        Some(self.to_csv())
    }
}

impl Found for Groups<Tuning> {
    fn csv(&self) -> Option<String> {
        Some(self.to_csv())
    }

    fn table(&self) -> Result<TunedTable, Error> {
        self.tuned_table()
    }
}

impl Found for Only<Tuning> {
    fn table(&self) -> Result<TunedTable, Error> {
        self.1.tuned_table()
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
        notices(self.0.notices())
    }

    /// `None` for an answer that has only its text.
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
        self.0.csv()
    }

    /// The file of the table with the tuned numbers, and the notices about it.
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn tuned_table(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<(String, String)>)> {
        let table = py.detach(|| self.0.table()).map_err(|error| exception(py, error))?;
        Ok((table.bytes, notices(&table.notices)))
    }
}
