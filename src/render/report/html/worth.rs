//! The section that ranks the stats by what a small step in each is worth.

use super::costly_steps::Bar;
use super::labels::parameter_title;
use crate::render::words;
use crate::solve::report::worth::{Worth, goes_by_hp};

pub struct WorthPanel {
    /// The hero's name, where there are several to compare.
    pub title: String,
    pub caption: String,
    pub bars: Vec<Bar>,
}

impl WorthPanel {
    /// `None` without stats.
    pub fn of(stats: &[Worth], title: String) -> Option<Self> {
        let by_hp = goes_by_hp(stats);
        let size = |stat: &Worth| if by_hp { stat.hp.unwrap_or(0.0) } else { stat.survival };
        let largest = stats.iter().map(|stat| size(stat).abs()).reduce(f64::max)?;
        if largest == 0.0 {
            return Some(Self { title, caption: "No such step changes the ending.".to_owned(), bars: Vec::new() });
        }
        let bar = |stat: &Worth| Bar {
            name: format!("{} {}", parameter_title(&stat.parameter), stat.step),
            length: 100.0 * size(stat).abs() / largest,
            value: match stat.sample {
                _ if by_hp => format!("{:+.1} HP", size(stat) + 0.0).replace('-', "−"),
                sample => words::points(stat.survival, sample.map_or(0.0, |(_, margin)| margin)),
            },
            is_worst: size(stat) < 0.0,
        };
        let caption =
            if by_hp { "What it adds to final HP, since survival hardly moves." } else { "What it adds to survival." };
        Some(Self { title, caption: caption.to_owned(), bars: stats.iter().map(bar).collect() })
    }
}
