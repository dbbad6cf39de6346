//! The scans, which settle every value in turn: up to the answer, and above it.
//!
//! Where the shortcuts allow, they settle many values at once: a `plateau` by one of its values, and a range
//! by a `range_bound`. What they do next depends on verdicts and counted work alone, never on the number of cores.

use std::ops::RangeInclusive;

use super::batch::{Batch, Done};
use super::bisection::first_where;
use super::probe::{Finding, ProbeVerdict};
use super::range_bound::Claim;
use super::ranges::{Ranges, ShownExtent};
use super::search::{FULL, MEDIUM, Search};
use crate::diagnostic::Result;
use crate::solve::shortcuts::MinShortcuts;

/// A batch has as many values as have been tried, within these limits. So a short scan wastes little, and in a
/// long one the cores seldom wait for each other.
const LEAST_BATCH: usize = 8;
const MOST_BATCH: usize = 512;
/// Ranges of failing values that are reported.
const MAX_FAILING_RANGES: usize = 1000;
/// The effort above the answer counts 1 for a value that must survive for certain, which mostly takes one quick run.
/// The odds of a value count this much, and each poll after the first that much.
const EFFORT_FOR_ODDS: u64 = 5;
const EFFORT_PER_POLL: u64 = 15;

/// Which values a scan is about.
#[derive(Clone, Copy, PartialEq)]
enum ScanRegion {
    UpToTheAnswer,
    AboveTheAnswer,
}

impl Search<'_> {
    /// Every value in turn. It is valid for any parameter.
    pub fn scan(&mut self) -> Result<()> {
        let mut ranges = Ranges::new(Claim::AllFail);
        let mut tried = 0;
        let mut has_looked_ahead = false;
        while !self.candidates().is_empty() {
            // The answer may be among the first few values. But ranges are laid out by their distance from it.
            let is_far_off =
                self.hint.is_some_and(|hint| hint.saturating_sub(self.result.fails_below) > LEAST_BATCH as i64);
            if !has_looked_ahead && (tried > 0 || is_far_off || self.may_bound_ranges()) {
                self.look_ahead()?;
                has_looked_ahead = true;
            }
            self.result.fails_below = ranges.bound(self, self.candidates(), u64::MAX).next;
            let plateaus = self.plateaus(self.candidates(), tried)?;
            for (plateau, done) in
                plateaus.iter().zip(self.try_first_values(&plateaus, ScanRegion::UpToTheAnswer, u64::MAX))
            {
                tried += 1;
                ranges.note_a_value_was_tried();
                self.note_effort(done.polls);
                match self.take_in(*plateau.start(), done.outcome)? {
                    ProbeVerdict::Fails => self.result.fails_below = plateau.end() + 1,
                    ProbeVerdict::Undecided => {
                        self.result.undecided = Some(*plateau.start());
                        return self.look_ahead();
                    }
                    ProbeVerdict::Survives | ProbeVerdict::PastTheLimit => {
                        self.result.proved = true;
                        return Ok(());
                    }
                }
            }
        }
        self.result.proved = true;
        Ok(())
    }

    /// Tries the values above `checked_to`, up to `end` or until `effort` is spent, and notes those that fail.
    pub fn scan_above(&mut self, mut checked_to: i64, end: i64, mut effort: u64) -> Result<()> {
        self.result.checked_to = Some(checked_to);
        let effort_per_value = if self.prober.asks_for_certainty() { 1 } else { EFFORT_FOR_ODDS };
        let mut ranges = Ranges::new(Claim::AllSurvive);
        let mut tried = 0;
        while checked_to < end && effort > 0 {
            let plateaus = self.plateaus(checked_to + 1..=end, tried)?;
            let all_done = self.try_first_values(&plateaus, ScanRegion::AboveTheAnswer, effort);
            for (plateau, done) in plateaus.into_iter().zip(all_done) {
                let cost = effort_per_value + done.polls.saturating_sub(1) * EFFORT_PER_POLL;
                if cost > effort || self.result.fails_above.len() >= MAX_FAILING_RANGES {
                    return Ok(());
                }
                effort -= cost;
                tried += 1;
                ranges.note_a_value_was_tried();
                checked_to = *plateau.end();
                match done.outcome?.verdict {
                    ProbeVerdict::Survives => {}
                    ProbeVerdict::Fails => self.note_failing(plateau),
                    ProbeVerdict::Undecided | ProbeVerdict::PastTheLimit => {
                        self.result.undecided =
                            self.result.undecided.or(self.prober.seeks_failure.then_some(checked_to));
                        return Ok(());
                    }
                }
                self.result.checked_to = Some(checked_to);
            }
            let ShownExtent { next, polls } = ranges.bound(self, checked_to + 1..=end, effort / EFFORT_PER_POLL);
            checked_to = next - 1;
            self.result.checked_to = Some(checked_to);
            effort = effort.saturating_sub(polls * EFFORT_PER_POLL);
        }
        Ok(())
    }

    fn note_failing(&mut self, values: RangeInclusive<i64>) {
        self.result.highest_rejected = self.result.highest_rejected.max(Some(*values.end()));
        match self.result.fails_above.last_mut() {
            Some(last) if *last.end() + 1 == *values.start() => *last = *last.start()..=*values.end(),
            _ => self.result.fails_above.push(values),
        }
    }

    /// Tries the first value of each plateau, as far as the scan can use them.
    fn try_first_values(
        &mut self,
        plateaus: &[RangeInclusive<i64>],
        side: ScanRegion,
        effort: u64,
    ) -> Vec<Done<Finding>> {
        let is_for_a_proof = side == ScanRegion::UpToTheAnswer || self.prober.seeks_failure;
        let width = if is_for_a_proof { FULL } else { MEDIUM };
        // Values that have taken more polls than this have spent the effort.
        let most_polls = effort / EFFORT_PER_POLL + plateaus.len() as u64;
        let mut workers = self.workers();
        let batch = Batch {
            jobs: plateaus.len(),
            work: &|index, control| self.prober.probe(*plateaus[index].start(), width, control),
            is_last: &|finding| match finding.verdict {
                ProbeVerdict::Fails => false,
                ProbeVerdict::Survives => side == ScanRegion::UpToTheAnswer,
                ProbeVerdict::Undecided | ProbeVerdict::PastTheLimit => true,
            },
            // An order that survives is one of many, and memory decides which.
            may_lack_memory: |finding| finding.verdict == ProbeVerdict::Undecided || finding.plan.is_some(),
            most_polls_each: most_polls,
            most_polls,
        };
        let all_done = batch.run(&mut workers, &self.control);
        self.workers = Some(workers);
        all_done
    }

    /// The first plateaus of `values`: as many as suit a scan that has `tried` so many, or all if there are fewer.
    fn plateaus(&self, values: RangeInclusive<i64>, tried: usize) -> Result<Vec<RangeInclusive<i64>>> {
        let (mut start, end) = values.into_inner();
        let count = tried.clamp(LEAST_BATCH, MOST_BATCH);
        let mut plateaus = Vec::new();
        while start <= end && plateaus.len() < count {
            let last = self.end_of_plateau(start, end)?;
            plateaus.push(start..=last);
            start = last + 1;
        }
        Ok(plateaus)
    }

    /// The last value up to `end` that is known to have the same effects as `value`.
    fn end_of_plateau(&self, value: i64, end: i64) -> Result<i64> {
        let Some(shortcuts) = self.shortcuts.filter(MinShortcuts::has_plateaus) else { return Ok(value) };
        let differs = |higher| Ok(!self.prober.have_same_effects(value, higher, &shortcuts, &self.control)?);
        match first_where(value + 1..=end, differs)? {
            Some(first_different) => Ok(first_different - 1),
            None => Ok(end),
        }
    }
}
