//! Writes scenarios that are large in one way, since the solvers choose their methods by size.

use serde_json::{Value, json};

use crate::harness::Rng;
use crate::make::Feature::*;
use crate::make::{CHANCE, Maker};

/// A roll around `mean` that is 30 to 100 wide.
fn wide_roll(rng: &mut Rng, mean: i64) -> Value {
    let half = rng.int(15, 50).min(mean);
    let (low, high) = (mean - half, mean + half);
    let forms = [
        format!("{low}..{high}"),
        format!("{low}..{high}"),
        format!("{low} + 2d{half}"),
        format!("{low} + 3 * 0..{}", half * 2 / 3),
        format!("pick({low}..{high}: 5, 0, {})", 3 * mean),
    ];
    rng.pick(&forms).into()
}

fn maybe(rng: &mut Rng, percent: i64, table: &mut Value, key: &str, value: impl FnOnce(&mut Rng) -> Value) {
    if rng.percent(percent) {
        table[key] = value(rng);
    }
}

/// Wide rolls against a few hundred HP.
pub fn wide(rng: &mut Rng) -> Value {
    let mut hero = json!({ "max_hp": rng.int(150, 450), "attack": rng.pick(&["20..50", "30", "pick(0, 25, 40: 4)"]) });
    maybe(rng, 30, &mut hero, "shield", |rng| rng.int(10, 120).into());
    maybe(rng, 40, &mut hero, "potions", |rng| {
        let heal = if rng.percent(50) { wide_roll(rng, 50) } else { rng.int(10, 200).into() };
        json!({ "count": rng.int(1, 3), "heal": heal, "drink_at": rng.pick(&["30%", "60", "80%"]) })
    });
    maybe(
        rng,
        30,
        &mut hero,
        "regen",
        |rng| json!({ "amount": rng.int(1, 20), "every": rng.int(1, 2), "reset_on_hit": rng.percent(50) }),
    );
    let (timeline, mut steps) = (rng.percent(40), Vec::new());
    for _ in 0..rng.int(2, 4) {
        let mean = rng.int(20, 80);
        let mut step = json!({ "damage": wide_roll(rng, mean) });
        maybe(rng, 20, &mut step, "damage", |_| mean.into());
        maybe(rng, 30, &mut step, "hit_chance", |_| "70%".into());
        maybe(rng, 20, &mut step, "crit_chance", |_| "10%".into());
        maybe(rng, 30, &mut step, "heal", |rng| wide_roll(rng, 40));
        maybe(rng, 15, &mut step, "heal", |_| "20%".into());
        maybe(rng, 15, &mut step, "gain_shield", |rng| {
            rng.pick(&[json!(25), json!(60), json!("10..13"), json!("1..30")])
        });
        maybe(rng, 50, &mut step, "times", |rng| rng.int(2, 4).into());
        if timeline {
            step["at"] = rng.int(0, 8).into();
            if rng.percent(25) && step.get("gain_shield").is_none() {
                (step["reduce"], step["lasts"]) = ("35%".into(), 3.into());
            }
        } else {
            maybe(rng, 30, &mut step, "hp", |rng| rng.pick(&[json!(45), json!(70), json!("30..60")]));
            maybe(rng, 30, &mut step, "wait", |rng| rng.int(1, 3).into());
        }
        steps.push(step);
    }
    json!({ "hero": hero, "step": steps })
}

/// Shields that are gained again and again and that rolls wear down, beside potions, regeneration and packs.
pub fn shielded(rng: &mut Rng) -> Value {
    let mut hero = json!({ "max_hp": rng.int(3, 30), "attack": rng.pick(&["2", "1d3", "pick(0, 3: 3)"]) });
    maybe(rng, 40, &mut hero, "shield", |rng| rng.int(1, 25).into());
    maybe(rng, 40, &mut hero, "hp", |_| "60%".into());
    maybe(
        rng,
        50,
        &mut hero,
        "potions",
        |rng| json!({ "count": rng.int(1, 2), "heal": rng.pick(&["4", "1d4"]), "drink_at": rng.pick(&["40%", "90%"]) }),
    );
    maybe(rng, 50, &mut hero, "regen", |rng| json!({ "amount": rng.int(1, 2), "reset_on_hit": rng.percent(50) }));
    let mut steps = Vec::new();
    for _ in 0..rng.int(2, 3) {
        let mut step = json!({ "damage": rng.pick(&["1d4", "0..6", "3", "pick(1, 9)"]), "times": rng.int(1, 3) });
        maybe(rng, 80, &mut step, "gain_shield", |rng| rng.pick(&["3", "11", "0..2", "2d4", "pick(0, 20)"]).into());
        maybe(rng, 40, &mut step, "heal", |rng| rng.pick(&["2", "1d3"]).into());
        maybe(rng, 20, &mut step, "hits", |rng| rng.pick(&["2", "1d2"]).into());
        maybe(rng, 20, &mut step, "wait", |_| 2.into());
        if rng.percent(35) {
            step["hp"] = rng.int(2, 5).into();
            step["times"] = 1.into();
            maybe(rng, 50, &mut step, "count", |_| 2.into());
            maybe(rng, 30, &mut step, "first", |_| "50%".into());
        }
        steps.push(step);
    }
    json!({ "hero": hero, "step": steps })
}

/// Hundreds of equal blows, as repeats, as hits or in a fight, against many potions. With `chance`
/// the blows or the potions roll.
pub fn long(rng: &mut Rng, chance: bool) -> Value {
    let (blows, size) = if chance { (rng.int(100, 250), 2) } else { (rng.int(100, 3000), rng.int(1, 12)) };
    let mut step = json!({ "damage": size });
    let (heal, count) = (rng.int(1, 15 * size), if chance { rng.int(0, 12) } else { rng.int(0, blows / 3) });
    let max_hp = (blows * size - heal * count).max(10 * size) * rng.int(80, 130) / 100;
    let mut hero = json!({ "max_hp": max_hp, "attack": 1 });
    let drink_at = rng.pick(&[size - 1, size, 3 * size, max_hp / 2, max_hp - size, max_hp]);
    hero["potions"] = json!({ "count": count, "heal": heal, "drink_at": drink_at });
    if chance {
        match rng.int(0, 3) {
            0 => step = json!({ "damage": 4, "hit_chance": "50%" }),
            1 => hero["potions"]["heal"] = format!("{heal}..{}", heal + 2).into(),
            _ => step["damage"] = rng.pick(&["1..3", "0..4", "pick(1: 7, 9)"]).into(),
        }
    }
    maybe(rng, 25, &mut hero, "shield", |rng| rng.int(1, 20 * size).into());
    maybe(rng, 30, &mut hero, "regen", |rng| {
        let (amount, every, resets) = (rng.int(0, size), rng.pick(&[0.5, 1.0, 3.0, 7.0]), rng.percent(40));
        json!({ "amount": amount, "every": every, "streak": rng.int(1, 3), "bonus": 1, "reset_on_hit": resets })
    });
    match rng.int(0, 4) {
        0 => step["hits"] = blows.into(),
        1 => step["hp"] = blows.into(),
        2 => (step["hp"], step["count"], step["interval"]) = ((blows / 10).into(), 5.into(), 1.5.into()),
        3 => (step["at"], step["every"], step["times"]) = (0.into(), 1.into(), blows.into()),
        _ => step["times"] = blows.into(),
    }
    maybe(rng, 20, &mut step, "heal", |_| 1.into());
    json!({ "hero": hero, "step": [step] })
}

/// Replaces the amount of each of `keys` that `table` has.
fn rewrite(table: &mut Value, keys: &[&str], mut change: impl FnMut(String) -> String) {
    for &key in keys {
        let Some(amount) = table.get_mut(key) else { continue };
        let text = amount.as_str().map_or(amount.to_string(), str::to_owned);
        if text != "unlimited" {
            *amount = change(text).into();
        }
    }
}

/// Replaces every amount of the steps that may roll.
fn rewrite_steps(scenario: &mut Value, mut change: impl FnMut(String) -> String) {
    for step in scenario["step"].as_array_mut().expect("steps") {
        rewrite(step, &["attack", "defense", "damage", "hp", "heal", "gain_shield"], &mut change);
    }
}

/// A small scenario counted in a large unit, so that its values lie far apart and near the limit.
pub fn sparse(rng: &mut Rng) -> Value {
    let features = [Fights, Fights, Packs, Intervals, Hits, Times, Potions, Shields, Regen, Wounded, Timeline, Rolls];
    let mut scenario = Maker::new(rng, &[], &[&features, CHANCE]).scenario(1, 3);
    let unit = rng.pick(&[17, 40, 1_000_003, 3_000_000_000_000_001_i64]);
    let mut scale = |text: String| format!("({text}) * {unit} + {}", rng.pick(&[0, 0, 0, 1]));
    rewrite_steps(&mut scenario, &mut scale);
    let hero = &mut scenario["hero"];
    rewrite(hero, &["max_hp", "hp", "shield", "attack", "defense"], &mut scale);
    for part in ["potions", "regen"] {
        hero.get_mut(part)
            .into_iter()
            .for_each(|part| rewrite(part, &["heal", "drink_at", "amount", "bonus"], &mut scale));
    }
    scenario
}

/// A small scenario in which most rolls nearly always fall one way, so that an ending can be too
/// rare for the solver's first pass, or for a float.
pub fn lopsided(rng: &mut Rng) -> Value {
    let features = [Fights, Packs, Intervals, Hits, Times, Potions, Potions, Shields, Regen, Regen, Wounded, Timeline];
    let mut scenario = Maker::new(rng, &[], &[&features, &[Fights, Rolls]]).scenario(2, 5);
    // With defense, a monster could be all but impossible to hurt, and its fight too long to follow.
    for step in scenario["step"].as_array_mut().expect("steps") {
        step.as_object_mut().expect("a step").remove("defense");
    }
    let mut skew = |usual: String| {
        let odds = 10i64.pow(rng.pick(&[5, 12, 17]));
        let rare = rng.int(1, 12).to_string();
        (0..rng.pick(&[0, 1, 1, 3, 10])).fold(rare, |rare, _| format!("pick({usual}: {odds}, {rare})"))
    };
    rewrite_steps(&mut scenario, &mut skew);
    rewrite(&mut scenario["hero"], &["attack"], &mut skew);
    scenario
}
