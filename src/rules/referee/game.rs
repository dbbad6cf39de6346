//! All that there is to know of a run at one moment.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::fighter::Fighter;
use super::targets::Aim;
use super::task::Task;
use crate::math::Rational;
use crate::model::{Millis, Side};
use crate::parallel::keep_apart;
use crate::rules::program::{Attribute, FighterId};
use crate::rules::vitals::Vitals;

/// A run at one moment. Runs with equal games have the same future, so a solver can merge them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Game {
    /// The index in the agenda of the occurrence that is under way, or that comes next.
    pub position: usize,
    /// The heroes, in a fight then the monsters as listed, and then the summoned of both sides.
    pub(super) fighters: Vec<Fighter>,
    /// By side, how it stands.
    lineups: [Lineup; 2],
    /// When each reduction in force ends, and its step. Sorted.
    pub(super) reductions: ThinVec<(Millis, usize)>,
    /// The same for the cooldowns of steps.
    pub(super) cooldowns: ThinVec<(Millis, usize)>,
    /// Whether `end` has broken the fight off, until the step is left.
    pub(super) is_broken_off: bool,
    /// Whether any hero [has ever fallen](Fighter::has_ever_fallen).
    pub has_had_a_fall: bool,
    /// The ticks to the next whole second, if anything runs then.
    pub(super) to_second: Option<Rational>,
    /// The ticks that are left of a wait.
    pub(super) wait: Rational,
    /// The ticks since the present fight began, or the length of the last, if anything reads that.
    pub(super) fight_time: Rational,
    /// Outside a fight, the monsters of the last as they ended, if the measure reads them.
    pub(super) last_fight: ThinVec<Fighter>,
    /// That of the innermost script that has one.
    pub(super) aim: Aim,
    /// Those of the scripts that are running. The last script's come last, in the reverse order of their slots.
    pub(super) locals: Vec<Rational>,
    /// In a game that has halted: what is still to be done in this occurrence, the last first.
    pub(super) tasks: SmallVec<[Task; 4]>,
    /// The replies to the questions of the next task so far.
    pub(super) replies: SmallVec<[i64; 2]>,
}

/// What follows from the fighters of one side. It is kept, since nearly every task asks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lineup {
    /// In listed order.
    standing: Vec<FighterId>,
    /// The first who stands, or else the last. `None` for the monsters outside a fight.
    pub front: Option<FighterId>,
    last: Option<FighterId>,
    /// With the fallen.
    pub size: u16,
}

/// It tells nothing that the fighters do not.
impl Hash for Lineup {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Lineup {
    #[inline(always)]
    fn find_front(&mut self) {
        self.front = self.standing.first().copied().or(self.last);
    }

    #[inline(always)]
    fn add(&mut self, who: FighterId, stands: bool) {
        if stands {
            self.standing.push(who);
        }
        self.last = Some(who);
        self.size += 1;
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
        let has_had_a_fall = fighters.iter().any(|hero| hero.has_ever_fallen);
        let mut game = Self { fighters, has_had_a_fall, ..Self::default() };
        game.line_up(Side::Hero);
        game
    }

    /// One in which a core is to play run after run.
    pub fn for_many_runs() -> Self {
        let mut game = Self::default();
        game.lineups.iter_mut().for_each(|lineup| keep_apart(&mut lineup.standing));
        keep_apart(&mut game.locals);
        game
    }

    /// Becomes `start`, a game before the first step, and keeps its memory.
    #[inline]
    pub(super) fn restart_as(&mut self, start: &Self) {
        self.position = 0;
        self.fighters.clone_from(&start.fighters);
        Side::BOTH.into_iter().for_each(|side| self.line_up(side));
        self.reductions.clear();
        self.cooldowns.clear();
        self.is_broken_off = false;
        self.has_had_a_fall = start.has_had_a_fall;
        self.to_second.clone_from(&start.to_second);
        self.wait = Rational::ZERO;
        self.fight_time = Rational::ZERO;
        self.last_fight.clear();
        self.aim = Aim::default();
        self.locals.clear();
        debug_assert_eq!(self, start);
    }

    /// Answers the question at which it has halted.
    pub fn reply(&mut self, reply: i64) {
        self.replies.push(reply);
    }

    /// The only hero, or the first of a party.
    #[inline]
    pub fn hero(&self) -> &Fighter {
        &self[FighterId::HERO]
    }

    /// Between two steps, or once the run is lost.
    #[inline]
    pub fn heroes(&self) -> &[Fighter] {
        &self.fighters
            [..self.fighters.iter().position(|fighter| fighter.side != Side::Hero).unwrap_or(self.fighters.len())]
    }

    #[inline]
    pub fn a_hero_stands(&self) -> bool {
        !self.standing(Side::Hero).is_empty()
    }

    /// What the [heroes](Self::heroes) have in all, without an HP that is tracked.
    #[inline]
    pub fn total_vitals(&self) -> Vitals {
        let mut total = self.hero().vitals();
        for hero in &self.heroes()[1..] {
            total.hp = total.hp.saturating_add(hero.known_hp());
            total.shield = total.shield.saturating_add(hero.shield);
            total.potions = total.potions.saturating_add(hero.potions);
        }
        total
    }

    /// Its memory in states, which are 8 bytes each.
    pub fn states(&self) -> usize {
        let bytes = size_of::<Self>()
            + size_of_val(&self.fighters[..])
            + self.fighters.iter().map(Fighter::bytes_elsewhere).sum::<usize>()
            + size_of_val(&self.last_fight[..])
            + size_of_val(&self.reductions[..])
            + size_of_val(&self.cooldowns[..])
            + size_of_val(&self.tasks[..])
            + size_of_val(&self.locals[..]);
        bytes / size_of::<f64>()
    }

    #[inline]
    pub(super) fn all(&self) -> impl Iterator<Item = (FighterId, &Fighter)> {
        self.fighters.iter().enumerate().map(|(index, fighter)| (FighterId::at(index), fighter))
    }

    #[inline]
    pub(super) fn on_side(&self, side: Side) -> impl Iterator<Item = (FighterId, &Fighter)> {
        self.all().filter(move |(_, fighter)| fighter.side == side)
    }

    /// Brings the lineup of `side` up to date.
    pub(super) fn line_up(&mut self, side: Side) {
        let lineup = &mut self.lineups[side as usize];
        lineup.standing.clear();
        (lineup.last, lineup.size) = (None, 0);
        for (index, fighter) in self.fighters.iter().enumerate().filter(|(_, fighter)| fighter.side == side) {
            lineup.add(FighterId::at(index), fighter.stands);
        }
        lineup.find_front();
    }

    /// Adds a fighter to the end of its side.
    pub(super) fn join(&mut self, fighter: Fighter) -> FighterId {
        let who = FighterId::at(self.fighters.len());
        let lineup = &mut self.lineups[fighter.side as usize];
        lineup.add(who, fighter.stands);
        lineup.find_front();
        self.fighters.push(fighter);
        who
    }

    /// Lets `who` stand if it does not, and otherwise no longer.
    pub(super) fn rise_or_sink(&mut self, who: FighterId) {
        let fighter = &mut self.fighters[who.index()];
        fighter.stands ^= true;
        let lineup = &mut self.lineups[fighter.side as usize];
        match lineup.standing.binary_search(&who) {
            Ok(index) => _ = lineup.standing.remove(index),
            Err(index) => lineup.standing.insert(index, who),
        }
        lineup.find_front();
    }

    #[inline(always)]
    pub(super) fn lineup(&self, side: Side) -> &Lineup {
        &self.lineups[side as usize]
    }

    #[inline(always)]
    pub(super) fn standing(&self, side: Side) -> &[FighterId] {
        &self.lineup(side).standing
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
        self.is_broken_off || self.standing(Side::Monster).is_empty()
    }

    /// An HP must be known.
    #[inline(always)]
    pub(super) fn attribute(&self, who: FighterId, attribute: Attribute) -> i64 {
        let fighter = &self[who];
        match attribute {
            Attribute::Counter(counter) => fighter.counters[counter],
            Attribute::Hp => fighter.known_hp(),
            Attribute::MaxHp => fighter.max_hp.unwrap_or(0),
            Attribute::Shield => fighter.shield,
            Attribute::Potions => fighter.potions as i64,
            Attribute::Standing => self.standing(fighter.side).len() as i64,
            Attribute::Place => fighter.place.into(),
            Attribute::IsHero => (fighter.side == Side::Hero).into(),
            Attribute::GainedAttack => fighter.gains.attack,
            Attribute::GainedDefense => fighter.gains.defense,
        }
    }

    #[inline(always)]
    pub(super) fn set_local(&mut self, slot: usize, value: Rational) {
        let index = self.locals.len() - 1 - slot;
        self.locals[index] = value;
    }

    #[inline]
    pub(super) fn local(&self, slot: usize) -> &Rational {
        &self.locals[self.locals.len() - 1 - slot]
    }
}
