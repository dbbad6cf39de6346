//! All that there is to know of a run at one moment.

use std::num::NonZeroU16;
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::exact::EvaluatedId;
use super::task::Task;
use crate::math::Rational;
use crate::model::{Millis, Side};
use crate::rules::program::{Attribute, CounterValues, GameInput, Program, StatBlockId};
use crate::rules::regen::RegenClock;
use crate::rules::stat_gains::StatGains;
use crate::rules::vitals::Vitals;

/// A run at one moment. Runs with equal games have the same future, so a solver can merge them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Game {
    /// The index in the agenda of the occurrence that is under way, or that comes next.
    pub position: usize,
    /// The heroes, and in a fight then the monsters as listed.
    pub(super) fighters: Vec<Fighter>,
    /// By side, how it stands.
    pub(super) lineups: [Lineup; 2],
    /// When each reduction in force ends, and its step. Sorted.
    pub(super) reductions: Vec<(Millis, usize)>,
    /// Whether `end` has broken the fight off, until the step is left.
    pub(super) is_broken_off: bool,
    /// The ticks to the next whole second, if anyone has an `on_second`.
    pub(super) to_second: Option<Rational>,
    /// The ticks that are left of a wait.
    pub(super) wait: Rational,
    /// The ticks since the present fight began, or the length of the last, if anything reads that.
    pub(super) fight_time: Rational,
    /// Outside a fight, the monsters of the last as they ended, if the measure reads them.
    pub(super) last_fight: Vec<Fighter>,
    /// Those of the scripts that are running. The last script's come last, in the reverse order of their slots.
    pub(super) locals: Vec<Rational>,
    /// In a game that has halted: what is still to be done in this occurrence, the last first.
    pub(super) tasks: SmallVec<[Task; 4]>,
    /// The replies to the questions of the next task so far.
    pub(super) replies: SmallVec<[i64; 2]>,
}

/// What follows from the fighters of one side. It is kept, since nearly every task asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lineup {
    /// The first who stands, or else the last. `None` for the monsters outside a fight.
    pub front: Option<FighterId>,
    pub standing: u16,
}

/// A hero or a monster.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub side: Side,
    pub stat_block: StatBlockId,
    /// Whether its HP is above 0.
    pub stands: bool,
    /// Whether its HP has come to 0, and its `on_death` has yet to end.
    pub is_dying: bool,
    pub hp: Hp,
    /// `None` if the HP that it started with is a roll that does not matter, or is yet to be rolled.
    pub max_hp: Option<i64>,
    /// The ticks until its next turn.
    pub next: Rational,
    pub counters: CounterValues,
    pub shield: i64,
    pub potions: u64,
    pub clock: RegenClock,
    pub gains: StatGains,
}

/// Only the exact driver has games whose HPs are not all known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hp {
    Known(i64),
    /// It is rolled only when it is needed, so that monsters who wait their turn multiply no states.
    Unrolled(EvaluatedId),
    /// The solver keeps it, for many runs at once. That is so for one fighter of each side.
    Tracked,
}

/// A fighter's place in [`Game::fighters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FighterId(NonZeroU16);

/// Whom the names in an amount or a script stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    /// Whose key or script it is. `None` for a step's.
    pub owner: Option<FighterId>,
    /// `hero` and `monster`, or 0 for whoever is in front. Each side has half of the bits, which saves a sampled run a
    /// tenth of its time against a field for each.
    named: u32,
}

impl FighterId {
    pub const HERO: Self = Self::at(0);

    /// The limit on monsters keeps `index` small enough.
    #[inline(always)]
    pub const fn at(index: usize) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index as u16))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0.get()) - 1
    }

    /// There may be no such fighter.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl Scope {
    /// That of a step's keys and scripts.
    pub const OF_STEP: Self = Self { owner: None, named: 0 };

    /// The same names, in a script of `who`.
    #[inline(always)]
    pub fn owned_by(self, who: FighterId) -> Self {
        Self { owner: Some(who), ..self }
    }

    /// The same, with the name of `side` standing for `who`.
    #[inline(always)]
    pub fn naming(self, side: Side, who: FighterId) -> Self {
        let shift = u16::BITS * side as u32;
        let other_side = self.named & !(u32::from(u16::MAX) << shift);
        Self { named: other_side | u32::from(who.0.get()) << shift, ..self }
    }

    #[inline(always)]
    fn named(self, side: Side) -> Option<FighterId> {
        NonZeroU16::new((self.named >> (u16::BITS * side as u32)) as u16).map(FighterId)
    }
}

impl Fighter {
    #[inline]
    pub fn new(side: Side, stat_block: StatBlockId, counters: CounterValues) -> Self {
        Self {
            side,
            stat_block,
            stands: true,
            is_dying: false,
            hp: Hp::Known(0),
            max_hp: None,
            next: Rational::ZERO,
            counters,
            shield: 0,
            potions: 0,
            clock: RegenClock::IDLE,
            gains: StatGains::default(),
        }
    }

    #[inline]
    pub fn has_fallen(&self) -> bool {
        !self.stands && !self.is_dying
    }

    /// 0 if the game does not hold it.
    #[inline(always)]
    pub fn known_hp(&self) -> i64 {
        if let Hp::Known(hp) = self.hp { hp } else { 0 }
    }

    #[inline]
    pub fn vitals(&self) -> Vitals {
        Vitals { hp: self.known_hp(), shield: self.shield, potions: self.potions, clock: self.clock }
    }

    /// All but HP.
    pub fn set_vitals(&mut self, vitals: &Vitals) {
        self.shield = vitals.shield;
        self.potions = vitals.potions;
        self.clock = vitals.clock;
    }
}

impl Index<FighterId> for Game {
    type Output = Fighter;

    #[inline(always)]
    fn index(&self, who: FighterId) -> &Fighter {
        &self.fighters[who.index()]
    }
}

impl IndexMut<FighterId> for Game {
    #[inline(always)]
    fn index_mut(&mut self, who: FighterId) -> &mut Fighter {
        &mut self.fighters[who.index()]
    }
}

impl Game {
    pub(super) fn of_heroes(fighters: Vec<Fighter>) -> Self {
        let mut game = Self { fighters, ..Self::default() };
        game.line_up(Side::Hero);
        game
    }

    /// Becomes `start`, a game before the first step, and keeps its memory.
    #[inline]
    pub(super) fn restart_as(&mut self, start: &Self) {
        let mut fighters = std::mem::take(&mut self.fighters);
        fighters.clone_from(&start.fighters);
        let mut locals = std::mem::take(&mut self.locals);
        locals.clear();
        *self =
            Self { fighters, locals, to_second: start.to_second.clone(), lineups: start.lineups, ..Self::default() };
    }

    /// Answers the question at which it has halted.
    pub fn reply(&mut self, reply: i64) {
        self.replies.push(reply);
    }

    #[inline]
    pub fn hero(&self) -> &Fighter {
        &self[FighterId::HERO]
    }

    /// Its memory in states, which are 8 bytes each.
    pub fn states(&self) -> usize {
        let spilled = self.fighters.iter().filter(|fighter| fighter.counters.spilled());
        let bytes = size_of::<Self>()
            + size_of_val(&self.fighters[..])
            + spilled.map(|fighter| size_of_val(&fighter.counters[..])).sum::<usize>()
            + size_of_val(&self.last_fight[..])
            + size_of_val(&self.reductions[..])
            + size_of_val(&self.tasks[..])
            + size_of_val(&self.locals[..]);
        bytes / size_of::<f64>()
    }

    #[inline]
    pub(super) fn on_side(&self, side: Side) -> impl Iterator<Item = (FighterId, &Fighter)> {
        let all = self.fighters.iter().enumerate();
        all.filter(move |(_, fighter)| fighter.side == side).map(|(index, fighter)| (FighterId::at(index), fighter))
    }

    /// Brings the lineup of `side` up to date.
    pub(super) fn line_up(&mut self, side: Side) {
        let mut lineup = Lineup::default();
        for (who, fighter) in self.on_side(side) {
            if lineup.standing == 0 {
                lineup.front = Some(who);
            }
            lineup.standing += u16::from(fighter.stands);
        }
        self.lineups[side as usize] = lineup;
    }

    #[inline(always)]
    pub(super) fn lineup(&self, side: Side) -> Lineup {
        self.lineups[side as usize]
    }

    #[inline(always)]
    pub(super) fn has(&self, who: FighterId) -> bool {
        who.index() < self.fighters.len()
    }

    #[inline(always)]
    pub(super) fn is_in_fight(&self) -> bool {
        self.lineup(Side::Monster).front.is_some()
    }

    /// Whether there are to be no more turns.
    #[inline(always)]
    pub(super) fn fight_is_over(&self) -> bool {
        self.is_broken_off || self.lineup(Side::Monster).standing == 0
    }

    /// That of the keys and scripts of `who`.
    #[inline(always)]
    pub(super) fn scope_of(&self, who: FighterId) -> Scope {
        Scope::OF_STEP.owned_by(who).naming(self[who].side, who)
    }

    /// Whom `hero` or `monster` stands for. `None` for the monster outside a fight.
    #[inline(always)]
    pub(super) fn named(&self, side: Side, scope: Scope) -> Option<FighterId> {
        scope.named(side).or_else(|| self.lineup(side).front)
    }

    /// An HP must be known.
    #[inline(always)]
    pub(super) fn attribute(&self, who: FighterId, attribute: Attribute) -> i64 {
        let fighter = &self[who];
        match attribute {
            Attribute::Counter(index) => fighter.counters[index as usize],
            Attribute::Hp => fighter.known_hp(),
            Attribute::MaxHp => fighter.max_hp.unwrap_or(0),
            Attribute::Shield => fighter.shield,
            Attribute::Potions => fighter.potions as i64,
            Attribute::Standing => self.lineup(fighter.side).standing.into(),
            Attribute::GainedAttack => fighter.gains.attack,
            Attribute::GainedDefense => fighter.gains.defense,
        }
    }

    /// What an amount reads for `input`. An HP must be known.
    pub(super) fn read(&self, input: GameInput, scope: Scope, program: &Program) -> Rational {
        match input {
            GameInput::Whole(side, attribute) => {
                Rational::int(self.named(side, scope).map_or(0, |who| self.attribute(who, attribute)))
            }
            GameInput::Next(side) => {
                self.named(side, scope).map_or(Rational::ZERO, |who| program.seconds_in(&self[who].next))
            }
            GameInput::FightTime => program.seconds_in(&self.fight_time),
            GameInput::Local(slot) => self.locals[self.locals.len() - 1 - slot as usize].clone(),
        }
    }

    #[inline]
    pub(super) fn set_local(&mut self, slot: usize, value: Rational) {
        let index = self.locals.len() - 1 - slot;
        self.locals[index] = value;
    }
}
