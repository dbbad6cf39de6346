//! One pass over the probabilities of a scenario with scripts.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::outflow::Outflow;
use super::waves::Waves;
use super::{Setup, final_counters};
use crate::control::{Progress, WorkMeter};
use crate::diagnostic::Result;
use crate::math::{Mass, Workspace};
use crate::rules::check_limit;
use crate::rules::referee::{Game, Mark, Style};
use crate::solve::odds::{HeroDistribution, NonHpState};
use crate::solve::result::{Measured, Recorder, RunResult, Survivors, When};

/// What a pass found. Each probability of `run` falls short of the truth by at most `dropped`.
pub struct ScriptedProbabilities {
    pub run: RunResult,
    pub dropped: f64,
    pub work: u64,
}

/// The runs that have come to one position: a vector over HP for each game.
#[derive(Default)]
struct Cohort {
    groups: Vec<(Game, Mass)>,
    indices: FxHashMap<Game, usize>,
}

/// By position. Runs are at several only while some repeat a step that others have left.
#[derive(Default)]
struct Cohorts(BTreeMap<usize, Cohort>);

/// A pass that is under way.
struct ScriptedPass<'a> {
    setup: Setup<'a>,
    graph: Graph<'a>,
    living: Cohorts,
    recorder: Recorder,
    dropped: f64,
}

/// Follows the probabilities through the scenario, dropping less than `cut` at a time.
pub(super) fn follow(setup: Setup, cut: f64) -> Result<ScriptedProbabilities> {
    let mut referee = setup.referee(Style::AsWrittenWithFastPaths)?;
    let (game, hp) = referee.start()?;
    let recorder = setup.recorder(&mut referee)?;
    let mut living = Cohorts::default();
    if game.a_hero_stands() {
        living.add(game, Mass::from_points([(hp, 1.0)]), &mut referee.workspace)?;
    }
    let mut pass = ScriptedPass { setup, graph: Graph::new(referee), living, recorder, dropped: 0.0 };
    for position in 0..setup.program.agenda.len() {
        let when = When::in_agenda(setup.program, position);
        pass.play(when, cut).map_err(|error| setup.program.scenario.in_step(when.step, error))?;
    }
    pass.finish()
}

impl Cohorts {
    fn add(&mut self, game: Game, hp: Mass, workspace: &mut Workspace) -> Result<()> {
        let cohort = self.0.entry(game.position).or_default();
        let index = *cohort.indices.entry(game.clone()).or_insert(cohort.groups.len());
        match cohort.groups.get_mut(index) {
            Some((_, known)) => known.merge(hp, workspace)?,
            None => cohort.groups.push((game, hp)),
        }
        Ok(())
    }

    /// Without what only scripts know of them.
    fn heroes(&self, workspace: &mut Workspace) -> Result<HeroDistribution> {
        let mut heroes = HeroDistribution::default();
        for (game, hp) in self.0.values().flat_map(|cohort| &cohort.groups) {
            let others = game.total_vitals();
            check_limit(others.hp, "the total HP of the heroes")?;
            let mut total = Cow::Borrowed(hp);
            if others.hp > 0 {
                total.to_mut().shift(others.hp);
            }
            heroes.insert_scaled(NonHpState::of(&others), &total, 1.0, workspace)?;
        }
        Ok(heroes)
    }

    fn summary(&self, workspace: &mut Workspace) -> Result<Survivors> {
        Ok(self.heroes(workspace)?.summary(workspace))
    }
}

impl ScriptedPass<'_> {
    fn play(&mut self, when: When, cut: f64) -> Result<()> {
        let is_charted = self.recorder.charts(when.position);
        let before = if is_charted { self.living.summary(&mut self.graph.referee.workspace)?.hp } else { None };
        if let Some(cohort) = self.living.0.remove(&(when.position as usize)) {
            let total = self.setup.program.agenda.len() as u64;
            self.setup.control.report(Progress::Run { done: when.position, total });
            self.graph.referee.workspace.meter.forecast(when.position, total)?;
            self.graph.clear();
            let mut playing = Vec::new();
            for (mut game, hp) in cohort.groups {
                if game.passes_over_a_cooldown(self.setup.program) {
                    self.living.add(game, hp, &mut self.graph.referee.workspace)?;
                } else {
                    playing.push((game, hp));
                }
            }
            let outflow = Waves::new(&mut self.graph, cut, self.setup.detail.steps).play(playing)?;
            self.record(when, &outflow);
            for (node, plane) in outflow.arrivals {
                let game = self.graph.game(node).clone();
                let workspace = &mut self.graph.referee.workspace;
                self.living.add(game, plane.into_mass(workspace)?, workspace)?;
            }
        }
        let after = || self.living.summary(&mut self.graph.referee.workspace);
        self.recorder.leave(when, before, self.living.0.is_empty(), after)
    }

    fn record(&mut self, when: When, outflow: &Outflow) {
        self.dropped += outflow.dropped;
        self.recorder.death(when.row, outflow.died);
        for &(why, chance) in &outflow.stuck {
            self.recorder.stuck(when, why, chance);
        }
        let mut has_happened = outflow.died > 0.0;
        for (marks, &times) in self.graph.mark_lists.iter().zip(&outflow.passed).filter(|&(_, &times)| times > 0.0) {
            has_happened |= marks.contains(&Mark::Occurrence);
            marks.iter().for_each(|&mark| self.recorder.count(when.row, mark, times));
        }
        if outflow.plain_fights > 0.0 {
            self.recorder.count(when.row, Mark::PlainFight, outflow.plain_fights);
            self.recorder.count(when.row, Mark::HeroTurns(1), outflow.plain_turns);
        }
        if let Some(row) = self.recorder.row(when.row) {
            row.reached += u64::from(has_happened);
        }
    }

    fn finish(self) -> Result<ScriptedProbabilities> {
        let Self { setup, mut graph, living, mut recorder, dropped } = self;
        let referee = &mut graph.referee;
        let mut values = std::mem::take(&mut recorder.measured_failures);
        let mut run = recorder.finish(setup.program);
        let heroes = living.heroes(&mut referee.workspace)?;
        let at_end = heroes.summary(&referee.workspace);
        run.survival = at_end.alive;
        run.last = at_end.hp;
        run.rolled = true;
        let mut survivors: Vec<_> = living.0.into_values().flat_map(|cohort| cohort.groups).collect();
        if setup.program.measure.is_some() {
            for (game, hps) in &mut survivors {
                for (hp, chance) in hps.points() {
                    referee.workspace.meter.charge(10 * WorkMeter::SCALAR)?;
                    values.push((referee.final_value(game, hp)?, chance));
                }
            }
            let (values, workspace) = (HeroDistribution::of_values(values), &mut referee.workspace);
            run.measured =
                Some(Measured { summary: values.summary(workspace).hp, distribution: values.hp_bins(workspace)? });
        }
        if setup.detail.steps {
            run.distribution = heroes.hp_bins(&mut referee.workspace)?;
            let workspace = &referee.workspace;
            let summary_of = |index: usize| {
                let values = survivors.iter().map(|(game, hp)| (game.hero().counters[index], hp.total(workspace)));
                HeroDistribution::of_values(values.collect()).summary(workspace).hp
            };
            run.counters = final_counters(referee, summary_of);
            for (place, hero) in run.party.iter_mut().flat_map(|party| party.heroes.iter_mut().enumerate()) {
                let values = match place {
                    0 => survivors.iter().flat_map(|(_, hp)| hp.points()).collect(),
                    _ => survivors
                        .iter()
                        .map(|(game, hp)| (game.heroes()[place].known_hp(), hp.total(workspace)))
                        .collect(),
                };
                hero.hp = HeroDistribution::of_values(values).summary(workspace).hp;
            }
        }
        if run.stuck == 0.0
            && let Some(party) = &mut run.party
        {
            // Unlike 1 less the chance of a fall, this is 0 only if someone must fall.
            let unbowed = survivors.iter().filter(|(game, _)| !game.has_had_a_fall);
            let chance: f64 = unbowed.map(|(_, hp)| hp.total(&referee.workspace)).sum();
            if party.nobody_falls < 0.5 {
                party.nobody_falls = chance.abs();
            }
        }
        run.blame_unhurt(&referee.driver.unhurt_steps);
        Ok(ScriptedProbabilities { run, dropped, work: referee.workspace.meter.work_done() })
    }
}
