//! One pass over the probabilities of a scenario with scripts, with the table of its steps and the points of its chart.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::grids::Grids;
use super::ledger::Ledger;
use super::outflow::Outflow;
use super::waves::Waves;
use super::{Question, final_counters};
use crate::control::{Progress, WorkMeter};
use crate::diagnostic::Result;
use crate::math::{Mass, Workspace};
use crate::model::Amount;
use crate::rules::referee::{Game, Mark, Style};
use crate::rules::{Appointment, Roll, Stuck, Vitals};
use crate::solve::odds::{HeroDistribution, NonHpState, Summary};
use crate::solve::result::{ChartPoint, Measured, RunResult, empty_result};

/// What a pass found. Each probability of `run` falls short of the truth by at most `dropped`.
pub struct Probabilities {
    pub run: RunResult,
    pub dropped: f64,
    pub work: u64,
    pub grids: Grids,
}

/// The living heroes at one position: a vector over HP for each game.
#[derive(Default)]
struct Party<'s> {
    groups: Vec<(Game<'s>, Mass)>,
    indices: FxHashMap<Game<'s>, usize>,
}

/// A pass that is under way.
struct Pass<'a> {
    question: Question<'a>,
    graph: Graph<'a>,
    /// By position. Heroes are at several only while some repeat a step that others have left.
    parties: BTreeMap<usize, Party<'a>>,
    run: RunResult,
    dropped: f64,
    /// The chance of being stuck where `run.stuck_at` says.
    likeliest_stuck: f64,
    ledger: Ledger,
}

/// Follows the probabilities through the scenario, dropping less than `cut` at a time.
pub(super) fn follow(question: Question, cut: f64) -> Result<Probabilities> {
    follow_on(Grids::default(), question, cut)
}

/// The same on `grids`. The figures are in HP all the same.
pub(super) fn follow_on(grids: Grids, question: Question, cut: f64) -> Result<Probabilities> {
    let mut referee = question.referee(Style::AsWrittenWithFastPaths)?;
    let (game, hp) = referee.start()?;
    let (resolver, workspace) = referee.resolver();
    let run = empty_result(question.scenario, question.order, question.detail, hp, resolver, workspace)?;
    let start = grids.hero.as_ref().map_or(Ok(Roll::fixed(hp)), |coarse| coarse.positions(&Roll::fixed(hp)))?;
    let mut graph = Graph::new(referee);
    graph.grids = grids;
    let parties = BTreeMap::new();
    let mut pass =
        Pass { question, graph, parties, run, dropped: 0.0, likeliest_stuck: 0.0, ledger: Ledger::default() };
    if hp > 0 {
        pass.add(game, Mass::from_points(start.dist().values()))?;
    } else {
        pass.run.death = 1.0;
    }
    for position in 0..pass.graph.referee.agenda.len() {
        let step = pass.graph.referee.agenda[position].step;
        pass.play(position, cut).map_err(|error| question.scenario.in_step(step, error))?;
    }
    pass.finish()
}

impl<'a> Pass<'a> {
    fn workspace(&mut self) -> &mut Workspace {
        &mut self.graph.referee.workspace
    }

    fn add(&mut self, game: Game<'a>, hp: Mass) -> Result<()> {
        let party = self.parties.entry(game.position).or_default();
        let index = *party.indices.entry(game.clone()).or_insert(party.groups.len());
        match party.groups.get_mut(index) {
            Some((_, known)) => known.merge(hp, &mut self.graph.referee.workspace)?,
            None => party.groups.push((game, hp)),
        }
        Ok(())
    }

    fn play(&mut self, position: usize, cut: f64) -> Result<()> {
        let appointment = self.graph.referee.agenda[position];
        let total = self.graph.referee.agenda.len() as u64;
        let done = position as u64 + 1;
        let stride = self.question.detail.stride(total).filter(|_| !self.parties.is_empty());
        let is_sampled = stride.is_some_and(|stride| done.is_multiple_of(stride) || done == total);
        let before = if is_sampled { self.summary()?.hp } else { None };

        if let Some(party) = self.parties.remove(&position) {
            self.question.control.report(Progress::Run { done: position as u64, total });
            self.graph.clear();
            let outflow = Waves::new(&mut self.graph, cut, self.question.detail.steps).play(party.groups)?;
            self.record(appointment, &outflow);
            for (node, plane) in outflow.arrivals {
                let hp = plane.into_mass(self.workspace())?;
                self.add(self.graph.game(node).clone(), hp)?;
            }
        }

        let is_charted = is_sampled || (stride.is_some() && self.parties.is_empty());
        let completes_row = self.question.detail.steps && appointment.is_last;
        // A summary reads every state, so none is made that nobody will see.
        let after = if is_charted || completes_row { self.summary()? } else { Summary::default() };
        if let Some(row) = self.run.steps.get_mut(appointment.row) {
            row.stuck = row.stuck_chance > 0.0 && self.parties.is_empty();
            row.alive = after.alive.min(1.0);
            row.hp = after.hp;
            row.potions = after.potions;
            row.shield = after.shield;
        }
        if is_charted {
            self.run.course.push(ChartPoint {
                occurrence: done,
                step: appointment.step,
                at: self.question.scenario.is_timeline().then_some(appointment.at),
                before,
                lowest: None,
                after: after.hp,
                alive: after.alive.min(1.0),
            });
        }
        Ok(())
    }

    fn record(&mut self, appointment: Appointment, outflow: &Outflow) {
        self.dropped += outflow.dropped;
        self.run.death += outflow.died;
        let mut stuck = 0.0;
        for &(why, chance) in &outflow.stuck {
            stuck += chance;
            if chance > self.likeliest_stuck {
                self.likeliest_stuck = chance;
                self.run.stuck_at = Some((appointment.step, why));
            }
            if why == Stuck::Endless {
                self.ledger.note_endless(appointment.row);
            }
        }
        self.run.stuck += stuck;

        let Some(row) = self.run.steps.get_mut(appointment.row) else { return };
        row.death += outflow.died;
        row.stuck_chance += stuck;
        let mut has_happened = outflow.died > 0.0;
        for (marks, &times) in self.graph.mark_lists.iter().zip(&outflow.passed).filter(|&(_, &times)| times > 0.0) {
            has_happened |= marks.contains(&Mark::Occurrence);
            marks.iter().for_each(|&mark| self.ledger.add(appointment.row, mark, times));
        }
        row.reached += u64::from(has_happened);
        if outflow.plain_fights > 0.0 {
            self.ledger.add(appointment.row, Mark::Fight, outflow.plain_fights);
            self.ledger.add(appointment.row, Mark::HeroTurns(1), outflow.plain_turns);
        }
    }

    /// All who are alive, without what only scripts know of them.
    fn heroes(&mut self) -> Result<HeroDistribution> {
        let mut heroes = HeroDistribution::default();
        for (game, hp) in self.parties.values().flat_map(|party| &party.groups) {
            heroes.insert_scaled(NonHpState::of(&game.vitals(0)), hp, 1.0, &mut self.graph.referee.workspace)?;
        }
        Ok(heroes)
    }

    fn summary(&mut self) -> Result<Summary> {
        let heroes = self.heroes()?;
        Ok(self.summary_of(&heroes))
    }

    fn summary_of(&self, heroes: &HeroDistribution) -> Summary {
        let summary = heroes.summary(&self.graph.referee.workspace);
        let Some(coarse) = &self.graph.grids.hero else { return summary };
        Summary { hp: summary.hp.map(|hp| coarse.summary(hp)), ..summary }
    }

    fn finish(mut self) -> Result<Probabilities> {
        let heroes = self.heroes()?;
        let at_end = self.summary_of(&heroes);
        self.run.survival = at_end.alive;
        self.run.last = at_end.hp;
        self.run.rolled = true;
        let survivors: Vec<_> =
            std::mem::take(&mut self.parties).into_values().flat_map(|party| party.groups).collect();
        if let Some(amount) = self.question.tallies.measure {
            self.run.measured = Some(self.measure(amount, &survivors)?);
        }
        if self.question.detail.steps {
            self.run.distribution = heroes.hp_bins(self.workspace())?;
            if let Some(coarse) = &self.graph.grids.hero {
                self.run.distribution = coarse.bins(self.run.distribution);
            }
            let workspace = &self.graph.referee.workspace;
            let summary_of = |index: usize| {
                let values = survivors.iter().map(|(game, hp)| (game.hero_counters()[index], hp.total(workspace)));
                as_if_hp(values.collect()).summary(workspace).hp
            };
            self.run.counters = final_counters(&self.graph.referee, summary_of);
            self.ledger.write_into(&mut self.run);
        }
        self.run.blame_unhurt(&self.graph.referee.unhurt_steps);
        let work = self.graph.referee.workspace.meter.work_done();
        Ok(Probabilities { run: self.run, dropped: self.dropped, work, grids: self.graph.grids })
    }

    fn measure(&mut self, amount: &'a Amount, survivors: &[(Game<'a>, Mass)]) -> Result<Measured> {
        let mut values = Vec::new();
        for (game, hps) in survivors {
            let mut game = game.clone();
            for (hp, chance) in hps.points() {
                self.workspace().meter.charge(10 * WorkMeter::SCALAR)?;
                let hp = self.graph.grids.hero.as_ref().map_or(hp, |coarse| coarse.hp(hp));
                values.push((self.graph.referee.final_value(&mut game, amount, hp)?, chance));
            }
        }
        let values = as_if_hp(values);
        Ok(Measured { summary: values.summary(self.workspace()).hp, distribution: values.hp_bins(self.workspace())? })
    }
}

/// Any values with their chances, in the form that has a summary and bins.
fn as_if_hp(mut values: Vec<(i64, f64)>) -> HeroDistribution {
    values.sort_by_key(|&(value, _)| value);
    let group = (!values.is_empty()).then(|| (NonHpState::of(&Vitals::plain(0)), Mass::from_points(values)));
    HeroDistribution { groups: group.into_iter().collect(), ..HeroDistribution::default() }
}
