//! What ends a calculation early: `--max-states`, `--time-limit` and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use onehp::Control;

use super::progress;

/// A time limit of more than a year is as good as none, and a far longer one would overflow the clock.
const LONGEST_TIME_LIMIT: Duration = Duration::from_secs(40_000_000);
/// No number in onehp is larger.
const MAX_STATES: f64 = 1e18;
/// The shell's convention for a process that Ctrl-C has ended: 128 plus the signal's number.
const INTERRUPTED_STATUS: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What a command has to do with `--estimate`.
#[derive(Clone, Copy, PartialEq)]
pub enum Estimates {
    NotOffered,
    /// It takes the flag, which is not given.
    Offered,
    Allowed,
}

#[derive(clap::Args)]
pub struct EstimateArg {
    /// Count HP on a coarser grid where the exact answer would take long
    #[arg(long, display_order = 70)]
    estimate: bool,
}

impl EstimateArg {
    pub fn estimates(&self) -> Estimates {
        if self.estimate { Estimates::Allowed } else { Estimates::Offered }
    }
}

#[derive(clap::Args)]
pub struct StatesArg {
    /// Bound memory to N states: 8 bytes each for odds, about 36 for orders
    #[arg(long, value_name = "N", default_value = "5e7", value_parser = states, display_order = 90)]
    max_states: usize,
}

fn states(text: &str) -> Result<usize, String> {
    match text.parse::<f64>() {
        Ok(states) if states.fract() == 0.0 && (1.0..=MAX_STATES).contains(&states) => Ok(states as usize),
        _ => Err("expected a whole number above 0, such as 2e8".to_owned()),
    }
}

impl StatesArg {
    /// For a calculation that has no time limit. It shows a progress bar until the control is dropped.
    pub fn control(&self) -> Control {
        self.control_with(Estimates::NotOffered)
    }

    pub fn control_with(&self, estimates: Estimates) -> Control {
        progress::show(self.limits(estimates), Instant::now(), Duration::MAX, estimates == Estimates::Offered)
    }

    fn limits(&self, estimates: Estimates) -> Control {
        Control::new().max_states(self.max_states).estimate(estimates == Estimates::Allowed)
    }
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Stop after this long, and give the best found so far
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
        self.control_with(start, self.time_limit, Estimates::NotOffered)
    }

    /// The same, with any time limit, and with estimates.
    pub fn control_with(&self, start: Instant, limit: Duration, estimates: Estimates) -> Control {
        catch_first_ctrl_c();
        let control = progress::show(self.states.limits(estimates), start, limit, estimates == Estimates::Offered);
        control.stop_when(interrupted).time_limit(limit, move || start.elapsed())
    }
}

/// The first Ctrl-C only asks the search to stop. A second one ends the process.
fn catch_first_ctrl_c() {
    // It fails only if a handler is already set, which does the same.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
