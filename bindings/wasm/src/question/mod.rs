//! The questions that the page asks.
//!
//! | File | Job |
//! | --- | --- |
//! | `scenario` | Asks them of one scenario, which may be one group of a campaign. |
//! | `campaign` | Asks them of all groups, and tunes a table. |
//! | `reply` | An answer in the forms that the page shows. |

mod campaign;
mod reply;
mod scenario;

use onehp::{Control, Error, Loader, Min};
use serde::Deserialize;

use crate::host::Deadline;
use crate::work::Work;
use reply::Reply;

/// A search may never end by itself, so it always has a time limit. This is the command's.
const SECONDS_OF_A_SEARCH: f64 = 10.0;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    /// The run as listed or, for a map, the best order.
    Main {
        method: Method,
    },
    Report {
        method: Method,
    },
    /// The trace of the first run of a `seed`, or of the first that dies. A scenario without chance takes no seed.
    Log {
        dies: bool,
        seed: Option<u64>,
    },
    Measure {
        amount: String,
        of_all_runs: bool,
        method: Method,
    },
    Extreme(Extreme),
    Plan,
    Best {
        maximize: Option<String>,
    },
    Tune {
        header: String,
        chance: String,
        method: Method,
    },
}

/// The least value or the greatest. `key` may have a range. Without a `chance` it asks for certainty.
#[derive(Deserialize)]
pub struct Extreme {
    key: String,
    is_greatest: bool,
    chance: Option<String>,
    any_order: bool,
    best_play: bool,
    method: Method,
}

impl Extreme {
    fn query(&self) -> Result<Min, Error> {
        let query = self.key.parse::<Min>()?.any_order(self.any_order).best_play(self.best_play);
        self.chance.iter().try_fold(query, |query, chance| query.chance_from_text(chance))
    }
}

/// As the command's default, `--estimate` and `--exact`.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Usual,
    Estimate,
    Exact,
}

impl Method {
    fn control(self, deadline: Deadline) -> Control {
        deadline.control().estimate(self == Self::Estimate).exact(self == Self::Exact)
    }
}

impl Question {
    /// The time limit of `seconds` starts once the work has been read. A search for an order goes on from `order`.
    pub fn answer(&self, work: &Work, seconds: Option<f64>, order: &[usize]) -> Result<Reply, Error> {
        let campaign = work.campaign(self.chance().into_iter().fold(Loader::new(), Loader::expect_columns))?;
        if work.is_whole(&campaign) || matches!(self, Self::Tune { .. }) {
            campaign::answer(self, &campaign, work, seconds)
        } else {
            scenario::answer(self, campaign.into_draft()?, work, seconds, order)
        }
    }

    /// It may read a column.
    fn chance(&self) -> Option<&str> {
        match self {
            Self::Extreme(extreme) => extreme.chance.as_deref(),
            Self::Tune { chance, .. } => Some(chance),
            _ => None,
        }
    }
}

/// Those of HP, on the same scales.
pub fn charts([one, other]: &[Work; 2], method: Method) -> Result<[String; 2], Error> {
    let control = method.control(Deadline::after(None));
    one.draft()?.build()?.charts_beside(&other.draft()?.build()?, &control)
}
