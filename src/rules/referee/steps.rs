//! The parts of a step, and the order in which they happen.

use super::amounts::{Site, Source};
use super::game::{Assault, CounterValues, Game, Task, Who};
use super::halt::{Choice, Flow, Halt, Interrupt, Mark};
use super::{Referee, Style};
use crate::diagnostic::Result;
use crate::math::Rational;
use crate::model::{Assignment, Key, NamedItem, Owner, Side};
use crate::rules::effect::Stuck;
use crate::rules::limit::check_limit;
use crate::rules::regen::LastPulse;
use crate::rules::roll::Roll;
use crate::rules::stat_gains::StatGains;
use crate::rules::trace::Happening;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Whether the occurrence happens at all.
    Admission,
    Wait,
    Takes,
    /// Its blows or its fight.
    Encounter,
    Gains,
    Heal,
    Shield,
    Do,
    Reduce,
    /// On to the next occurrence.
    Departure,
}

const PARTS: [Part; 10] = [
    Part::Admission,
    Part::Wait,
    Part::Takes,
    Part::Encounter,
    Part::Gains,
    Part::Heal,
    Part::Shield,
    Part::Do,
    Part::Reduce,
    Part::Departure,
];

/// The task that skips whatever is left of an occurrence.
pub const DEPARTURE: Task = Task::Part(PARTS.len() - 1);

impl<'s> Referee<'s> {
    /// Lets a timeline's time pass up to the occurrence, whose own instant has its steps before its pulse.
    pub(super) fn arrive(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let Some(&appointment) = self.agenda.get(game.position) else { return Err(Interrupt::Tell(Halt::Survived)) };
        let now = game.position.checked_sub(1).map_or(0, |before| self.agenda[before].at);
        game.reductions.retain(|&(end, _)| end > appointment.at);
        game.tasks.push(Task::Part(0));
        self.start_wait(game, appointment.at - now, LastPulse::Deferred);
        Ok(())
    }

    pub(super) fn do_part_of_step(&mut self, game: &mut Game<'s>, index: usize) -> Flow<()> {
        let owner = Owner::Step(self.step(game));
        let step = self.step_fields(game);
        let next_part = Task::Part(index + 1);
        match PARTS[index] {
            Part::Admission if !self.is_admitted(game)? => return self.skip(game),
            Part::Admission => self.marks.push(Mark::Occurrence),
            Part::Wait => {
                game.tasks.push(next_part);
                if let Some(time @ 1..) = step.time(Key::Wait) {
                    self.start_the_seconds(game, self.scenario.hero().has(Key::OnSecond));
                    self.start_wait(game, time, LastPulse::Included);
                }
                return Ok(());
            }
            Part::Takes => self.hand_over(game)?,
            Part::Encounter if step.is_fight() => return self.start_fight(game, next_part),
            Part::Encounter if step.has(Key::Attack) || step.has(Key::Damage) => {
                let assault = Assault { attacker: Who::Step, target: None, sets_off_triggers: true };
                game.tasks.extend([next_part, Task::Attack(assault)]);
                return Ok(());
            }
            Part::Encounter => {}
            Part::Gains => {
                let max_hp = self.gain(game)?;
                game.tasks.push(next_part);
                // The HP that comes with max HP is healed by a task of its own, under the new cap.
                game.tasks.extend((max_hp > 0).then_some(Task::Heal(max_hp)));
                return Ok(());
            }
            Part::Heal => {
                let amount = self.roll_key(game, Site::of(owner, Key::Heal), 0, None)?;
                self.heal(game, &amount)?;
            }
            Part::Shield => {
                let roll = self.roll_key(game, Site::of(owner, Key::GainShield), 0, None)?;
                let amount = self.draw(game, &roll)?;
                self.set_shield(game, game.shield + amount)?;
            }
            Part::Do => {
                game.tasks.push(next_part);
                self.start_script(game, Who::Step, Site::of(owner, Key::Do), None, 0);
                return Ok(());
            }
            Part::Reduce => {
                if let Some(lasts @ 1..) = step.time(Key::Lasts) {
                    let reduction = (self.agenda[game.position].at + lasts, self.step(game));
                    game.reductions.insert(game.reductions.partition_point(|&other| other < reduction), reduction);
                }
            }
            Part::Departure if self.agenda[game.position].is_open_ended => {
                game.tasks.extend([Task::Part(0), Task::Pause]);
                return Ok(());
            }
            Part::Departure => return self.move_on(game, game.position + 1),
        }
        game.tasks.push(next_part);
        Ok(())
    }

    /// A step's `while` must hold. An optional step is taken, unless the solver chooses.
    fn is_admitted(&mut self, game: &mut Game<'s>) -> Flow<bool> {
        if !self.key_holds(game, Site::of(Owner::Step(self.step(game)), Key::While), None)? {
            return Ok(false);
        }
        if self.style == Style::Chosen && self.scenario.is_optional(self.step(game)) {
            return Ok(self.ask(game, || Halt::Choose(vec![Choice::SkipStep, Choice::TakeStep]))? == 1);
        }
        Ok(true)
    }

    /// On a route, an occurrence that does not happen ends the step's repeats.
    fn skip(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let next = if self.scenario.is_timeline() { game.position + 1 } else { self.agenda[game.position].row_end };
        self.move_on(game, next)
    }

    /// A timeline ends with the instant of its last occurrence, so that instant's second and pulse still come.
    fn move_on(&mut self, game: &mut Game<'s>, position: usize) -> Flow<()> {
        if self.scenario.is_timeline() && position == self.agenda.len() {
            game.tasks.extend([Task::Leave { position }, Task::Wait(LastPulse::Included)]);
            return Ok(());
        }
        Self::leave(game, position)
    }

    pub(super) fn leave(game: &mut Game, position: usize) -> Flow<()> {
        game.position = position;
        Err(Interrupt::Tell(Halt::Arrived))
    }

    /// The index and the count of each counter that the step lists under `key`.
    fn items_of_step(&mut self, game: &mut Game, key: Key) -> Flow<Vec<(usize, i64)>> {
        let site = Some(Site::of(Owner::Step(self.step(game)), key));
        let mut counts = Vec::new();
        for NamedItem { name, count } in self.step_fields(game).items(key) {
            let count = self.roll(game, Source { amount: count, site, span: None }, 0, None)?;
            counts.push((self.counters.index(Side::Hero, name), count.low));
        }
        Ok(counts)
    }

    /// They read no state, so there is nothing to ask.
    pub(super) fn starting_counters(&mut self, owner: Owner) -> Result<CounterValues> {
        let side = if owner == Owner::Hero { Side::Hero } else { Side::Monster };
        let mut values = CounterValues::from_elem(0, self.counters.names(side).len());
        for NamedItem { name, count } in self.scenario.fields_of(owner).counters() {
            let exact = count.exact(self.scenario.vars());
            let value = exact.and_then(|exact| Roll::of_number(&exact));
            let index = self.counters.index(side, name);
            let value = value.map_err(|error| error.at(owner.place(Key::Counters)))?.low;
            values[index] = self.counters.remembered(side, index, value);
        }
        Ok(values)
    }

    fn hand_over(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let takes = self.items_of_step(game, Key::Takes)?;
        for (entry, &(counter, needs)) in takes.iter().enumerate() {
            let has = game.hero.counters[counter];
            if has < needs {
                return Err(Interrupt::Tell(Halt::Stuck(Stuck::LacksCounter { entry, needs, has })));
            }
        }
        for (counter, count) in takes {
            self.assign_counter(game, Who::Hero, counter, Assignment::Subtract, count)?;
        }
        Ok(())
    }

    /// All the gains and `gives` are evaluated before any applies. Gives the max HP gained.
    fn gain(&mut self, game: &mut Game<'s>) -> Flow<i64> {
        let owner = Owner::Step(self.step(game));
        let gains = StatGains {
            attack: self.signed_key(game, Site::of(owner, Key::GainAttack))?,
            defense: self.signed_key(game, Site::of(owner, Key::GainDefense))?,
            max_hp: self.roll_key(game, Site::of(owner, Key::GainMaxHp), 0, None)?.low,
        };
        let potions = self.roll_key(game, Site::of(owner, Key::GainPotions), 0, None)?.low;
        let gives = self.items_of_step(game, Key::Gives)?;

        game.gains = game.gains.plus(gains)?;
        if self.scenario.has_potions() {
            game.potions += potions as u64;
            check_limit(game.potions as i64, "the number of potions")?;
        }
        for (counter, count) in gives {
            self.assign_counter(game, Who::Hero, counter, Assignment::Add, count)?;
        }
        Ok(gains.max_hp)
    }

    pub(super) fn heal(&mut self, game: &mut Game, amount: &Roll) -> Flow<()> {
        if amount.high > 0 {
            self.change_hp(game, Who::Hero, Assignment::Add, amount)?;
            self.record(game, || Happening::Heal { amount: amount.low })?;
        }
        Ok(())
    }

    pub(super) fn set_shield(&mut self, game: &mut Game, shield: i64) -> Result<()> {
        check_limit(shield, "the shield")?;
        let amount = shield - std::mem::replace(&mut game.shield, shield);
        if amount == 0 { Ok(()) } else { self.record(game, || Happening::Shield { amount }) }
    }

    /// The share of a blow against the hero that gets through the reductions in force.
    pub(super) fn share_kept(&mut self, game: &Game) -> Result<Rational> {
        let steps = self.scenario.steps();
        let shares = game.reductions.iter().filter_map(|&(_, step)| steps[step].share(Key::Reduce));
        crate::rules::schedule::share_kept(shares, &mut self.workspace.meter)
    }
}
