//! The driver that plays one run at a time, and answers each question on the spot with a random roll.

mod census;
mod pieces;
mod questions;
mod rollers;
mod trial;

use std::collections::BTreeMap;

use census::Census;
use fastrand::Rng;
pub use pieces::Piece;
pub use rollers::Rollers;
use serde::{Deserialize, Serialize};
use trial::Trial;

use super::driver::Driver;
use super::game::Game;
use super::halt::{Flow, Halt, Interrupt, Mark};
use super::task::Task;
use super::turns::TurnQueue;
use super::{Referee, Style};
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result, advice};
use crate::math::Workspace;
use crate::model::Side;
use crate::rules::effect::Stuck;
use crate::rules::program::{FighterId, Program, StatBlockId, Tallies};

/// The work of one statement, blow or turn, beside that of an amount which has no table.
const WORK_PER_TASK: u64 = 8 * WorkMeter::SCALAR / 5;

/// A plain fight that has killed the hero is played on for at most so many attacks, to count those that it takes.
const MOST_ATTACKS_AFTER_DEATH: u64 = 1000;

/// A census ends once it has looked at so many fighters, which takes some 30 ms.
const MOST_EFFORT_OF_A_CENSUS: usize = 1_000_000;

/// How a sampled run fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Died,
    /// [`Stuck::Endless`] is for a run that is cut off.
    Stuck(Stuck),
}

pub struct Sampler<'s> {
    /// What is worth counting of all that has happened since the caller last emptied this.
    pub counts: MarkCounts,
    /// If present, it is shown the game at each review, in place of a test of headway.
    census: Option<Census>,
    trial: Option<Trial<'s>>,
    /// After each so many tasks within one occurrence, a run must have made headway.
    patience: u64,
    rollers: &'s Rollers,
    rng: Rng,
    /// The state of that at the start of the run.
    first_state: u64,
    /// The game in which every run starts.
    start: Game,
    /// The tasks that the present run will have done at its next review, and how many are left until then.
    next_review: u64,
    tasks_to_review: i64,
    work_beside_tasks: u64,
    /// By side, the least total HP at a review in the present occurrence.
    lowest_hp: Option<[i128; 2]>,
}

/// How often each [`Mark`] has come up.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MarkCounts {
    pub occurrences: u64,
    pub fights: u64,
    pub hero_turns: u128,
    pub retreats: u64,
    /// By the index among the step's moves.
    pub moves: Vec<u64>,
    /// By the hero, and by what brought it down. They are sorted, so that their shares are always added up in one order.
    pub falls: BTreeMap<FighterId, BTreeMap<StatBlockId, u64>>,
    pub first_falls: u64,
    /// That of a run which has failed, if those are measured.
    pub measured: Option<i64>,
}

impl Sampler<'_> {
    /// Those of the present run.
    pub fn tasks(&self) -> u64 {
        self.next_review.wrapping_sub(self.tasks_to_review as u64)
    }

    fn put_off_review(&mut self) {
        self.next_review = self.tasks() + self.patience;
        self.tasks_to_review = self.patience as i64;
    }
}

impl MarkCounts {
    pub fn merge(&mut self, other: &Self) {
        self.occurrences += other.occurrences;
        self.fights += other.fights;
        self.hero_turns += other.hero_turns;
        self.retreats += other.retreats;
        self.first_falls += other.first_falls;
        for (&hero, causes) in &other.falls {
            let own = self.falls.entry(hero).or_default();
            causes.iter().for_each(|(&by, times)| *own.entry(by).or_default() += times);
        }
        self.moves.iter_mut().zip(&other.moves).for_each(|(uses, other)| *uses += other);
    }
}

impl<'s> Referee<'s, Sampler<'s>> {
    pub fn sampler(program: &'s Program<'s>, rollers: &'s Rollers, patience: u64, control: &Control) -> Result<Self> {
        let driver = Sampler {
            counts: MarkCounts::default(),
            census: None,
            trial: None,
            patience,
            rollers,
            rng: Rng::with_seed(0),
            first_state: 0,
            start: Game::default(),
            next_review: 0,
            tasks_to_review: 0,
            work_beside_tasks: 0,
            lowest_hp: None,
        };
        let memory = program.counters.memory(Tallies::ALL);
        let mut referee =
            Self::with_driver(program, driver, Style::AsWrittenWithFastPaths, memory, Workspace::new(control))?;
        referee.resolver.works_out_potions = false;
        referee.queue = TurnQueue::for_many_runs();
        referee.driver.start = referee.new_game()?;
        Ok(referee)
    }

    /// About the memory that the exact method would take for the games of one occurrence, in states.
    pub fn take_census(program: &'s Program<'s>, rollers: &'s Rollers, control: &Control) -> Result<f64> {
        /// Where runs are short, so many are enough.
        const MOST_RUNS: u64 = 2000;
        let mut referee = Self::sampler(program, rollers, 0, control)?;
        let (mut census, mut game) = (Census::new(program.counters.memory(Tallies::MEASURE)), Game::default());
        while census.run < MOST_RUNS && census.effort < MOST_EFFORT_OF_A_CENSUS {
            referee.start_run(&mut game, 0, census.run, false);
            census.run += 1;
            referee.driver.census = Some(census);
            referee.play_to_the_end(&mut game)?;
            census = referee.driver.census.take().expect("it was put there");
        }
        // A run or two tell nothing, and one without chance needs only one game at a time.
        Ok(if census.run > 2 && referee.has_rolled() { census.states() } else { 0.0 })
    }

    /// Makes `game` the start of the run with this `number`. Its rolls follow from that and the `seed` alone.
    pub fn start_run(&mut self, game: &mut Game, seed: u64, number: u64, with_trace: bool) {
        let driver = &mut self.driver;
        driver.first_state = scrambled(scrambled(seed) ^ scrambled(!number));
        driver.rng.seed(driver.first_state);
        if let Some(trial) = &mut driver.trial {
            trial.restart();
        }
        game.restart_as(&driver.start);
        self.count_anew();
        if with_trace {
            self.start_log(game, true);
        }
    }

    #[inline]
    fn count_anew(&mut self) {
        self.driver.next_review = 0;
        self.driver.tasks_to_review = 0;
        self.driver.work_beside_tasks = 0;
        self.depth = 0;
        self.workspace.meter.renew();
    }

    /// Plays the occurrence at the game's position. `None` if the run goes on. An error names its step.
    #[inline]
    pub fn play_occurrence(&mut self, game: &mut Game) -> Result<Option<Failure>> {
        self.play(game, Task::Arrival)
    }

    /// Plays `game` to its end, for a caller who does not read the [counts](Sampler::counts). Says whether it survives.
    pub fn play_to_the_end(&mut self, game: &mut Game) -> Result<bool> {
        let program = self.program;
        while game.a_hero_stands() && game.position < program.agenda.len() {
            self.driver.counts.moves.resize(program.moves_in_row(program.agenda[game.position].row).count(), 0);
            if self.play_occurrence(game)?.is_some() {
                return Ok(false);
            }
        }
        Ok(game.a_hero_stands())
    }

    #[inline]
    fn play(&mut self, game: &mut Game, task: Task) -> Result<Option<Failure>> {
        self.driver.put_off_review();
        self.driver.lowest_hp = None;
        let Err(interrupt) = self.perform(game, task) else { return Ok(None) };
        match *interrupt {
            Interrupt::Tell(Halt::Died) => Ok(Some(Failure::Died)),
            Interrupt::Tell(Halt::Stuck(why)) => Ok(Some(Failure::Stuck(why))),
            Interrupt::Fault(error) => Err(self.in_step(game, error)),
            _ => unreachable!("a sampler answers every question"),
        }
    }

    /// What the program's measure comes to for a run that has ended between two steps.
    pub fn final_value(&mut self, game: &mut Game) -> Result<i64> {
        self.measure(game).map_err(|interrupt| match *interrupt {
            Interrupt::Fault(error) => error,
            _ => unreachable!("a measure plays nothing"),
        })
    }

    /// Lets the caller stop the sample, and gives the work of the run, which depends on its rolls alone.
    pub fn end_run(&mut self) -> Result<u64> {
        let work_of_tasks = self.driver.tasks() * WORK_PER_TASK;
        self.workspace.meter.charge(work_of_tasks)?;
        Ok(work_of_tasks + self.driver.work_beside_tasks)
    }

    /// The most fighters in any fight that it has played.
    pub fn most_fighters(&self) -> usize {
        self.queue.longest
    }

    /// Whether the present run has rolled anything.
    pub fn has_rolled(&self) -> bool {
        self.driver.rng.get_seed() != self.driver.first_state
    }

    /// The rounds of a plain fight are the attacks that the hero needs to win it. So after a death in one, this counts
    /// those that were still to come. Says whether they were few enough.
    pub fn count_attacks_to_win(&mut self, game: &mut Game) -> bool {
        game[FighterId::HERO].stands = true;
        let attack = Task::Attack(game.scope_of(FighterId::HERO));
        for _ in 0..MOST_ATTACKS_AFTER_DEATH {
            if game.fight_is_over() || self.perform(game, attack).is_err() {
                break;
            }
            self.mark(Mark::HeroTurns(1));
        }
        game.fight_is_over()
    }

    /// A run is cut off unless the HP of some side is lower than at any review before.
    #[cold]
    fn review(&mut self, game: &Game) -> Flow<()> {
        let control = self.workspace.meter.control();
        control.check()?;
        if self.driver.tasks() > super::exact::most_tasks(control) {
            let error = Error::limit("one run is past the limit of 5e7 statements, blows and turns");
            return Err(error.with_advice(advice::raise_the_limit(", with which this limit grows")).into());
        }
        if let Some(census) = &mut self.driver.census {
            census.effort += game.fighters.len();
            if census.effort > MOST_EFFORT_OF_A_CENSUS {
                return Err(Interrupt::Tell(Halt::Stuck(Stuck::Endless)).into());
            }
            // The exact method has no games for a plain fight.
            if game.is_in_fight()
                && !self.program.step_at(game.position).encounter().is_some_and(|fight| fight.is_plain)
            {
                census.note(game);
            }
            self.driver.put_off_review();
            return Ok(());
        }
        let total_hp = |side| game.on_side(side).map(|(_, fighter)| i128::from(fighter.known_hp())).sum::<i128>();
        let now = [Side::Hero, Side::Monster].map(total_hp);
        let lowest = self.driver.lowest_hp.unwrap_or([i128::MAX; 2]);
        if now[0] >= lowest[0] && now[1] >= lowest[1] {
            return Err(Interrupt::Tell(Halt::Stuck(Stuck::Endless)).into());
        }
        self.driver.lowest_hp = Some([now[0].min(lowest[0]), now[1].min(lowest[1])]);
        self.driver.put_off_review();
        Ok(())
    }
}

/// A word that shows no likeness to those made of like words.
fn scrambled(word: u64) -> u64 {
    Rng::with_seed(word).u64(..)
}
