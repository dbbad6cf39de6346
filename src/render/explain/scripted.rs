//! The explanation of a step in a scenario with scripts: what each side can do, and what comes of it.

use super::{Exchange, ExplainedFighter, conclusion, party, reduction, roll, title, written};
use crate::answer::names;
use crate::diagnostic::Naming;
use crate::limits;
use crate::math::Rational;
use crate::model::{Fields, Key, Owner, Scenario};
use crate::render::run::{Skips, broken_off, stuck_here};
use crate::render::voice::Voice;
use crate::render::{story, words};
use crate::rules::StatGains;
use crate::solve::explain::{BlowDetails, Duel, FoeDetails, ScriptedDetails};
use crate::solve::result::RunResult;
use crate::text::{printable, shortened};

/// Characters shown of a script: about two lines of a terminal.
const SCRIPT_CHARS: usize = 160;
/// What a step gives once its blows are over, in the order in which it does.
const AFTERMATH: [Key; 8] = {
    use Key::*;
    [GainAttack, GainDefense, GainMaxHp, GainPotions, Gives, Heal, GainShield, Do]
};

pub fn lines(scenario: &Scenario, run: &RunResult, details: &ScriptedDetails, naming: Naming) -> Vec<String> {
    let step = details.step;
    let fields = &scenario.steps()[step];
    let mut lines = vec![title(scenario, step)];
    lines.extend(before_the_blows(fields));
    let lines_before_blows = lines.len();
    let hero = Voice::of(scenario).hero;
    let mut duels = details.foes.iter().flat_map(|foe| &foe.duels);
    if let Some(error) = &details.obstacle {
        let cause = error.diagnostic().clone().named(naming).summary();
        lines.push(format!("Its blows cannot be worked out for a {hero} as at the start: {}.", printable(&cause)));
    } else if duels.any(|duel| duel.hero_blow.is_some() || duel.enemy_blow.is_some()) {
        lines.push(format!("Blows are shown for a {hero} as at the start of the run, and may change with the state."));
    }
    for foe in &details.foes {
        lines.extend(numbers(scenario, foe));
        if scenario.is_party() {
            lines.extend(party::usual_blows(scenario, foe));
        } else {
            lines.extend(foe.duels.iter().flat_map(|duel| usual_blows(scenario, foe.owner, duel)));
        }
        let heading =
            if fields.is_fight() { format!("{} has:", monster_name(scenario, foe)) } else { "It has:".to_owned() };
        lines.extend(paragraph(heading, repertoire(scenario, run, step, foe.owner)));
    }
    lines.extend(heroes_and_rules(scenario, run, details));
    let heading = if lines.len() > lines_before_blows { "Then:" } else { "It does:" };
    lines.extend(paragraph(heading.to_owned(), keys(fields, &AFTERMATH)));
    lines.extend(reduction(fields));
    lines.extend(outcome(scenario, run, step));
    lines
}

/// What the heroes bring to the step, and what `[rules]` gives to all.
fn heroes_and_rules(scenario: &Scenario, run: &RunResult, details: &ScriptedDetails) -> Vec<String> {
    let fields = &scenario.steps()[details.step];
    let outside_a_fight = hero_triggers_outside_a_fight(fields);
    let heroes = scenario.heroes();
    let entries: Vec<_> = (0..heroes.len()).filter(|&entry| heroes.copies(entry) > 0).collect();
    let mut lines = Vec::new();
    for &entry in entries.iter().take(limits::EXPLAINED_HEROES) {
        let name = if scenario.is_party() { words::label(&heroes.label(entry)) } else { "The hero".to_owned() };
        let brought = if fields.is_fight() {
            repertoire(scenario, run, details.step, Owner::Hero(entry))
        } else {
            keys(&heroes[entry], &outside_a_fight)
        };
        lines.extend(paragraph(format!("{name} has:"), brought));
    }
    if entries.len() > limits::EXPLAINED_HEROES {
        lines.push(format!(
            "Only the first {} of {} kinds of heroes are shown.",
            limits::EXPLAINED_HEROES,
            entries.len()
        ));
    }
    let in_a_fight = [&[Key::Initiative, Key::Target], &Key::TRIGGERS[..], &[Key::OnRound]].concat();
    let for_all = keys(scenario.rules(), if fields.is_fight() { &in_a_fight } else { &outside_a_fight });
    lines.extend(paragraph("The rules have:".to_owned(), for_all));
    lines
}

fn before_the_blows(step: &Fields) -> Vec<String> {
    let at_most = if step.has(Key::Times) {
        format!(", at most {}", words::count(step.occurrences(), "time"))
    } else {
        String::new()
    };
    let lines = [
        written(step, Key::While).map(|condition| format!("It repeats while {condition}{at_most}.")),
        written(step, Key::Wait).map(|seconds| format!("First {seconds} s pass.")),
        written(step, Key::Takes).map(|items| format!("It takes {items}.")),
        written(step, Key::First).and_then(|first| opening_attack(&first)),
    ];
    lines.into_iter().flatten().collect()
}

/// What the value of `first`, as it is written, means.
fn opening_attack(first: &str) -> Option<String> {
    match first {
        "false" => None,
        "true" => Some("The monsters go first.".to_owned()),
        chance => Some(format!("The monsters go first with a chance of {chance}.")),
    }
}

/// `heading` and its `entries`, or nothing if there are none.
fn paragraph(heading: String, mut entries: Vec<String>) -> Vec<String> {
    if !entries.is_empty() {
        entries.insert(0, heading);
    }
    entries
}

fn monster_name(scenario: &Scenario, foe: &FoeDetails) -> String {
    match foe.owner {
        Owner::PackEntry(_, entry) if !scenario.fields_of(foe.owner).has(Key::Name) => format!("Monster {}", entry + 1),
        Owner::PackEntry(..) | Owner::Summoned(_) => words::label(&names::fighter(scenario, foe.owner)),
        Owner::Hero(_) | Owner::Step(_) => "The monster".to_owned(),
    }
}

/// `Goblin: 7 HP each, and there are 3.`
fn numbers(scenario: &Scenario, foe: &FoeDetails) -> Option<String> {
    let (hp, count) = foe.hp.zip(foe.count)?;
    let how_many = if count.high > 1 { format!(" each, and there are {}", roll(count)) } else { String::new() };
    Some(format!("{}: {} HP{how_many}.", monster_name(scenario, foe), roll(hp)))
}

fn usual_blows(scenario: &Scenario, foe: Owner, duel: &Duel) -> Vec<String> {
    let hero = ExplainedFighter { keys: scenario.hero(), gains: StatGains::default() };
    let enemy = ExplainedFighter { keys: scenario.fields_of(foe), gains: StatGains::default() };
    let mut lines = Vec::new();
    let mut add = |heading: &str, blow: &Option<BlowDetails>, attacker: ExplainedFighter, defender| {
        let Some(blow) = blow else { return };
        lines.push(heading.to_owned());
        lines.extend(Exchange { attacker, defender, rules: scenario.rules() }.lines(blow, &Rational::ONE));
        lines.extend(keys(attacker.keys, &[Key::Hits]));
    };
    add("The hero's usual blow at it:", &duel.hero_blow, hero, enemy);
    add(if enemy.keys.is_fight() { "Its usual blow:" } else { "Its blow:" }, &duel.enemy_blow, enemy, hero);
    lines
}

/// A fighter's pace, counters, triggers and moves.
fn repertoire(scenario: &Scenario, run: &RunResult, step: usize, owner: Owner) -> Vec<String> {
    let fields = scenario.fields_of(owner);
    let mut lines = if scenario.is_party() { keys(fields, &party::KEYS_OF_BLOWS) } else { Vec::new() };
    lines.extend(keys(fields, &[Key::MonsterShield, Key::Interval, Key::Initiative, Key::Target]));
    // The hero's counters are not as written by the time of the step.
    if !matches!(owner, Owner::Hero(_)) {
        lines.extend(keys(fields, &[Key::Counters]));
    }
    lines.extend(keys(fields, &Key::TRIGGERS));

    let uses = |index| {
        let used = run.moves.iter().find(|used| (used.step, used.owner, used.index) == (step, owner, index));
        used.map(|used| how_often(run, used.mean))
    };
    for (index, listed) in fields.moves().iter().enumerate() {
        let name = words::move_name(scenario, owner, Some(index));
        let text = match uses(Some(index)) {
            Some(uses) => format!("{name}, taken {uses}"),
            None if story::is_uncounted(scenario, &run.steps[step]) => name,
            None => format!("{name}, never taken here"),
        };
        lines.push(entry("move", &text));
        let parts = keys(listed, &[Key::Needs, Key::When, Key::Weight, Key::Target, Key::Time, Key::Cooldown, Key::Do]);
        lines.extend(parts.into_iter().map(|part| format!("  {part}")));
    }
    if let Some(uses) = uses(None) {
        lines.push(entry("otherwise", &format!("{}, taken {uses}", words::move_name(scenario, owner, None))));
    }
    lines
}

/// `2 times`, or with chance `0.35 times per run`.
fn how_often(run: &RunResult, mean: f64) -> String {
    words::count(story::times(run, mean), "time") + if run.rolled { " per run" } else { "" }
}

/// The hero's triggers that a step which is no fight can set off.
fn hero_triggers_outside_a_fight(step: &Fields) -> Vec<Key> {
    let mut triggers = Vec::new();
    if step.has(Key::Wait) {
        triggers.push(Key::OnSecond);
    }
    if step.has_attack() {
        triggers.extend([Key::OnHurt, Key::OnDeath]);
    }
    triggers
}

/// A line for each of the `wanted` keys that is given. The lines of a script stand under one another.
fn keys(fields: &Fields, wanted: &[Key]) -> Vec<String> {
    let mut lines = Vec::new();
    for &key in wanted {
        let Some(value) = fields.get(key) else { continue };
        let text = shortened(value.to_string().trim(), SCRIPT_CHARS);
        for (number, line) in text.lines().enumerate() {
            lines.push(entry(if number == 0 { key.name() } else { "" }, &printable(&line.replace('\t', "  "))));
        }
    }
    lines
}

/// Aligned with the lines of a blow.
fn entry(label: &str, text: &str) -> String {
    format!("  {label:10} {text}")
}

fn outcome(scenario: &Scenario, run: &RunResult, step: usize) -> Vec<String> {
    let hero = Voice::of(scenario).hero;
    if Skips::of(scenario, run).has(step) {
        let is_absent = scenario.steps()[step].is_absent();
        let cause = if is_absent {
            "its `times` comes to 0"
        } else {
            &format!("its `while` does not hold when the {hero} gets there")
        };
        return vec![format!("It never happens: {cause}.")];
    }
    let row = &run.steps[step];
    let mut lines = Vec::new();
    if let Some(rounds) = row.rounds {
        let on_average = if run.rolled || row.reached > 1 { " on average" } else { "" };
        let rounds = words::mean_count(run, rounds);
        lines.push(if row.rounds_are_turns {
            format!("The {hero} takes {} in a fight{on_average}.", words::count(rounds, "turn"))
        } else {
            format!("A fight takes {} to win{on_average}.", words::count(rounds, "round"))
        });
    }
    if broken_off(run, row).is_some() {
        lines.push(format!("It is broken off {}.", how_often(run, row.retreats)));
    }
    if let Some(share) = stuck_here(scenario, run, row).filter(|_| run.rolled) {
        lines.push(format!("The {hero} is stuck here {share} of the time."));
    }
    lines.extend(party::first_falls(scenario, run, step));
    lines.push(conclusion(scenario, run, step));
    lines
}
