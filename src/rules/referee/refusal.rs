//! Why a run has too many states or takes too long, in the scenario's own words.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::Referee;
use super::game::Game;
use crate::diagnostic::{Error, Message, advice};
use crate::model::Side;

/// A part of the state with no more values than this is not to blame for their number.
const FEW_VALUES: usize = 4;
/// A pack of this size is to blame whatever else varies, since every state holds all its monsters.
const MANY_MONSTERS: usize = 50;

/// A part of the state beside the two HPs, and the values that it has been seen to take.
struct Part {
    name: String,
    is_counter: bool,
    values: BTreeSet<String>,
}

#[derive(Default)]
struct Parts(Vec<Part>);

impl Parts {
    fn note(&mut self, name: &str, value: &dyn Debug) -> &mut Part {
        let index = self.0.iter().position(|part| part.name == name).unwrap_or_else(|| {
            self.0.push(Part { name: name.to_owned(), is_counter: false, values: BTreeSet::new() });
            self.0.len() - 1
        });
        self.0[index].values.insert(format!("{value:?}"));
        &mut self.0[index]
    }

    /// Of equals it is the first that was noted, so a counter comes before what follows from it.
    fn widest(&self) -> Option<&Part> {
        self.0.iter().rev().max_by_key(|part| part.values.len()).filter(|part| part.values.len() > FEW_VALUES)
    }
}

impl<'s> Referee<'s> {
    /// The error that gives `problem`, and names the part of the state in which the `sample` differs most.
    pub fn too_many_states(&self, problem: &str, sample: &[&Game<'s>]) -> Error {
        let mut parts = Parts::default();
        for game in sample {
            self.note_parts(game, &mut parts);
        }
        let monsters = sample.iter().map(|game| game.monsters.len()).max().unwrap_or(0);
        let (cause, fix) = match parts.widest() {
            _ if monsters >= MANY_MONSTERS => large_pack(monsters),
            Some(Part { name, is_counter: true, .. }) => (
                format!("{name} multiplies them"),
                format!("let it take fewer values, as with `{name} = min({name}, 10)`"),
            ),
            Some(Part { name, .. }) => (format!("{name} multiplies them"), "let that take fewer values".to_owned()),
            None => (
                "hero.hp and monster.hp multiply them".to_owned(),
                "use narrower rolls or a coarser unit of HP".to_owned(),
            ),
        };
        let advice = Message::from(fix) + advice::or_raise_the_limit(" (8 bytes a state)");
        Error::too_large(format!("{problem}; {cause}")).with_advice(advice)
    }

    /// The error that gives `problem`, for a run that has come as far as `game`.
    pub(super) fn too_long(&self, problem: &str, game: &Game) -> Error {
        let (cause, fix) = match self.counters.highest_in(game) {
            _ if game.monsters.len() >= MANY_MONSTERS => large_pack(game.monsters.len()),
            Some((name, value)) => (
                format!("by then {name} is {value}"),
                format!("if it can never end, cap what grows, as with `{name} = min({name}, 10)`"),
            ),
            None => ("with scripts each is played on its own".to_owned(), "shorten the step".to_owned()),
        };
        let advice = Message::from(fix) + advice::or_raise_the_limit(", with which this limit grows");
        Error::limit(format!("{problem}; {cause}")).with_advice(advice)
    }

    fn note_parts(&self, game: &Game, parts: &mut Parts) {
        for (index, value) in game.hero.counters.iter().enumerate() {
            parts.note(&self.counters.full_name(Side::Hero, index), value).is_counter = true;
        }
        for index in 0..self.counters.names(Side::Monster).len() {
            let values: Vec<_> = game.monsters.iter().map(|monster| monster.fighter.counters[index]).collect();
            parts.note(&self.counters.full_name(Side::Monster, index), &values).is_counter = true;
        }
        let hps: Vec<_> = game.monsters.iter().map(|monster| (monster.hp, monster.max_hp)).collect();
        let nexts: Vec<_> = game.monsters.iter().map(|monster| &monster.fighter.next).collect();
        parts.note("hero.shield", &game.shield);
        parts.note("hero.potions", &game.potions);
        parts.note("the clock of `regen`", &game.clock);
        parts.note("what the hero has gained", &game.gains);
        parts.note("`reduce`", &game.reductions);
        parts.note("the `hp` and `count` of the monsters", &hps);
        parts.note("the time to the next turns (`interval`, `time` and `next`)", &(&game.hero.next, nexts));
        for script in &game.scripts {
            parts.note("`dealt`", &script.dealt);
            for (name, value) in &script.named {
                parts.note(&format!("`let {name}`"), value);
            }
        }
        parts.note("a roll or an HP that an amount reads", &game.replies);
    }
}

/// The cause and the fix.
fn large_pack(monsters: usize) -> (String, String) {
    let cause = format!("with scripts, each of the {monsters} monsters is followed on its own");
    (cause, "use a lower `count`, and `times` for the rest".to_owned())
}
