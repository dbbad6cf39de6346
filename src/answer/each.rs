//! How does a fresh hero fare in each step alone?

use serde::{Serialize, Serializer};

use super::summary::{Precision, RowSummary, notices_of_many};
use super::{Streamed, step_number};
use crate::control::Control;
use crate::diagnostic::{Diagnostic, Error};
use crate::model::Scenario;
use crate::solve::each::{HpLost, StepAlone, each};
use crate::solve::result::Sample;

impl Scenario {
    /// Tries every step alone, with its repeats, on a fresh hero.
    ///
    /// # Errors
    ///
    /// As for [`run_with`](Self::run_with).
    pub fn each(&self, control: &Control) -> Result<Each, Error> {
        self.check_listed_order()?;
        let steps = each(self, control)?;
        let notices = notices_of_many(steps.iter().map(|alone| alone.run.clone()));
        Ok(Each { scenario: self.clone(), steps, notices })
    }
}

/// How a fresh hero fares in each step alone. It serializes as `steps`.
#[derive(Clone, Debug)]
pub struct Each {
    pub(crate) scenario: Scenario,
    pub(crate) steps: Vec<StepAlone>,
    pub(crate) notices: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct EachJson<Steps> {
    #[serde(flatten)]
    precision: Precision,
    steps: Steps,
}

#[derive(Serialize)]
struct LoneStepJson {
    step: usize,
    name: String,
    #[serde(flatten)]
    summary: RowSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    nobody_falls: Option<f64>,
    hp_lost: Option<HpLost>,
    rounds: Option<f64>,
    cheaper_at_attack: Option<i64>,
    broken_off: f64,
    skipped: bool,
}

impl Serialize for Each {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps = self.steps.iter().enumerate().map(|(step, alone)| LoneStepJson {
            step: step_number(step),
            name: self.scenario.label(step),
            summary: RowSummary::of(&alone.run).with_nobody_falls(&alone.run, alone.nobody_falls),
            nobody_falls: alone.nobody_falls,
            hp_lost: alone.hp_lost,
            rounds: alone.rounds,
            cheaper_at_attack: alone.cheaper_at,
            broken_off: alone.retreats,
            skipped: alone.is_skipped,
        });
        let precision = Precision::of(Sample::smallest(self.steps.iter().filter_map(|alone| alone.run.sample)));
        EachJson { precision, steps: Streamed(steps) }.serialize(serializer)
    }
}
