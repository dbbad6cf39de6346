//! What the runs of a sample add up to. It is all whole numbers, so no digit depends on the order of the runs.

use serde::{Deserialize, Serialize};

use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::Histogram;
use crate::model::Side;
use crate::parallel::keep_apart;
use crate::rules::program::Program;
use crate::rules::referee::{Failure, Game, MarkCounts, Referee, Sampler};
use crate::rules::{Stuck, check_limit};
use crate::solve::result::Detail;

/// The buckets for a figure at the end of the run: so many that each of the 200 bins of an answer has dozens.
const BUCKETS_AT_THE_END: usize = 1 << 14;

/// Those for all the figures along the way, and the least and the most for one. They give only percentiles.
const BUCKETS_ON_THE_WAY: usize = 1 << 20;
const BUCKETS_OF_A_STOP: [usize; 2] = [16, 2048];

/// Those for the HP of one hero of a party, of which only the margin of the mean is wanted.
const BUCKETS_OF_A_HERO: usize = 256;

/// The work of starting and ending a run, and that of adding a value to a histogram.
const WORK_PER_RUN: u64 = 20 * WorkMeter::SCALAR;
const WORK_PER_VALUE: u64 = 2 * WorkMeter::SCALAR;

/// So many of the runs that are cut off are given longer. That takes a tenth of a second for each that never ends.
const CUT_OFF_RUNS_TO_TRY: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub runs: u64,
    pub work: u64,
    /// By row.
    pub rows: Vec<RowTally>,
    /// By ascending position.
    pub stops: Vec<Stop>,
    pub final_hp: Histogram,
    /// That of each hero among the survivors, if they have allies.
    pub heroes: Vec<Histogram>,
    /// The first hero's, among the survivors.
    pub counters: Vec<Histogram>,
    pub measured: Histogram,
    pub first_death: Option<u64>,
    /// The numbers of the first few, ascending.
    pub cut_off_runs: Vec<u64>,
    /// Whether any run has rolled anything.
    pub has_rolled: bool,
    /// In any one fight.
    pub most_fighters: usize,
    /// In any one run.
    pub most_tasks: u64,
    pub most_work: u64,
    counts_rounds: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RowTally {
    pub counts: MarkCounts,
    pub deaths: u64,
    /// The runs that lack what it takes, and the number of the first with what that lacks.
    pub stuck: u64,
    pub first_stuck: Option<(u64, Stuck)>,
    pub cut_off: u64,
    /// Whether the attacks that would have won one of its fights were too many to count.
    pub rounds_are_unknown: bool,
}

/// An occurrence after which the living are counted: the last of a row, or one that is charted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stop {
    pub position: usize,
    /// Present if it is charted.
    pub hp_before: Option<Histogram>,
    pub hp: Histogram,
    pub potions: u128,
    pub shield: u128,
}

impl Tally {
    pub fn new(program: &Program, detail: Detail) -> Self {
        let total = program.agenda.len() as u64;
        let is_charted = |position: usize| detail.charts(position as u64, total);
        let is_stop = |&position: &usize| is_charted(position) || (detail.steps && program.agenda[position].is_last);
        let positions: Vec<_> = (0..program.agenda.len()).filter(is_stop).collect();
        let [least, most] = BUCKETS_OF_A_STOP;
        let on_the_way = Histogram::new((BUCKETS_ON_THE_WAY / positions.len().max(1)).clamp(least, most));
        let stop = |position| {
            let hp_before = is_charted(position).then(|| on_the_way.clone());
            Stop { position, hp_before, hp: on_the_way.clone(), potions: 0, shield: 0 }
        };
        let row = |row| {
            let mut moves = vec![0; program.moves_in_row(row).count()];
            if !moves.is_empty() {
                keep_apart(&mut moves);
            }
            RowTally { counts: MarkCounts { moves, ..MarkCounts::default() }, ..RowTally::default() }
        };
        let counters = if detail.steps { program.counters.names(Side::Hero).len() } else { 0 };
        let heroes = if detail.steps && program.party_rules.has_allies { program.heroes } else { 0 };
        Self {
            runs: 0,
            work: 0,
            rows: (0..program.rows()).map(row).collect(),
            stops: positions.into_iter().map(stop).collect(),
            final_hp: Histogram::new(BUCKETS_AT_THE_END),
            heroes: vec![Histogram::new(BUCKETS_OF_A_HERO); heroes],
            counters: vec![Histogram::new(most); counters],
            measured: Histogram::new(BUCKETS_AT_THE_END),
            first_death: None,
            cut_off_runs: Vec::new(),
            has_rolled: false,
            most_fighters: 0,
            most_tasks: 0,
            most_work: 0,
            counts_rounds: detail.steps,
        }
    }

    /// Plays the run that `referee` has started in `game`, and counts it. Runs must come by ascending `number`.
    pub fn play<'s>(&mut self, referee: &mut Referee<'s, Sampler<'s>>, game: &mut Game, number: u64) -> Result<()> {
        let program = referee.program;
        let mut next_stop = 0;
        let mut is_alive = game.a_hero_stands();
        let is_measured_at_the_end = is_alive || referee.memory.measures_failures;
        if !is_alive {
            self.first_death.get_or_insert(number);
        }
        let mut has_failed_in_a_step = false;
        while is_alive && game.position < program.agenda.len() {
            let hp_before = game.total_vitals().hp;
            has_failed_in_a_step = !self.play_occurrence(referee, game, number)?;
            is_alive = !has_failed_in_a_step;
            // A run that skips the rest of a row is alive at those stops too.
            let passed = game.position + usize::from(has_failed_in_a_step);
            while let Some(stop) = self.stops.get_mut(next_stop).filter(|stop| stop.position < passed) {
                stop.count(hp_before, is_alive.then_some(game));
                next_stop += 1;
            }
        }
        if is_alive {
            let total_hp = game.total_vitals().hp;
            check_limit(total_hp, "the total HP of the heroes")?;
            self.final_hp.add(total_hp);
            self.heroes.iter_mut().zip(game.heroes()).for_each(|(hps, hero)| hps.add(hero.known_hp()));
            self.counters.iter_mut().zip(&game.hero().counters).for_each(|(counter, &value)| counter.add(value));
        }
        if program.measure.is_some() && is_measured_at_the_end && !has_failed_in_a_step {
            self.measured.add(referee.final_value(game)?);
        }
        self.runs += 1;
        self.has_rolled |= referee.has_rolled();
        self.most_fighters = self.most_fighters.max(referee.most_fighters());
        self.most_tasks = self.most_tasks.max(referee.driver.tasks());
        let values = next_stop + self.counters.len() + 2 * program.heroes - 2;
        let work = referee.end_run()? + WORK_PER_RUN + values as u64 * WORK_PER_VALUE;
        self.work += work;
        self.most_work = self.most_work.max(work);
        Ok(())
    }

    /// Says whether the run goes on.
    #[inline]
    fn play_occurrence<'s>(
        &mut self,
        referee: &mut Referee<'s, Sampler<'s>>,
        game: &mut Game,
        number: u64,
    ) -> Result<bool> {
        let (program, position) = (referee.program, game.position);
        let row = &mut self.rows[program.agenda[position].row];
        std::mem::swap(&mut row.counts, &mut referee.driver.counts);
        let failure = referee.play_occurrence(game)?;
        let is_plain_fight = || program.step_at(position).encounter().is_some_and(|encounter| encounter.is_plain);
        if failure == Some(Failure::Died) && self.counts_rounds && is_plain_fight() {
            row.rounds_are_unknown |= !referee.count_attacks_to_win(game);
        }
        std::mem::swap(&mut row.counts, &mut referee.driver.counts);
        let Some(failure) = failure else { return Ok(true) };
        match failure {
            Failure::Died => {
                row.deaths += 1;
                self.first_death.get_or_insert(number);
            }
            Failure::Stuck(Stuck::Endless) => {
                row.cut_off += 1;
                if self.cut_off_runs.len() < CUT_OFF_RUNS_TO_TRY {
                    self.cut_off_runs.push(number);
                }
            }
            Failure::Stuck(why) => {
                row.stuck += 1;
                row.first_stuck.get_or_insert((number, why));
            }
        }
        if let Some(value) = row.counts.measured.take() {
            self.measured.add(value);
        }
        Ok(false)
    }

    pub fn merge(&mut self, other: &Self) {
        self.runs += other.runs;
        self.work += other.work;
        self.first_death = self.first_death.into_iter().chain(other.first_death).min();
        self.cut_off_runs.extend(&other.cut_off_runs);
        self.cut_off_runs.sort_unstable();
        self.cut_off_runs.truncate(CUT_OFF_RUNS_TO_TRY);
        self.has_rolled |= other.has_rolled;
        self.most_fighters = self.most_fighters.max(other.most_fighters);
        self.most_tasks = self.most_tasks.max(other.most_tasks);
        self.most_work = self.most_work.max(other.most_work);
        self.final_hp.merge(&other.final_hp);
        self.measured.merge(&other.measured);
        self.counters.iter_mut().zip(&other.counters).for_each(|(counter, other)| counter.merge(other));
        self.heroes.iter_mut().zip(&other.heroes).for_each(|(hps, other)| hps.merge(other));
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, other)| row.merge(other));
        self.stops.iter_mut().zip(&other.stops).for_each(|(stop, other)| stop.merge(other));
    }
}

impl RowTally {
    fn merge(&mut self, other: &Self) {
        self.counts.merge(&other.counts);
        self.deaths += other.deaths;
        self.stuck += other.stuck;
        self.first_stuck = self.first_stuck.into_iter().chain(other.first_stuck).min_by_key(|&(number, _)| number);
        self.cut_off += other.cut_off;
        self.rounds_are_unknown |= other.rounds_are_unknown;
    }
}

impl Stop {
    /// `after` is `None` for a run that fails in the occurrence.
    #[inline]
    fn count(&mut self, hp_before: i64, after: Option<&Game>) {
        if let Some(before) = &mut self.hp_before {
            before.add(hp_before);
        }
        if let Some(heroes) = after.map(Game::total_vitals) {
            self.hp.add(heroes.hp);
            self.potions += u128::from(heroes.potions);
            self.shield += heroes.shield as u128;
        }
    }

    fn merge(&mut self, other: &Self) {
        if let Some((before, other)) = self.hp_before.as_mut().zip(other.hp_before.as_ref()) {
            before.merge(other);
        }
        self.hp.merge(&other.hp);
        self.potions += other.potions;
        self.shield += other.shield;
    }
}
