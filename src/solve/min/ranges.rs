//! Which ranges of values a scan tries to settle by a `range_bound`, and when.

use std::ops::RangeInclusive;

use super::batch::Batch;
use super::range_bound::Claim;
use super::search::Search;

/// A bound costs as much as a run or a few, so one for fewer values would gain nothing.
const NARROWEST_RANGE: i64 = 4;
/// The ranges in a batch. It doubles from the least to the most while all bounds hold.
const FEWEST_RANGES: usize = 4;
const MOST_RANGES: usize = 32;
/// The width of a range, as a share of its distance from the answer: at first, and at most on the way to it.
const FIRST_SHARE: f64 = 0.5;
const MOST_SHARE_ON_THE_WAY: f64 = 0.9;
/// What that share is multiplied by after a batch in which all bounds hold, and after one that does not.
const WIDENING: f64 = 1.25;
const NARROWING: f64 = 0.6;
/// Each further such batch in a row widens twice as much as the one before, up to this.
const MOST_WIDENING: f64 = 10.0;
/// The values that are tried one by one before bounds get another turn. It doubles for as long as none holds.
const LEAST_PAUSE: usize = 8;

/// Lays out the ranges for one claim.
///
/// The further a value is from the answer, the further its odds are from the target, and the looser a bound may be.
/// So each range is as wide as a share of that distance, and the share is learnt from the bounds that hold.
pub struct Ranges {
    claim: Claim,
    share: f64,
    /// The values that must yet be tried one by one before the next bound, and how many that were at first.
    pause_left: usize,
    pause: usize,
}

/// How far a claim was shown to hold.
pub struct ShownExtent {
    /// The first value for which it was not.
    pub next: i64,
    pub polls: u64,
}

impl Ranges {
    pub fn new(claim: Claim) -> Self {
        Self { claim, share: FIRST_SHARE, pause_left: 0, pause: LEAST_PAUSE }
    }

    pub fn note_a_value_was_tried(&mut self) {
        self.pause_left = self.pause_left.saturating_sub(1);
    }

    /// Shows the claim for one range after another from the start of `values`, unless it is time for a pause.
    pub fn bound(&mut self, search: &mut Search, values: RangeInclusive<i64>, most_polls: u64) -> ShownExtent {
        let (start, end) = values.into_inner();
        let mut shown = ShownExtent { next: start, polls: 0 };
        if self.pause_left > 0 || !search.may_bound_ranges() {
            return shown;
        }
        // Without an answer, the ranges widen as they get away from where they started.
        let answer = search.result.value.unwrap_or(start - 2 * NARROWEST_RANGE);
        self.share = self.share.max(NARROWEST_RANGE as f64 / answer.abs_diff(start) as f64);
        let mut count = FEWEST_RANGES;
        let mut widening = WIDENING;
        while shown.polls < most_polls && search.control.check().is_ok() {
            let ranges = self.lay_out(shown.next..=end, answer, count);
            if ranges.is_empty() {
                break;
            }
            if self.all_hold(search, &ranges, most_polls, &mut shown) {
                self.share *= widening;
                widening = (2.0 * widening).min(MOST_WIDENING);
                count = (2 * count).min(MOST_RANGES);
            } else {
                // The last range is cut short by the end, so its own share may be less.
                let cut_short = (end - shown.next + 1) as f64 / answer.abs_diff(shown.next) as f64;
                self.share = self.share.min(cut_short) * NARROWING;
                widening = WIDENING;
                count = FEWEST_RANGES;
            }
        }
        self.pause = if shown.next > start { LEAST_PAUSE } else { self.pause.saturating_mul(2) };
        self.pause_left = self.pause;
        shown
    }

    /// Up to `count` ranges from the start of `values`, as long as they are wide enough.
    fn lay_out(&self, values: RangeInclusive<i64>, answer: i64, count: usize) -> Vec<RangeInclusive<i64>> {
        let (mut start, end) = values.into_inner();
        let share = if start < answer { self.share.min(MOST_SHARE_ON_THE_WAY) } else { self.share };
        let mut ranges = Vec::new();
        while ranges.len() < count {
            let width = (share * answer.abs_diff(start) as f64).round() as i64;
            let width = width.min(end - start + 1);
            if width < NARROWEST_RANGE {
                break;
            }
            ranges.push(start..=start + width - 1);
            start += width;
        }
        ranges
    }

    /// Moves `shown` past the first of `ranges` for which the claim is shown, and says whether those are all.
    fn all_hold(
        &self,
        search: &mut Search,
        ranges: &[RangeInclusive<i64>],
        most_polls: u64,
        shown: &mut ShownExtent,
    ) -> bool {
        let mut workers = search.workers();
        let batch = Batch {
            jobs: ranges.len(),
            work: &|index, control| search.prober.shows(self.claim, ranges[index].clone(), control),
            is_last: &|holds| !holds,
            may_lack_memory: |_| false,
            most_polls_each: search.patience.min(most_polls - shown.polls),
            most_polls: most_polls - shown.polls,
        };
        let all_done = batch.run(&mut workers, &search.control);
        search.workers = Some(workers);
        for (range, done) in ranges.iter().zip(all_done) {
            shown.polls += done.polls.max(1);
            // An error, or a stop, is left for the values to meet when they are tried.
            if shown.polls > most_polls || !done.outcome.is_ok_and(|holds| holds) {
                return false;
            }
            shown.next = range.end() + 1;
        }
        ranges.last().is_some_and(|last| shown.next > *last.end())
    }
}
