//! Holds `plan` to trying every order. Beside the family with every key there is one for each
//! shortcut of the planner, and for what must switch it off.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use onehp::{Control, Plan, Progress, Scenario};
use serde_json::{Value, json};

use crate::harness::{Checked, Rng, hold, hold_asking, load, stop_after};
use crate::make::Feature::{self, *};
use crate::make::{Maker, ROUTE};
use crate::orders::{Orders, Plain, Player};
use crate::play::as_listed;
use crate::{ensure, orders};

/// What must hold even of a search that was stopped.
pub fn is_honest(orders: &Orders, player: &impl Player, plan: &Plan, best: Option<i64>) -> Checked {
    let replayed = plan.order().map(|order| orders.play(player, order)).transpose()?;
    ensure!(replayed == plan.hp(), "the order ends with {replayed:?}: {plan:?}");
    ensure!(plan.bound() >= best, "the best is {best:?}, above the bound: {plan:?}");
    ensure!(!plan.proved() || (plan.hp() == best && plan.bound() == best), "the best is {best:?}, not {plan:?}");
    let order = plan.order().unwrap_or_default();
    for index in 0..order.len() {
        let shorter = [&order[..index], &order[index + 1..]].concat();
        ensure!(orders.play(player, &shorter).ok() < replayed, "{order:?} loses nothing without its step at {index}");
    }
    Ok(())
}

fn check_honesty(scenario: &Value, control: &Control) -> Checked {
    is_honest(&Orders::new(scenario), &Plain(scenario), &load(scenario)?.plan_with(control)?, orders::best(scenario)?)
}

pub fn check(scenario: &Value) -> Checked {
    check_by(&Plain(scenario), scenario)
}

pub fn check_by(player: &impl Player, scenario: &Value) -> Checked {
    let lowest_bound = Arc::new(AtomicI64::new(i64::MAX));
    let seen = lowest_bound.clone();
    let control = Control::new().on_progress(move |progress| {
        if let Progress::Plan { bound, .. } = progress {
            seen.fetch_min(bound, Ordering::Relaxed);
        }
    });
    let orders = Orders::new(scenario);
    let best = orders.best(player)?;
    let plan = load(scenario)?.plan_with(&control)?;
    ensure!(Some(lowest_bound.load(Ordering::Relaxed)) >= best, "a bound on the way was below {best:?}");
    ensure!(plan.proved(), "the search ended without a proof: {plan:?}");
    if let Some(planned) = plan.scenario()? {
        let hp = Scenario::from_toml(&planned.to_toml())?.run()?.hp();
        ensure!(hp.is_none() || hp == best, "the written order ends with {hp:?}, not {best:?}");
        let again = Scenario::from_toml(&planned.to_toml())?.plan()?.hp();
        ensure!(again <= best, "the written route can be planned to {again:?}, past {best:?}");
    }
    is_honest(&orders, player, &plan, best)
}

fn route(rng: &mut Rng, always: &[Feature], maybe: &[Feature]) -> Value {
    loop {
        let scenario = Maker::new(rng, always, &[maybe]).scenario(2, 7);
        if orders::times(&scenario).iter().sum::<i64>() <= 9 {
            return scenario;
        }
    }
}

pub fn any_route(rng: &mut Rng) -> Value {
    route(rng, &[], &[ROUTE, &[After, After, Optional, Optional]].concat())
}

/// Steps that only hurt or only heal, by at most `percent` of max HP, with totals that about balance.
fn plain(rng: &mut Rng, percent: i64) -> Value {
    let max_hp = rng.int(4, 24);
    let mut step = |_| json!({ rng.pick(&["damage", "heal"]): rng.int(0, max_hp * percent / 100) });
    let mut steps: Vec<_> = (0..8).map(&mut step).collect();
    steps.truncate(rng.int(1, 8) as usize);
    let hp = if rng.percent(30) { rng.int(1, max_hp) } else { max_hp };
    json!({ "hero": { "max_hp": max_hp, "hp": hp }, "step": steps })
}

/// Guards, gems and potions behind one another, as on the floor of a tower.
pub fn tower(rng: &mut Rng) -> Value {
    let mut steps = Vec::new();
    for index in 0..rng.int(4, 8) {
        let mut step = match rng.int(0, 7) {
            0 => json!({ "gain_attack": rng.int(1, 3) }),
            1 => json!({ "gain_defense": rng.int(1, 2) }),
            2 | 3 => json!({ "heal": rng.int(5, 45) }),
            _ => json!({ "hp": rng.int(4, 22), "attack": rng.int(2, 9), "defense": rng.int(0, 4) }),
        };
        if rng.percent(20) {
            step[rng.pick(&["heal", "gain_attack", "gain_defense", "gain_max_hp"])] = rng.int(1, 4).into();
        }
        step["name"] = format!("s{index}").into();
        if index > 0 && rng.percent(60) {
            step["after"] = format!("s{}", rng.int(0, index - 1)).into();
        }
        steps.push(step);
    }
    let hp = rng.int(25, 90);
    let max_hp = rng.pick(&[json!(hp), json!(hp), json!(hp + 20), json!("unlimited")]);
    json!({ "hero": { "max_hp": max_hp, "hp": hp, "attack": rng.int(4, 6), "defense": 1 }, "step": steps })
}

#[test]
fn routes_with_every_key() {
    hold(500, any_route, check);
}

#[test]
fn small_plain_blows_and_heals() {
    hold(200, |rng| plain(rng, 50), check);
}

#[test]
fn large_plain_blows_and_heals() {
    hold(300, |rng| plain(rng, 100), check);
}

#[test]
fn no_cap() {
    hold(200, |rng| route(rng, &[Unlimited], &[Fights, Hits, Times, Growth, Optional, After]), check);
}

#[test]
fn gems_and_guards() {
    hold(200, tower, check);
}

#[test]
fn equal_steps() {
    hold(200, |rng| route(rng, &[Times], &[After, After, Optional, Gems, Fights, Items]), check);
}

#[test]
fn optional_heals_and_gains() {
    let make = |rng: &mut Rng| {
        let mut scenario = tower(rng);
        for step in scenario["step"].as_array_mut().expect("steps") {
            step["optional"] = rng.percent(50).into();
        }
        scenario
    };
    hold(150, make, check);
}

#[test]
fn keys_and_shops() {
    hold(300, |rng| route(rng, &[Items, Optional], &[After, Gems, Fights, Times, Unlimited]), check);
}

#[test]
fn percentages_of_a_growing_max_hp() {
    hold(200, |rng| route(rng, &[Percents, Growth], &[After, Optional, Wounded, Times]), check);
}

#[test]
fn formulas_in_which_more_can_be_worse() {
    hold(200, |rng| route(rng, &[Formulas, Fights, Gems], &[After, Optional, Unlimited]), check);
}

#[test]
fn potions_shields_and_regeneration() {
    let maybe = [Potions, Shields, Regen, Fights, Gems, Growth, Intervals, Hits, After, Optional, Wounded];
    for feature in [Potions, Shields, Regen] {
        hold(150, |rng| route(rng, &[feature], &maybe), check);
    }
}

/// A blow can help, by calling for a potion or by moving the pulses, and a gain can make a blow harder.
#[test]
fn blows_that_help() {
    let make = |rng: &mut Rng| {
        let always = [rng.pick(&[Potions, Regen]), Wounded];
        let mut scenario = Maker::new(rng, &always, &[&[Optional, Shields, Potions, Regen]]).scenario(1, 3);
        let (blow, gain) = rng.pick(&[
            (json!({ "damage": "7%" }), json!({ "gain_max_hp": 12 })),
            (json!({ "attack": 1, "attack_formula": "def" }), json!({ "gain_defense": 2 })),
            (json!({ "attack": 2 }), json!({ "gain_defense": 2 })),
        ]);
        let steps = scenario["step"].as_array_mut().expect("steps");
        steps.insert(0, blow);
        steps.push(gain);
        scenario
    };
    hold(300, make, check);
}

#[test]
fn a_harmless_blow_is_kept_for_when_it_calls_for_a_potion() {
    let hero = json!({ "max_hp": 9, "hp": 1, "potions": { "count": 1, "heal": 10, "drink_at": 10 } });
    let scenario = json!({ "hero": hero, "step": [{ "damage": "10%", "times": 2 }, { "gain_max_hp": 11 }] });
    let plan = load(&scenario).expect("a scenario").plan().expect("a plan");
    assert_eq!((plan.order(), plan.hp()), (Some(&[0, 1, 0][..]), Some(20)));
}

#[test]
fn a_stopped_search_is_honest() {
    let make = |rng: &mut Rng| (rng.pick(&[tower, any_route])(rng), rng.pick(&[0, 0, 1, 2, 3, 5, 10, 40]));
    hold_asking(150, make, |scenario, &calls| check_honesty(scenario, &stop_after(calls)));
}

#[test]
fn a_search_with_little_memory_is_honest() {
    let make = |rng: &mut Rng| (rng.pick(&[tower, any_route])(rng), rng.pick(&[0, 1, 10, 30, 100, 300, 1000]));
    hold_asking(300, make, |scenario, &states| check_honesty(scenario, &Control::new().max_states(states)));
}

/// The hero ends with 1 HP if the blows are taken in triples of exactly 1000, and otherwise dies.
#[test]
fn too_little_memory_leaves_a_hard_route_unproved() {
    let blows = [283, 271, 298, 409, 293, 399, 333, 296, 431, 305, 291, 286, 414, 253, 438];
    let mut steps: Vec<_> = blows.iter().map(|blow| json!({ "damage": blow })).collect();
    steps.push(json!({ "heal": 1000, "times": 4 }));
    let scenario = load(&json!({ "hero": { "max_hp": 1001 }, "step": steps })).expect("a scenario");
    let plan_with = |states| scenario.plan_with(&Control::new().max_states(states)).expect("a plan");

    let cramped = plan_with(200);
    assert_eq!((cramped.hp(), cramped.proved(), cramped.bound()), (None, false, Some(1)));
    let roomy = plan_with(1_000_000);
    assert_eq!((roomy.hp(), roomy.proved()), (Some(1), true));
}

#[test]
fn little_memory_does_not_refuse_a_roll_that_decides_nothing() {
    let hero = json!({ "max_hp": 9, "attack": "50 + 2d6 + 1d20" });
    let scenario = json!({ "hero": hero, "step": [{ "hp": 40, "damage": 3, "first": true }] });
    let plan = load(&scenario).expect("a scenario").plan_with(&Control::new().max_states(1)).expect("a plan");
    assert_eq!(plan.hp(), Some(6));
}

#[test]
fn the_order_matters_in_these_routes() {
    for make in [any_route, tower] {
        let (mut none, mut rescued, mut bettered) = (0, 0, 0);
        for seed in 0..100 {
            let scenario = make(&mut Rng::new(seed));
            let (listed, best) =
                (as_listed::<()>(&scenario).expect("small").hp, orders::best(&scenario).expect("small"));
            none += usize::from(best.is_none());
            rescued += usize::from(listed.is_none() && best.is_some());
            bettered += usize::from(listed.is_some() && best > listed);
        }
        assert!(none >= 5 && rescued >= 10 && bettered >= 10, "{none} {rescued} {bettered}");
    }
}
