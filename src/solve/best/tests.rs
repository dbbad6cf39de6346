//! Planes against slices, which the oracle holds to the rules.

use fastrand::Rng;

use super::optimum::Optimum;
use super::planes;
use super::space::Exploration;
use crate::control::Control;
use crate::model::Scenario;
use crate::rules::Order;
use crate::rules::program::{Measure, Program};
use crate::rules::referee::Style;

const MOVES: [&str; 8] = [
    "{ needs = 'hero.mp', do = 'hero.mp -= 1; hero.hp += 2d3' }",
    "{ needs = 'hero.mp >= 2', do = 'hero.mp -= 2; hit 3..7' }",
    "{ needs = 'hero.mp and hero.hp > 3', time = 0, do = 'hero.mp -= 1; hero.hp -= 2; hit 2' }",
    "{ needs = 'hero.mp', do = 'hero.mp = 0; if d2 == 1 { monster.hp = 1 } else { hero.hp = 2 }' }",
    "{ needs = 'monster.hp <= 6', do = 'hit hero.hp / 3 + 1' }",
    "{ needs = 'hero.mp', do = 'hero.mp -= 1; hero.shield += 4; monster.next += 1' }",
    "{ name = 'attack', do = 'hit d4' }",
    "{ needs = 'hero.mp', do = 'hero.mp -= 1; end' }",
];
const STEPS: [&str; 6] = [
    "{ hp = '6..9', damage = 'd4' }",
    "{ hp = 5, count = 2, damage = '1..2', heal = 3 }",
    "{ hp = 12, damage = 'd3', hit_chance = '50%' }",
    "{ optional = true, times = 2, damage = 'd3', gives = 'mp' }",
    "{ optional = true, takes = 'mp', heal = 'd6' }",
    "{ damage = '2d4' }",
];

fn scenario(rng: &mut Rng) -> String {
    let moves = rng.choose_multiple(MOVES, 3).join(", ");
    let steps = rng.choose_multiple(STEPS, 2).join(", ");
    let (max_hp, mp) = (rng.u8(3..30), rng.u8(0..4));
    format!(
        "hero = {{ max_hp = {max_hp}, attack = '1..3', counters = {{ mp = {mp} }}, move = [{moves}] }}\nstep = [{steps}]"
    )
}

#[test]
fn planes_give_what_slices_do() {
    let (rng, control) = (&mut Rng::with_seed(1), &Control::new());
    // How many have the value 0, 1, and any other.
    let mut compared = [0; 3];
    for _ in 0..400 {
        let text = scenario(rng);
        let Ok(scenario) = Scenario::from_toml(&text) else { continue };
        let amount = scenario.final_amount("hero.hp + hero.mp").unwrap();
        let goal = rng.bool().then_some(&amount);
        let program = &Program::compile(&scenario, Order::Listed, goal.map(Measure::of_survivors), control).unwrap();
        let Ok(found) = planes::value(program, goal, control) else { continue };
        let exploration = Exploration::start(program, Style::Chosen, control).unwrap().unwrap();
        let expected = Optimum::by_slices(exploration, goal).unwrap().value;
        let is_as_certain = goal.is_some() || (found == 1.0) == (expected == 1.0);
        assert!((found - expected).abs() <= 1e-12 * expected && is_as_certain, "{found}, not {expected}:\n{text}");
        compared[[0.0, 1.0].iter().position(|&end| end == expected).unwrap_or(2)] += 1;
    }
    assert!(compared[0] >= 1 && compared[1] >= 20 && compared[2] >= 100, "{compared:?}");
}

#[test]
fn planes_refuse_a_state_that_comes_round_again() {
    let misses = "hero = { max_hp = 9, move = [{ do = 'hit d3 - 1' }] }\nstep = [{ hp = 9, damage = 'd3 - 1' }]";
    let (scenario, control) = (&Scenario::from_toml(misses).unwrap(), &Control::new());
    let program = &Program::compile(scenario, Order::Listed, None, control).unwrap();
    assert!(planes::value(program, None, control).unwrap_err().is_too_large());
}
