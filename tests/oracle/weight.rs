//! What the oracle carries beside each state. A state is possible if it is listed, whatever it weighs.

use dashu_ratio::RBig;

pub trait Weight: Clone {
    fn of(chance: &RBig) -> Self;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    fn float(&self) -> f64;
}

/// Exact, for runs that are short.
impl Weight for RBig {
    fn of(chance: &RBig) -> Self {
        chance.clone()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn float(&self) -> f64 {
        self.to_f64().value()
    }
}

/// Good to about 1e-13, since nothing is subtracted; for runs whose rationals would grow too long.
impl Weight for f64 {
    fn of(chance: &RBig) -> Self {
        chance.float()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn float(&self) -> f64 {
        *self
    }
}

/// No weight, for when only what can happen matters.
impl Weight for () {
    fn of(_: &RBig) {}

    fn add(&mut self, (): &Self) {}

    fn times(&self, (): &Self) {}

    fn float(&self) -> f64 {
        0.0
    }
}
