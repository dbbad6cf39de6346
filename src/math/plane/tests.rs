//! Planes against a plain map from pairs to weights.

use std::collections::BTreeMap;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Axis, Plane, Shifts};
use crate::control::Control;
use crate::math::{Distribution, Interval, Mass, Workspace};

type Pairs = BTreeMap<[i64; 2], f64>;

/// Wide enough for rows of several blocks of vectors.
const BOUNDS: Interval = Interval { low: 0, high: 90 };

fn shifted(pairs: &Pairs, axis: usize, roll: &[(i64, f64)]) -> Pairs {
    let mut after = Pairs::new();
    for (&pair, weight) in pairs {
        for (shift, chance) in roll {
            let mut moved = pair;
            moved[axis] = (pair[axis] + shift).clamp(BOUNDS.low, BOUNDS.high);
            *after.entry(moved).or_default() += weight * chance;
        }
    }
    after
}

fn roll() -> impl Strategy<Value = Distribution> {
    let values = prop_oneof![btree_set(-30..40i64, 1..7), btree_set(-100..150i64, 66..70)];
    let points = values.prop_map(|values| {
        Distribution::from_points(values.iter().map(|&value| (value, 1.0 / values.len() as f64)).collect())
    });
    let run_or_miss = (-40..5i64, 24..70i64).prop_map(|(low, count)| {
        let (run, miss) = (Distribution::uniform(low, low + count).unwrap(), Distribution::point(0));
        Distribution::mix([(&run, 0.75), (&miss, 0.25)]).unwrap()
    });
    prop_oneof![points, run_or_miss]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shifting_a_part_and_merging_it_back_matches_single_pairs(changes in vec((0..2usize, roll(), 0..120i64), 1..6)) {
        let workspace = &mut Workspace::new(&Control::new());
        let mut plane = Plane::of_mass(&Mass::point(20, 1.0));
        let mut pairs = Pairs::from([([20, 0], 1.0)]);
        for (index, roll, last_moved) in changes {
            let axis = [Axis::First, Axis::Second][index];
            let count = plane.values(axis).partition_point(|&value| value <= last_moved);
            if count == 0 {
                continue;
            }
            let mut part = plane.split_off_lowest(axis, count, workspace).unwrap();
            part.shift(axis, &Shifts::new(&roll), BOUNDS, workspace).unwrap();
            plane.merge(part, workspace).unwrap();

            let (moved, kept): (Pairs, Pairs) = pairs.into_iter().partition(|(pair, _)| pair[index] <= last_moved);
            pairs = shifted(&moved, index, &roll.values());
            for (pair, weight) in kept {
                *pairs.entry(pair).or_default() += weight;
            }
        }
        prop_assert_eq!(plane.points().count(), pairs.len());
        for (first, second, weight) in plane.points() {
            prop_assert!((weight / pairs[&[first, second]] - 1.0).abs() < 1e-12);
        }
    }
}
