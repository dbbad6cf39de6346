//! Does a scenario meet its `[expect]`?

use serde::{Serialize, Serializer};

use super::summary::{Precision, Summary};
use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::model::{Draft, Key, Parameter, Scenario, Slips};
use crate::solve::check::{CheckResult, Expectation, check};

impl Scenario {
    /// Runs the scenario, and compares the result with its `[expect]`.
    ///
    /// # Errors
    ///
    /// As for [`run_with`](Self::run_with), and if nothing is expected.
    pub fn check(&self, control: &Control) -> Result<Check> {
        if let Some(error) = &self.expect().unfilled {
            return Err(error.clone());
        }
        if self.expect().is_empty() {
            let error = Error::invalid("there is no [expect] to check");
            return Err(
                error.with_help("give a scenario an [expect] table, with survival = \">= 95%\" or hp = \"20..40\"")
            );
        }
        self.check_listed_order()?;

        Ok(Check { result: check(self, control)? })
    }
}

impl Draft {
    /// [`build`](Self::build), or `None` for a valid scenario that has no `[expect]`. Such a one may leave out
    /// `max_hp` and `attack`, since it may be meant for a search or a sweep of them.
    ///
    /// # Errors
    ///
    /// As for `build`.
    pub fn build_for_check(self) -> Result<Option<Scenario>> {
        let reads_columns = !self.unfilled_vars.is_empty() || self.expect.unfilled.is_some();
        if reads_columns && self.steps.is_empty() {
            // It only lends its hero to a table.
            return Ok(None);
        }
        if !self.expect.is_empty() {
            return self.build().map(Some);
        }
        self.build_with_any_hero()?;
        Ok(None)
    }

    /// Checks it with stand-ins for the keys that a hero must have.
    pub(super) fn build_with_any_hero(mut self) -> Result<Scenario> {
        for entry in 0..self.heroes.len() {
            for key in [Key::MaxHp, Key::Attack] {
                if !self.heroes[entry].has(key) {
                    self.supply(&Parameter::of_hero(entry, key, &self.heroes), 1)?;
                }
            }
        }
        self.into_scenario(Slips::Marked)
    }
}

/// Whether a scenario meets its `[expect]`. It serializes as `status`, `expect` and `found`.
#[derive(Clone, Debug)]
pub struct Check {
    pub(crate) result: CheckResult,
}

impl Check {
    /// Whether everything that is expected holds: for a sample, all over its interval.
    pub fn passed(&self) -> bool {
        self.result.passed()
    }
}

#[derive(Serialize)]
struct CheckJson<'a> {
    status: &'static str,
    undecided: bool,
    expect: ExpectJson<'a>,
    found: FoundJson,
}

#[derive(Serialize)]
struct FoundJson {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    precision: Precision,
}

#[derive(Serialize)]
struct ExpectJson<'a> {
    survival: Option<FindingJson<'a>>,
    hp: Option<FindingJson<'a>>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    expected: &'a str,
    met: bool,
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let CheckResult { run, survival, hp } = &self.result;
        let json = CheckJson {
            status: if self.passed() { "passed" } else { "failed" },
            undecided: self.result.is_undecided(),
            expect: ExpectJson { survival: survival.as_ref().map(finding_json), hp: hp.as_ref().map(finding_json) },
            found: FoundJson { summary: Summary::of(run), precision: Precision::of(run.sample) },
        };
        json.serialize(serializer)
    }
}

fn finding_json(finding: &Expectation) -> FindingJson<'_> {
    FindingJson { expected: &finding.expected, met: finding.met == Some(true) }
}
