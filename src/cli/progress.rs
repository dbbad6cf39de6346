//! The progress bar.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use onehp::{Control, Progress};

/// Work that takes less shows no progress, so that a quick answer does not flicker.
const DELAY: Duration = Duration::from_millis(300);
/// How often the elapsed time is drawn again.
const TICK: Duration = Duration::from_millis(250);
/// The bar counts in thousandths.
const FULL: u64 = 1000;

/// A progress bar on standard error. It appears only on a terminal and once the work has taken a
/// while, and is cleared when the last clone is dropped.
#[derive(Clone)]
pub struct Bar(Option<Arc<OnTerminal>>);

struct OnTerminal {
    start: Instant,
    /// Set when it first appears.
    bar: OnceLock<ProgressBar>,
}

impl Drop for OnTerminal {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

impl Bar {
    pub fn new() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(None);
        }
        Self(Some(Arc::new(OnTerminal { start: Instant::now(), bar: OnceLock::new() })))
    }

    /// Shows that `share` of the work is done, and what is going on.
    pub fn show(&self, share: f64, message: impl FnOnce() -> String) {
        let Some(terminal) = &self.0 else { return };
        if terminal.start.elapsed() < DELAY {
            return;
        }
        let bar = terminal.bar.get_or_init(appear);
        bar.set_position((share.clamp(0.0, 1.0) * FULL as f64) as u64);
        bar.set_message(message());
    }

    /// A search cannot tell how far it is, so it shows `time_spent`, the share of its time limit.
    fn show_progress(&self, Latest { figure, progress }: Latest, time_spent: f64) {
        let share = progress.map_or(0.0, |progress| progress.share().unwrap_or(time_spent));
        self.show(share, || match (figure, progress) {
            (Some(figure), Some(progress)) => format!("{figure}; {progress}"),
            (Some(only), None) | (None, Some(only)) => only.to_string(),
            (None, None) => "calculating".to_owned(),
        });
    }
}

/// What a calculation has told so far. The last figure stays on the screen until the answer takes its place.
#[derive(Clone, Copy, Default)]
struct Latest {
    figure: Option<Progress>,
    progress: Option<Progress>,
}

fn appear() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {elapsed:>3}  {wide_msg}");
    let bar = ProgressBar::new(FULL).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.enable_steady_tick(TICK);
    bar
}

/// `control`, with its progress on a bar of its own. A search fills the bar as `limit` passes from `start`.
pub fn show(control: Control, start: Instant, limit: Duration) -> Control {
    let bar = Bar::new();
    if bar.0.is_none() {
        return control;
    }
    let latest = Arc::new(Mutex::new(Latest::default()));
    let reported = latest.clone();
    let remember = move |progress| {
        let mut latest = reported.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Figure { .. } => latest.figure = Some(progress),
            _ => latest.progress = Some(progress),
        }
    };
    // Solvers ask whether to stop even inside one long step, so that is when the bar is drawn.
    let draw_and_go_on = move || {
        let latest = *latest.lock().unwrap_or_else(PoisonError::into_inner);
        bar.show_progress(latest, start.elapsed().div_duration_f64(limit));
        false
    };
    control.on_progress(remember).stop_when(draw_and_go_on)
}
