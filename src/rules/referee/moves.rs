//! Which move is taken in a turn, and what taking it does.

use super::amounts::{Site, Source};
use super::game::{Assault, Game, Task, Who};
use super::halt::{Choice, Flow, Halt, Mark};
use super::{Referee, Style};
use crate::diagnostic::Error;
use crate::limits;
use crate::math::{Chance, Rational};
use crate::model::{Fields, Key};
use crate::rules::trace::Happening;

/// Whether a fighter with no open move makes its usual attack. Otherwise it waits.
pub fn attacks_by_default(fighter: &Fields) -> bool {
    let is_replaced = fighter.moves().iter().any(|listed| listed.is_named_attack());
    (fighter.has(Key::Attack) || fighter.has(Key::Damage)) && !is_replaced
}

impl<'s> Referee<'s> {
    /// A turn takes moves for as long as the actor's `next` is 0.
    pub(super) fn choose_move(&mut self, game: &mut Game<'s>, who: Who) -> Flow<()> {
        if game.fight_is_over() || !game.stands(who) || game.fighter_mut(who).next > Rational::ZERO {
            return Ok(());
        }
        let index = if who == Who::Hero && self.style == Style::Chosen {
            self.chosen_move(game)?
        } else {
            self.move_as_written(game, who)?
        };
        game.tasks.push(Task::Move { who, index: index.map(|index| index as u32) });
        Ok(())
    }

    fn site_in_move(&self, game: &Game, who: Who, index: usize, key: Key) -> Site {
        Site { owner: self.owner(game, who), in_move: Some(index), key }
    }

    fn moves_of(&self, game: &Game, who: Who) -> &'s [Fields] {
        self.scenario.fields_of(self.owner(game, who)).moves()
    }

    fn move_condition_holds(&mut self, game: &mut Game, who: Who, index: usize, key: Key) -> Flow<bool> {
        self.key_holds(game, self.site_in_move(game, who, index, key), game.monster_of(who))
    }

    /// The first open move; or if that has a weight, one of all the open moves that have, drawn by weight.
    fn move_as_written(&mut self, game: &mut Game, who: Who) -> Flow<Option<usize>> {
        let mut weighted = Vec::new();
        for index in 0..self.moves_of(game, who).len() {
            let weight = self.source(self.site_in_move(game, who, index, Key::Weight));
            let may_be_taken = weight.is_some() || weighted.is_empty();
            if !may_be_taken
                || !self.move_condition_holds(game, who, index, Key::Needs)?
                || !self.move_condition_holds(game, who, index, Key::When)?
            {
                continue;
            }
            let Some(weight) = weight else { return Ok(Some(index)) };
            let weight = self.not_negative(game, weight, who)?;
            if weight > Rational::ZERO {
                weighted.push((index, weight));
            }
        }
        if weighted.is_empty() {
            return Ok(None);
        }
        let total = weighted.iter().fold(Rational::ZERO, |total, (_, weight)| &total + weight);
        let chance = |weight: &Rational| Chance::of(&weight.checked_div(&total).unwrap_or(Rational::ONE)).yes;
        let drawn = self.draw_index(game, weighted.iter().map(|(_, weight)| chance(weight)))?;
        Ok(Some(weighted[drawn].0))
    }

    /// Any move whose `needs` holds, or what the hero falls back on.
    fn chosen_move(&mut self, game: &mut Game) -> Flow<Option<usize>> {
        let mut choices = vec![Choice::FallBack];
        for index in 0..self.scenario.hero().moves().len() {
            if self.move_condition_holds(game, Who::Hero, index, Key::Needs)? {
                choices.push(Choice::Move(index));
            }
        }
        let chosen = if choices.len() == 1 { 0 } else { self.ask(game, || Halt::Choose(choices.clone()))? };
        Ok(if let Choice::Move(index) = choices[chosen as usize] { Some(index) } else { None })
    }

    fn not_negative(&mut self, game: &mut Game, source: Source<'s>, who: Who) -> Flow<Rational> {
        let value = self.exact(game, source, game.monster_of(who))?;
        if value < Rational::ZERO {
            let error = Error::invalid(format!("this comes to {value}, and must be 0 or more"));
            return Err(source.blame(error.with_help("guard it, as in `max(0, x)`")).into());
        }
        Ok(value)
    }

    /// Adds the move's time to `next`, and then does it.
    pub(super) fn take_move(&mut self, game: &mut Game<'s>, who: Who, index: Option<u32>) -> Flow<()> {
        let index = index.map(|index| index as usize);
        let time = match index.and_then(|index| self.source(self.site_in_move(game, who, index, Key::Time))) {
            Some(time) => self.not_negative(game, time, who)?,
            None => self.interval(game, who)?,
        };
        Self::put_off_turn(game, who, &time)?;

        let owner = self.owner(game, who);
        let fighter = self.scenario.fields_of(owner);
        if !fighter.moves().is_empty() {
            self.marks.push(Mark::Move(owner, index));
            self.record(game, || Happening::Move { owner, index })?;
        }
        if time == Rational::ZERO {
            game.tasks.push(Task::Moves(who));
            // Free moves may go on for ever without a question.
            self.free_moves += 1;
            game.tasks.extend((self.free_moves > 1).then_some(Task::Pause));
        }
        match index {
            Some(index) => self.start_script(game, who, self.site_in_move(game, who, index, Key::Do), None, 0),
            None if attacks_by_default(fighter) => {
                game.tasks.push(Task::Attack(Assault { attacker: who, target: None, sets_off_triggers: true }));
            }
            None => {}
        }
        Ok(())
    }

    pub(super) fn put_off_turn(game: &mut Game, who: Who, time: &Rational) -> Flow<()> {
        let next = &mut game.fighter_mut(who).next;
        *next = &*next + time;
        if *next > Rational::int(limits::AMOUNT) {
            return Err(Error::overflow("the time to the next turn").into());
        }
        if next.parts().is_none() {
            let error = Error::limit("the times of the turns have no common tick within the limit of 38 digits");
            return Err(error.with_help("write them with fewer decimals").into());
        }
        Ok(())
    }
}
