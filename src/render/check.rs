//! The text of a check: one line with what was expected and what was found.

use super::margins;
use super::words::{self, SMALLEST_PERCENTAGE};
use crate::answer::{Answer, Check};
use crate::diagnostic::{Diagnostic, Naming};
use crate::solve::check::{CheckResult, Expectation};
use crate::solve::result::{Outcome, RunResult};
use crate::text::{printable, shortened};

/// Characters of an expectation that are repeated.
const SHOWN_CHARS: usize = 60;
/// A chance so near to what is expected may look like it with one decimal.
const NEAR_MISS: f64 = 0.001;

impl Answer for Check {
    fn to_text(&self, _: Naming) -> String {
        let CheckResult { run, survival, hp } = &self.result;
        let survival = survival.iter().map(|finding| comparison("survival", finding, found_survival(run, finding)));
        let hp = hp.iter().map(|finding| comparison("hp", finding, found_hp(run, finding)));
        survival.chain(hp).collect::<Vec<_>>().join("; ") + "\n"
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.result.run.notices
    }
}

fn comparison(key: &str, finding: &Expectation, found: String) -> String {
    let expected = printable(&shortened(&finding.expected, SHOWN_CHARS));
    match finding.met {
        Some(true) => format!("{key}: expected {expected}, found {found}"),
        Some(false) => format!("{key}: expected {expected}, but found {found}"),
        None => format!("{key}: expected {expected}, but found {found}, which leaves it undecided"),
    }
}

/// A near miss is shown with all the digits that count.
fn found_survival(run: &RunResult, finding: &Expectation) -> String {
    let usual = words::survival_with_margin(run);
    if let Some(sample) = run.sample {
        format!("{usual} in {}", margins::runs(sample))
    } else if finding.met == Some(true) || run.failure() == 0.0 || run.is_undecided {
        usual
    } else if run.outcome() == Outcome::Stuck {
        "0% (stuck)".to_owned()
    } else if run.survival == 0.0 {
        "0% (dies)".to_owned()
    } else if run.survival < SMALLEST_PERCENTAGE {
        format!("{usual} ({})", words::one_in(run.survival))
    } else if run.failure() < SMALLEST_PERCENTAGE {
        format!("{usual} (fails {})", words::one_in(run.failure()))
    } else if finding.ends.iter().all(|end| (end - run.survival).abs() > NEAR_MISS) {
        usual
    } else {
        format!("{}%", twelve_digits(100.0 * run.survival))
    }
}

fn found_hp(run: &RunResult, finding: &Expectation) -> String {
    match (run.hp, run.mean_hp()) {
        (Some(hp), _) => hp.to_string(),
        (None, Some(_)) if run.sample.is_some() => run.last.map(margins::mean_with_margin).unwrap_or_default(),
        (None, Some(mean)) if finding.met == Some(true) => words::mean(mean),
        (None, Some(mean)) => twelve_digits(mean),
        (None, None) if run.survival > 0.0 => "too few survivors for a mean".to_owned(),
        (None, None) => "no survivor".to_owned(),
    }
}

/// Rounded to 12 significant digits, which shows a miss by a relative 1e-9 and hides the noise of floats.
fn twelve_digits(value: f64) -> String {
    format!("{value:.11e}").parse().unwrap_or(value).to_string()
}
