//! What the time that samples have left is used for: exact runs on both sides of their answer, and then a proof.

use super::batch::Batch;
use super::bisection::Bisection;
use super::probe::{Finding, Prober};
use super::search::Search;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::rules::Trend;
use crate::solve::result::Detail;
use crate::solve::run::RunQuery;

/// The most of the time left for exact runs. Should they fail, the samples need the rest for their evidence.
const SHARE_OF_THE_TIME: f64 = 0.8;
/// Values far from the answer mostly take less, since the hero dies sooner or wins sooner: about one part in so many.
const PARTS_FAR_FROM_THE_ANSWER: u64 = 2;
/// Without a time limit, a proof is tried if it seems to take no more than this.
const WORK_WITHOUT_A_LIMIT: u64 = 10 * WorkMeter::SECOND;

/// An exact search that has come to the edge between values that fail and values that survive.
pub struct Confirmed<'a> {
    pub search: Search<'a>,
    work_per_run: u64,
}

impl<'a> Search<'a> {
    /// `None` if a run near the answer of this search by samples takes more than `work`, or they take more time than is left.
    pub fn confirmed(&self, work: u64) -> Option<Confirmed<'a>> {
        let sampled = self.result.value.filter(|&value| !self.prober.is_hopeless_at(value, &self.control))?;
        let mut search = self.afresh();
        let (control, spending) = self.control.share_of_time_left(SHARE_OF_THE_TIME).with_spending();

        let both =
            Vec::from_iter([sampled, sampled - 1].into_iter().filter(|value| self.result.values.contains(value)));
        let batch = Batch {
            jobs: both.len(),
            work: &|index, control| self.prober.run_exactly(both[index], work, control),
            is_last: &|_| false,
            may_lack_memory: |_| false,
            most_polls_each: u64::MAX,
            most_polls: u64::MAX,
        };
        for (&value, done) in both.iter().zip(batch.run(&mut self.workers(), &control)) {
            search.prober.known.insert(value, done.outcome.ok()?);
        }
        let work_per_run = spending.work() / both.len() as u64;

        let mut bisection = Bisection::around(self.result.values.clone(), sampled);
        while let Some(value) = bisection.next_value() {
            let known = search.prober.known.get(&value).cloned();
            let finding = known.or_else(|| self.prober.run_exactly(value, work, &control).ok())?;
            search.prober.known.insert(value, finding.clone());
            let margin = finding.margin;
            bisection.note(search.take_in(value, Ok(finding)).ok()?.is_high_enough(), margin);
        }
        search.hint = Some(search.result.value?);
        Some(Confirmed { search, work_per_run })
    }
}

impl Confirmed<'_> {
    /// Whether the edge is the only one, so that it is proved.
    pub fn is_the_only_edge(&self) -> bool {
        let trend = if self.search.prober.seeks_failure { Trend::Down } else { Trend::Up };
        self.search.shortcuts.is_some_and(|shortcuts| shortcuts.trend_of_survival() == trend)
    }

    /// Whether there seems to be time to settle so many `values`.
    pub fn has_time_for(&self, values: u64) -> bool {
        /// A bound settles many values at once, and a scan takes about so many of those.
        const BOUNDS_OF_A_SCAN: u64 = 30;
        let search = &self.search;
        let runs = if search.may_bound_ranges() { values.min(BOUNDS_OF_A_SCAN) } else { values };
        let work = runs.saturating_mul(self.work_per_run) / PARTS_FAR_FROM_THE_ANSWER / search.workers() as u64;
        work <= search.control.work_left().unwrap_or(WORK_WITHOUT_A_LIMIT)
    }
}

impl Prober<'_> {
    /// The whole run, so that the evidence need not repeat it.
    fn run_exactly(&self, value: i64, work: u64, control: &Control) -> Result<Finding> {
        self.at(value, control, |scenario| {
            let run = RunQuery::listed(scenario, Detail::STEPS).exact_within(Some(work), &control.quiet())?;
            let has_hp = run.start_hp > 0;
            Ok(self.finding_with_margin(run, has_hp))
        })
    }
}
