//! Holds `plan` and `min` in any order to trying every order of a route with scripts.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::flow::Play;
use super::make::{self, Style};
use super::min::Question;
use super::rules::Rules;
use super::state::{Phase, State};
use crate::harness::{Checked, Fault, Rng, hold, hold_asking};
use crate::maps::{check_map, drawn, with_ways};
use crate::orders::{Orders, Player};
use crate::plan::check_by;

/// Its rules are those of the scenario with each step once.
struct Scripted<'a>(Rules<'a>);

impl Player for Scripted<'_> {
    type State = State;
    type Key = State;

    fn start(&self) -> Option<State> {
        Some(self.0.start()).filter(|state| !state.is_lost())
    }

    fn take(&self, state: &State, step: usize) -> Checked<Option<State>> {
        self.0.rest();
        let mut state = State { stop: step, ..state.clone() };
        let mut seen = FxHashSet::default();
        while (state.phase, state.done) != (Phase::Before, 1) {
            if state.phase == Phase::Stuck || !seen.insert(state.clone()) {
                return Ok(None);
            }
            let fates = self.0.choices(&state, Play::AsWritten).remove(0).0;
            if self.0.is_tired() || fates.len() != 1 {
                return Err(Fault::TooLarge);
            }
            (state, _) = fates.into_iter().next().expect("one fate");
            if state.is_lost() {
                return Ok(None);
            }
        }
        Ok(Some(State { stop: 0, done: 0, ..state }))
    }

    fn key(state: &State) -> State {
        state.clone()
    }

    fn hp(state: &State) -> i64 {
        state.heroes[0].hp
    }
}

pub fn without(mut scenario: Value, key: &str) -> Value {
    for step in scenario["step"].as_array_mut().expect("steps") {
        step.as_object_mut().expect("a step").shift_remove(key);
    }
    scenario
}

/// The scenario as [`Scripted`] reads it. A cap that is out of reach stands for none.
fn each_step_once(scenario: &Value) -> Value {
    let mut scenario = without(scenario.clone(), "times");
    let hero = make::named_hero(&mut scenario);
    if hero["max_hp"] == "unlimited" {
        hero["max_hp"] = 1_000_000.into();
    }
    scenario
}

pub fn check(scenario: &Value) -> Checked {
    check_by(&Scripted(Rules::new(&each_step_once(scenario))), scenario)
}

fn any_route(rng: &mut Rng) -> Value {
    let style = Style { has_choices: rng.percent(40), ..Style::default() };
    let scenario = without(make::scripted(rng, style), "while");
    if rng.percent(50) { with_ways(rng, scenario) } else { scenario }
}

/// A key of the hero's or of one step of a drawn map, by its index, such as real towers have. Most keep the
/// shortcuts that a survey allows, and each of the others must switch some off.
const SPECIAL_RULES: [(Option<usize>, &str, &str); 22] = [
    (None, "on_start", "hero.shield = hero.ward"),
    (None, "on_start", "hero.shield = hero.ward"),
    (None, "on_start", "hero.shield += hero.ward"),
    (None, "on_hit", "hero.hp += 1"),
    (None, "on_turn", "if hero.hp < 12 { hit 3 }"),
    (None, "on_death", "if hero.ward > 0 { hero.ward -= 1; hero.hp = 9 }"),
    (Some(0), "on_start", "hit hero.defense"),
    (Some(0), "on_death", "hero.ward += 1"),
    (Some(0), "on_hurt", "if monster.hp < 3 { end }"),
    (Some(1), "on_start", "hero.hp -= hero.hp / 4"),
    (Some(1), "attack", "3 + 2 * hero.ward"),
    (Some(1), "defense", "hero.attack - 2"),
    (Some(1), "on_turn", "monster.hp += 2"),
    (Some(2), "damage", "3"),
    (Some(2), "takes", "key: 1 + hero.bought"),
    (Some(3), "do", "hero.hp += 4; hit 4"),
    (Some(3), "gain_shield", "2"),
    (Some(4), "heal", "5 + 6 * hero.ward"),
    (Some(4), "heal", "20 - 3 * hero.gold"),
    (Some(5), "gain_attack", "1 + hero.bought"),
    (Some(5), "gain_max_hp", "5"),
    (Some(8), "hp", "4 * hero.attack"),
];

fn drawn_with_special_rules(rng: &mut Rng) -> Value {
    let mut scenario = drawn(rng);
    scenario["hero"]["counters"] = json!({ "gold": rng.int(0, 3), "ward": rng.int(0, 1) });
    scenario["step"][5]["gives"] = json!({ "ward": rng.int(0, 2) });
    scenario["step"][6]["takes"] = json!({ "gold": "1 + hero.bought" });
    scenario["step"][6]["gives"] = json!({ "bought": 1 });
    for _ in 0..rng.int(0, 3) {
        let (step, key, value) = rng.pick(&SPECIAL_RULES);
        let owner = if let Some(step) = step { &mut scenario["step"][step] } else { &mut scenario["hero"] };
        owner[key] = match value.split_once(": ") {
            Some((item, count)) => json!({ item: count }),
            None => value.into(),
        };
    }
    scenario
}

#[test]
fn routes_with_any_script() {
    hold(800, any_route, check);
}

#[test]
fn maps_with_wards_rising_prices_and_special_rules() {
    hold(400, drawn_with_special_rules, |scenario| check_map(scenario, check));
}

#[test]
fn least_values_in_any_order() {
    let make = |rng: &mut Rng| {
        let mut scenario = any_route(rng);
        let question = Question::about(rng, &mut scenario, false);
        (scenario, question)
    };
    hold_asking(100, make, |scenario, question| {
        let survives = |scenario: &Value| {
            let each_once = each_step_once(scenario);
            Ok(Orders::new(scenario).best(&Scripted(Rules::new(&each_once)))?.is_some())
        };
        question.check(scenario, &question.query().any_order(true), &question.passing(scenario, survives)?)
    });
}
