//! Ctrl-C and the progress bar of `judge test`.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::cli::output::refusal;
use crate::cli::progress::Bar;
use onehp::catalogue::phrase;
use onehp::{Error, Language};

/// What the tester is doing.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Compiling,
    Trying {
        done: usize,
        total: usize,
    },
    Shrinking {
        /// The share of the time for shrinking that is gone.
        spent: f64,
        /// Of the smallest failing input so far.
        rows: usize,
    },
    Diagnosing,
}

/// Shows the stage, and catches the signals that would end onehp. The tested program has a process
/// group of its own, which the terminal's signals do not reach, so onehp must live long enough to
/// end it and to remove what it compiled.
pub struct Monitor {
    /// The number of the signal that was caught, or 0.
    signal: Arc<AtomicUsize>,
    stage: Cell<Stage>,
    bar: RefCell<Bar>,
    /// The language of the bar, and of what is printed in its place.
    pub language: Language,
}

impl Monitor {
    pub fn start(language: Language) -> Result<Self, Error> {
        let caught = Arc::new(AtomicUsize::new(0));
        let signals = signal_hook::consts::TERM_SIGNALS.iter();
        #[cfg(unix)]
        let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
        for &signal in signals {
            signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)
                .map_err(|error| refusal(phrase!("cannot-watch-signals", reason = error.to_string())))?;
        }
        Ok(Self { signal: caught, stage: Cell::new(Stage::Compiling), bar: RefCell::new(Bar::new()), language })
    }

    pub fn enter(&self, stage: Stage) {
        self.stage.set(stage);
    }

    /// Whether a signal has been caught. It is asked all the while a process runs, so it also draws
    /// the bar.
    pub fn interrupted(&self) -> bool {
        self.draw();
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// Makes room for a message.
    pub fn clear_bar(&self) {
        self.bar.replace(Bar::new());
    }

    /// Clears the bar, and gives the exit status by which shells report the caught signal.
    pub fn into_exit_status(self) -> i32 {
        128 + self.signal.load(Ordering::Relaxed) as i32
    }

    fn draw(&self) {
        let (share, doing) = match self.stage.get() {
            Stage::Compiling => (0.0, phrase!("stage-compiling")),
            Stage::Trying { done, total } => {
                (done as f64 / total as f64, phrase!("stage-trying", number = done + 1, count = total))
            }
            Stage::Shrinking { spent, rows } => (spent, phrase!("stage-shrinking", count = rows)),
            Stage::Diagnosing => (1.0, phrase!("stage-diagnosing")),
        };
        self.bar.borrow().show(share, || doing.text(self.language));
    }
}
