//! Whether a run reaches a chance of survival.

use super::result::RunResult;
use crate::math::{Chance, Rational};

/// The relative error of the solvers' answers, and so the margin of every comparison with one.
pub const TOLERANCE: f64 = 1e-9;

/// A chance of survival to compare runs with.
///
/// Survival and failure are each compared with their own side of the target, with a relative
/// margin. So 100% is met only when failure is impossible, and 0% is exceeded by any possible survival.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurvivalTarget(Chance);

impl SurvivalTarget {
    /// `share` is clamped to 0..1.
    pub fn new(share: &Rational) -> Self {
        Self(Chance::of(share))
    }

    pub fn chance(self) -> Chance {
        self.0
    }

    pub fn is_certainty(self) -> bool {
        self.0.no == 0.0
    }

    /// The logarithm of survival over failure, which is close to linear in HP.
    pub fn log_odds(self) -> f64 {
        (self.0.yes / self.0.no).ln()
    }

    /// Whether the hero survives at least this often.
    pub fn met_by(self, run: &RunResult) -> bool {
        at_least(survival_chance(run), self.0)
    }

    /// Whether the hero survives more often than this.
    pub fn exceeded_by(self, run: &RunResult) -> bool {
        !at_least(survival_chance(run).not(), self.0.not())
    }
}

fn survival_chance(run: &RunResult) -> Chance {
    Chance { yes: run.survival, no: run.failure() }
}

fn at_least(found: Chance, wanted: Chance) -> bool {
    found.yes >= wanted.yes * (1.0 - TOLERANCE) && found.no <= wanted.no * (1.0 + TOLERANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the target is met, and whether it is exceeded.
    fn compare(target: &str, survival: f64, death: f64) -> (bool, bool) {
        let (target, run) = (
            SurvivalTarget::new(&Rational::parse(target).unwrap()),
            RunResult { survival, death, ..RunResult::default() },
        );
        (target.met_by(&run), target.exceeded_by(&run))
    }

    #[test]
    fn certainty_goes_by_what_can_happen() {
        assert_eq!(compare("1", 1.0, 0.0), (true, false));
        assert_eq!(compare("1", 1.0, 1e-31), (false, false));
        assert_eq!(compare("0", 0.0, 1.0), (true, false));
        assert_eq!(compare("0", f64::MIN_POSITIVE, 1.0), (true, true));
    }

    #[test]
    fn the_margin_is_relative_at_both_ends() {
        assert_eq!(compare("0.9", 0.9 - 1e-11, 0.1 + 1e-11), (true, false));
        assert_eq!(compare("0.9", 0.9 + 1e-11, 0.1 - 1e-11), (true, false));
        assert_eq!(compare("0.9", 0.9 - 5e-10, 0.1 + 5e-10), (false, false));
        assert_eq!(compare("0.99999999999999999999", 1.0, 1e-20), (true, false));
        assert_eq!(compare("0.99999999999999999999", 1.0, 2e-20), (false, false));
        assert_eq!(compare("1e-20", 2e-20, 1.0), (true, true));
    }
}
