//! What the vector kernels share during one calculation.

use fearless_simd::Level;

use crate::control::{Control, Meter};

/// The meter, the processor's vector level, and buffers that are reused to spare page faults.
pub struct Workspace {
    pub meter: Meter,
    pub(super) level: Level,
    pub(super) scratch: Vec<f64>,
    spare: Vec<Vec<f64>>,
}

impl Workspace {
    const SPARE_BUFFERS: usize = 8;

    pub fn new(control: &Control) -> Self {
        Self { meter: Meter::new(control), level: Level::new(), scratch: Vec::new(), spare: Vec::new() }
    }

    pub(super) fn zeros(&mut self, len: usize) -> Vec<f64> {
        let fits = |buffer: &Vec<f64>| (len..=4 * len).contains(&buffer.capacity());
        let mut buffer = match self.spare.iter().rposition(fits) {
            Some(at) => self.spare.remove(at),
            None => Vec::with_capacity(len + len / 8),
        };
        buffer.clear();
        buffer.resize(len, 0.0);
        buffer
    }

    pub(super) fn recycle(&mut self, buffer: Vec<f64>) {
        if buffer.capacity() >= 64 {
            if self.spare.len() == Self::SPARE_BUFFERS {
                self.spare.remove(0);
            }
            self.spare.push(buffer);
        }
    }
}
