//! How a fight starts and ends, and whose turn it is.
//!
//! This is the full statement of the turn rules. For a fight without scripts, [`TurnOrder`](crate::rules::TurnOrder)
//! and the closed forms behind it are fast paths, which a property test holds to this file.

use std::rc::Rc;

use super::amounts::{Question, Site};
use super::game::{Fighter, Game, Monster, MonsterHp, Task, Who};
use super::halt::{Change, Flow, Halt, Interrupt, Mark, TURN_BY_TURN};
use super::steps::DEPARTURE;
use super::{Referee, Style};
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::{Chance, Rational};
use crate::model::{Amount, Assignment, Fields, Key, Owner, Side};
use crate::rules::effect::EffectTarget;
use crate::rules::fight::Fight;
use crate::rules::regen::LastPulse;
use crate::rules::roll::{Luck, Roll};
use crate::rules::vitals::Vitals;

/// The keys that no fight without scripts has, on either side.
const SCRIPTED_KEYS: [Key; 8] =
    [Key::OnStart, Key::OnTurn, Key::OnHurt, Key::OnHit, Key::OnDeath, Key::OnSecond, Key::Move, Key::Pack];
/// The keys of a step that count only before or after its fight.
const KEYS_AROUND_A_FIGHT: [Key; 7] =
    [Key::While, Key::Heal, Key::GainShield, Key::GainAttack, Key::GainDefense, Key::GainMaxHp, Key::GainPotions];

/// The keys of a monster that bear on the hero's blow.
const DEFENDING_KEYS: [Key; 3] = [Key::Defense, Key::Evasion, Key::DodgeChance];

fn fights_plainly(fields: &Fields) -> bool {
    let mut in_the_fight = fields.amounts().filter(|(key, _)| !KEYS_AROUND_A_FIGHT.contains(key));
    !SCRIPTED_KEYS.iter().any(|&key| fields.has(key)) && !in_the_fight.any(|(_, amount)| amount.reads_state())
}

impl<'s> Referee<'s> {
    /// Starts the step's fight, to go on with `then` once it is won.
    pub(super) fn start_fight(&mut self, game: &mut Game<'s>, then: Task<'s>) -> Flow<()> {
        if self.fight_by_fast_path(game)? {
            game.tasks.push(then);
            return Ok(());
        }
        self.note_if_unhurt(game);
        self.marks.push(Mark::Fight);
        let step = self.step_fields(game);
        let mut fighters = step.pack().iter().chain([step, self.scenario.hero()]);
        self.start_the_seconds(game, fighters.any(|fields| fields.has(Key::OnSecond)));
        let on_start = Task::Triggers { key: Key::OnStart, from: Who::Hero };
        game.tasks.extend([then, Task::Fight, on_start, Task::Open, Task::Track, Task::Summon { entry: 0 }]);
        Ok(())
    }

    /// Notes the step if only the hero's usual blow could hurt its monster, and does not.
    fn note_if_unhurt(&mut self, game: &Game) {
        let (step, fields) = (self.step(game), self.step_fields(game));
        let is_by_usual_blows = fights_plainly(self.scenario.hero()) && fights_plainly(self.scenario.rules());
        let reads_state = |key| fields.amount(key).is_some_and(Amount::reads_state);
        if !is_by_usual_blows || fields.has(Key::Pack) || DEFENDING_KEYS.into_iter().any(reads_state) {
            return;
        }
        let (resolver, workspace) = self.resolver();
        if resolver.hero_attack_on(step, game.gains, workspace).is_ok_and(|attack| attack.blow.high == 0) {
            self.unhurt_steps.insert(step);
        }
    }

    /// Plays a fight without scripts in one go, where the solver can. Says whether it did.
    fn fight_by_fast_path(&mut self, game: &mut Game) -> Flow<bool> {
        let has_fast_paths = self.style == Style::AsWrittenWithFastPaths && !self.is_traced();
        if !has_fast_paths {
            return Ok(false);
        }
        let Some(fight) = self.plain_fight(game)? else { return Ok(false) };
        let healing = self.healing(game)?;
        if let Some(witness) = &mut self.witness
            && fight.is_fixed()
            && (healing.potion.is_fixed() || game.potions == 0)
        {
            witness.play(game, |hero| hero.fight(&fight, &healing, &mut self.workspace.meter))?;
            self.marks.extend([Mark::Fight, Mark::HeroTurns(fight.rounds(Luck::Worst).try_into().unwrap_or(u64::MAX))]);
            return if witness.hp(Side::Hero) > 0 { Ok(true) } else { Err(Interrupt::Tell(Halt::Died)) };
        }
        let reply = self.ask(game, || Halt::Fight(fight, healing))?;
        if reply == TURN_BY_TURN {
            return Ok(false);
        }
        game.set_vitals(&self.vitals_after_fights[reply as usize]);
        Ok(true)
    }

    /// The step's fight as plain numbers, if it has no scripts, and monsters that the hero can damage.
    fn plain_fight(&mut self, game: &Game) -> Result<Option<Rc<Fight>>> {
        let step = self.step(game);
        if let Some(known) = self.plain_fights.get(&(step, game.gains)) {
            return Ok(known.clone());
        }
        let mut fight = None;
        if [self.scenario.hero(), self.scenario.rules(), self.step_fields(game)].into_iter().all(fights_plainly) {
            let (resolver, workspace) = self.resolver();
            let count = resolver.count(Owner::Step(step), Key::Count, workspace)?;
            fight = resolver.fight(step, game.gains, &count, &Rational::ONE, workspace)?.map(Rc::from);
        }
        self.plain_fights.insert((step, game.gains), fight.clone());
        Ok(fight)
    }

    /// The reply to [`Halt::Fight`] for those who survive with these vitals, whatever their HP.
    pub fn reply_after_fight(&mut self, vitals: Vitals) -> i64 {
        self.vitals_after_fights.push(vitals);
        self.vitals_after_fights.len() as i64 - 1
    }

    pub(super) fn summon(&mut self, game: &mut Game<'s>, entry: usize) -> Flow<()> {
        let entries = self.step_fields(game).pack().len();
        let owner = if entries == 0 { Owner::Step(self.step(game)) } else { Owner::PackEntry(self.step(game), entry) };
        // The monsters that are already in do not make a fight yet, so these amounts read none of them.
        let count = self.roll_count(game, Site::of(owner, Key::Count), None)?;
        let count = self.draw(game, &count)?;
        let Some(source) = self.source(Site::of(owner, Key::Hp)) else { unreachable!("every monster has `hp`") };
        let answer = self.answer(game, Question::Whole(source, 1), None)?;

        let roll = self.amounts.get(answer).roll();
        let max_hp = roll.is_fixed().then_some(roll.low);
        let hp = max_hp.map_or(MonsterHp::Unrolled(answer), MonsterHp::Exactly);
        let monster = Monster { fighter: Fighter::new(self.starting_counters(owner)?), owner, hp, max_hp };
        Self::add_monsters(game, monster, count)?;
        if entry + 1 < entries {
            game.tasks.push(Task::Summon { entry: entry + 1 });
        } else if game.monsters.is_empty() {
            // A fight without monsters is won at once, so nothing that was to come in it does.
            while game.tasks.pop().is_some_and(|task| !matches!(task, Task::Fight)) {}
            game.to_second = None;
        } else if self.style == Style::Chosen && game.monsters.len() > 1 {
            game.tasks.push(Task::RollHp { monster: 1 });
        }
        Ok(())
    }

    pub(super) fn add_monsters(game: &mut Game, monster: Monster, count: i64) -> Result<()> {
        if count > (limits::SCRIPTED_MONSTERS - game.monsters.len()) as i64 {
            let error = Error::limit("a fight with scripts is past the limit of 1e4 monsters");
            return Err(error.at(monster.owner.place(Key::Count)));
        }
        game.monsters.extend(std::iter::repeat_n(monster, count as usize));
        Ok(())
    }

    /// A hero who chooses sees the HP of every monster, so none can wait to be rolled.
    pub(super) fn roll_hp_in_sight(&mut self, game: &mut Game<'s>, monster: usize) -> Flow<()> {
        self.hp_of(game, Who::Monster(monster))?;
        if monster + 1 < game.monsters.len() {
            game.tasks.push(Task::RollHp { monster: monster + 1 });
        }
        Ok(())
    }

    /// Whether a monster's HP may be raised in this fight, or its maximum be read.
    pub(super) fn max_hp_matters(&self, game: &Game) -> bool {
        self.counters.monster_max_hp_matters(self.step(game))
    }

    /// Hands the HP of the first monster standing to the solver, unless it has that of one which has not fallen.
    pub(super) fn track_first_standing(&mut self, game: &mut Game) -> Flow<()> {
        if game.monsters.iter().any(|monster| monster.hp == MonsterHp::Tracked) {
            return Ok(());
        }
        let Some(index) = game.first_standing(0) else { return Ok(()) };
        if self.max_hp_matters(game) {
            self.hp_of(game, Who::Monster(index))?;
        }
        let hp = match game.monsters[index].hp {
            MonsterHp::Unrolled(answer) => self.amounts.get(answer).roll().clone(),
            MonsterHp::Exactly(hp) => Roll::fixed(hp),
            MonsterHp::Tracked => return Ok(()),
        };
        self.set_tracked_hp(game, hp)?;
        game.monsters[index].hp = MonsterHp::Tracked;
        Ok(())
    }

    fn set_tracked_hp(&mut self, game: &Game, roll: Roll) -> Flow<bool> {
        self.change_tracked_hp(game, Change { side: Side::Monster, how: Assignment::Set, roll, max_hp: limits::AMOUNT })
    }

    pub(super) fn roll_opening(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let is_opening = self.happens(game, self.step_fields(game).chance(Key::First).unwrap_or(Chance::NEVER))?;
        game.tasks.push(Task::FirstTurn { who: Who::Hero, is_opening });
        Ok(())
    }

    /// Each side's first turn comes after its interval; with an opening attack, the monsters' comes at once.
    pub(super) fn set_first_turn(&mut self, game: &mut Game<'s>, who: Who, is_opening: bool) -> Flow<()> {
        if who == Who::Hero || !is_opening {
            game.fighter_mut(who).next = self.interval(game, who)?;
        }
        game.tasks.extend(game.after(who).map(|who| Task::FirstTurn { who, is_opening }));
        Ok(())
    }

    /// Those whose turn it is go in order: the hero, and then the monsters as listed. Then time passes.
    pub(super) fn go_on_fighting(&mut self, game: &mut Game<'s>) -> Flow<()> {
        if game.fight_is_over() {
            return self.end_fight(game);
        }
        let mut soonest = (Who::Hero, &game.hero.next);
        for (index, Monster { fighter, .. }) in game.monsters.iter().enumerate() {
            if fighter.stands && fighter.next < *soonest.1 {
                soonest = (Who::Monster(index), &fighter.next);
            }
        }
        let (who, to_turn) = soonest;
        if *to_turn == Rational::ZERO {
            self.start_turn(game, who);
            return Ok(());
        }
        let time = game.to_second.iter().fold(to_turn, Ord::min).clone();
        if Self::start_second_if_due(game, Task::Fight) {
            return Ok(());
        }

        self.pass_time(game, &time)?;
        clear_away_the_fallen(game);
        let monsters = game.monsters.iter_mut().map(|monster| &mut monster.fighter);
        for fighter in monsters.chain([&mut game.hero]) {
            fighter.next = (&fighter.next - &time).max(Rational::ZERO);
        }
        game.tasks.extend([Task::Fight, Task::Pause]);
        Ok(())
    }

    fn start_turn(&mut self, game: &mut Game<'s>, who: Who) {
        self.marks.extend((who == Who::Hero).then_some(Mark::HeroTurns(1)));
        game.tasks.extend([Task::Fight, Task::Moves(who)]);
        self.start_trigger(game, who, Key::OnTurn);
    }

    /// The last instant has its pulse. If a monster still stands, the step gives nothing.
    fn end_fight(&mut self, game: &mut Game<'s>) -> Flow<()> {
        let is_retreat = game.first_standing(0).is_some();
        if is_retreat {
            self.set_tracked_hp(game, Roll::ZERO)?;
        }
        self.regenerate(game, &Rational::ZERO, LastPulse::Included)?;
        if is_retreat {
            self.marks.push(Mark::Retreat);
            game.tasks.clear();
            game.tasks.push(DEPARTURE);
        }
        game.monsters.clear();
        game.is_broken_off = false;
        game.to_second = None;
        game.hero.next = Rational::ZERO;
        Ok(())
    }
}

/// Games that differ only in who has fallen, and how, can then merge. The last of the pack stays, since amounts
/// read it once all have fallen. No task may hold the index of a monster.
fn clear_away_the_fallen(game: &mut Game) {
    let mut left = game.monsters.len();
    game.monsters.retain(|monster| {
        left -= 1;
        monster.fighter.stands || left == 0
    });
}
