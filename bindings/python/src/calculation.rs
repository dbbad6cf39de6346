//! Runs a calculation without the GIL, and ends it when a signal handler raises, as that of Ctrl-C does.
//!
//! Python runs signal handlers only when its main thread asks. So the calling thread must keep asking, either
//! between the steps of its own work ([`in_place`]) or while other threads do the work ([`aside`]).

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use onehp::{Control, Error};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::cli::report::SOLVING_SHARE;
use crate::diagnostics::exception;

/// Soon enough to seem at once. Asking takes the GIL, which may mean a wait of 5 ms.
const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(100);
/// That of the command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// The threads of rayon's shared pool are not in a forked process, which would wait for them for ever.
static IS_FORKED: AtomicBool = AtomicBool::new(false);

/// To be called in the child of each fork.
#[pyfunction]
pub fn note_fork() {
    IS_FORKED.store(true, Ordering::Relaxed);
}

/// The method of a calculation, the most states, and the most seconds.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Limits(Method, Option<usize>, Option<f64>);

/// `exact`, `estimate`, `runs` and `seed`.
#[derive(Clone, Copy, Default, FromPyObject)]
struct Method(bool, bool, Option<u64>, Option<u64>);

impl Limits {
    /// With the share of the time that the command gives to the figures of a report.
    pub fn of_a_report(self) -> Self {
        Self(self.0, self.1, self.2.map(|seconds| seconds * SOLVING_SHARE))
    }

    fn control(self, watch: &Arc<Watch>) -> Control {
        let Self(Method(exact, estimate, runs, seed), max_states, seconds) = self;
        let watch = watch.clone();
        let mut control = Control::new().stop_when(move || watch.is_interrupted()).exact(exact).estimate(estimate);
        if let Some(runs) = runs {
            control = control.runs(runs);
        }
        if let Some(seed) = seed {
            control = control.seed(seed);
        }
        if let Some(max_states) = max_states {
            control = control.max_states(max_states);
        }
        // What is too long for a `Duration` is as good as no limit.
        if let Some(limit) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            let start = Instant::now();
            control = control.time_limit(limit, move || start.elapsed());
        }
        control
    }
}

struct Watch {
    caller: ThreadId,
    /// `None` until the first time that it is asked, which a short run never gets to.
    last_check: Mutex<Option<Instant>>,
    raised: OnceLock<PyErr>,
}

impl Watch {
    fn new() -> Arc<Self> {
        Arc::new(Self { caller: thread::current().id(), last_check: Mutex::new(None), raised: OnceLock::new() })
    }

    fn is_interrupted(&self) -> bool {
        if thread::current().id() == self.caller
            && self.is_time_to_check()
            && let Some(Err(raised)) = Python::try_attach(|py| py.check_signals())
        {
            // Of two, the first is kept.
            let _ = self.raised.set(raised);
        }
        self.raised.get().is_some()
    }

    fn is_time_to_check(&self) -> bool {
        let mut last_check = self.last_check.lock().unwrap_or_else(PoisonError::into_inner);
        let is_time = last_check.get_or_insert_with(Instant::now).elapsed() >= TIME_BETWEEN_CHECKS;
        if is_time {
            *last_check = Some(Instant::now());
        }
        is_time
    }

    /// What a handler has raised goes before whatever the stopped calculation gave.
    fn outcome<T>(&self, py: Python<'_>, result: Result<T, Error>) -> PyResult<T> {
        match self.raised.get() {
            Some(raised) => Err(raised.clone_ref(py)),
            None => result.map_err(|error| exception(py, error)),
        }
    }
}

/// On the calling thread, since starting another takes longer than a small run. It is for work that waits for
/// other threads only briefly.
pub fn in_place<T: Send>(
    py: Python<'_>,
    limits: Limits,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<T> {
    if IS_FORKED.load(Ordering::Relaxed) {
        return aside(py, limits, work);
    }
    let watch = Watch::new();
    let control = limits.control(&watch);
    watch.outcome(py, py.detach(|| work(&control)))
}

/// On a thread of its own.
pub fn aside<T: Send>(
    py: Python<'_>,
    limits: Limits,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let watch = Watch::new();
    let control = limits.control(&watch);
    let result = py.detach(|| {
        thread::scope(|scope| -> PyResult<_> {
            // Nothing is sent. The channel closes when the work ends, also by a panic.
            let (running, ended) = channel::<()>();
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _running = running;
                with_living_pool(|| work(&control))
            })?;
            while ended.recv_timeout(TIME_BETWEEN_CHECKS / 4) == Err(RecvTimeoutError::Timeout) {
                watch.is_interrupted();
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    watch.outcome(py, result)
}

fn with_living_pool<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    if !IS_FORKED.load(Ordering::Relaxed) {
        return Ok(work());
    }
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    Ok(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?.install(work))
}
