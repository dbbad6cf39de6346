//! A run with scripts in which nothing is rolled: the referee follows one hero.

use super::ledger::Ledger;
use super::{Question, final_counters};
use crate::control::Progress;
use crate::diagnostic::Result;
use crate::model::Side;
use crate::rules::referee::{Game, Halt, Mark, Referee, RoundFinder, Style};
use crate::rules::{Appointment, Stuck};
use crate::solve::result::{Bin, ChartPoint, HpSummary, Measured, Moment, RunResult, empty_result};

/// The run, or `None` as soon as something is rolled.
pub(super) fn run(question: Question) -> Result<Option<RunResult>> {
    let mut referee = question.referee(Style::AsWrittenWithFastPaths)?;
    let (game, hp) = referee.start()?;
    let (resolver, workspace) = referee.resolver();
    let result = empty_result(question.scenario, question.order, question.detail, hp, resolver, workspace)?;
    referee.follow_alone(&game, hp, question.detail.trace);
    let mut walk = Walk { question, referee, game, result, ledger: Ledger::default(), lowest_since_point: None };

    let mut ending = if hp > 0 { Halt::Arrived } else { Halt::Died };
    while matches!(ending, Halt::Arrived) && walk.game.position < walk.referee.agenda.len() {
        let Some(halt) = walk.play_occurrence()? else { return Ok(None) };
        ending = halt;
    }
    walk.finish(&ending).map(Some)
}

/// A run that is under way.
struct Walk<'a> {
    question: Question<'a>,
    referee: Referee<'a>,
    game: Game<'a>,
    result: RunResult,
    ledger: Ledger,
    /// The least HP that a blow has left since the last point of the chart.
    lowest_since_point: Option<i64>,
}

impl Walk<'_> {
    fn hp(&mut self) -> i64 {
        self.referee.witness().hp(Side::Hero)
    }

    /// Plays the appointment at the game's position, and gives how that ends. `None` if something is rolled.
    fn play_occurrence(&mut self) -> Result<Option<Halt>> {
        let position = self.game.position;
        let appointment = self.referee.agenda[position];
        self.question.control.report(Progress::Run { done: position as u64, total: self.referee.agenda.len() as u64 });
        if let Some(trace) = &mut self.referee.witness().hero.trace {
            trace.step = appointment.step;
        }
        let hp_before = self.hp();
        let mut finder = RoundFinder::default();
        let ending = loop {
            let halt = self.referee.advance(&mut self.game)?;
            self.record_progress(appointment);
            let hps = [Side::Hero, Side::Monster].map(|side| self.referee.witness().hp(side));
            match halt {
                Halt::Pause if finder.has_come_round(hps, &self.game) => {
                    self.ledger.note_endless(appointment.row);
                    break Halt::Stuck(Stuck::Endless);
                }
                Halt::Pause => {}
                Halt::Arrived | Halt::Died | Halt::Stuck(_) => break halt,
                _ => return Ok(None),
            }
        };
        self.record_ending(appointment, &ending);
        self.record_chart_point(position, hp_before, &ending);
        Ok(Some(ending))
    }

    /// Takes in what has happened since the last halt.
    fn record_progress(&mut self, appointment: Appointment) {
        let hero = &mut self.referee.witness().hero;
        let lost = std::mem::take(&mut hero.lost);
        let lowest = (lost > 0).then_some(std::mem::replace(&mut hero.lowest, i64::MAX));
        self.result.lost = Some(self.result.lost.unwrap_or(0).saturating_add(lost));
        self.lowest_since_point = self.lowest_since_point.into_iter().chain(lowest).min();

        let mut repeat = 1;
        if let Some(row) = self.result.steps.get_mut(appointment.row) {
            for &mark in &self.referee.marks {
                row.reached += u64::from(mark == Mark::Occurrence);
                self.ledger.add(appointment.row, mark, 1.0);
            }
            row.lost = Some(row.lost.unwrap_or(0).saturating_add(lost));
            row.lowest = row.lowest.into_iter().chain(lowest).min();
            repeat = row.reached.max(1);
        }
        self.referee.marks.clear();

        // A fall to 0 HP is the closest call only if it is a death, which then takes the place of any revival.
        let is_dead = self.hp() == 0;
        if let Some(hp) = lowest.map(|hp| if is_dead { hp } else { hp.max(0) })
            && (is_dead || self.result.closest.is_none_or(|closest| hp < closest.hp))
        {
            let at = self.question.scenario.is_timeline().then_some(appointment.at);
            self.result.closest = Some(Moment { row: appointment.row, step: appointment.step, repeat, at, hp });
        }
    }

    fn record_ending(&mut self, appointment: Appointment, ending: &Halt) {
        if let Halt::Stuck(why) = *ending {
            self.result.stuck_at = Some((appointment.step, why));
        }
        let hp = self.hp();
        let vitals = self.game.vitals(hp);
        let Some(row) = self.result.steps.get_mut(appointment.row) else { return };
        let died = matches!(ending, Halt::Died);
        let is_done =
            matches!(ending, Halt::Arrived) && (appointment.is_last || self.game.position >= appointment.row_end);
        row.reached = row.reached.max(u64::from(!matches!(ending, Halt::Arrived)));
        row.may_die = died;
        row.may_be_dead = died;
        row.death = f64::from(died);
        row.stuck = matches!(ending, Halt::Stuck(_));
        row.stuck_chance = f64::from(row.stuck);
        row.alive = f64::from(is_done);
        row.hp = is_done.then(|| HpSummary::exactly(hp));
        row.potions = vitals.potions as f64;
        row.shield = vitals.shield as f64;
    }

    fn record_chart_point(&mut self, position: usize, hp_before: i64, ending: &Halt) {
        let Some(stride) = self.question.detail.stride(self.referee.agenda.len() as u64) else { return };
        let occurrence = position as u64 + 1;
        let is_last = !matches!(ending, Halt::Arrived) || self.game.position == self.referee.agenda.len();
        if is_last || occurrence.is_multiple_of(stride) {
            let Appointment { step, at, .. } = self.referee.agenda[position];
            let hp = self.hp();
            self.result.course.push(ChartPoint {
                occurrence,
                step,
                at: self.question.scenario.is_timeline().then_some(at),
                before: Some(HpSummary::exactly(hp_before)),
                lowest: self.lowest_since_point.take(),
                after: (hp > 0).then(|| HpSummary::exactly(hp)),
                alive: f64::from(hp > 0),
            });
        }
    }

    fn finish(mut self, ending: &Halt) -> Result<RunResult> {
        let hp = self.hp();
        let survives = matches!(ending, Halt::Arrived);
        let mut result = self.result;
        result.end(f64::from(hp == 0), f64::from(hp > 0));
        result.hp = survives.then_some(hp);
        result.last = result.hp.map(HpSummary::exactly);
        if let Some(amount) = self.question.tallies.measure {
            let mut measured = Measured::default();
            if survives {
                let value = self.referee.final_value(&mut self.game, amount, hp)?;
                measured = Measured { summary: Some(HpSummary::exactly(value)), distribution: vec![certainly(value)] };
            }
            result.measured = Some(measured);
        }
        if self.question.detail.steps {
            result.distribution.extend(result.hp.map(certainly));
            let summary_of = |index: usize| survives.then(|| HpSummary::exactly(self.game.hero_counters()[index]));
            result.counters = final_counters(&self.referee, summary_of);
            self.ledger.write_into(&mut result);
        }
        result.blame_unhurt(&self.referee.unhurt_steps);
        if let Some(trace) = self.referee.witness().hero.trace.take() {
            result.trace = trace.events;
        }
        Ok(result)
    }
}

fn certainly(value: i64) -> Bin {
    Bin { from: value, to: value, chance: 1.0 }
}
