//! Exact numbers and probability distributions. Nothing here knows a game rule.
//!
//! | Type | What it is | Example |
//! | --- | --- | --- |
//! | [`Rational`] | An exact number. | `1.15`, `1000/17` |
//! | [`Fraction`] | An exact number that fits in two words. | `115/100` |
//! | [`Chance`] | The probability of yes, and that of no. | Whether a blow lands |
//! | [`Distribution`] | The values of a roll, with their probabilities. | The damage `2d6+3` |
//! | [`Dice`] | Dice with their suffixes. | `4d6kh3` |
//! | [`Mass`] | Probability spread over whole numbers, to be moved about. | The hero's HP so far |
//! | [`Kernel`] | A roll, prepared to be added to a mass. | "Lose `2d6+3`" |
//! | [`Profile`] | The mean and the quantiles of several masses. | The final HP |
//! | [`Plane`] | Probability spread over pairs of whole numbers. | The HP of the hero and of a monster |
//! | [`RangeSet`] | A set of whole numbers, without weights. | The HP that the hero can have |
//! | [`RollTable`] | A distribution, prepared to be drawn from. | The damage of a blow |
//! | [`Histogram`] | How often each value has come up in a sample. | The final HP of 1,000 runs |
//! | [`Workspace`] | The work meter and the reusable memory of one calculation. | |
//!
//! A *weight* is the probability of one value. Weights need not add up to 1, because a part of a
//! distribution is held in the same way as the whole.
//!
//! # How they fit together
//!
//! A hero with 10 HP takes `1..2` damage twice:
//!
//! ```text
//! damage = Distribution::uniform(1, 2)                  1: ½    2: ½
//! kernel = Kernel::new(damage.subtracted_from(0), 0)   -2: ½   -1: ½
//! hp     = Mass::point(10, 1)                          10: 1
//! hp     = hp.convolve(kernel)                          8: ½    9: ½
//! hp     = hp.convolve(kernel)                          6: ¼    7: ½    8: ¼
//! ```
//!
//! To *convolve* is to find the distribution of the sum of two independent values. Nearly all the
//! time of a large calculation goes there, in the loops of [`vector`].
//!
//! # Why both `Distribution` and `Mass`
//!
//! A distribution describes a roll and is made once. It knows exactly which values can happen, even
//! those too unlikely for a float, and it holds `1..1000000` in four numbers.
//!
//! A mass is the state of a calculation and changes at every blow. It holds plain arrays of floats,
//! which suit vector instructions. In return it cannot tell an impossible value from one whose
//! weight has underflowed or has been trimmed away.

mod chance;
mod components;
mod confidence;
mod convolution;
mod dice;
mod dice_cache;
mod distribution;
mod fraction;

mod histogram;
mod kernel;
mod mass;
mod plane;
mod power;
mod profile;
mod range_set;
mod rational;
mod roll_sums;
mod roll_table;
mod tail;
mod value_range;
mod vector;
mod workspace;

pub use chance::Chance;
pub use components::Components;
pub use confidence::{chance_interval, margin_of_mean};
pub use dice::{Dice, Selection, Suffix};
pub use dice_cache::DiceCache;
pub use distribution::Distribution;
pub use fraction::{Exactly, Fraction, Number};

pub use histogram::Histogram;
pub use kernel::Kernel;
pub use mass::Mass;
pub use plane::{Axis, Plane, Shifts};
pub use power::{NoPower, POWER_DECIMALS};
pub use profile::Profile;
pub use range_set::{Interval, RangeSet};
pub use rational::Rational;
pub use roll_table::RollTable;
pub use workspace::Workspace;

#[cfg(test)]
mod tests;
