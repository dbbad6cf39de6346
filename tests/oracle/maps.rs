//! Holds `plan` to trying every order where steps have several ways in or a goal, and to a walker on drawn maps.

use onehp::Min;
use serde_json::{Value, json};

use crate::ensure;
use crate::harness::{Checked, Rng, hold, load};
use crate::orders::{self, Orders};
use crate::plan::{any_route, check, tower};
use crate::sheet::steps;

/// Gives some steps `after_any`, which may make cycles, and mostly one of them `goal`.
pub fn with_ways(rng: &mut Rng, mut scenario: Value) -> Value {
    let steps = scenario["step"].as_array_mut().expect("steps");
    for (index, step) in steps.iter_mut().enumerate() {
        if step["name"].is_null() {
            step["name"] = format!("n{index}").into();
        }
    }
    let names: Vec<_> = steps.iter().map(|step| step["name"].clone()).collect();
    for (index, step) in steps.iter_mut().enumerate().skip(1) {
        if rng.percent(60) {
            let mut openers = vec![rng.pick(&names[..index])];
            openers.extend((0..rng.int(0, 2)).map(|_| rng.pick(&names)));
            step["after_any"] = openers.into();
            if rng.percent(80) {
                step.as_object_mut().expect("a step").shift_remove("after");
            }
        }
        if rng.percent(15) {
            step["optional"] = rng.percent(50).into();
        }
    }
    if rng.percent(75) {
        let goal = if rng.percent(70) { steps.len() - 1 } else { rng.int(1, steps.len() as i64) as usize - 1 };
        steps[goal]["goal"] = true.into();
        steps[goal]["optional"] = false.into();
    }
    scenario
}

/// One or two small floors, with about a dozen tiles.
fn floors(rng: &mut Rng, tiles: &[char]) -> Value {
    let count = rng.int(1, 2) as usize;
    let (rows, columns) = if count == 1 { (rng.int(2, 4) as usize, 5) } else { (rng.int(2, 3) as usize, 4) };
    let mut cell = |_| if rng.percent(55) { rng.pick(tiles) } else { rng.pick(&['#', '#', ' ', '.', '.', '.']) };
    let mut cells: Vec<char> = (0..count * rows * columns).map(&mut cell).collect();
    let mut musts = vec![(0, '@'), (count - 1, 'G')];
    musts.extend([(0, '>'), (1, '<')].into_iter().filter(|_| count == 2));
    for (floor, must) in musts {
        let free: Vec<_> =
            (0..rows * columns).filter(|cell| !"@G<>".contains(cells[floor * rows * columns + cell])).collect();
        cells[floor * rows * columns + rng.pick(&free)] = must;
    }
    // A wall at the end keeps a row from being blank.
    let row = |cells: &[char]| String::from_iter(cells) + "#\n";
    cells.chunks(rows * columns).map(|floor| floor.chunks(columns).map(row).collect::<String>()).collect()
}

/// A map with monsters, doors, gems and a shop, some of which wait for others too.
pub fn drawn(rng: &mut Rng) -> Value {
    let mut steps = vec![
        json!({ "name": "slime", "tile": "s", "hp": rng.int(4, 14), "attack": rng.int(2, 6) }),
        json!({ "name": "bat", "tile": "b", "hp": rng.int(6, 20), "attack": rng.int(3, 8), "defense": rng.int(0, 4) }),
        json!({ "name": "door", "tile": "D", "takes": { "key": 1 } }),
        json!({ "name": "key", "tile": "k", "gives": { "key": 1 } }),
        json!({ "name": "potion", "tile": "!", "heal": rng.int(5, 25) }),
        json!({ "name": "gem", "tile": "*", rng.pick(&["gain_attack", "gain_defense"]): rng.int(1, 2) }),
        json!({ "name": "shop", "tile": "$", "times": rng.int(1, 2), "takes": { "gold": 2 }, "gain_attack": 1 }),
        json!({ "name": "tip", "gives": { "gold": rng.int(1, 2), "key": rng.int(0, 1) } }),
        json!({ "name": "boss", "tile": "G", "hp": rng.int(8, 25), "attack": rng.int(3, 8), "goal": true }),
    ];
    if rng.percent(50) {
        steps[1]["gives"] = json!({ "gold": 2 });
    }
    let names: Vec<_> = steps.iter().map(|step| step["name"].clone()).collect();
    for (index, step) in steps.iter_mut().enumerate().skip(1) {
        match rng.int(0, 19) {
            0 => step["after"] = rng.pick(&names[..index]),
            1 | 2 => step["after_any"] = json!([rng.pick(&names), rng.pick(&names)]),
            3 => step["optional"] = false.into(),
            _ => {}
        }
    }
    let hp = rng.int(15, 60);
    let max_hp = rng.pick(&[json!(hp), json!("unlimited"), json!("unlimited")]);
    let hero = json!({ "max_hp": max_hp, "hp": hp, "attack": rng.int(4, 6), "defense": 1 });
    json!({ "map": floors(rng, &['s', 's', 'b', 'b', 'D', 'D', 'k', '!', '!', '*', '$']), "hero": hero, "step": steps })
}

/// A map whose goal is walled in must be refused, and any other is held to `check`.
pub fn check_map(scenario: &Value, check: impl Fn(&Value) -> Checked) -> Checked {
    if Orders::new(scenario).has_a_way_to_the_goal() {
        return check(scenario);
    }
    let refusal = format!("{:?}", load(scenario));
    ensure!(refusal.contains("cannot be reached"), "the goal is walled in, yet: {refusal}");
    Ok(())
}

#[test]
fn several_ways_in_with_every_key() {
    let make = |rng: &mut Rng| {
        let route = any_route(rng);
        with_ways(rng, route)
    };
    hold(1200, make, check);
}

#[test]
fn several_ways_in_among_gems_and_guards() {
    let make = |rng: &mut Rng| {
        let route = tower(rng);
        with_ways(rng, route)
    };
    hold(1200, make, check);
}

/// Each step does one thing, so that it gets a role, and what must be taken often lies behind what need not be.
#[test]
fn several_ways_in_among_simple_steps() {
    let simple_step = |rng: &mut Rng| {
        let (key, value): (_, Value) = match rng.int(0, 9) {
            0..=2 => ("damage", rng.int(0, 7).into()),
            3..=5 => ("heal", rng.int(0, 7).into()),
            6 => ("gives", "key".into()),
            7 => ("takes", "key".into()),
            8 => ("gain_defense", 1.into()),
            _ => ("attack", rng.int(1, 7).into()),
        };
        json!({ key: value, "times": rng.pick(&[1, 1, 1, 2]), "optional": rng.percent(55) })
    };
    let make = |rng: &mut Rng| {
        let max_hp = if rng.percent(70) { json!(12) } else { json!("unlimited") };
        let hero = json!({ "max_hp": max_hp, "hp": rng.int(4, 12) });
        let steps: Vec<_> = (0..rng.int(3, 6)).map(|_| simple_step(rng)).collect();
        with_ways(rng, json!({ "hero": hero, "step": steps }))
    };
    hold(2000, make, check);
}

#[test]
fn drawn_maps() {
    hold(500, drawn, |scenario| check_map(scenario, check));
}

#[test]
fn a_map_reads_back_from_its_steps_and_its_plan_runs() {
    let check = |scenario: &Value| {
        let map = load(scenario)?;
        let plan = map.plan()?;
        let as_steps = onehp::Scenario::from_toml(&map.to_toml())?.plan()?;
        ensure!(as_steps.hp() == plan.hp(), "{as_steps:?} is not {plan:?}");
        let run = plan.scenario()?.map(|planned| planned.run()).transpose()?;
        ensure!(run.as_ref().and_then(onehp::Run::hp) == plan.hp(), "{run:?} is not {plan:?}");
        let again = plan.scenario()?.map(|planned| planned.plan()).transpose()?;
        ensure!(again.as_ref().and_then(onehp::Plan::hp) == plan.hp(), "{again:?} goes through a wall of {plan:?}");
        Ok(())
    };
    hold(100, drawn, |scenario| check_map(scenario, check));
}

#[test]
fn the_least_hp_on_a_map() {
    let check = |scenario: &Value| {
        let least = load(scenario)?.min(&Min::new("hp").any_order(true).range(1..=60))?;
        let survives = |hp: i64| {
            let mut scenario = scenario.clone();
            scenario["hero"]["hp"] = hp.into();
            orders::best(&scenario).map(|best| best.is_some())
        };
        let value = least.value().unwrap_or(61);
        let is_right = (value == 61 || survives(value)?) && (value == 1 || !survives(value - 1)?);
        ensure!(least.proved() && is_right, "{least:?}");
        Ok(())
    };
    hold(60, drawn, |scenario| check_map(scenario, check));
}

#[test]
fn the_maps_are_worth_planning() {
    let (mut walled_in, mut hopeless, mut long) = (0, 0, 0);
    for seed in 0..200 {
        let scenario = drawn(&mut Rng::new(seed));
        match load(&scenario).map(|map| map.plan().expect("a plan").order().map(<[_]>::len)) {
            Err(_) => walled_in += 1,
            Ok(None) => hopeless += 1,
            Ok(Some(length)) => long += usize::from(length > steps(&scenario).len() / 2),
        }
    }
    assert!(walled_in >= 10 && hopeless >= 10 && long >= 20, "{walled_in} {hopeless} {long}");
}
