//! What the parts of a step do. Their order is that of [`Part::in_order`](crate::rules::Part::in_order).

use smallvec::SmallVec;

use super::driver::Driver;
use super::game::{FighterId, Game, Scope};
use super::halt::{Choice, Flow, Halt, Interrupt, Mark};
use super::task::Task;
use super::{Referee, Style};
use crate::diagnostic::Result;
use crate::model::{Assignment, Key, Owner, Side};
use crate::rules::effect::Stuck;
use crate::rules::limit::check_limit;
use crate::rules::program::{CompiledPart, CompiledStep, Gains, Items, Striker};
use crate::rules::regen::LastPulse;
use crate::rules::roll::Floor;
use crate::rules::stat_gains::StatGains;
use crate::rules::trace::Happening;

impl<D> Referee<'_, D>
where
    Self: Driver,
{
    /// Lets a timeline's time pass up to the occurrence, whose own instant has its steps before its pulse.
    pub(super) fn arrive(&mut self, game: &mut Game) -> Flow<()> {
        let agenda = &self.program.agenda;
        let Some(appointment) = agenda.get(game.position) else { return Err(Interrupt::Tell(Halt::Survived).into()) };
        if let Some(trace) = self.log.as_mut().and_then(|log| log.trace.as_mut()) {
            trace.step = appointment.step;
        }
        let now = game.position.checked_sub(1).map_or(0, |before| agenda[before].at);
        if appointment.at > now {
            game.reductions.retain(|&(end, _)| end > appointment.at);
            game.wait = self.program.ticks_in(appointment.at - now);
            self.then(game, Task::Wait(LastPulse::Deferred))?;
        }
        self.then(game, Task::Occurrence)
    }

    /// One occurrence, or for a step with `while` and no `times` all of them.
    pub(super) fn play_occurrences(&mut self, game: &mut Game) -> Flow<()> {
        let position = game.position;
        let appointment = &self.program.agenda[position];
        while self.is_admitted(game, self.program.step_at(position))? {
            self.count(game, 1)?;
            self.mark(Mark::Occurrence);
            self.then(game, Task::Actions(0))?;
            if !appointment.is_open_ended {
                return self.move_on(game, position + 1);
            }
            self.then(game, Task::Pause)?;
            self.resume_at(game, Task::Occurrence)?;
        }
        // On a route, an occurrence that does not happen ends the step's repeats.
        self.move_on(game, if self.program.scenario.is_timeline() { position + 1 } else { appointment.row_end })
    }

    /// A step's `while` must hold. An optional step is taken, unless the solver chooses.
    #[inline]
    fn is_admitted(&mut self, game: &mut Game, step: &CompiledStep) -> Flow<bool> {
        if !self.holds(game, &step.condition, Scope::OF_STEP)? {
            return Ok(false);
        }
        if self.style == Style::Chosen && self.program.scenario.is_optional(step.index) {
            return Ok(self.ask(game, || Halt::Choose(vec![Choice::SkipStep, Choice::TakeStep]))? == 1);
        }
        Ok(true)
    }

    /// A timeline ends with the instant of its last occurrence, so that instant's second and pulse still come.
    #[inline]
    fn move_on(&mut self, game: &mut Game, position: usize) -> Flow<()> {
        if position == self.program.agenda.len() && self.program.scenario.is_timeline() {
            self.then(game, Task::Wait(LastPulse::Included))?;
        }
        self.then(game, Task::Leave(position))
    }

    /// A fight that is broken off skips all that comes after it.
    pub(super) fn do_actions(&mut self, game: &mut Game, from: u32) -> Flow<()> {
        let step = self.program.step_at(game.position);
        for (index, action) in (from..).zip(&step.actions[from as usize..]) {
            if game.is_broken_off {
                break;
            }
            self.count(game, 1)?;
            self.act(game, step, action)?;
            self.resume_at(game, Task::Actions(index + 1))?;
        }
        game.is_broken_off = false;
        Ok(())
    }

    #[inline(always)]
    fn act(&mut self, game: &mut Game, step: &CompiledStep, action: &CompiledPart) -> Flow<()> {
        match action {
            CompiledPart::Wait(ticks) => {
                self.start_the_seconds(game, self.hero_counts_seconds());
                game.wait = ticks.clone();
                self.then(game, Task::Wait(LastPulse::Included))
            }
            CompiledPart::Take(items) => self.hand_over(game, items),
            CompiledPart::Strike => {
                let striker = Striker { stat_block: step.stat_block, sets_off_triggers: true };
                self.then(game, Task::Attack(striker, Scope::OF_STEP))
            }
            CompiledPart::Fight(encounter) => self.start_fight(game, encounter),
            CompiledPart::Gain(gains) => self.gain(game, step, gains),
            CompiledPart::Heal(amount) => {
                let amount = self.rolled(game, *amount, Scope::OF_STEP)?;
                self.heal(game, &amount)
            }
            CompiledPart::Shield(amount) => {
                let amount = self.drawn(game, *amount, Scope::OF_STEP)?;
                Ok(self.set_shield(game, FighterId::HERO, game.hero().shield + amount)?)
            }
            CompiledPart::Run(script) => self.start_script(game, script, Scope::OF_STEP, 0),
            CompiledPart::Reduce { lasts } => {
                let reduction = (self.program.agenda[game.position].at + lasts, step.index);
                game.reductions.insert(game.reductions.partition_point(|&other| other < reduction), reduction);
                Ok(())
            }
        }
    }

    /// The index of each counter, and how many.
    fn counts_of(&mut self, game: &mut Game, items: &Items) -> Flow<SmallVec<[(u32, i64); 4]>> {
        items.iter().map(|&(counter, count)| Ok((counter, self.drawn(game, count, Scope::OF_STEP)?))).collect()
    }

    fn hand_over(&mut self, game: &mut Game, items: &Items) -> Flow<()> {
        let takes = self.counts_of(game, items)?;
        for (entry, &(counter, needs)) in takes.iter().enumerate() {
            let has = game.hero().counters[counter as usize];
            if has < needs {
                return self.fail(game, Halt::Stuck(Stuck::LacksCounter { entry, needs, has }));
            }
        }
        for (counter, count) in takes {
            self.change_counter(game, FighterId::HERO, counter, Assignment::Subtract, count)?;
        }
        Ok(())
    }

    /// All the gains and `gives` are worked out before any applies.
    fn gain(&mut self, game: &mut Game, step: &CompiledStep, written: &Gains) -> Flow<()> {
        let mut signed = |key, amount| -> Flow<i64> {
            let exact = self.unrounded(game, amount, Scope::OF_STEP)?;
            Ok(Floor::None.whole(&exact).map_err(|error| error.at(Owner::Step(step.index).place(key)))?)
        };
        let gains = StatGains {
            attack: signed(Key::GainAttack, &written.attack)?,
            defense: signed(Key::GainDefense, &written.defense)?,
            max_hp: self.drawn(game, written.max_hp, Scope::OF_STEP)?,
        };
        let potions = self.drawn(game, written.potions, Scope::OF_STEP)?;
        let gives = self.counts_of(game, &written.gives)?;

        let hero = &mut game[FighterId::HERO];
        hero.gains = hero.gains.plus(gains)?;
        hero.max_hp = Some(self.healing(hero.gains)?.cap);
        if potions > 0 && self.program.scenario.has_potions() {
            hero.potions += potions as u64;
            check_limit(hero.potions as i64, "the number of potions")?;
        }
        for (counter, count) in gives {
            self.change_counter(game, FighterId::HERO, counter, Assignment::Add, count)?;
        }
        if gains.max_hp > 0 {
            self.then(game, Task::Heal(gains.max_hp))?;
        }
        Ok(())
    }

    /// Ends the run in a death, or in being stuck.
    pub(super) fn fail(&mut self, game: &mut Game, ending: Halt) -> Flow<()> {
        if self.memory.measures_failures {
            let value = self.measure(game)?;
            self.mark(Mark::Measured(value));
        }
        Err(Interrupt::Tell(ending).into())
    }

    /// What the program's measure comes to, rounded down, in a run that is over.
    pub(super) fn measure(&mut self, game: &mut Game) -> Flow<i64> {
        let measure = self.program.measure.expect("the program has a measure");
        let rounded = |value| Floor::None.whole(&value);
        if game.last_fight.is_empty() {
            return self.checked(game, measure, Scope::OF_STEP, rounded);
        }
        let mut as_it_ended = game.clone();
        as_it_ended.fighters.append(&mut as_it_ended.last_fight);
        as_it_ended.line_up(Side::Monster);
        self.checked(&mut as_it_ended, measure, Scope::OF_STEP, rounded)
    }

    pub(super) fn heal(&mut self, game: &mut Game, amount: &<Self as Driver>::Roll) -> Flow<()> {
        self.change_hp(game, FighterId::HERO, Assignment::Add, amount)?;
        match Self::least(amount) {
            0 => Ok(()),
            amount => Ok(self.record(game, None, || Happening::Heal { amount })?),
        }
    }

    pub(super) fn set_shield(&mut self, game: &mut Game, who: FighterId, shield: i64) -> Result<()> {
        check_limit(shield, "the shield")?;
        match shield - std::mem::replace(&mut game[who].shield, shield) {
            0 => Ok(()),
            amount => self.record(game, None, || Happening::Shield { amount }),
        }
    }
}
