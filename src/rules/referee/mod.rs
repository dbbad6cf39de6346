//! The whole rules, scripts included, written once for every [`Driver`].
//!
//! The [`Referee`] plays a [`Program`] on a [`Game`], which is one run at one moment. Wherever the rules roll, or
//! touch an HP, they ask the driver:
//!
//! | Driver | Answers by |
//! | --- | --- |
//! | [`Exact`] | Halting the game with a question. A solver goes on with a copy of it for each reply. |
//! | [`Sampler`] | Rolling on the spot. |
//!
//! The rules are cut into [`Task`](task::Task)s, so that a game can halt between any two. A task reads as plain code, and has
//! three stages:
//!
//! 1. It asks its questions. If one halts the game, the task later starts again from its top, and finds the reply.
//! 2. It changes the game. **It changes nothing before its last question**, which debug builds check.
//! 3. It names what follows, with [`then`](Referee::then) and [`resume_at`](Referee::resume_at). For a driver that
//!    never halts, those are plain calls.
//!
//! | File | Rules |
//! | --- | --- |
//! | [`steps`] | What the parts of a step do. |
//! | [`fights`] | How a fight starts and ends, and who joins it. |
//! | [`turns`] | Whose turn it is, and what a turn consists of. |
//! | [`moves`] | Which move is taken in a turn. |
//! | [`triggers`] | When scripts start. |
//! | [`names`], [`targets`] | Whom a prefix or a group stands for; whom a script is aimed at, and whom its blows strike. |
//! | [`scripts`] | What each statement does. |
//! | [`blows`] | What follows from a blow or a loss of HP: the shield, triggers, death and potions. |
//! | [`time`], [`timers`] | Waits, whole seconds and regeneration; changes that run out. |
//! | [`visible`] | What a player can see. |

mod blows;
mod driver;
mod exact;
mod fighter;
mod fights;
mod game;
mod halt;
mod log;
mod moves;
mod names;
mod sampler;
mod scripts;
mod steps;
mod targets;
mod task;
mod time;
mod timers;
mod triggers;
mod turns;
mod visible;

use std::rc::Rc;

pub use driver::Driver;
pub use exact::{Carryover, Exact, OpeningBlows, RoundFinder};
use fighter::{Fighter, Hp};
pub use game::Game;
pub use halt::{Choice, Halt, HpAssignment, Mark, Probe, TURN_BY_TURN};
use halt::{Flow, Interrupt};
use rustc_hash::FxHashMap;
pub use sampler::{Failure, MarkCounts, Piece, Rollers, Sampler};
use turns::TurnQueue;
pub use visible::Visible;

use super::fight::Fight;
use super::healing_rules::HealingRules;
use super::program::{CounterValues, FighterId, Memory, Program, StatBlock, StatBlockId};
use super::resolver::Resolver;
use super::single_hero::SingleHero;
use super::stat_gains::StatGains;
use crate::diagnostic::{Error, Result};
use crate::math::{Rational, Workspace};
use crate::model::{Key, Owner, Side};

/// Each cache of the referee's is emptied once it has so many entries, which few scenarios come to.
const MOST_CACHED: usize = 10_000;

/// Who makes the hero's choices, and whether the fast paths are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The hero plays as written, and every fight is played turn by turn.
    AsWritten,
    /// The same, but a plain fight is left to the fast paths.
    AsWrittenWithFastPaths,
    /// The solver chooses the heroes' moves and optional steps.
    Chosen,
}

/// Plays the games of one program. It holds no state of a run, only caches and what it has to tell.
pub struct Referee<'s, D> {
    pub program: &'s Program<'s>,
    pub memory: Memory,
    pub driver: D,
    /// For what the fast paths work out too: the start, healing, and plain fights.
    pub resolver: Resolver<'s>,
    pub workspace: Workspace,
    /// Present while one run is followed blow by blow. Of its vitals, none is kept up to date.
    pub log: Option<SingleHero>,
    style: Style,
    /// By the hero's stat block, and the max HP that it has gained.
    healing_rules: FxHashMap<(StatBlockId, i64), Rc<HealingRules>>,
    /// By step, and by what the hero has gained: `None` for a fight that must be played turn by turn.
    plain_fights: FxHashMap<(usize, StatGains), Option<Rc<Fight>>>,
    /// By the steps whose reductions are in force.
    shares_kept: FxHashMap<smallvec::SmallVec<[usize; 4]>, Rational>,
    /// How many of the game's replies the present task has used.
    replies_used: usize,
    /// How often a move or a statement has left a `next` at 0 since the last halt.
    times_at_zero: usize,
    queue: TurnQueue,
    /// For a driver that never halts, the blocks that are running.
    depth: usize,
}

impl<'s, D> Referee<'s, D> {
    fn with_driver(
        program: &'s Program<'s>,
        driver: D,
        style: Style,
        memory: Memory,
        mut workspace: Workspace,
    ) -> Result<Self> {
        Ok(Self {
            program,
            memory,
            driver,
            resolver: Resolver::new(program.scenario, &mut workspace)?,
            workspace,
            log: None,
            style,
            healing_rules: FxHashMap::default(),
            plain_fights: FxHashMap::default(),
            shares_kept: FxHashMap::default(),
            replies_used: 0,
            times_at_zero: 0,
            queue: TurnQueue::default(),
            depth: 0,
        })
    }

    /// The game before the first step.
    fn new_game(&mut self) -> Result<Game> {
        let (program, mut heroes) = (self.program, Vec::new());
        for entry in 0..program.scenario.heroes().len() {
            let mut hero = self.new_fighter(program.stat_block_of_ally(Owner::Hero(entry)), Side::Hero)?;
            let vitals = self.with_resolver_of(entry, |resolver, workspace| resolver.start(workspace))?;
            hero.hp = Hp::Known(vitals.hp);
            hero.max_hp = Some(self.healing(&hero)?.cap);
            hero.set_vitals(&vitals);
            (hero.stands, hero.has_ever_fallen) = (vitals.alive(), !vitals.alive());
            for _ in 0..program.scenario.heroes().copies(entry) {
                heroes.push(Fighter { place: heroes.len() as u16 + 1, ..hero.clone() });
            }
        }
        let mut game = Game::of_heroes(heroes);
        self.start_the_seconds(&mut game, program.scenario.is_timeline() && self.heroes_count_seconds());
        Ok(game)
    }

    /// What `resolve` makes of the keys of the hero at `entry`.
    fn with_resolver_of<T>(
        &mut self,
        entry: usize,
        resolve: impl FnOnce(&mut Resolver, &mut Workspace) -> Result<T>,
    ) -> Result<T> {
        if entry == 0 {
            return resolve(&mut self.resolver, &mut self.workspace);
        }
        let mut resolver = Resolver::of_hero(self.program.scenario, entry, &mut self.workspace)?;
        resolver.works_out_potions = self.resolver.works_out_potions;
        resolve(&mut resolver, &mut self.workspace)
    }

    /// It has yet to be given its HP.
    #[inline(always)]
    fn new_fighter(&self, stat_block: StatBlockId, side: Side) -> Result<Fighter> {
        let mut counters = CounterValues::from_elem(0, self.program.counters.names(side).len());
        for &(counter, value) in self.program.stat_block(stat_block).counters.as_ref().map_err(Error::clone)? {
            counters[counter] = self.memory.of_counter(side, counter, value);
        }
        Ok(Fighter::new(side, stat_block, counters))
    }

    /// Whether monsters who have fallen stay in their places.
    #[inline(always)]
    fn keeps_the_fallen(&self) -> bool {
        let rules = self.program.party_rules;
        rules.needs_the_fallen || self.memory.measures_places || (self.is_traced() && rules.are_used())
    }

    /// Says of `error` that it is about the step that `game` has reached.
    pub fn in_step(&self, game: &Game, error: Error) -> Error {
        match self.program.agenda.get(game.position) {
            Some(appointment) => self.program.scenario.in_step(appointment.step, error),
            None => error,
        }
    }

    #[inline]
    fn healing(&mut self, hero: &Fighter) -> Result<Rc<HealingRules>> {
        let (gains, key) = (hero.gains, (hero.stat_block, hero.gains.max_hp));
        if let Some(known) = self.healing_rules.get(&key) {
            return Ok(known.clone());
        }
        let Owner::Hero(entry) = self.program.stat_block(hero.stat_block).owner else {
            unreachable!("only heroes have potions, regeneration and gains")
        };
        let healing = self.with_resolver_of(entry, |resolver, workspace| resolver.healing(gains, workspace))?;
        Ok(remember(&mut self.healing_rules, key, healing))
    }

    /// A plain fight as plain numbers, if it has monsters and the hero can damage them.
    fn plain_fight(&mut self, step: usize, gains: StatGains) -> Result<Option<Rc<Fight>>> {
        if let Some(known) = self.plain_fights.get(&(step, gains)) {
            return Ok(known.clone());
        }
        let count = self.resolver.count(Owner::Step(step), Key::Count, &mut self.workspace)?;
        let fight = self.resolver.fight(step, gains, &count, &Rational::ONE, &mut self.workspace)?;
        Ok(remember(&mut self.plain_fights, (step, gains), fight.map(Rc::from)))
    }

    /// The next reply that the game holds. Without one, it halts with the `question`.
    fn ask(&mut self, game: &Game, question: impl FnOnce() -> Halt) -> Flow<i64> {
        let Some(&reply) = game.replies.get(self.replies_used) else { return Err(Interrupt::Ask(question()).into()) };
        self.replies_used += 1;
        Ok(reply)
    }

    #[inline(always)]
    fn keys_of(&self, game: &Game, who: FighterId) -> &'s StatBlock {
        self.program.stat_block(game[who].stat_block)
    }
}

fn remember<K: std::hash::Hash + Eq, V: Clone>(cache: &mut FxHashMap<K, V>, key: K, value: V) -> V {
    if cache.len() == MOST_CACHED {
        cache.clear();
    }
    cache.insert(key, value.clone());
    value
}
