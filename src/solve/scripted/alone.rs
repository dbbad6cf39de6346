//! A run with scripts in which nothing is rolled: the referee follows one hero.

use super::{Setup, final_counters};
use crate::control::Progress;
use crate::diagnostic::Result;
use crate::rules::referee::{Exact, Game, Halt, Mark, Referee, RoundFinder, Style};
use crate::rules::{Stuck, check_limit};
use crate::solve::result::{Bin, HpSummary, Measured, Recorder, RunResult, Survivors, When};

/// The run, or `None` as soon as something is rolled.
pub(super) fn run(setup: Setup) -> Result<Option<RunResult>> {
    let mut referee = setup.referee(Style::AsWrittenWithFastPaths)?;
    let (mut game, hp) = referee.start()?;
    let recorder = setup.recorder(&mut referee)?;
    referee.follow_alone(&mut game, hp, setup.detail.trace);

    let mut goes_on = game.a_hero_stands();
    let mut walk = LoneRun { setup, referee, game, recorder };
    while goes_on && walk.game.position < setup.program.agenda.len() {
        let Some(ending) = walk.play_occurrence()? else { return Ok(None) };
        goes_on = matches!(ending, Halt::Arrived);
    }
    walk.finish().map(Some)
}

/// A run that is under way.
struct LoneRun<'a> {
    setup: Setup<'a>,
    referee: Referee<'a, Exact>,
    game: Game,
    recorder: Recorder,
}

impl LoneRun<'_> {
    /// Plays the appointment at the game's position, and gives how that ends. `None` if something is rolled.
    fn play_occurrence(&mut self) -> Result<Option<Halt>> {
        let (program, position) = (self.setup.program, self.game.position);
        let mut when = When::in_agenda(program, position);
        self.setup.control.report(Progress::Run { done: when.position, total: program.agenda.len() as u64 });
        let before = HpSummary::exactly(self.game.total_vitals().hp);
        let mut finder = RoundFinder::default();
        let ending = loop {
            let halt = self.referee.advance(&mut self.game)?;
            self.record_progress(when, matches!(halt, Halt::Died));
            match halt {
                Halt::Pause if finder.has_come_round(0, &self.game) => break Halt::Stuck(Stuck::Endless),
                Halt::Pause => {}
                Halt::Arrived | Halt::Died | Halt::Stuck(_) => break halt,
                _ => return Ok(None),
            }
        };
        match ending {
            Halt::Died => self.recorder.death(when.row, 1.0),
            Halt::Stuck(why) => self.recorder.stuck(when, why, 1.0),
            _ => when.ends_row |= self.game.position >= program.agenda[position].row_end,
        }
        let has_failed = !matches!(ending, Halt::Arrived);
        if let Some(row) = self.recorder.row(when.row) {
            row.reached = row.reached.max(has_failed.into());
        }
        let is_over = has_failed || self.game.position == program.agenda.len();
        self.recorder.leave(when, Some(before), is_over, || Ok(Survivors::alone(&self.game.total_vitals())))?;
        Ok(Some(ending))
    }

    /// Takes in what has happened since the last halt.
    fn record_progress(&mut self, when: When, is_dead: bool) {
        for mark in self.referee.driver.marks.drain(..) {
            self.recorder.count(when.row, mark, 1.0);
            if let Some(row) = self.recorder.row(when.row) {
                row.reached += u64::from(mark == Mark::Occurrence);
            }
        }
        if let Some(log) = &mut self.referee.log {
            self.recorder.wounds(when, log, is_dead);
        }
    }

    fn finish(mut self) -> Result<RunResult> {
        let hp = self.game.hero().known_hp();
        let total_hp = self.game.total_vitals().hp;
        check_limit(total_hp, "the total HP of the heroes")?;
        self.recorder.end_alone(total_hp, self.referee.log.take().expect("the run is followed alone"));
        let failure = self.recorder.measured_failures.pop();
        let mut result = self.recorder.finish(self.setup.program);
        let survives = result.survival > 0.0;
        if self.setup.program.measure.is_some() {
            let ends_between_steps = survives || (result.start_hp <= 0 && self.referee.memory.measures_failures);
            let value = ends_between_steps.then(|| self.referee.final_value(&mut self.game, hp)).transpose()?;
            let value = value.or(failure.map(|(value, _)| value));
            let distribution = Vec::from_iter(value.map(Bin::certainly));
            result.measured = Some(Measured { summary: value.map(HpSummary::exactly), distribution });
        }
        if self.setup.detail.steps {
            let summary_of = |index: usize| survives.then(|| HpSummary::exactly(self.game.hero().counters[index]));
            result.counters = final_counters(&self.referee, summary_of);
        }
        for (hero, fighter) in result.party.iter_mut().flat_map(|party| &mut party.heroes).zip(self.game.heroes()) {
            hero.hp = survives.then(|| HpSummary::exactly(fighter.known_hp()));
        }
        result.blame_unhurt(&self.referee.driver.unhurt_steps);
        Ok(result)
    }
}
