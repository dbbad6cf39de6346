//! The steps of a plain route, which follow from the hero's gains alone.

use super::numbering::Numbering;
use super::{Played, Player, StatsId};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::Workspace;
use crate::model::Links;
use crate::rules::{EffectSummary, Resolver, StatGains};
use crate::solve::plan::route::Route;
use crate::solve::shortcuts::PlanShortcuts;

pub struct PlainPlayer<'s> {
    route: &'s Route<'s>,
    step_of_kind: &'s [usize],
    resolver: Resolver<'s>,
    workspace: Workspace,
    stats: Numbering<StatGains>,
}

impl<'s> PlainPlayer<'s> {
    pub fn new(route: &'s Route<'s>, step_of_kind: &'s [usize], control: &Control) -> Result<Self> {
        let mut workspace = Workspace::new(control);
        let resolver = Resolver::new(route.scenario, &mut workspace)?;
        Ok(Self { route, step_of_kind, resolver, workspace, stats: Numbering::starting_with(StatGains::default()) })
    }
}

impl Player for PlainPlayer<'_> {
    fn play(&mut self, kind: usize, stats: StatsId, _hp: i64, _depends_on_hp: bool) -> Result<Played> {
        let scenario = self.route.scenario;
        let step = self.step_of_kind[kind];
        let effect = self.route.effect(step, *self.stats.get(stats), &mut self.resolver, &mut self.workspace)?;
        let summary = EffectSummary::of(&effect, &mut self.workspace.meter);
        let EffectSummary { sums, is_exact } = summary.map_err(|error| scenario.in_step(step, error))?;
        let sums_say_all = is_exact && self.route.shortcuts.as_ref().is_some_and(PlanShortcuts::steps_are_plain);
        let Links { takes, gives, .. } = scenario.links(step);
        Ok(Played {
            stuck: effect.stuck().is_some(),
            stats_after: self.stats.number(effect.stats_after),
            sums,
            trade: Links { takes: takes.clone(), gives: gives.clone(), ..Links::default() },
            effect: (!sums_say_all).then_some(effect),
            depends_on_hp: false,
        })
    }

    fn stat_sets_met(&self) -> usize {
        self.stats.len()
    }
}
