//! Holds the search for a schedule to trying every one.

use onehp::{Control, Scenario};
use serde_json::{Value, json};

use crate::ensure;
use crate::harness::{Checked, Rng, hold, load};

/// An ability can be used at these times.
const SLOTS: [i64; 5] = [0, 3, 6, 9, 12];

/// Two abilities against three heavy blows.
fn timeline(rng: &mut Rng) -> Value {
    let ability = |rng: &mut Rng, name: &str| {
        let mut step = match rng.int(0, 4) {
            0 => json!({ "heal": rng.int(20, 60) }),
            1 => json!({ "gain_shield": rng.int(10, 40) }),
            2 => json!({ "do": "hero.shield += 30 for 4" }),
            _ => json!({ "reduce": format!("{}%", rng.int(20, 60)), "lasts": rng.int(2, 7) }),
        };
        let times = json!({ "name": name, "at": 0, "every": 3, "times": SLOTS.len(), "optional": true });
        step.as_object_mut().unwrap().extend(times.as_object().unwrap().clone());
        step["cooldown"] = rng.int(7, 16).into();
        step
    };
    let mut steps =
        vec![ability(rng, "A"), ability(rng, "B"), json!({ "at": 2, "every": 2, "times": 6, "heal": "5..15" })];
    for _ in 0..3 {
        let least = rng.int(30, 60);
        steps.push(json!({ "at": rng.int(0, 14), "damage": format!("{least}..{}", least + rng.int(0, 40)) }));
    }
    json!({ "hero": { "max_hp": rng.int(70, 130) }, "step": steps })
}

/// Each list of steps that takes `ability` at some times that its cooldown allows.
fn uses_of(ability: &Value) -> Vec<Vec<Value>> {
    let mut once = ability.clone();
    once.as_object_mut().unwrap().retain(|key, _| !["every", "times", "cooldown", "optional"].contains(&key.as_str()));
    let mut all: Vec<Vec<Value>> = vec![Vec::new()];
    for at in SLOTS {
        once["at"] = at.into();
        let is_ready = |uses: &&Vec<Value>| {
            uses.last().is_none_or(|last| at - last["at"].as_i64().unwrap() >= ability["cooldown"].as_i64().unwrap())
        };
        let longer: Vec<_> = all.iter().filter(is_ready).map(|uses| [&uses[..], &[once.clone()]].concat()).collect();
        all.extend(longer);
    }
    all
}

fn check(scenario: &Value) -> Checked {
    let steps = scenario["step"].as_array().unwrap();
    let mut highest = 0.0_f64;
    for first in uses_of(&steps[0]) {
        for second in uses_of(&steps[1]) {
            let scheduled = json!({ "hero": scenario["hero"], "step": ([&first[..], &second, &steps[2..]].concat()) });
            highest = highest.max(load(&scheduled)?.run()?.survival());
        }
    }
    // With a seed it searches at once.
    let best = load(scenario)?.best(&Control::new().seed(0).runs(2000))?;
    let found = Scenario::from_toml(&best.advised_scenario().to_toml())?.run()?.survival();
    ensure!(found <= highest + 1e-9, "{:?} gives {found}, and no schedule more than {highest}", best.advice());
    ensure!(found >= highest - 0.02, "{:?} gives {found}, and the best schedule {highest}", best.advice());
    Ok(())
}

#[test]
fn the_schedule_is_as_good_as_any() {
    hold(25, timeline, check);
}
