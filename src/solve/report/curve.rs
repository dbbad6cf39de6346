//! How a run ends for other values of one parameter, and the features of that worth pointing out.

use std::ops::RangeInclusive;

use super::goal::SurvivalGoal;
use crate::solve::result::{RunResult, Sample};
use crate::solve::sweep::SweepCell;

/// A smaller change in the chance of survival, or relative change in HP, could not be seen on a chart.
const VISIBLE_CHANGE: f64 = 1e-3;

/// The endings of the runs made so far with one parameter changed.
///
/// Nothing is known between two of them. Say that max HP 40 survives 70% of the
/// time, 50 survives 95% and 60 survives 93%. The goal of 90% then has a [`Crossing`] "by 50", and there is
/// a [`Dip`] from 50 to 60.
#[derive(Clone)]
pub struct Curve {
    /// In ascending order of their values. There is always one, for the scenario as it is.
    points: Vec<CurvePoint>,
    /// False if time ran out while more points were wanted.
    pub is_complete: bool,
}

/// One run on a curve.
#[derive(Clone, Copy)]
pub struct CurvePoint {
    pub value: i64,
    /// `None` if the scenario is not valid, or is past a limit, with this value.
    ending: Option<SweepCell>,
}

/// Between two neighbouring points, a goal comes to be met or stops being met.
pub struct Crossing {
    pub goal: SurvivalGoal,
    /// The one of the two with the higher value.
    pub point: CurvePoint,
    /// Whether `point` meets the goal.
    pub is_met: bool,
    /// Whether no value lies between the two.
    pub is_exact: bool,
}

/// Two neighbouring points, of which the one with the higher value does worse.
pub struct Dip {
    pub from: CurvePoint,
    pub to: CurvePoint,
    /// Below 0.
    change: f64,
}

/// What makes one ending better than another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yardstick {
    Survival,
    FinalHp,
}

impl Yardstick {
    /// For survival the difference, and for HP the relative change. `None` if either has nothing to measure.
    fn change(self, from: &CurvePoint, to: &CurvePoint) -> Option<f64> {
        let before = from.run()?;
        let after = to.run()?;
        match self {
            Self::Survival => {
                Some(after.survival - before.survival).filter(|change| *change > 0.0 || !from.may_differ_by_luck(to))
            }
            Self::FinalHp => Some(after.mean_hp()? / before.mean_hp()? - 1.0),
        }
    }
}

impl CurvePoint {
    /// `run` is `None` if there is no answer with this value.
    pub(super) fn new(value: i64, run: Option<&RunResult>) -> Self {
        Self { value, ending: run.map(SweepCell::of) }
    }

    fn may_differ_by_luck(&self, other: &Self) -> bool {
        let runs = self.run().zip(other.run());
        runs.is_some_and(|(one, other)| (one.survival - other.survival).abs() < one.margin() + other.margin())
    }

    pub fn has_answer(&self) -> bool {
        self.ending.is_some()
    }

    /// A run that knows only how it ends.
    pub fn run(&self) -> Option<RunResult> {
        self.ending.map(|ending| ending.run())
    }

    /// `None` if it has no answer, or `goal` is a certainty that its run could not decide.
    pub(super) fn meets(&self, goal: SurvivalGoal) -> Option<bool> {
        let run = self.run().filter(|run| !(run.is_undecided && goal.is_certainty()))?;
        Some(goal.is_met_by(&run))
    }
}

impl Curve {
    pub(super) fn new(present: CurvePoint) -> Self {
        Self { points: vec![present], is_complete: false }
    }

    /// Of those points that are sampled.
    pub fn smallest_sample(&self) -> Option<Sample> {
        Sample::smallest(self.runs().filter_map(|run| run.sample))
    }

    pub(super) fn insert(&mut self, point: CurvePoint) {
        let index = self.points.partition_point(|other| other.value < point.value);
        self.points.insert(index, point);
    }

    /// Drops the points outside `range`, which must hold the scenario as it is.
    pub(super) fn trim_to(&mut self, range: &RangeInclusive<i64>) {
        self.points.retain(|point| range.contains(&point.value));
    }

    pub fn points(&self) -> &[CurvePoint] {
        &self.points
    }

    pub fn point_at(&self, value: i64) -> Option<&CurvePoint> {
        self.points.iter().find(|point| point.value == value)
    }

    pub fn lowest_value(&self) -> i64 {
        self.points[0].value
    }

    pub fn highest_value(&self) -> i64 {
        self.points[self.points.len() - 1].value
    }

    /// The runs of the points that have an answer.
    pub fn runs(&self) -> impl Iterator<Item = RunResult> {
        self.points.iter().filter_map(CurvePoint::run)
    }

    /// Each point with the next.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = (&CurvePoint, &CurvePoint)> {
        self.points.iter().zip(&self.points[1..])
    }

    pub fn can_survive(&self) -> bool {
        self.runs().any(|run| run.survival > 0.0)
    }

    /// In the order of their values, and then of `goals`. Where samples waver about a goal, only the first counts.
    pub fn crossings(&self, goals: &[SurvivalGoal]) -> Vec<Crossing> {
        let mut crossings: Vec<Crossing> = Vec::new();
        for (lower, higher) in self.neighbours() {
            for &goal in goals {
                if let Some(was_met) = lower.meets(goal)
                    && let Some(is_met) = higher.meets(goal)
                    && was_met != is_met
                    && !(lower.may_differ_by_luck(higher)
                        && crossings.iter().any(|earlier| earlier.goal.percent == goal.percent))
                {
                    let is_exact = higher.value - lower.value == 1;
                    crossings.push(Crossing { goal, point: *higher, is_met, is_exact });
                }
            }
        }
        crossings
    }

    /// Where `measure` visibly falls, the deepest fall first. A curve that never rises has no dips: more
    /// of a var may well be meant to be harder.
    pub fn dips(&self, measure: Yardstick) -> Vec<Dip> {
        let mut dips = Vec::new();
        let mut ever_rises = false;
        for (&from, &to) in self.neighbours() {
            let Some(change) = measure.change(&from, &to) else { continue };
            if change > VISIBLE_CHANGE {
                ever_rises = true;
            } else if change < -VISIBLE_CHANGE {
                dips.push(Dip { from, to, change });
            }
        }
        if !ever_rises {
            return Vec::new();
        }
        dips.sort_by(|a, b| a.change.total_cmp(&b.change));
        dips
    }
}
