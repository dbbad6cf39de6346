//! The text of an explanation: a step's parts in the order in which they happen, each figure beside
//! the keys that it comes from.

mod party;
mod scripted;

use super::run::dies_here;
use super::voice::Voice;
use super::words;
use crate::answer::{Answer, Explanation, Run};
use crate::diagnostic::{Diagnostic, Naming};
use crate::math::{Chance, Rational};
use crate::model::{Fields, Key, Scenario, seconds};
use crate::rules::{StatGains, Stuck};
use crate::solve::explain::{
    ActionDetails, AttackRate, BlowDetails, ExplainedStep, FightDetails, RollSummary, StepDetails,
};
use crate::solve::result::RunResult;
use crate::text::{printable, shortened};

/// Characters shown of an amount as it is written, and of a product of reductions, which may have thousands of digits.
const AMOUNT_CHARS: usize = 80;
const REDUCTION_CHARS: usize = 20;

impl Answer for Explanation {
    fn to_text(&self, naming: Naming) -> String {
        let Run { scenario, result, .. } = &self.run;
        let mut lines = vec![words::verdict(scenario, result)];
        lines.extend(result.sample.map(super::margins::source));
        lines.push(String::new());
        lines.extend(match &self.details {
            ExplainedStep::Plain(details) => plain_lines(scenario, result, details),
            ExplainedStep::Scripted(details) => scripted::lines(scenario, result, details, naming),
        });
        lines.join("\n") + "\n"
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.run.diagnostics()
    }
}

fn plain_lines(scenario: &Scenario, run: &RunResult, details: &StepDetails) -> Vec<String> {
    let mut lines = vec![title(scenario, details.step)];
    if details.wait > 0 {
        lines.push(format!("First {} s pass.", seconds(details.wait)));
    }
    lines.extend(both_blows(scenario, details));
    lines.extend(action(scenario, details));
    if let Some(attack) = details.cheaper_at {
        let gains = if details.gains_before.attack < 0 { ", losses included" } else { "" };
        lines.push(format!("It gets cheaper at attack {attack}{gains}."));
    }
    lines.extend(aftermath(&scenario.steps()[details.step], details));
    lines.push(conclusion(scenario, run, details.step));
    lines
}

/// `Step 4, "Lich", the first of 2 times`.
fn title(scenario: &Scenario, step: usize) -> String {
    let fields = &scenario.steps()[step];
    let mut title = format!("Step {}", step + 1);
    if fields.has(Key::Name) {
        title += &format!(", {}", scenario.mention(step));
    }
    if fields.occurrences() > 1 && !fields.has(Key::While) {
        let which = if scenario.is_plain() { "the first of " } else { "" };
        title += &format!(", {which}{} times", fields.occurrences());
    }
    title
}

fn both_blows(scenario: &Scenario, details: &StepDetails) -> Vec<String> {
    let hero = ExplainedFighter { keys: scenario.hero(), gains: details.gains_before };
    let enemy = ExplainedFighter { keys: &scenario.steps()[details.step], gains: StatGains::default() };
    let mut lines = Vec::new();
    if let Some(blow) = &details.hero_blow {
        lines.push("The hero's blow:".to_owned());
        lines.extend(Exchange { attacker: hero, defender: enemy, rules: scenario.rules() }.lines(blow, &details.kept));
    }
    if let Some(blow) = &details.enemy_blow {
        lines.push(if enemy.keys.has(Key::Hp) { "The monster's blow:" } else { "Its blow:" }.to_owned());
        lines.extend(Exchange { attacker: enemy, defender: hero, rules: scenario.rules() }.lines(blow, &details.kept));
    }
    lines
}

/// The hero or a step, with what it has gained.
#[derive(Clone, Copy)]
struct ExplainedFighter<'a> {
    keys: &'a Fields,
    gains: StatGains,
}

/// The keys that one blow comes from.
struct Exchange<'a> {
    attacker: ExplainedFighter<'a>,
    defender: ExplainedFighter<'a>,
    rules: &'a Fields,
}

impl Exchange<'_> {
    /// `kept` is the share of a blow that gets through the reductions.
    fn lines(&self, blow: &BlowDetails, kept: &Rational) -> Vec<String> {
        let mut lines = Vec::new();
        let mut add = |label: &str, text: String| lines.push(format!("  {label:11}{text}"));
        if !self.skips_formulas() {
            add("stats", self.stats());
        }
        add("lands", percent(blow.lands) + &self.causes_of_misses());
        if blow.lands.possible() {
            add("damage", equation(self.damage_as_written(), blow.plain));
        }
        if blow.crit.possible() {
            add("critical", format!("{} of those that land, ×{}", percent(blow.crit), blow.crit_damage));
        }
        if *kept != Rational::ONE {
            add("reduced", format!("×{}", shortened(&kept.to_string(), REDUCTION_CHARS)));
        }
        if blow.landed_differs {
            add("in all", roll(blow.landed));
        }
        if blow.landed.low == 0 && blow.lands.possible() {
            add("hurts", format!("{} of all blows", percent(blow.hurts)));
        }
        lines
    }

    fn skips_formulas(&self) -> bool {
        self.attacker.keys.has(Key::Damage)
    }

    fn formula(&self, key: Key) -> Option<String> {
        written(self.attacker.keys, key).or_else(|| written(self.rules, key))
    }

    fn damage_as_written(&self) -> String {
        let written = written(self.attacker.keys, Key::Damage).or_else(|| self.formula(Key::AttackFormula));
        written.unwrap_or_else(|| "atk - def".to_owned())
    }

    /// `atk = 12 + 1 gained, def = 3`.
    fn stats(&self) -> String {
        let Self { attacker, defender, .. } = self;
        let defense = written(defender.keys, Key::Defense).unwrap_or_else(|| "0".to_owned());
        let stats = [
            written(attacker.keys, Key::Attack).map(|attack| stat("atk", &attack, attacker.gains.attack)),
            Some(stat("def", &defense, defender.gains.defense)),
            written(attacker.keys, Key::Accuracy).map(|accuracy| stat("acc", &accuracy, 0)),
            written(defender.keys, Key::Evasion).map(|evasion| stat("eva", &evasion, 0)),
        ];
        stats.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// ` (hit_chance 90%; dodge_chance 10%)`, or nothing.
    fn causes_of_misses(&self) -> String {
        let mut causes = Vec::new();
        causes.extend(written(self.attacker.keys, Key::HitChance).map(|share| format!("hit_chance {share}")));
        if !self.skips_formulas() {
            causes.extend(written(self.defender.keys, Key::DodgeChance).map(|share| format!("dodge_chance {share}")));
            causes.extend(self.formula(Key::HitFormula));
        }
        if causes.is_empty() { String::new() } else { format!(" ({})", causes.join("; ")) }
    }
}

fn stat(name: &str, value: &str, gained: i64) -> String {
    match gained {
        0 => format!("{name} = {value}"),
        1.. => format!("{name} = {value} + {gained} gained"),
        _ => format!("{name} = {value} - {} lost", -gained),
    }
}

fn action(scenario: &Scenario, details: &StepDetails) -> Vec<String> {
    match &details.action {
        ActionDetails::NoMonster => vec!["Its `count` is 0, so the fight is won at once.".to_owned()],
        ActionDetails::Stuck(Stuck::CannotHurt) => vec!["No blow of the hero's can hurt it.".to_owned()],
        ActionDetails::Stuck(why) => vec![format!("Stuck at {}.", words::stuck(scenario, details.step, *why))],
        ActionDetails::Blows { hits } if hits.high != 1 || hits.low == 0 => {
            vec![format!("It strikes {} such blows.", roll(*hits))]
        }
        ActionDetails::Fight(details) => fight(details),
        ActionDetails::Blows { .. } | ActionDetails::None => Vec::new(),
    }
}

fn fight(fight: &FightDetails) -> Vec<String> {
    let mut needed = if fight.fewest_blows == fight.most_blows {
        words::count(fight.fewest_blows, "blow")
    } else {
        format!("{} to {} blows", fight.fewest_blows, fight.most_blows)
    };
    if fight.hero_can_miss {
        needed += " that do damage";
    }
    let monsters = words::count(roll(fight.monsters), "monster");
    let rate = |rate: &AttackRate| format!("{} every {} s", words::count(roll(rate.hits), "blow"), rate.interval);
    let mut lines = vec![
        "The fight:".to_owned(),
        format!("  {monsters} of {} HP; felling one takes {needed}", roll(fight.monster_hp)),
        format!("  the hero strikes {}, first on ties; a monster {}", rate(&fight.hero), rate(&fight.monster)),
    ];
    if fight.first.possible() {
        lines.push(format!("  the monsters get an opening attack {} of the time", percent(fight.first)));
    }
    if let Some(length) = &fight.length {
        let rounds = words::count(length.rounds, "round");
        let blows = words::count(length.monster_blows, "blow");
        let mut line = format!("  it lasts {rounds}, in which the hero takes {blows}");
        if let Some(damage) = length.damage_each {
            line += &format!(": {} × {damage} damage", length.monster_blows);
        }
        lines.push(line);
    }
    lines
}

/// What the step gives once its blows are over.
fn aftermath(fields: &Fields, details: &StepDetails) -> Vec<String> {
    let StepDetails { gains_before: before, gains_after: after, .. } = details;
    let gains = [
        ("attack", after.attack - before.attack),
        ("defense", after.defense - before.defense),
        ("max HP", after.max_hp - before.max_hp),
        ("potions", details.gain_potions as i64),
    ];
    let gained = gains.iter().filter(|(_, gain)| *gain != 0);
    let mut lines: Vec<_> = gained.map(|(what, gain)| format!("Then {what} {gain:+}.")).collect();
    if !matches!(details.action, ActionDetails::Stuck(_)) {
        if let Some(heal) = written(fields, Key::Heal) {
            lines.push(format!("Then it heals {}.", equation(heal, details.heal)));
        }
        if let Some(shield) = written(fields, Key::GainShield) {
            lines.push(format!("Then it gives a shield of {}.", equation(shield, details.shield)));
        }
    }
    lines.extend(reduction(fields));
    lines
}

fn reduction(fields: &Fields) -> Option<String> {
    let (share, lasts) = fields.share(Key::Reduce).zip(fields.time(Key::Lasts))?;
    Some(format!("For {} s, blows then do {}% less.", seconds(lasts), share * &Rational::int(100)))
}

/// How the hero fares in the step, in the run of the whole scenario.
fn conclusion(scenario: &Scenario, run: &RunResult, step: usize) -> String {
    let Voice { hero, dies, .. } = Voice::of(scenario);
    let row = &run.steps[step];
    if row.hp.is_none() && run.sample.is_some() {
        return "No sampled run gets through it.".to_owned();
    }
    if row.reached == 0 {
        return format!("The {hero} does not get this far.");
    }
    let Some(hp) = row.hp else { return format!("The {hero} does not get through it.") };
    let on_average = format!("has {} HP after it on average", words::mean_of(hp));
    if !run.rolled {
        format!("In all it takes {} HP, and the {hero} has {} after it.", row.lost.unwrap_or(0), hp.median)
    } else if row.may_die || run.sample.is_some() {
        format!("The {hero} {dies} here {} of the time, and otherwise {on_average}.", dies_here(run, row))
    } else {
        format!("The {hero} cannot {} here, and {on_average}.", dies.trim_end_matches('s'))
    }
}

/// The value of `key` as the file has it.
fn written(fields: &Fields, key: Key) -> Option<String> {
    fields.get(key).map(|value| printable(&shortened(&value.to_string(), AMOUNT_CHARS)))
}

/// `2d6 = 2 to 12 (mean 7)`, or just the value if that is how it is written.
fn equation(written: String, value: RollSummary) -> String {
    let value = roll(value);
    if written == value { value } else { format!("{written} = {value}") }
}

/// `7`, or `3 to 13 (mean 8)`.
fn roll(RollSummary { low, high, mean }: RollSummary) -> String {
    if low == high {
        return low.to_string();
    }
    // Without this, a mean of 6.9999999999 would show as 7.0 rather than 7.
    let to_six_decimals = (mean * 1e6).round() / 1e6;
    format!("{low} to {high} (mean {})", words::mean(to_six_decimals))
}

fn percent(chance: Chance) -> String {
    words::percent(chance.yes, chance.no)
}
