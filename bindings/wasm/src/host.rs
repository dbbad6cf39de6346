//! What the worker lends the engine: a clock, and ways to tell the page of progress and of a crash.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use onehp::{Control, Progress};
use wasm_bindgen::prelude::wasm_bindgen;

/// Progress is told this often at most, which is as fast as it can be read.
const MILLISECONDS_BETWEEN_NEWS: f64 = 100.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = host, js_name = tellProgress)]
    fn tell_progress(words: &str, share: Option<f64>);

    #[wasm_bindgen(js_namespace = host, js_name = tellFigure)]
    fn tell_figure(words: &str, survival: f64, margin: f64);

    #[wasm_bindgen(js_namespace = host, js_name = tellOrder)]
    fn tell_order(order: &[usize]);

    #[wasm_bindgen(js_namespace = host, js_name = tellPanic)]
    fn tell_panic(message: &str);
}

/// A panic ends the engine without a word, so its message is sent ahead.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| tell_panic(&panic.to_string())));
}

/// A time limit that has started to run.
#[derive(Clone, Copy)]
pub struct Deadline {
    start: f64,
    limit: Duration,
}

impl Deadline {
    /// Without `seconds` it never passes.
    pub fn after(seconds: Option<f64>) -> Self {
        let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        Self { start: now(), limit: limit.unwrap_or(Duration::MAX) }
    }

    fn elapsed(self) -> Duration {
        Duration::from_secs_f64((now() - self.start).max(0.0) / 1000.0)
    }

    pub fn has_passed(self) -> bool {
        self.elapsed() >= self.limit
    }

    /// Stops a calculation at this deadline, and tells the page of its progress, its figures and each better order.
    pub fn control(self) -> Control {
        let last_told = Mutex::new(self.start);
        let tell = move |progress: Progress| {
            let mut last_told = last_told.lock().unwrap_or_else(PoisonError::into_inner);
            if let Progress::Figure { survival, margin, .. } = progress {
                tell_figure(&progress.to_string(), survival, margin);
            } else if now() - *last_told >= MILLISECONDS_BETWEEN_NEWS {
                *last_told = now();
                tell_progress(&progress.to_string(), progress.share());
            }
        };
        let last_order = Mutex::new(Vec::new());
        let tell_if_new = move |order: &[usize]| {
            let mut last_order = last_order.lock().unwrap_or_else(PoisonError::into_inner);
            if *last_order != order {
                *last_order = order.to_vec();
                tell_order(order);
            }
        };
        let control = Control::new().on_progress(tell).on_best_order(tell_if_new);
        if self.limit == Duration::MAX { control } else { control.time_limit(self.limit, move || self.elapsed()) }
    }
}
