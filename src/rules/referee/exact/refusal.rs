//! Why a run has too many states or takes too long, in the scenario's own words.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::Exact;
use crate::diagnostic::{Error, advice};
use crate::model::Side;
use crate::rules::referee::Referee;
use crate::rules::referee::fighter::Fighter;
use crate::rules::referee::game::Game;
use crate::rules::referee::task::Task;

/// A part of the state with no more values than this is not to blame for their number.
const FEW_VALUES: usize = 4;
/// A pack of this size is to blame whatever else varies, since every state holds all its monsters.
const MANY_MONSTERS: usize = 50;

/// The parts of the state beside the two HPs, each by its name with the values that it has been seen to take.
#[derive(Default)]
struct Parts(Vec<(String, BTreeSet<String>)>);

impl Parts {
    fn note(&mut self, name: &str, value: &dyn Debug) {
        let index = self.0.iter().position(|(known, _)| known == name).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((name.to_owned(), BTreeSet::new()));
        }
        self.0[index].1.insert(format!("{value:?}"));
    }

    /// Of equals it is the first that was noted, so a counter comes before what follows from it.
    fn widest(&self) -> Option<&str> {
        let (name, values) = self.0.iter().rev().max_by_key(|(_, values)| values.len())?;
        (values.len() > FEW_VALUES).then_some(name)
    }
}

impl Referee<'_, Exact> {
    /// The error that gives `problem`, and names the part of the state in which the `sample` differs most.
    pub fn too_many_states(&self, problem: &str, sample: &[&Game]) -> Error {
        let mut parts = Parts::default();
        for game in sample {
            self.note_parts(game, &mut parts);
        }
        let monsters = sample.iter().map(|game| monsters_in(game)).max().unwrap_or(0);
        let cause = match parts.widest() {
            _ if monsters >= MANY_MONSTERS => large_pack(monsters),
            Some(name) => format!("{name} multiplies them"),
            None => "hero.hp and monster.hp multiply them".to_owned(),
        };
        Error::limit(format!("{problem}; {cause}")).with_advice(advice::raise_the_limit(" (8 bytes a state)"))
    }

    /// The error that gives `problem`, for a run that has come as far as `game`.
    pub(super) fn too_long(&self, problem: &str, game: &Game) -> Error {
        let cause = match self.highest_counter(game) {
            _ if monsters_in(game) >= MANY_MONSTERS => large_pack(monsters_in(game)),
            Some((name, value)) => format!("by then {name} is {value}, so it may never end"),
            None => "with scripts each is played on its own".to_owned(),
        };
        Error::limit(format!("{problem}; {cause}"))
            .with_advice(advice::raise_the_limit(", with which this limit grows"))
    }

    /// The full name and the value of the highest counter in `game`, unless all are 0.
    fn highest_counter(&self, game: &Game) -> Option<(String, i64)> {
        let all = game.fighters.iter().rev().flat_map(|fighter| {
            fighter.counters.iter().enumerate().map(move |(index, &value)| (fighter.side, index, value))
        });
        let (side, index, value) = all.max_by_key(|&(_, _, value)| value)?;
        (value > 0).then(|| (self.program.counters.full_name(side, index), value))
    }

    fn note_parts(&self, game: &Game, parts: &mut Parts) {
        let counters = &self.program.counters;
        for side in [Side::Hero, Side::Monster] {
            for index in 0..counters.names(side).len() {
                let values: Vec<_> = game.on_side(side).map(|(_, fighter)| fighter.counters[index]).collect();
                parts.note(&counters.full_name(side, index), &values);
            }
        }
        let hero = game.hero();
        let hps: Vec<_> = game.on_side(Side::Monster).map(|(_, monster)| (monster.hp, monster.max_hp)).collect();
        let nexts: Vec<_> = game.fighters.iter().map(|fighter| &fighter.next).collect();
        let others: Vec<_> = game.on_side(Side::Hero).skip(1).map(|(_, hero)| (hero.hp, hero.shield)).collect();
        let of_all = |part: fn(&Fighter) -> &dyn Debug| Vec::from_iter(game.fighters.iter().map(part));
        parts.note("the HP of the heroes' side", &others);
        parts.note("`initiative`", &of_all(|fighter| &fighter.initiative));
        parts.note("the time that is left of each `for` and `cooldown`", &of_all(|fighter| &fighter.timers));
        parts.note("hero.shield", &hero.shield);
        parts.note("hero.potions", &hero.potions);
        parts.note("the clock of `regen`", &hero.clock);
        parts.note("what the hero has gained", &hero.gains);
        parts.note("`fight.time`", &game.fight_time);
        parts.note("`reduce`", &game.reductions);
        parts.note("the `hp` and `count` of the monsters", &hps);
        parts.note("the time to the next turns (`interval`, `time` and `next`)", &nexts);
        let running = game
            .tasks
            .iter()
            .rev()
            .filter_map(|task| if let Task::DropLocals(locals) = task { Some(*locals) } else { None });
        for (name, value) in running.flat_map(|locals| self.program.names_of(locals)).zip(game.locals.iter().rev()) {
            parts.note(&format!("`{name}`"), value);
        }
        parts.note("a roll or an HP that an amount reads", &game.replies);
    }
}

fn monsters_in(game: &Game) -> usize {
    game.on_side(Side::Monster).count()
}

fn large_pack(monsters: usize) -> String {
    format!("with scripts, each of the {monsters} monsters is followed on its own")
}
