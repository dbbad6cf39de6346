//! Rolls in the forms that a pass needs, each prepared once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::math::{Distribution, Kernel};

/// The cache is emptied once its distributions have more values than this.
const MAX_VALUES: usize = 1 << 20;
/// The memory of an entry beside its values, counted in values.
const ENTRY_OVERHEAD: usize = 32;

/// How a roll moves the values of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Up,
    Down,
    /// Down by how far the roll is above this threshold. Rolls at or below it are left out.
    DownByExcessOver(i64),
}

/// What was made of a distribution. It keeps that alive, so that no other can get its address.
struct CachedRoll<T> {
    _source: Arc<Distribution>,
    prepared: Arc<T>,
}

/// Keyed by the address of a distribution, which equal blows of a scenario share.
#[derive(Default)]
pub struct KernelCache {
    supports: FxHashMap<usize, CachedRoll<Distribution>>,
    kernels: FxHashMap<(usize, Shift), CachedRoll<Kernel>>,
    values: usize,
}

impl KernelCache {
    /// [`Distribution::support`].
    pub fn support(&mut self, dist: Arc<Distribution>) -> Arc<Distribution> {
        let key = Arc::as_ptr(&dist).addr();
        if let Some(entry) = self.supports.get(&key) {
            return entry.prepared.clone();
        }
        let support = Arc::new(dist.support());
        self.make_room(&dist);
        self.supports.insert(key, CachedRoll { _source: dist, prepared: support.clone() });
        support
    }

    /// The kernel that moves a vector by `dist`. `cut` must be the same at every call.
    pub fn kernel(&mut self, dist: Arc<Distribution>, shift: Shift, cut: f64) -> Arc<Kernel> {
        let key = (Arc::as_ptr(&dist).addr(), shift);
        if let Some(entry) = self.kernels.get(&key) {
            return entry.prepared.clone();
        }
        let kernel = Arc::new(match shift {
            Shift::Up => Kernel::new(&dist, cut),
            Shift::Down => Kernel::new(&Distribution::clone(&dist).subtracted_from(0), cut),
            Shift::DownByExcessOver(threshold) => {
                let (_, above) = dist.split(threshold);
                Kernel::new(&above.subtracted_from(threshold), cut)
            }
        });
        self.make_room(&dist);
        self.kernels.insert(key, CachedRoll { _source: dist, prepared: kernel.clone() });
        kernel
    }

    fn make_room(&mut self, dist: &Distribution) {
        if self.values > MAX_VALUES {
            *self = Self::default();
        }
        self.values += dist.len() + ENTRY_OVERHEAD;
    }
}
