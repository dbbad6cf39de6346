//! Holds the oracle itself to answers that are known otherwise.

use serde_json::{Value, json};

use super::compare::close;
use super::{make, solve};
use crate::ensure;
use crate::harness::{Rng, hold, hold_asking};
use crate::play::as_listed;

fn survival(hero: Value, steps: Value) -> f64 {
    solve::run(&json!({ "hero": hero, "step": steps })).expect("a small case").survival.unwrap_or(0.0)
}

#[test]
fn a_limit_on_rounds() {
    let hero = json!({ "max_hp": 1, "attack": 9, "hit_chance": 0.6 });
    let limit = "monster.rounds += 1; if monster.rounds == 2 { end }";
    let duel = json!([{ "hp": 1, "attack": 9, "hit_chance": 0.6, "on_second": limit }]);
    let (wins, both_miss) = (0.6, 0.4 * 0.4);
    assert!(close(survival(hero, duel), wins + both_miss * (wins + both_miss)));
}

#[test]
fn one_revive() {
    let revive = "if hero.life { hero.life = 0; hero.hp = 5 }";
    let hero = json!({ "max_hp": 10, "counters": { "life": 1 }, "on_death": revive });
    assert!(close(survival(hero, json!([{ "damage": 12 }, { "damage": "1d6" }])), 4.0 / 6.0));
}

#[test]
fn a_fireball_is_rolled_once() {
    let hero = json!({ "max_hp": 2, "move": [{ "do": "let blast = 1d6; each { hit blast }" }] });
    assert!(close(survival(hero, json!([{ "hp": 4, "count": 3, "damage": 1 }])), 0.5));
}

#[test]
fn a_retreat_brings_no_loot() {
    let hero = json!({ "max_hp": 9, "attack": 5, "hit_chance": 0.25, "on_hurt": "end" });
    let scenario = json!({ "hero": hero, "step": [{ "hp": 5, "attack": 1, "gives": "gold: 8" }] });
    assert!(close(solve::measure(&scenario, "hero.gold").expect("a small case").total(), 2.0));
}

#[test]
fn a_fight_that_nobody_can_win_is_stuck() {
    let hero = json!({ "max_hp": 40, "attack": "5..7", "on_turn": "hero.hp += 40" });
    let scenario = json!({ "hero": hero, "step": [{ "hp": 40, "attack": "5..7", "on_turn": "monster.hp += 40" }] });
    let truth = solve::run(&scenario).expect("a small case");
    assert!(truth.is_endless && truth.outcome() == onehp::Outcome::Stuck, "{truth:?}");
}

#[test]
fn a_cooldown_is_best_spent_on_the_two_hardest_blows() {
    let cooldown =
        json!({ "at": 0, "every": 1, "until": 50, "optional": true, "takes": "charge", "reduce": "30%", "lasts": 20 });
    let mut steps = vec![cooldown];
    steps.extend([(10, 60), (20, 90), (35, 90), (50, 40)].map(|(at, damage)| json!({ "at": at, "damage": damage })));
    let scenario = json!({ "hero": { "max_hp": 230, "counters": { "charge": 1 } }, "step": steps });
    assert_eq!(solve::best(&scenario, "hero.hp").expect("a small case"), f64::from(230 - 60 - 63 - 63 - 40));
}

#[test]
fn each_rule_of_parties_in_a_small_case() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../../data/party-rules.json")).expect("JSON");
    for case in cases {
        let truth = solve::run(&case["scenario"]).expect("a small case");
        let figures =
            json!({ "survival": truth.survival, "mean_hp": truth.mean(), "nobody_falls": truth.nobody_falls });
        for (name, answer) in case["answer"].as_object().expect("figures") {
            let found = figures[name].as_f64().unwrap_or(0.0);
            assert!(close(found, answer.as_f64().expect("a figure")), "{}: {name} is {found}", case["name"]);
        }
    }
}

#[test]
fn both_oracles_agree_on_plain_scenarios() {
    let make = |rng: &mut Rng| {
        let has_chance = rng.percent(50);
        make::plain(rng, &[], has_chance)
    };
    hold(400, make, |scenario| {
        let (truth, ending) = (solve::run(scenario)?, as_listed::<f64>(scenario)?);
        let mean_hp = ending.survival.map(|_| ending.mean_hp);
        let pairs = [(truth.survival, ending.survival), (truth.death, ending.death), (truth.stuck, ending.stuck)];
        for (ours, theirs) in pairs.into_iter().chain([(truth.mean(), mean_hp)]) {
            let near = |(ours, theirs): (f64, f64)| close(ours, theirs) || (ours - theirs).abs() <= ending.slack;
            ensure!(ours == theirs || ours.zip(theirs).is_some_and(near), "{truth:?} is not {ending:?}");
        }
        Ok(())
    });
}

/// The solvers of `solve` share only the graph, so each checks the others.
#[test]
fn best_play_is_as_good_as_any_and_no_better_without_choices() {
    let make = |rng: &mut Rng| {
        let scenario = make::any(rng);
        let amount = make::final_amount(rng, &scenario);
        (scenario, amount)
    };
    hold_asking(150, make, |scenario, amount| {
        let (truth, best) = (solve::measure(scenario, amount)?, solve::best(scenario, amount)?);
        let has_choices = scenario["hero"].get("move").is_some() || scenario.to_string().contains("optional");
        ensure!(close(best, truth.total()) || (has_choices && best > truth.total()), "{best} is best, for {truth:?}");
        let (is_certain, is_sure_as_written) =
            (solve::can_be_certain(scenario)?, truth.death.or(truth.stuck).is_none());
        ensure!(is_certain == is_sure_as_written || (has_choices && is_certain), "certainty is wrong, for {truth:?}");
        Ok(())
    });
}
