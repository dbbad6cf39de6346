//! What the explanation of a step has for a party: a table of the blows between all, and who falls there.

use super::{percent, roll};
use crate::answer::names;
use crate::limits;
use crate::model::{Key, Scenario};
use crate::render::party::Roster;
use crate::render::table::table;
use crate::render::words;
use crate::solve::explain::{BlowDetails, FoeDetails};
use crate::solve::result::RunResult;

/// The table has no room for the keys that its blows come from, so each fighter lists them.
pub const KEYS_OF_BLOWS: [Key; 12] = {
    use Key::*;
    [
        Attack,
        Damage,
        AttackFormula,
        Hits,
        Accuracy,
        HitChance,
        HitFormula,
        CritChance,
        CritDamage,
        Defense,
        Evasion,
        DodgeChance,
    ]
};

/// A line for the usual blow of each hero at `foe`, and then for that of `foe` at each.
pub fn usual_blows(scenario: &Scenario, foe: &FoeDetails) -> Vec<String> {
    let (mut dealt, mut taken) = (Vec::new(), Vec::new());
    for duel in &foe.duels {
        let hero = words::label(&names::fighter(scenario, duel.hero));
        dealt.extend(duel.hero_blow.as_ref().map(|blow| row(format!("{hero} at it"), blow)));
        taken.extend(duel.enemy_blow.as_ref().map(|blow| row(format!("it at {hero}"), blow)));
    }
    let text = table(&["usual blow", "lands", "damage if it lands", "hurts"], [dealt, taken].concat());
    text.lines().map(|line| format!("  {line}")).collect()
}

fn row(name: String, blow: &BlowDetails) -> Vec<String> {
    let damage = if blow.lands.possible() { roll(blow.landed) } else { "–".to_owned() };
    vec![name, percent(blow.lands), damage, percent(blow.hurts)]
}

/// `Who falls here for the first time: Rogue 12.5%, Wizard 40.0%.`
pub fn first_falls(scenario: &Scenario, run: &RunResult, step: usize) -> Option<String> {
    let roster = Roster::of(scenario, run)?;
    let chances = roster.chances_of(roster.falls().iter().filter(|fall| fall.row == step));
    let mut fallen = roster.rows.iter().zip(chances).filter(|&(_, chance)| chance > 0.0).map(|(row, chance)| {
        if run.rolled || chance < 1.0 {
            format!("{} {}", row.name, roster.how_often(row, chance))
        } else {
            row.name.clone()
        }
    });
    let mut listed: Vec<_> = fallen.by_ref().take(limits::EXPLAINED_HEROES).collect();
    listed.extend(fallen.next().map(|_| "and others".to_owned()));
    (!listed.is_empty()).then(|| format!("Who falls here for the first time: {}.", listed.join(", ")))
}
