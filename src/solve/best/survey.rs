//! What best play does, seen as a whole: the moves that it never takes, and a map of those that it does.

use std::collections::BTreeMap;

use super::options::Options;
use super::space::Space;
use super::tactic::Topic;
use super::traffic::Traffic;
use crate::math::Interval;
use crate::rules::referee::{Choice, Visible};
use crate::solve::scripted::graph::NodeId;
use crate::solve::scripted::slices::SliceId;

/// A map has at most so many cells along each side, so that each is a few pixels wide.
const MAX_CELLS_A_SIDE: i64 = 80;

/// A map with fewer rows or columns says no more than a rule does.
const FEWEST_CELLS_A_SIDE: usize = 6;
/// It must have a second choice in at least one cell of so many.
const CELLS_PER_OTHER_CHOICE: usize = 30;
/// So many situations are tried for it.
const SITUATIONS_TRIED: usize = 12;

/// The move at `index` of the hero at `entry`, and so of all its copies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeroMove {
    pub entry: usize,
    pub index: usize,
}

/// The heroes' moves that are the best choice in no state. Of moves that are equally good the first is
/// the best, but not if to take no move is as good.
pub fn needless_moves(space: &Space, options: &Options) -> Vec<HeroMove> {
    let heroes = space.program().scenario.heroes();
    let moves_of = |entry: usize| (0..heroes[entry].moves().len()).map(move |index| HeroMove { entry, index });
    let mut needless: Vec<_> = (0..heroes.len()).filter(|&entry| heroes.copies(entry) > 0).flat_map(moves_of).collect();
    for slice in 0..space.slice_count() {
        let Some(choices) = space.choices(slice) else { continue };
        let Topic::Moves(chooser) = space.occasion(slice).topic else { continue };
        let is = |choice: Choice, listed: &HeroMove| listed.entry == chooser && choice == Choice::Move(listed.index);
        if needless.iter().any(|listed| choices.iter().any(|&choice| is(choice, listed))) {
            let picks = options.worths(space, slice).best_picks();
            needless.retain(|listed| !picks.iter().any(|&pick| is(choices[pick], listed)));
        }
    }
    needless
}

/// The best move for each HP of the hero and of the monster in front, in one situation of one fight.
#[derive(Clone, Debug)]
pub struct MoveMap {
    pub step: usize,
    /// The rest of the state there, as far as it differs within that fight: each name with its value.
    pub situation: Vec<(String, i64)>,
    /// The HPs of each row, and those of each column, ascending.
    pub hero_hps: Vec<Interval>,
    pub monster_hps: Vec<Interval>,
    /// Row by row. `None` where that situation cannot come about, or is lost whatever the hero does.
    pub cells: Vec<Vec<Option<Choice>>>,
}

impl MoveMap {
    /// For the situation in which the best moves gain most over the usual one, of those whose map tells anything. `None`
    /// also if two HPs and a caption cannot tell the state, as in a party.
    pub fn of(space: &Space, options: &Options, traffic: &Traffic) -> Option<Self> {
        let party_rules = space.program().party_rules;
        if party_rules.has_allies {
            return None;
        }
        let mut gains: BTreeMap<(usize, NodeId), f64> = BTreeMap::new();
        for (slice, visits) in &traffic.visits {
            let occasion = space.occasion(*slice);
            let Topic::Moves(_) = occasion.topic else { continue };
            let worths = options.worths(space, *slice);
            let gain = |(state, pick): (usize, usize)| {
                visits[state] * (worths.of(pick)[state] - worths.of(worths.usual)[state])
            };
            let gained: f64 = worths.best_picks().into_iter().enumerate().map(gain).sum();
            *gains.entry((occasion.step, space.slices.slices[*slice].node)).or_default() += gained;
        }
        let mut ranked: Vec<_> = gains.iter().filter(|(_, gained)| **gained > 0.0).collect();
        ranked.sort_by(|first, second| second.1.total_cmp(first.1));
        ranked.into_iter().take(SITUATIONS_TRIED).find_map(|(&(step, node), _)| {
            let in_the_step = gains.range((step, 0)..(step + 1, 0)).map(|((_, node), _)| node);
            if party_rules.are_used() && !is_told_by_what_is_visible(space, node, in_the_step.clone()) {
                return None;
            }
            Self::at(space, options, (step, node), situation(space, node, in_the_step)).filter(Self::tells_something)
        })
    }

    fn tells_something(&self) -> bool {
        let rows = self.cells.iter().filter(|row| row.iter().any(Option::is_some)).count();
        let is_filled = |&column: &usize| self.cells.iter().any(|row| row[column].is_some());
        let columns = (0..self.monster_hps.len()).filter(is_filled).count();
        let mut counts: BTreeMap<Choice, usize> = BTreeMap::new();
        self.cells.iter().flatten().flatten().for_each(|&choice| *counts.entry(choice).or_default() += 1);
        let all: usize = counts.values().sum();
        let others = all - counts.values().max().unwrap_or(&0);
        rows.min(columns) >= FEWEST_CELLS_A_SIDE && others * CELLS_PER_OTHER_CHOICE >= all
    }

    fn at(
        space: &Space,
        options: &Options,
        (step, node): (usize, NodeId),
        situation: Vec<(String, i64)>,
    ) -> Option<Self> {
        let mut slices: Vec<SliceId> =
            (0..space.slice_count()).filter(|&id| space.slices.slices[id].node == node).collect();
        slices.sort_by_key(|&slice| space.slices.slices[slice].monster_hp);
        let monster_hp = |&slice: &SliceId| space.slices.slices[slice].monster_hp;
        let monster_hps = bands(slices.iter().map(monster_hp).max()?);
        let hero_hps = bands(slices.iter().filter_map(|&slice| space.hps(slice).hull()).map(|hps| hps.high).max()?);

        // A cell shows the choice at the lowest of its HPs that can come about.
        let mut cells = vec![vec![None; monster_hps.len()]; hero_hps.len()];
        for &slice in &slices {
            let Some(column) = monster_hps.iter().position(|band| band.contains(monster_hp(&slice))) else { continue };
            let choices = space.choices(slice)?;
            let worths = options.worths(space, slice);
            let picks = worths.best_picks();
            for (row, &band) in cells.iter_mut().zip(&hero_hps) {
                let Some(hps) = space.hps(slice).within(band).hull() else { continue };
                let state = space.index((slice, hps.low));
                let pick = picks[state];
                row[column] = row[column].or((worths.of(pick)[state] > 0.0).then_some(choices[pick]));
            }
        }
        Some(Self { step, situation, hero_hps, monster_hps, cells })
    }
}

/// Equally wide bands that hold the HPs from 1 to `highest`.
fn bands(highest: i64) -> Vec<Interval> {
    let width = (highest - 1) / MAX_CELLS_A_SIDE + 1;
    let band = |index: i64| Interval::new(index * width + 1, ((index + 1) * width).min(highest));
    (0..MAX_CELLS_A_SIDE).map(band).filter(|band| !band.is_empty()).collect()
}

/// The value of `part` at `node`, where the two HPs that differ along it count as 0.
fn see(space: &Space, node: NodeId, part: Visible) -> Option<i64> {
    space.graph.game(node).see(part, None, [0, 0], space.program())
}

/// Whether `node` is about the monster in front, and differs from all `others` in more than what has no name, such
/// as a cooldown or the order of turns.
fn is_told_by_what_is_visible<'a>(space: &Space, node: NodeId, mut others: impl Iterator<Item = &'a NodeId>) -> bool {
    let parts = space.program().visible_parts(Some(0));
    let looks_alike = |other: NodeId| parts.iter().all(|&part| see(space, other, part) == see(space, node, part));
    see(space, node, Visible::MONSTER_HP) == Some(0) && others.all(|&other| other == node || !looks_alike(other))
}

/// The parts of the state at `node`, beside the two HPs, in which any of `others` differs from it.
fn situation<'a>(space: &Space, node: NodeId, others: impl Iterator<Item = &'a NodeId> + Clone) -> Vec<(String, i64)> {
    let described = |part: Visible| {
        let value = see(space, node, part)?;
        others
            .clone()
            .any(|&other| see(space, other, part) != Some(value))
            .then(|| (space.program().name_of(part), value))
    };
    space.program().visible_parts(Some(0)).into_iter().filter_map(described).collect()
}
