//! How a calculation is made, and what ends it early: `--exact` and its like, `--max-states`, `--time-limit` and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use onehp::Control;

use super::output::Status;
use super::progress;

/// A time limit of more than a year is as good as none, and a far longer one would overflow the clock.
const LONGEST_TIME_LIMIT: Duration = Duration::from_secs(40_000_000);
/// No number in onehp is larger.
const MAX_COUNT: f64 = 1e18;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct MethodArgs {
    /// Never sample; past the limits, give an error
    #[arg(long, conflicts_with_all = ["estimate", "runs", "seed"], display_order = 70)]
    exact: bool,
    /// Give the exact method only a moment before sampling
    #[arg(long, display_order = 71)]
    estimate: bool,
    /// Sample at once, with N runs [default: 1e6, or as many as about two seconds allow]
    #[arg(long, value_name = "N", value_parser = count, display_order = 72)]
    runs: Option<u64>,
    /// Sample at once, with this seed [default: 0]
    #[arg(long, value_name = "S", display_order = 73)]
    seed: Option<u64>,
}

impl MethodArgs {
    pub fn applied_to(&self, control: Control) -> Control {
        let control = control.exact(self.exact).estimate(self.estimate);
        let control = self.runs.into_iter().fold(control, Control::runs);
        self.seed.into_iter().fold(control, Control::seed)
    }
}

#[derive(clap::Args)]
pub struct StatesArg {
    /// Bound memory to N states: 8 bytes each for odds, about 36 for orders
    #[arg(long, value_name = "N", default_value = "5e7", value_parser = count, display_order = 90)]
    max_states: u64,
}

fn count(text: &str) -> Result<u64, String> {
    match text.parse::<f64>() {
        Ok(count) if count.fract() == 0.0 && (1.0..=MAX_COUNT).contains(&count) => Ok(count as u64),
        _ => Err("expected a whole number above 0, such as 5000 or 2e8".to_owned()),
    }
}

impl StatesArg {
    /// For a calculation that has no time limit. It shows a progress bar until the control is dropped.
    pub fn control(&self) -> Control {
        progress::show(self.limits(), Instant::now(), Duration::MAX)
    }

    /// The same for a table of answers, of which Ctrl-C keeps the rows that are done.
    pub fn control_of_rows(&self) -> Control {
        catch_first_ctrl_c();
        self.control().stop_when(interrupted)
    }

    fn limits(&self) -> Control {
        Control::new().max_states(self.max_states.try_into().unwrap_or(usize::MAX))
    }
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Stop after this long, and give the best found so far; min and max take it for each group
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, display_order = 80)]
    pub time_limit: Duration,
    #[command(flatten)]
    states: StatesArg,
}

/// Reads a time limit.
pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds.is_finite() && seconds >= 0.0 => {
            Ok(Duration::from_secs_f64(seconds.min(LONGEST_TIME_LIMIT.as_secs_f64())))
        }
        _ => Err("expected seconds, such as 10 or 0.5".to_owned()),
    }
}

impl SearchArgs {
    /// For a search whose time limit counts from `start`. Call it once the input is read: from then on
    /// Ctrl-C ends only the search, and there is a progress bar until the control is dropped.
    pub fn control(&self, start: Instant) -> Control {
        self.control_within(start, self.time_limit)
    }

    /// The same, with any time limit.
    pub fn control_within(&self, start: Instant, limit: Duration) -> Control {
        catch_first_ctrl_c();
        let control = progress::show(self.states.limits(), start, limit);
        control.stop_when(interrupted).time_limit(limit, move || start.elapsed())
    }
}

/// The first Ctrl-C only asks the search to stop. A second one ends the process.
fn catch_first_ctrl_c() {
    // It fails only if a handler is already set, which does the same.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Interrupted as i32);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
