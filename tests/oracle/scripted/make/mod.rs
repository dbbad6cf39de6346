//! Writes small random scenarios with scripts, moves and state.
//!
//! Whatever can grow is capped where it is raised, so that a scenario has finitely many states.

mod amounts;
mod effects;
mod groups;
mod party;
mod scripts;
mod sides;
mod steps;

use serde_json::{Value, json};

use self::amounts::{DEFINES, HERO_COUNTERS, MONSTER_COUNTER};
pub use self::groups::NAMED;
use self::groups::Voice;
pub use self::party::{final_tally, named_hero, with_groups};
use self::scripts::{Owner, TRIGGERS};
use crate::harness::Rng;
use crate::make::{self as plain, Feature};

/// What a scenario is to be like.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub has_chance: bool,
    pub is_timeline: bool,
    /// Whether the hero is to have moves or optional steps to choose from.
    pub has_choices: bool,
    /// Whether it may have groups, every prefix, and the keys and statements that go with them.
    pub has_groups: bool,
    /// Only with groups.
    pub is_party: bool,
}

struct Maker<'a> {
    rng: &'a mut Rng,
    style: Style,
    /// How many percent of the keys that could be there are.
    density: i64,
    has_fights: bool,
    /// Whether `attack`, `defense`, `accuracy` and `evasion` may roll, so that only some places may read them.
    stats_roll: bool,
    /// Whether amounts may read the var `level`, and the defines.
    has_names: bool,
    /// The scenario's `[monsters]`.
    monsters: serde_json::Map<String, Value>,
    /// The one of them that is summoned.
    summoned: Option<&'static str>,
    /// The scenario's `[scripts]`, and the keys of those that any fighter may run.
    scripts: serde_json::Map<String, Value>,
    shared_scripts: Vec<String>,
    /// Whether the party has a second name.
    has_bob: bool,
    /// That of the key which is being written.
    voice: Voice,
}

impl<'a> Maker<'a> {
    fn new(rng: &'a mut Rng, style: Style) -> Self {
        Self {
            rng,
            style,
            density: 25,
            has_fights: false,
            stats_roll: true,
            has_names: false,
            monsters: serde_json::Map::new(),
            summoned: None,
            scripts: serde_json::Map::new(),
            shared_scripts: Vec::new(),
            has_bob: false,
            voice: Voice::FIGHTER,
        }
    }

    /// True in `density` percent of the calls.
    fn often(&mut self) -> bool {
        self.rng.percent(self.density)
    }

    /// For what would crowd out all else if it came `often`.
    fn seldom(&mut self) -> bool {
        self.rng.percent(self.density / 2)
    }

    /// True in `percent` of the calls if the scenario has chance, or in half as many for a party.
    fn by_chance(&mut self, percent: i64) -> bool {
        self.style.has_chance && self.rng.percent(if self.style.is_party { percent / 2 } else { percent })
    }

    /// One of `texts`, as a number or a truth value if it is one.
    fn value(&mut self, texts: &[&str]) -> Value {
        plain_or_text(self.rng.pick(texts))
    }
}

fn plain_or_text(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or(text.into())
}

/// A route or a timeline in which any key may read state, and anybody may have scripts and moves.
pub fn scripted(rng: &mut Rng, style: Style) -> Value {
    let mut maker = Maker {
        density: rng.pick(if style.is_party { &[8, 14, 24] } else { &[12, 25, 40] }),
        has_fights: !style.is_timeline && rng.percent(85),
        stats_roll: style.has_chance && rng.percent(35),
        has_names: rng.percent(40),
        has_bob: style.is_party && rng.percent(75),
        ..Maker::new(rng, style)
    };
    let mut scenario = json!({ "hero": maker.heroes(), "step": maker.steps() });
    if maker.seldom() {
        // A step that attacks has no `self`.
        let is_trap = |step: &Value| step.get("attack").is_some() && step.get("hp").is_none();
        let voice = if crate::sheet::steps(&scenario).iter().any(is_trap) { Voice::AIMED } else { Voice::FIGHTER };
        scenario["rules"]["attack_formula"] = maker.in_voice(voice, Maker::attack_formula);
    }
    if maker.seldom() {
        scenario["rules"]["negative_stats"] = false.into();
    }
    if style.has_groups {
        maker.common_rules(&mut scenario);
    }
    for (key, table) in [("monsters", maker.monsters), ("scripts", maker.scripts)] {
        if !table.is_empty() {
            scenario[key] = table.into();
        }
    }
    if maker.has_names {
        scenario["vars"] = json!({ "level": maker.rng.int(0, 2) });
    }
    let text = scenario.to_string();
    let is_used = |key: &str| text.contains(key.split('(').next().unwrap_or(key));
    scenario["define"] = DEFINES.into_iter().filter(|(key, _)| is_used(key)).collect();
    if style.has_groups {
        party::declare_for_all(&mut scenario)
    } else {
        declare_counters(&mut scenario)
    }
    scenario
}

/// A scenario without scripts, moves and state, with all of `always`.
pub fn plain(rng: &mut Rng, always: &[Feature], has_chance: bool) -> Value {
    // Unlimited HP can rise without end, and a lack of items would end most runs before a script does anything.
    let mut maybe: Vec<_> =
        plain::ROUTE.iter().copied().filter(|it| ![Feature::Unlimited, Feature::Items].contains(it)).collect();
    if !always.contains(&Feature::Fights) {
        maybe.push(Feature::Timeline);
    }
    let chance = if has_chance { vec![rng.pick(plain::CHANCE), rng.pick(plain::CHANCE)] } else { Vec::new() };
    plain::Maker::new(rng, &[always, &chance].concat(), &[&maybe]).scenario(2, 4)
}

/// Plain steps with a single script, where the engine changes between its ways of working.
pub fn mostly_plain(rng: &mut Rng, has_chance: bool) -> Value {
    let always = rng.pick::<&[Feature]>(&[&[], &[Feature::Fights]]);
    let mut scenario = plain(rng, always, has_chance);
    let steps = crate::sheet::steps(&scenario);
    let style = Style { has_chance, is_timeline: steps[0].get("at").is_some(), ..Style::default() };
    let mut maker = Maker { has_fights: steps.iter().any(|step| step.get("hp").is_some()), ..Maker::new(rng, style) };
    let index = maker.rng.int(1, steps.len() as i64) as usize - 1;
    if maker.rng.percent(25) {
        let triggers = if maker.has_fights { &TRIGGERS[..] } else { &["on_hurt", "on_death"] };
        let key = maker.rng.pick(triggers);
        maker.add_script(&mut scenario["hero"], Owner::Hero, key);
    } else if steps[index].get("hp").is_some() && maker.rng.percent(75) {
        let key = maker.rng.pick(&TRIGGERS);
        maker.add_script(&mut scenario["step"][index], Owner::Monster, key);
    } else {
        maker.add_script(&mut scenario["step"][index], Owner::Step, "do");
    }
    declare_counters(&mut scenario);
    scenario
}

/// A scenario of any kind. Two in five have no chance.
pub fn any(rng: &mut Rng) -> Value {
    let has_chance = rng.percent(60);
    any_with(rng, has_chance)
}

/// As [`any`], with or without chance.
pub fn any_with(rng: &mut Rng, has_chance: bool) -> Value {
    let style = Style { has_chance, is_timeline: rng.percent(20), has_choices: rng.percent(20), ..Style::default() };
    if rng.percent(25) { mostly_plain(rng, has_chance) } else { scripted(rng, style) }
}

/// A scenario in which the hero has choices.
pub fn with_choices(rng: &mut Rng) -> Value {
    let style =
        Style { has_chance: rng.percent(70), is_timeline: rng.percent(20), has_choices: true, ..Style::default() };
    let mut scenario = scripted(rng, style);
    if style.has_chance && rng.percent(60) {
        add_last_blow(&mut scenario);
    }
    scenario
}

/// Ends a scenario with a wide roll, so that each HP that the hero has left adds to the chance of survival.
pub fn add_last_blow(scenario: &mut Value) {
    let mut last = json!({ "damage": "0..7" });
    if scenario["step"][0].get("at").is_some() {
        last["at"] = 8.into();
    }
    scenario["step"].as_array_mut().expect("steps").push(last);
}

/// An amount of the scenario's final state that is whole and never negative.
pub fn final_amount(rng: &mut Rng, scenario: &Value) -> String {
    let mut amounts =
        ["hero.hp", "hero.hp + 2 * hero.shield + 3 * hero.potions", "hero.max_hp - hero.hp", "hero.hp >= 4"]
            .map(String::from)
            .to_vec();
    let text = scenario.to_string();
    for counter in HERO_COUNTERS.map(|name| format!("hero.{name}")).into_iter().filter(|it| text.contains(it)) {
        amounts.extend([format!("3 * {counter} + hero.hp"), counter]);
    }
    rng.pick(&amounts)
}

/// A scenario whose hero leaves a fight after some seconds, and an amount that reads how its last fight ended.
pub fn about_the_last_fight(rng: &mut Rng) -> (Value, String) {
    let has_a_fight = |scenario: &Value| crate::sheet::steps(scenario).iter().any(|step| step.get("hp").is_some());
    let mut scenario = std::iter::repeat_with(|| any(rng)).find(has_a_fight).expect("there is no end");
    let effect = rng.pick(&["hero.hp += 0", "hit fight.time", "hero.shield = 2 * fight.time"]);
    let own = scenario["hero"]["on_turn"].as_str().unwrap_or("hero.hp += 0");
    scenario["hero"]["on_turn"] = format!("if fight.time >= {} {{ end }}; {effect}; {own}", rng.int(2, 4)).into();
    let amounts = ["10 * fight.time", "monster.hp", "monster.max_hp - monster.hp", "10 * monster.count + fight.time"];
    (scenario, rng.pick(&amounts).to_owned())
}

/// Adds to `counters` each counter that is read, but set by no script.
fn declare_counters(scenario: &mut Value) {
    let text = scenario.to_string();
    let is_unset = |counter: String| {
        text.contains(&counter)
            && [" = ", " += ", " -= "].iter().all(|sign| !text.contains(&format!("{counter}{sign}")))
    };
    let declare = |table: &mut Value, name: &str| {
        if table["counters"][name].is_null() {
            table["counters"][name] = 1.into();
        }
    };
    for name in HERO_COUNTERS.into_iter().filter(|name| is_unset(format!("hero.{name}"))) {
        declare(&mut scenario["hero"], name);
    }
    if is_unset(format!("monster.{MONSTER_COUNTER}")) {
        let monster = if scenario.get("monsters").is_some() { "monsters" } else { "step" };
        declare(first_monster(&mut scenario[monster]).expect("a monster"), MONSTER_COUNTER);
    }
}

fn first_monster(value: &mut Value) -> Option<&mut Value> {
    if value.get("hp").is_some() {
        return Some(value);
    }
    match value {
        Value::Array(entries) => entries.iter_mut().find_map(first_monster),
        Value::Object(table) => table.values_mut().find_map(first_monster),
        _ => None,
    }
}
