//! The state of a search over values, and the bisections: for the answer where more cannot hurt, and otherwise
//! for both ends of what is left to `scan`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::bisection::{Bisection, first_where};
use super::probe::{Finding, ProbeVerdict, Prober};
use super::relaxation::Relaxation;
use super::result::MinResult;
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::parallel;
use crate::solve::shortcuts::MinShortcuts;

/// For any order: how many partial orders the planner may keep while it tries a value. A narrow search
/// gives a good answer early, and only a full one is sure to decide.
const NARROW: usize = 4;
pub const MEDIUM: usize = 256;
const WIDE: usize = 16_384;
pub const FULL: usize = usize::MAX;
/// Work that may be needless is given up after so many times the polls of the costliest try so far. A stride
/// at most doubles a value, and the work grows at most with its cube.
const PATIENCE_PER_POLL: u64 = 8;
/// It is never given up within about half a second.
const LEAST_PATIENCE: u64 = 1000;
/// No sample tells a value more closely than to one part in so many.
pub const PARTS_THAT_SAMPLES_TELL: i64 = 100_000;
/// Nor does one tell it to more parts than it has runs, or to so many if they are fewer.
const PARTS_THAT_FEW_RUNS_TELL: i64 = 1000;
/// A short search for advice is less sure than any sample.
const PARTS_THAT_ADVICE_TELLS: i64 = 500;

/// A search whose findings are in `result` at every moment, so that it can be stopped.
pub struct Search<'a> {
    pub prober: Prober<'a>,
    /// `None` if no shortcut may be used.
    pub shortcuts: Option<MinShortcuts<'a>>,
    pub control: Control,
    /// A value near which the answer is likely to be.
    pub hint: Option<i64>,
    pub result: MinResult,
    /// `None` for as many as there are cores, which only a scan needs to ask.
    pub workers: Option<usize>,
    /// The polls after which work that may be needless is given up.
    pub patience: u64,
    /// The values at which a bisection has met an error.
    refusals: BTreeMap<i64, Error>,
}

/// What a bisection takes a value for that is past a limit on size.
#[derive(Clone, Copy, PartialEq)]
enum Refused {
    /// It has overshot, as with an HP that has too many states.
    TooHigh,
    /// The same, unless a higher value survives or is the hint. An attack may be so low that a fight is too long.
    TooLowOrTooHigh,
}

impl<'a> Search<'a> {
    pub fn new(prober: Prober<'a>, shortcuts: Option<MinShortcuts<'a>>, result: MinResult, control: Control) -> Self {
        let refusals = BTreeMap::new();
        Self { prober, shortcuts, control, hint: None, result, workers: None, patience: LEAST_PATIENCE, refusals }
    }

    /// The same search, with nothing found yet.
    pub fn afresh(&self) -> Self {
        let result = MinResult::new(&self.result.parameter, self.result.values.clone());
        Self { hint: self.hint, ..Self::new(self.prober.clone(), self.shortcuts, result, self.control.clone()) }
    }

    /// Whether it has seen a value survive.
    pub fn has_an_answer(&self) -> bool {
        let survivor = if self.prober.seeks_failure { self.result.highest_rejected } else { self.result.value };
        survivor.is_some()
    }

    /// The values that could still be a better answer.
    pub fn candidates(&self) -> RangeInclusive<i64> {
        let end = match self.result.value {
            Some(best) => best - 1,
            None => *self.result.values.end(),
        };
        self.result.fails_below..=end
    }

    /// Takes in what trying `value` gave, and keeps the value if it is the best so far.
    pub fn take_in(&mut self, value: i64, finding: Result<Finding>) -> Result<ProbeVerdict> {
        let Finding { verdict, plan, cut_off, run, .. } = match finding {
            Err(error) if error.is_overflow() && self.overflow_ends_the_range_at(value) => {
                return Ok(ProbeVerdict::PastTheLimit);
            }
            finding => finding?,
        };
        self.result.runs.extend(run.map(|run| (value, *run)));
        if verdict == ProbeVerdict::Survives && self.result.value.is_none_or(|best| value < best) {
            self.result.value = Some(value);
            self.result.plan = plan;
            self.result.cut_off_at = cut_off;
        } else if verdict == ProbeVerdict::Fails {
            self.result.cut_off_below = cut_off;
            self.result.highest_rejected = self.result.highest_rejected.max(Some(value));
        }
        Ok(verdict)
    }

    /// An overflow at the very first value is the scenario's own, and stays an error.
    fn overflow_ends_the_range_at(&self, value: i64) -> bool {
        value > *self.result.values.start()
            && self.shortcuts.is_some_and(|shortcuts| shortcuts.overflow_ends_the_range())
    }

    /// How many values or ranges may be tried at once.
    pub fn workers(&self) -> usize {
        if self.control.is_on_one_core() { 1 } else { self.workers.unwrap_or_else(parallel::threads) }
    }

    /// Whether a `range_bound` is valid.
    pub fn may_bound_ranges(&self) -> bool {
        !self.prober.any_order && self.shortcuts.is_some_and(|shortcuts| shortcuts.ends_of_a_range_bound_it())
    }

    /// Takes in that a try has run to its end in so many `polls`.
    pub fn note_effort(&mut self, polls: u64) {
        self.patience = self.patience.max(polls.saturating_mul(PATIENCE_PER_POLL));
    }

    /// Bisects the candidates. `probe` tries a value, and `is_high_enough` judges what that gave.
    ///
    /// Until a value is seen to survive, a try may be far above the answer, where runs cost more. So one that takes
    /// much longer than those before it is given up for a lower one. Patience then doubles, which bounds the waste.
    fn bisect_by(
        &mut self,
        probe: impl Fn(&Self, i64, &Control) -> Result<Finding>,
        is_high_enough: impl Fn(&mut Self, i64, Result<Finding>) -> Result<bool>,
    ) -> Result<Option<i64>> {
        let mut bisection = Bisection::new(self.candidates(), self.hint);
        let mut any_survives = self.result.value.is_some();
        while let Some(value) = bisection.next_value() {
            let may_be_needless = !any_survives && bisection.can_back_off();
            let (control, effort) = self.control.within_effort(if may_be_needless { self.patience } else { u64::MAX });
            let finding = probe(self, value, &control);
            match &finding {
                Err(error) if error.kind() == ErrorKind::Stopped && effort.is_used_up() => {
                    self.patience = self.patience.saturating_mul(2);
                    bisection.back_off();
                    continue;
                }
                Err(error) if error.kind() == ErrorKind::Stopped => return Err(error.clone()),
                Err(_) => {}
                Ok(finding) => {
                    any_survives |= finding.verdict == ProbeVerdict::Survives;
                    self.note_effort(effort.polls());
                }
            }
            let margin = finding.as_ref().ok().and_then(|finding| finding.margin);
            bisection.note(is_high_enough(self, value, finding)?, margin);
            if let Some(sample) = self.result.sample {
                let parts = (sample.runs as i64).clamp(PARTS_THAT_FEW_RUNS_TELL, PARTS_THAT_SAMPLES_TELL);
                bisection.settle_for(if self.prober.best_play { PARTS_THAT_ADVICE_TELLS } else { parts });
            }
        }
        Ok(bisection.lowest_that_holds())
    }

    /// For a parameter of which more cannot hurt. It bisects again, wider, while values are undecided.
    ///
    /// An error at a value ends the search only once all values below it have failed.
    pub fn bisect(&mut self) -> Result<()> {
        for width in [NARROW, MEDIUM, WIDE, FULL] {
            let refused = if width == NARROW { Refused::TooLowOrTooHigh } else { Refused::TooHigh };
            let first_high_enough = self.bisect_by(
                |search, value, control| match search.refusals.get(&value) {
                    Some(error) => Err(error.clone()),
                    None => search.prober.probe(value, width, control),
                },
                |search, value, finding| search.judge(value, finding, refused),
            )?;
            self.fail_if_the_lowest_is_refused()?;
            self.result.proved = self.candidates().is_empty() || first_high_enough == Some(self.result.fails_below);
            if self.result.proved {
                break;
            }
        }
        Ok(())
    }

    /// Bisects as if more could not hurt, by what `probe` finds. It proves nothing, and rules nothing out.
    pub fn bisect_without_proof(&mut self, probe: impl Fn(&Prober, i64, &Control) -> Result<Finding>) -> Result<()> {
        let ruled_out_below = self.result.fails_below;
        let searched = self.bisect_by(
            |search, value, control| probe(&search.prober, value, control),
            |search, value, finding| match finding {
                // Nothing has been enough, up to where the numbers are too large.
                Err(error) if error.is_overflow() && value > ruled_out_below => Ok(true),
                finding => search.judge(value, finding, Refused::TooLowOrTooHigh),
            },
        );
        self.result.fails_below = ruled_out_below;
        searched.map(drop)
    }

    /// Whether the bisection goes on below `value`. If that fails, so do all lower values.
    fn judge(&mut self, value: i64, finding: Result<Finding>, refused: Refused) -> Result<bool> {
        let error = match self.take_in(value, finding) {
            Ok(verdict) => {
                if verdict == ProbeVerdict::Fails {
                    self.result.fails_below = value + 1;
                }
                return Ok(verdict.is_high_enough());
            }
            Err(error) => error,
        };
        let feasible = self.result.value.or(self.hint.filter(|hint| !self.refusals.contains_key(hint)));
        let is_below_a_feasible_value = feasible.is_some_and(|feasible| value < feasible);
        let is_too_low = refused == Refused::TooLowOrTooHigh && error.is_too_large() && is_below_a_feasible_value;
        self.refusals.insert(value, error);
        if !is_too_low {
            self.fail_if_the_lowest_is_refused()?;
        }
        Ok(!is_too_low)
    }

    fn fail_if_the_lowest_is_refused(&self) -> Result<()> {
        self.refusals.get(&self.result.fails_below).cloned().map_or(Ok(()), Err)
    }

    /// For a parameter of which more cannot help.
    pub fn try_lowest(&mut self) -> Result<()> {
        let lowest = self.result.fails_below;
        let finding = self.prober.probe(lowest, FULL, &self.control);
        self.result.proved = self.take_in(lowest, finding)? != ProbeVerdict::Undecided;
        Ok(())
    }

    /// For the same: notes from where on the values above the answer fail.
    pub fn bisect_above(&mut self) -> Result<()> {
        let Some(answer) = self.result.value else { return Ok(()) };
        let end = *self.result.values.end();
        let fails = |value| Ok(self.prober.probe(value, MEDIUM, &self.control)?.verdict == ProbeVerdict::Fails);
        if let Some(first_failing) = first_where(answer + 1..=end, fails)? {
            self.result.fails_above.push(first_failing..=end);
        }
        Ok(())
    }

    /// Rules out, by bisection, the lowest values that fail even in an easier scenario.
    pub fn skip_values_that_fail_even_with(&mut self, relaxation: Relaxation) -> Result<()> {
        self.bisect_by(
            |search, value, control| search.prober.probe_relaxed(value, relaxation, MEDIUM, control),
            |search, value, finding| {
                let fails = finding.is_ok_and(|finding| finding.verdict == ProbeVerdict::Fails);
                if fails {
                    search.result.fails_below = value + 1;
                }
                Ok(!fails)
            },
        )?;
        Ok(())
    }

    /// Bisects as if more could not hurt, to have a good answer in hand should the scan be stopped.
    /// It rules nothing out, and leaves any error for the scan to meet.
    pub fn look_ahead(&mut self) -> Result<()> {
        if self.result.is_at_an_edge() && !self.prober.any_order {
            return Ok(());
        }
        let widths = if self.prober.any_order { &[NARROW, MEDIUM][..] } else { &[NARROW] };
        for &width in widths {
            self.bisect_by(
                |search, value, control| search.prober.probe(value, width, control),
                |search, value, finding| Ok(search.take_in(value, finding).map_or(true, ProbeVerdict::is_high_enough)),
            )?;
        }
        Ok(())
    }
}
