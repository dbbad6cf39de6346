//! What the parts of a step do. Their order is that of [`Part::in_order`](crate::rules::Part::in_order).

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::Referee;
use super::driver::Driver;
use super::fighter::Timed;
use super::game::Game;
use super::halt::{Choice, Flow, Halt, Interrupt, Mark};
use super::task::Task;
use crate::model::{Assignment, Key, Millis, Owner, Side};
use crate::rules::effect::Stuck;
use crate::rules::limit::check_limit;
use crate::rules::program::{Candidates, CompiledPart, CompiledStep, FighterId, Gains, Items, Program, Scope};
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
            game.cooldowns.retain(|&(end, _)| end > appointment.at);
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
            self.begin(game, None);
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

    /// A step's `while` must hold, and its cooldown be over. An optional step is taken, unless the solver chooses.
    #[inline]
    fn is_admitted(&mut self, game: &mut Game, step: &CompiledStep) -> Flow<bool> {
        if game.is_cooling(step.index) || !self.holds(game, &step.condition, Scope::OF_STEP)? {
            return Ok(false);
        }
        if self.chooses() && self.program.scenario.is_optional(step.index) {
            return Ok(self.choose(game, None, &[Choice::SkipStep, Choice::TakeStep])? != Some(0));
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
            self.act(game, step, index, action)?;
            self.resume_at(game, Task::Actions(index + 1))?;
        }
        game.is_broken_off = false;
        if step.singles_out {
            game.fighters.iter_mut().for_each(|hero| hero.is_singled_out = false);
        }
        Ok(())
    }

    #[inline(always)]
    fn act(&mut self, game: &mut Game, step: &CompiledStep, index: u32, action: &CompiledPart) -> Flow<()> {
        match action {
            CompiledPart::Wait(ticks) => {
                self.start_the_seconds(game, self.heroes_count_seconds());
                game.wait = ticks.clone();
                self.then(game, Task::Wait(LastPulse::Included))
            }
            CompiledPart::Take(items) => self.hand_over(game, items),
            CompiledPart::Aim(None) => {
                game.fighters.iter_mut().for_each(|hero| hero.is_singled_out = hero.stands);
                Ok(())
            }
            CompiledPart::Aim(Some(group)) => {
                for &who in self.members(game, *group, Scope::OF_STEP, &mut Candidates::default())? {
                    game[who].is_singled_out = true;
                }
                Ok(())
            }
            CompiledPart::Strike | CompiledPart::Heal(_) | CompiledPart::Shield(_) => {
                self.then(game, Task::ForHeroes(index, FighterId::HERO))
            }
            CompiledPart::Fight(encounter) => self.start_fight(game, encounter),
            CompiledPart::Gain(gains) => self.gain(game, step, gains),
            CompiledPart::Run(script) => self.start_script(game, script, Scope::OF_STEP, None, 0),
            CompiledPart::Reduce { lasts } => {
                add_span(&mut game.reductions, self.program.agenda[game.position].at + lasts, step.index);
                Ok(())
            }
            CompiledPart::Cool { lasts: 0 } => Ok(()),
            CompiledPart::Cool { lasts } => {
                add_span(&mut game.cooldowns, self.program.agenda[game.position].at + lasts, step.index);
                Ok(())
            }
        }
    }

    /// Does the step's action at `index` to each hero whom the step is for.
    pub(super) fn act_on_heroes(&mut self, game: &mut Game, index: u32, from: FighterId) -> Flow<()> {
        let step = self.program.step_at(game.position);
        for who in (from.index()..self.program.heroes).map(FighterId::at) {
            let Some(scope) = scope_for(game, step, who) else { continue };
            self.count(game, u64::from(who != FighterId::HERO))?;
            match step.actions[index as usize] {
                CompiledPart::Heal(amount) => {
                    let amount = self.rolled(game, amount, scope)?;
                    self.heal(game, who, &amount)?;
                }
                CompiledPart::Shield(amount) => {
                    let amount = self.drawn(game, amount, scope)?;
                    self.change_stock(game, who, Timed::Shield, Assignment::Add, amount)?;
                }
                _ => self.then(game, Task::Attack(scope))?,
            }
            if who.next().index() < self.program.heroes {
                self.resume_at(game, Task::ForHeroes(index, who.next()))?;
            }
        }
        Ok(())
    }

    /// The index of each of the first hero's counters, and how many.
    fn counts_of(&mut self, game: &mut Game, items: &Items) -> Flow<SmallVec<[(usize, i64); 4]>> {
        items.iter().map(|&(counter, count)| Ok((counter, self.drawn(game, count, Scope::OF_STEP)?))).collect()
    }

    fn hand_over(&mut self, game: &mut Game, items: &Items) -> Flow<()> {
        let takes = self.counts_of(game, items)?;
        for (entry, &(counter, needs)) in takes.iter().enumerate() {
            let has = game.hero().counters[counter];
            if has < needs {
                return self.fail(game, Halt::Stuck(Stuck::LacksCounter { entry, needs, has }));
            }
        }
        for (counter, count) in takes {
            self.change_stock(game, FighterId::HERO, Timed::Counter(counter), Assignment::Subtract, count)?;
        }
        Ok(())
    }

    /// All the gains and `gives` are worked out before any applies.
    fn gain(&mut self, game: &mut Game, step: &CompiledStep, written: &Gains) -> Flow<()> {
        let mut by_hero = SmallVec::<[_; 4]>::new();
        for who in (0..self.program.heroes).map(FighterId::at) {
            let Some(scope) = scope_for(game, step, who) else { continue };
            let mut signed = |key, amount| -> Flow<i64> {
                let exact = self.unrounded(game, amount, scope)?;
                Ok(Floor::None.whole(&exact).map_err(|error| error.at(Owner::Step(step.index).place(key)))?)
            };
            let gains = StatGains {
                attack: signed(Key::GainAttack, &written.attack)?,
                defense: signed(Key::GainDefense, &written.defense)?,
                max_hp: self.drawn(game, written.max_hp, scope)?,
            };
            by_hero.push((who, gains, self.drawn(game, written.potions, scope)?));
        }
        let gives = self.counts_of(game, &written.gives)?;
        self.count(game, by_hero.len().saturating_sub(1) as u64)?;

        for &(who, gains, potions) in &by_hero {
            let scenario = self.program.scenario;
            let takes_potions =
                potions > 0 && scenario.may_have_potions(scenario.fields_of(self.keys_of(game, who).owner));
            let hero = &mut game[who];
            hero.gains = hero.gains.plus(gains)?;
            hero.max_hp = Some(self.healing(hero)?.cap);
            if takes_potions {
                hero.potions += potions as u64;
                check_limit(hero.potions as i64, "the number of potions")?;
            }
        }
        for (counter, count) in gives {
            self.change_stock(game, FighterId::HERO, Timed::Counter(counter), Assignment::Add, count)?;
        }
        for &(who, gains, _) in by_hero.iter().filter(|(_, gains, _)| gains.max_hp > 0) {
            self.then(game, Task::Heal(who, gains.max_hp))?;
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
        as_it_ended.fighters.extend(std::mem::take(&mut as_it_ended.last_fight));
        as_it_ended.line_up(Side::Monster);
        self.checked(&mut as_it_ended, measure, Scope::OF_STEP, rounded)
    }

    pub(super) fn heal(&mut self, game: &mut Game, who: FighterId, amount: &<Self as Driver>::Roll) -> Flow<()> {
        self.change_hp(game, who, Assignment::Add, amount)?;
        match Self::least(amount) {
            0 => Ok(()),
            amount => Ok(self.record(game, None, Some(who), || Happening::Heal { amount })?),
        }
    }
}

impl Game {
    #[inline]
    fn is_cooling(&self, step: usize) -> bool {
        self.cooldowns.iter().any(|&(_, cooling)| cooling == step)
    }

    /// A fast path between two occurrences: moves on if the next is on cooldown and no time passes, and says whether it has.
    pub fn passes_over_a_cooldown(&mut self, program: &Program) -> bool {
        let around = self.position.checked_sub(1).and_then(|before| program.agenda.get(before..before + 3));
        let passes = matches!(around, Some([before, next, _]) if before.at == next.at && self.is_cooling(next.step));
        self.position += usize::from(passes);
        passes
    }
}

/// That in which the step's keys are worked out for the hero `who`, if the step is for it.
#[inline(always)]
fn scope_for(game: &Game, step: &CompiledStep, who: FighterId) -> Option<Scope> {
    let is_for_it = game[who].stands && (!step.singles_out || game[who].is_singled_out);
    is_for_it.then(|| Scope::OF_STEP.naming(Side::Hero, who).fixed_on(who))
}

/// Notes that something of `step` lasts until `end`.
fn add_span(spans: &mut ThinVec<(Millis, usize)>, end: Millis, step: usize) {
    spans.insert(spans.partition_point(|&other| other < (end, step)), (end, step));
}
