//! Holds `measure` to the oracle.

use onehp::Control;
use serde_json::Value;

use super::compare::{ERROR, as_json, same_distribution, same_endings, same_mean, showing};
use super::make;
use super::solve::{self, Truth};
use crate::ensure;
use crate::harness::{Checked, Rng, hold_asking, load};
use crate::mend::without_slips;

/// A percentile is a value with at most its share of the survivors below it, and at least that share up to it.
fn same_percentiles(measure: &Value, truth: &Truth) -> Checked {
    for (name, share) in [("p10", 0.1), ("median", 0.5), ("p90", 0.9)] {
        let right = match (measure[name].as_i64(), truth.survival) {
            (Some(found), Some(survival)) => {
                let below =
                    |end: i64| truth.distribution.range(..end).map(|(_, chance)| chance).sum::<f64>() / survival;
                truth.distribution.contains_key(&found)
                    && below(found) <= share + ERROR
                    && below(found + 1) >= share - ERROR
            }
            (found, survival) => found.is_none() && survival.is_none(),
        };
        ensure!(right, "{name} is not {}", measure[name]);
    }
    Ok(())
}

pub fn check(scenario: &Value, amount: &str) -> Checked {
    let truth = solve::measure(scenario, amount)?;
    let run = load(scenario)?.measure(amount, &Control::new())?;
    let measure = &as_json(&run)["measure"];
    let checked = same_endings(&run, &truth)
        .and_then(|()| same_mean(measure["mean"].as_f64(), &truth))
        .and_then(|()| same_distribution(&measure["distribution"], &truth))
        .and_then(|()| same_percentiles(measure, &truth));
    showing(&run, &truth, checked)
}

#[test]
fn amounts_of_the_final_state() {
    let make = |rng: &mut Rng| {
        let scenario = std::iter::repeat_with(|| make::any(rng)).find_map(without_slips).expect("there is no end");
        let amount = make::final_amount(rng, &scenario);
        // A measure is rounded down, and may be below 0.
        let forms = [amount.clone(), amount.clone(), format!("({amount}) * 2 / 3"), format!("2 - ({amount})")];
        (scenario, rng.pick(&forms))
    };
    hold_asking(500, make, |scenario, amount| check(scenario, amount));
}

#[test]
fn the_time_of_a_fight_and_the_monsters_at_its_end() {
    hold_asking(400, make::about_the_last_fight, |scenario, amount| check(scenario, amount));
}
