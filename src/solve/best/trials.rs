//! Sampled runs of a tactic: how they end, and how they would have ended with one choice made otherwise.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use super::advisor::{Advisor, Observation, thinned};
use super::tactic::{Occasion, Tactic, Topic};
use super::values::below_zero;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::Result;
use crate::model::{Amount, Owner};
use crate::parallel;
use crate::rules::program::{FighterId, Program};
use crate::rules::referee::{Choice, Game, Referee, Rollers, Sampler, Visible};

/// A run that fails scores this times the share of the way that it has come. So a search has a lead where none survives.
const SCORE_OF_THE_WAY: f64 = 1e-3;
/// A trial is cut off after so many tasks without headway, which are some 5,000 turns. Poor tactics often stall.
const PATIENCE: u64 = 20_000;
/// The work of a trial beside that of its tasks, and that of a choice in it.
const WORK_PER_RUN: u64 = 20 * WorkMeter::SCALAR;
const WORK_PER_CHOICE: u64 = 8 * WorkMeter::SCALAR;
/// Runs are dealt to the cores in so many parts.
const PARTS: u64 = 8;
/// So many choices of a run are tried otherwise, which pays for the run that counts them.
const CHOICES_PER_RUN: u64 = 3;
/// A wait counts as this share of what it gives. To wait once often costs nothing, and to do so always wins nothing.
const WORTH_OF_WAITING: f64 = 0.98;
/// For each topic a lesson keeps observations of about so many values in all, to which rules are fitted in a tenth of a second.
const VALUES_PER_LESSON: usize = 100_000;

pub struct Trials<'t> {
    program: &'t Program<'t>,
    rollers: Rollers,
    goal: Option<&'t Amount>,
    control: &'t Control,
    pub seed: u64,
}

/// The choice with this number in a run, from 0, is made otherwise: by the `pick` with this index.
#[derive(Clone, Copy)]
struct Deviation {
    number: u64,
    pick: usize,
}

/// What the player of one core knows of the present run.
#[derive(Default)]
struct Notes {
    choices_made: Cell<u64>,
    /// Whether the hero had to take a move, and the tactic had none. The run then counts as 0.
    lacks_a_rule: Cell<bool>,
    deviation: Cell<Option<Deviation>>,
    /// What it saw there, without any worth.
    observed: Cell<Option<Observation>>,
    parts: RefCell<BTreeMap<Topic, Vec<Visible>>>,
}

/// Plays the trials of one core.
struct Table<'a> {
    trials: &'a Trials<'a>,
    referee: Referee<'a, Sampler<'a>>,
    notes: &'a Notes,
    game: Game,
    work: u64,
}

impl<'t> Trials<'t> {
    /// `program` must have `goal` as its measure.
    pub fn new(program: &'t Program, goal: Option<&'t Amount>, seed: u64, control: &'t Control) -> Self {
        Self { program, rollers: Rollers::of(program), goal, control, seed }
    }

    /// The score of each of the runs with these `numbers`, and the work.
    pub fn scores(&self, tactic: &Tactic, numbers: Range<u64>) -> Result<(Vec<f64>, u64)> {
        self.play(tactic, numbers, |table, number, scores| table.score(number, None).map(|score| scores.push(score)))
    }

    /// What each choice is worth if `tactic` makes all others, in some states of these runs; and the work.
    pub fn lesson(&self, tactic: &Tactic, numbers: Range<u64>) -> Result<(Vec<Observation>, u64)> {
        let runs = (numbers.end - numbers.start) as f64;
        let (mut all, work) = self.play(tactic, numbers, |table, number, all| table.observe(number, all))?;
        all.sort_by_key(|observed| observed.occasion.topic);
        let mut lesson = Vec::new();
        for of_topic in all.chunk_by(|first, second| first.occasion.topic == second.occasion.topic) {
            let with_stakes = of_topic.iter().map(|observed| (observed, observed.stake()));
            for (observed, stands_for) in thinned(with_stakes, VALUES_PER_LESSON.div_ceil(of_topic[0].seen.len())) {
                let worths = observed.worths.iter().map(|&(choice, worth)| (choice, worth * stands_for / runs));
                lesson.push(Observation { seen: observed.seen.clone(), worths: worths.collect(), ..*observed });
            }
        }
        Ok((lesson, work))
    }

    /// All that `try_run` finds in the runs with these `numbers`, in their order.
    fn play<Found: Send>(
        &self,
        tactic: &Tactic,
        numbers: Range<u64>,
        try_run: impl Fn(&mut Table, u64, &mut Vec<Found>) -> Result<()> + Sync,
    ) -> Result<(Vec<Found>, u64)> {
        let length = (numbers.end - numbers.start).div_ceil(PARTS).max(1);
        let starts: Vec<_> = numbers.clone().step_by(length as usize).collect();
        let parts = parallel::map(&starts, |&start| -> Result<_> {
            self.control.check()?;
            let notes = &Notes::default();
            let player = |game: &Game, chooser, choices: &[Choice]| self.choose(tactic, notes, game, chooser, choices);
            let mut referee = Referee::sampler(self.program, &self.rollers, PATIENCE, self.control)?;
            referee.leave_choices_to(&player);
            let mut table = Table { trials: self, referee, notes, game: Game::for_many_runs(), work: 0 };
            let mut found = Vec::new();
            (start..numbers.end.min(start + length)).try_for_each(|number| try_run(&mut table, number, &mut found))?;
            Ok((found, table.work))
        });
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let work = parts.iter().map(|(_, work)| work).sum();
        Ok((parts.into_iter().flat_map(|(found, _)| found).collect(), work))
    }

    fn choose(
        &self,
        tactic: &Tactic,
        notes: &Notes,
        game: &Game,
        chooser: Option<FighterId>,
        choices: &[Choice],
    ) -> Option<usize> {
        let occasion = Occasion::of(self.program, game, chooser);
        let see = |part| game.see(part, chooser, [0, 0], self.program);
        let number = notes.choices_made.replace(notes.choices_made.get() + 1);
        if let Some(deviation) = notes.deviation.get().filter(|deviation| deviation.number == number) {
            if deviation.pick == 0 {
                let mut parts = notes.parts.borrow_mut();
                let parts = parts.entry(occasion.topic).or_insert_with(|| Advisor::parts(self.program, occasion.topic));
                let worths = choices.iter().map(|&choice| (choice, 0.0)).collect();
                notes.observed.set(Some(Observation {
                    occasion,
                    seen: parts.iter().copied().map(see).collect(),
                    worths,
                }));
            }
            return Some(deviation.pick);
        }
        if let Some((pick, _)) = tactic.rules_on(occasion, choices).find(|(_, when)| when.holds(see)) {
            return Some(pick);
        }
        let replaces_own_rules = matches!(occasion.topic, Topic::Moves(entry) if tactic.heroes.contains_key(&entry));
        if replaces_own_rules && choices[0] != Choice::FallBack {
            notes.lacks_a_rule.set(true);
        }
        replaces_own_rules.then_some(0)
    }
}

impl Table<'_> {
    fn score(&mut self, number: u64, deviation: Option<Deviation>) -> Result<f64> {
        let Trials { program, goal, seed, .. } = *self.trials;
        self.notes.choices_made.set(0);
        self.notes.deviation.set(deviation);
        self.referee.start_run(&mut self.game, seed, number, false);
        let score = match (self.referee.play_to_the_end(&mut self.game)?, goal) {
            (false, _) => {
                let way = self.game.position as f64 + self.game.share_of_fight_won();
                SCORE_OF_THE_WAY * way / program.agenda.len() as f64
            }
            (true, None) => 1.0,
            (true, Some(amount)) => match self.referee.final_value(&mut self.game)? {
                value @ ..0 => return Err(below_zero(amount, value)),
                value => (value as f64).max(SCORE_OF_THE_WAY),
            },
        };
        self.work += self.referee.end_run()? + WORK_PER_RUN + self.notes.choices_made.get() * WORK_PER_CHOICE;
        Ok(if self.notes.lacks_a_rule.take() { 0.0 } else { score })
    }

    /// Adds to `all` what some choices of a run are worth, unless nothing is at stake in them.
    fn observe(&mut self, number: u64, all: &mut Vec<Observation>) -> Result<()> {
        self.score(number, None)?;
        let choices_made = self.notes.choices_made.get();
        let tried = CHOICES_PER_RUN.min(choices_made);
        let offset = Rng::with_seed(number).u64(..choices_made.max(1));
        for index in 0..tried {
            let deviation = Deviation { number: (index * choices_made + offset) / tried, pick: 0 };
            let first_score = self.score(number, Some(deviation))?;
            let mut observed = self.notes.observed.take().expect("up to there it is the same run");
            let waits = matches!(observed.occasion.topic, Topic::Moves(entry) if self.waits(entry));
            for (pick, (choice, worth)) in observed.worths.iter_mut().enumerate() {
                let score =
                    if pick == 0 { first_score } else { self.score(number, Some(Deviation { pick, ..deviation }))? };
                let share = if waits && *choice == Choice::FallBack { WORTH_OF_WAITING } else { 1.0 };
                *worth = score * share * choices_made as f64 / tried as f64;
            }
            all.extend((observed.stake() > 0.0).then_some(observed));
        }
        Ok(())
    }

    fn waits(&self, entry: usize) -> bool {
        let program = self.trials.program;
        !program.stat_block(program.stat_block_of_ally(Owner::Hero(entry))).attacks_by_default
    }
}
