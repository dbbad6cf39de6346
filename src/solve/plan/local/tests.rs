//! Holds the local search alone to the exact one, which on small routes never leaves it a turn.

use serde_json::{Value, json};

use super::*;
use crate::limits;
use crate::model::Scenario;
use crate::solve::plan::problem::groups_of;
use crate::solve::plan::result::{PlanResult, SurvivingOrder};
use crate::solve::plan::{begin_plain, begin_scripted, check, plan};

/// A dozen steps with any of the things that a tour must mind.
fn route(rng: &mut Rng) -> Value {
    let mut steps = Vec::new();
    for index in 0..12 {
        let mut step = match rng.u8(..12) {
            0 => json!({ "gain_attack": rng.u8(1..4) }),
            1 => json!({ "gives": "key" }),
            2 => json!({ "takes": "key" }),
            3 => json!({ "takes": "gold: 2", "gain_defense": 1, "times": 2 }),
            4..=6 => json!({ "heal": rng.u8(5..40) }),
            _ => json!({ "hp": rng.u8(4..20), "attack": rng.u8(2..8), "defense": rng.u8(..4), "gives": "gold" }),
        };
        step["name"] = index.to_string().into();
        match rng.u8(..8) {
            0 if index > 0 => step["after"] = rng.u8(..index).into(),
            1..=5 if index > 0 => step["after_any"] = json!([rng.u8(..index), rng.u8(..12)]),
            _ => {}
        }
        step["optional"] = (rng.u8(..8) > 0).into();
        steps.push(step);
    }
    if rng.u8(..4) > 0 {
        steps.push(json!({ "hp": 20, "attack": 6, "goal": true, "after_any": [rng.u8(6..12), rng.u8(6..12)] }));
    }
    let mut hero = json!({ "max_hp": "unlimited", "hp": rng.u8(20..70), "attack": 4, "defense": 1 });
    match rng.u8(..8) {
        0 => hero["max_hp"] = 70.into(),
        1 => hero["regen"] = json!({ "amount": 1, "every": 2 }),
        2 => hero["potions"] = json!({ "count": 1, "heal": 20, "drink_at": 10 }),
        3 => hero["on_start"] = "hero.shield = hero.attack".into(),
        4 => hero["on_turn"] = "if hero.hp < 25 { hit 2 }".into(),
        _ => {}
    }
    json!({ "hero": hero, "step": steps })
}

/// The best HP of a few runs. Each order that they give must replay.
fn search_locally(scenario: &Scenario) -> Result<Option<i64>> {
    let control = &Control::new();
    let begin = if scenario.is_plain() { begin_plain } else { begin_scripted };
    let route = begin(&mut PlanResult::new(scenario), scenario, control)?;
    let groups = groups_of(&route, control)?;
    let problem = OrderProblem::new(&route, &groups, Goal::Best.polls_for_a_survey(), control)?;
    let budget = MemoryBudget::new(limits::STATES, scenario.occurrences());
    let Some(mut search) = LocalSearch::new(&problem, budget, 0, Goal::Best, control)? else { return Ok(None) };
    for _ in 0..3 {
        search.next_run()?;
        if let Some(best) = search.elites.best() {
            check(&SurvivingOrder { steps: groups.steps_of(&best.order, &route), hp: best.hp }, &route, control)?;
        }
    }
    Ok(search.elites.best().map(|best| best.hp))
}

#[test]
fn it_gives_valid_orders_and_nearly_always_the_best() {
    let (mut survivable, mut reached) = (0, 0);
    for seed in 0..150 {
        let text = route(&mut Rng::with_seed(seed)).to_string();
        let scenario = Scenario::from_json(&text).unwrap();
        let best = plan(&scenario, Goal::Best, &Control::new()).unwrap().hp();
        let found = search_locally(&scenario).unwrap_or_else(|error| panic!("{error}: {text}"));
        assert!(found <= best, "{found:?} is above {best:?}: {text}");
        survivable += usize::from(best.is_some());
        reached += usize::from(best.is_some() && found == best);
    }
    assert!(survivable >= 100 && 100 * reached >= 95 * survivable, "it reached the best in {reached} of {survivable}");
}
