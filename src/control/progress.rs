//! What a calculation tells its caller while it is under way.

use std::fmt;

use crate::limits;

/// How far a calculation has come. [`Control::on_progress`](crate::Control::on_progress) receives it.
///
/// It displays as a few words for a progress bar, such as `step 3 of 40`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// A run has followed `done` of `total` occurrences.
    #[non_exhaustive]
    Run {
        /// Occurrences followed.
        done: u64,
        /// Occurrences in the scenario.
        total: u64,
    },
    /// A run has a figure from the runs that it has sampled so far, and goes on to a sharper one or to the exact one.
    #[non_exhaustive]
    Figure {
        /// The share of those runs that survive.
        survival: f64,
        /// Its 95% interval reaches no further than this to either side.
        margin: f64,
        /// Whether they are a party's, which is said to win.
        is_of_a_party: bool,
    },
    /// A sample has played `done` of its `total` runs.
    #[non_exhaustive]
    Sample {
        /// Runs played.
        done: u64,
        /// Runs in the sample, as far as that is known by now.
        total: u64,
    },
    /// A search for a least value is trying `value`.
    #[non_exhaustive]
    Min {
        /// The value being tried.
        value: i64,
    },
    /// A search for an order has found `best` and cannot do better than `bound`.
    #[non_exhaustive]
    Plan {
        /// The final HP of the best order so far.
        best: Option<i64>,
        /// No order ends with more HP than this.
        bound: i64,
    },
    /// A search for best play knows the values of `done` of its `total` groups of states.
    #[non_exhaustive]
    Best {
        /// Groups whose values are known.
        done: u64,
        /// Groups in the scenario.
        total: u64,
    },
    /// Best play has too many states, and a search for advice is under way.
    #[non_exhaustive]
    Advice,
    /// A sweep has made `done` of its `total` runs.
    #[non_exhaustive]
    Sweep {
        /// Runs made.
        done: u64,
        /// Runs in the sweep.
        total: u64,
    },
    /// A question about a campaign has been answered for `done` of its `total` groups.
    #[non_exhaustive]
    Groups {
        /// Groups answered, each hero counting apart.
        done: u64,
        /// Groups in the campaign.
        total: u64,
    },
    /// A report has started on one of its parts.
    #[non_exhaustive]
    Report {
        /// What is being worked out, in words for a person to read, such as "the best order".
        task: &'static str,
    },
}

impl Progress {
    /// The share of the work that is done, from 0 to 1. `None` for a search, which cannot tell.
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Run { done, total }
            | Self::Best { done, total }
            | Self::Sweep { done, total }
            | Self::Groups { done, total }
            | Self::Sample { done, total } => Some(done as f64 / total.max(1) as f64),
            Self::Figure { .. } | Self::Advice | Self::Min { .. } | Self::Plan { .. } | Self::Report { .. } => None,
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Run { done, total } => write!(f, "step {done} of {total}"),
            Self::Figure { survival, margin, is_of_a_party } => {
                let survives = if is_of_a_party { "wins" } else { "survives" };
                let (decimals, last_digit) = if 100.0 * margin < 0.9 { (1, 0.1) } else { (0, 1.0) };
                // A sample shows neither 0% nor 100%.
                let percent = (100.0 * survival).clamp(last_digit, 100.0 - last_digit);
                let points = (100.0 * margin / last_digit).ceil() * last_digit;
                write!(f, "{survives} about {percent:.decimals$}% ± {points:.decimals$}")
            }
            Self::Sweep { done, total } | Self::Sample { done, total } => write!(f, "run {done} of {total}"),
            Self::Groups { done, total } => write!(f, "{done} of {total} done"),
            Self::Best { .. } => f.write_str("weighing choices"),
            Self::Advice => f.write_str("searching for advice"),
            Self::Min { value } => write!(f, "trying {value}"),
            // A search without a bound gives the largest amount there is.
            Self::Plan { best: Some(best), bound: limits::AMOUNT.. } => write!(f, "best {best} HP"),
            Self::Plan { best: None, bound: limits::AMOUNT.. } => f.write_str("no order yet"),
            Self::Plan { best: Some(best), bound } => write!(f, "best {best} HP, at most {bound}"),
            Self::Plan { best: None, bound } => write!(f, "no order yet, at most {bound} HP"),
            Self::Report { task } => write!(f, "working out {task}"),
        }
    }
}
