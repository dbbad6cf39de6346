//! What needs a monster, in a key that is used outside any fight.

use super::SlipFinder;
use crate::diagnostic::{Error, Section};
use crate::model::amount::{Side, Who};
use crate::model::fields::Fields;
use crate::model::key::{Key, KeyScope};
use crate::model::owner::Owner;
use crate::model::readings::Spot;
use crate::model::script::Script;

/// The first step that has each slip.
pub fn slips(scenario: &SlipFinder) -> Vec<Error> {
    if scenario.steps.are_plain {
        return Vec::new();
    }
    let first = |find: fn(&Fields, &Section) -> Option<Spot>, problem: &str, fix: &str| {
        let mut steps = scenario.steps.list.iter().enumerate();
        let spot = steps.find_map(|(index, step)| find(step, &Owner::Step(index).section()))?;
        Some(spot.blame(Error::invalid(problem).with_help(fix)))
    };
    let no_monster = first(
        mention_of_monster,
        "this is used outside any fight, where there is no monster",
        "a monster's trigger can read it, as in `on_death = \"hero.xp += monster.max_hp\"`",
    );
    let no_fight = first(
        statement_of_a_fight,
        "this runs outside any fight, where `end`, `summon` and `each` of the monsters do nothing",
        "for the heroes write `each heroes`; to skip statements use `if`, and to skip a later step give it a `while` and `times = 1`",
    );
    no_monster.into_iter().chain(no_fight).collect()
}

/// All keys of a step are, but for those that describe its monster.
fn is_used_outside_a_fight(step: &Fields, key: Key) -> bool {
    !step.is_fight() || !key.stands_in(KeyScope::PackEntry)
}

fn mention_of_monster(step: &Fields, section: &Section) -> Option<Spot> {
    let reading = step.readings().into_iter().find(|reading| {
        let is_of_monster = reading.name.is_of(&Who::Side(Side::Monster));
        is_of_monster && reading.move_index.is_none() && is_used_outside_a_fight(step, reading.key)
    });
    reading.map(|reading| reading.spot(section)).or_else(|| {
        scripts_outside_a_fight(step).find_map(|(key, script)| {
            let (_, span) =
                script.outline().targets.iter().find(|(target, _)| target.who.side() == Some(Side::Monster))?;
            Some(Spot::new(key.of(section), Some(span.clone())))
        })
    })
}

fn statement_of_a_fight(step: &Fields, section: &Section) -> Option<Spot> {
    scripts_outside_a_fight(step)
        .find_map(|(key, script)| Some(Spot::new(key.of(section), Some(script.outline().needs_a_fight.clone()?))))
}

fn scripts_outside_a_fight(step: &Fields) -> impl Iterator<Item = (Key, &Script)> {
    step.scripts().filter(|&(key, _)| is_used_outside_a_fight(step, key))
}
