//! Independent jobs, on all cores with the feature `parallel` and otherwise one after another.
//!
//! This is the only module that knows about threads. The order of the results of jobs never depends on them.

use std::sync::atomic::{AtomicUsize, Ordering};

pub use backend::{for_each_mut, share, threads, with_helpers};

/// What `work` makes of each job, in the order of the jobs.
pub fn map<Job: Sync, Done: Send>(jobs: &[Job], work: impl Fn(&Job) -> Done + Sync) -> Vec<Done> {
    let mut results: Vec<Option<Done>> = jobs.iter().map(|_| None).collect();
    for_each_mut(&mut results, |index, result| *result = Some(work(&jobs[index])));
    results.into_iter().flatten().collect()
}

/// The same for the jobs `0..count`, which are few and long. They are begun in their order, and a core
/// takes no more of them once `work` has given it `None`.
pub fn map_in_order<Done: Send>(count: usize, work: impl Fn(usize) -> Option<Done> + Sync) -> Vec<Done> {
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let jobs = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&job| job < count);
        jobs.map_while(|job| Some((job, work(job)?))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = share(count, take_jobs).into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, done)| done).collect()
}

/// Gives spare room to a short `list` that one core is about to write all the time. Otherwise the allocator may put
/// another core's list on the same cache line, and both cores then run at half their speed.
pub fn keep_apart<Item>(list: &mut Vec<Item>) {
    /// Processors fetch lines of 64 bytes in pairs.
    const SPARE_BYTES: usize = 128;
    list.reserve_exact(SPARE_BYTES.div_ceil(size_of::<Item>()));
}

#[cfg(feature = "parallel")]
mod backend {
    use rayon::prelude::*;

    /// The cost of a job can vary a thousandfold, so the jobs are dealt out in at least this many batches.
    const MIN_BATCHES: usize = 4096;

    /// How many jobs run at once.
    pub fn threads() -> usize {
        rayon::current_num_threads()
    }

    /// Calls `work` with each item and its index.
    pub fn for_each_mut<Item: Send>(items: &mut [Item], work: impl Fn(usize, &mut Item) + Sync) {
        let batch = 1 + items.len() / MIN_BATCHES;
        items.par_iter_mut().with_max_len(batch).enumerate().for_each(|(index, item)| work(index, item));
    }

    /// What `work` gives on each of at most so many `cores`. One of them is the caller's thread, which may be the only
    /// one that can notice a stop.
    pub fn share<Done: Send>(cores: usize, work: impl Fn() -> Done + Sync) -> Vec<Done> {
        if cores <= 1 {
            return vec![work()];
        }
        let mut others: Vec<_> = (1..cores.min(threads())).map(|_| None).collect();
        let own = rayon::in_place_scope(|scope| {
            others.iter_mut().for_each(|done| scope.spawn(|_| *done = Some(work())));
            work()
        });
        others.into_iter().flatten().chain([own]).collect()
    }

    /// Runs `lead`, and meanwhile `help` on each other core, with a number from 1. It waits for them all, so `lead`
    /// must make the helpers stop.
    pub fn with_helpers<Led>(help: impl Fn(usize) + Sync, lead: impl FnOnce() -> Led) -> Led {
        // Threads of their own, since helpers go on for so long that they would starve the jobs of a shared pool.
        std::thread::scope(|scope| {
            for number in 1..threads() {
                let help = &help;
                // Without a helper, the leader only takes longer.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || help(number));
            }
            lead()
        })
    }
}

#[cfg(not(feature = "parallel"))]
mod backend {
    /// How many jobs run at once.
    pub fn threads() -> usize {
        1
    }

    /// What `work` gives, on the one core that there is.
    pub fn share<Done: Send>(_cores: usize, work: impl Fn() -> Done + Sync) -> Vec<Done> {
        vec![work()]
    }

    /// Calls `work` with each item and its index.
    pub fn for_each_mut<Item: Send>(items: &mut [Item], work: impl Fn(usize, &mut Item) + Sync) {
        for (index, item) in items.iter_mut().enumerate() {
            work(index, item);
        }
    }

    /// Runs `lead`. There is no other core to `help`.
    pub fn with_helpers<Led>(_help: impl Fn(usize) + Sync, lead: impl FnOnce() -> Led) -> Led {
        lead()
    }
}
