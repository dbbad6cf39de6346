//! The JSON fields that every answer about one run has.

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::solve::result::{HpSummary, Outcome, RunResult, Sample};
use crate::solve::run::cut_off_notice;

#[derive(Serialize)]
pub struct Summary {
    outcome: Outcome,
    survival: f64,
    death: f64,
    stuck: f64,
    hp: Option<i64>,
    mean_hp: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<Intervals>,
}

impl Summary {
    pub fn of(run: &RunResult) -> Self {
        let RunResult { survival, death, stuck, hp, .. } = *run;
        Self {
            outcome: run.outcome(),
            survival,
            death,
            stuck,
            hp,
            mean_hp: run.mean_hp(),
            interval: Intervals::of(run),
        }
    }

    /// With the interval of that chance, if `run` is sampled and the chance is known.
    pub fn with_nobody_falls(self, run: &RunResult, nobody_falls: Option<f64>) -> Self {
        Self { interval: Intervals::with_nobody_falls(run, nobody_falls), ..self }
    }

    /// Its fields by name, in their order, but for the intervals.
    pub fn fields(self) -> serde_json::Map<String, serde_json::Value> {
        match serde_json::json!(Self { interval: None, ..self }) {
            serde_json::Value::Object(fields) => fields,
            _ => unreachable!("a struct serializes as an object"),
        }
    }
}

/// Whether an answer is exact or sampled.
#[derive(Serialize)]
pub struct Precision {
    exact: bool,
    /// HP is always counted one by one.
    unit: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    runs: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

impl Precision {
    pub fn of(sample: Option<Sample>) -> Self {
        let (runs, seed) = sample.map(|sample| (sample.runs, sample.seed)).unzip();
        Self { exact: sample.is_none(), unit: 1, runs, seed }
    }
}

/// The 95% intervals of a sampled run, each as its two ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intervals {
    /// Like the next two, it is that of Clopper and Pearson.
    pub survival: [f64; 2],
    /// The interval of the chance of death.
    pub death: [f64; 2],
    /// The interval of the chance of being stuck.
    pub stuck: [f64; 2],
    /// Student's interval of the mean final HP; `None` with fewer than two survivors.
    pub mean_hp: Option<[f64; 2]>,
    /// The interval of the chance that no hero ever falls. A [`Run`](super::Run) always has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nobody_falls: Option<[f64; 2]>,
}

impl Intervals {
    /// `None` for an exact run.
    pub(crate) fn of(run: &RunResult) -> Option<Self> {
        Self::with_nobody_falls(run, None)
    }

    pub(super) fn with_nobody_falls(run: &RunResult, nobody_falls: Option<f64>) -> Option<Self> {
        let sample = run.sample?;
        let nobody_falls = nobody_falls.map(|share| sample.interval(share));
        let [survival, death, stuck] = [run.survival, run.death, run.stuck].map(|share| sample.interval(share));
        Some(Self { survival, death, stuck, mean_hp: run.last.and_then(HpSummary::interval), nobody_falls })
    }
}

/// How one run of several ends. One that is sampled also says how far it can be trusted.
#[derive(Serialize)]
pub struct RowSummary {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    precision: Option<Precision>,
}

impl RowSummary {
    pub fn of(run: &RunResult) -> Self {
        Self { summary: Summary::of(run), precision: run.sample.map(|sample| Precision::of(Some(sample))) }
    }

    pub fn with_nobody_falls(self, run: &RunResult, nobody_falls: Option<f64>) -> Self {
        Self { summary: self.summary.with_nobody_falls(run, nobody_falls), ..self }
    }
}

/// The notices of an answer that is made of many `runs`, in which all look alike however they were worked out.
pub fn notices_of_many(runs: impl Iterator<Item = RunResult> + Clone) -> Vec<Diagnostic> {
    let samples = || runs.clone().filter_map(|run| run.sample);
    let on_samples = Sample::smallest(samples()).map(|Sample { runs: fewest, seed, .. }| {
        let (sampled, all) = (samples().count(), runs.clone().count());
        let which =
            if sampled == all { "every figure is".to_owned() } else { format!("{sampled} of {all} figures are") };
        Diagnostic::new(format!("{which} sampled, from at least {fewest} runs with seed {seed}"))
    });
    let on_cut_off = cut_off_notice(samples().map(|sample| sample.cut_off).sum());
    let on_undecided = undecided_notice(runs.filter(|run| run.is_undecided).count());
    on_undecided.into_iter().chain(on_samples).chain(on_cut_off).collect()
}

/// The warning for an answer with `count` runs that are undecided.
fn undecided_notice(count: usize) -> Option<Diagnostic> {
    (count > 0).then(|| {
        Diagnostic::new(format!(
            "in {count} of the runs, the states are too many to prove that survival is certain or impossible; \
             the chance of the opposite is below 1e-280"
        ))
    })
}
