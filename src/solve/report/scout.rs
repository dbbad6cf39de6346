//! A first look for where each goal is crossed.
//!
//! A search on its own climbs from the lowest value and bisects, in some 35 runs for a large stat.
//! Survival is smooth in most stats, so secants from the present value find all three goals in
//! about as many. They prove nothing: the searches still do that, over what range is left.

use super::{Curve, Sample, Stat};
use crate::limits;

/// It stops once a curve has this many samples.
const MOST_SAMPLES: usize = 48;
/// It looks no further than this many times the present value.
const FARTHEST: i64 = 8;

/// The values to try next.
pub(super) fn wanted(stat: &Stat, goals: &[u8], round: usize) -> Vec<i64> {
    let Curve { samples, .. } = &stat.curve;
    if !stat.is_searched() || stat.roll.is_some() || samples.len() >= MOST_SAMPLES {
        return Vec::new();
    }
    let guess = |&goal: &u8| match samples.iter().position(|sample| sample.meets(goal) != Some(false)) {
        Some(first) if samples[first].end.is_none() => None,
        Some(0) => Some((samples[0].value - stride(samples[0].value)).max(stat.floor()))
            .filter(|&lower| lower < samples[0].value),
        Some(first) => {
            let (from, to) = (samples[first - 1].value, samples[first].value);
            // Now and then a halving, in case the curve is a staircase.
            let secant = secant(samples, goal).filter(|root| (from..=to).contains(root) && round % 4 != 3);
            (to - from > 1).then(|| secant.unwrap_or(from.midpoint(to)).clamp(from + 1, to - 1))
        }
        None => {
            let top = samples[samples.len() - 1].value;
            Some(top + stride(top)).filter(|&higher| higher <= (FARTHEST * stat.now.max(5)).min(limits::AMOUNT))
        }
    };
    goals.iter().filter_map(guess).collect()
}

fn stride(value: i64) -> i64 {
    (value / 4).max(3)
}

/// Where the line through the two samples nearest to `goal` reaches it, on the scale of log odds.
fn secant(samples: &[Sample], goal: u8) -> Option<i64> {
    let wanted = (f64::from(goal) / f64::from(100 - goal)).ln();
    let miss = |sample: &Sample| {
        let run = sample.run()?;
        Some((sample.value, (run.survival / (run.death + run.stuck)).ln() - wanted)).filter(|miss| miss.1.is_finite())
    };
    let mut misses: Vec<_> = samples.iter().filter_map(miss).collect();
    misses.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    let &[(near, by), (next, next_by), ..] = &misses[..] else { return None };
    let offset = (next - near) as f64 * by / (by - next_by);
    offset.is_finite().then(|| near.saturating_add(offset.ceil() as i64))
}
