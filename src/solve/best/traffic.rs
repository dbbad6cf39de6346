//! How often a hero who plays in some way comes to each choice.
//!
//! This only steers the search for advice, and no answer rests on it. So it is rough: what is rare is left out.

use std::collections::BTreeSet;

use super::options::{Options, is_better};
use super::space::{Link, Space};
use super::values::{WORK_PER_LINK, WORK_PER_LINKED_STATE};
use crate::diagnostic::Result;
use crate::rules::referee::Choice;
use crate::solve::scripted::slices::SliceId;

/// The components that are left out as too rare hold at most this share of the survivors together.
const RARE: f64 = 0.03;
/// Heroes go round in a component until less than this share of them is left in it, and at most so many times.
const STRAGGLERS: f64 = 0.004;
const MAX_ROUNDS: usize = 300;

#[derive(Default)]
pub struct Traffic {
    /// Each slice at which the hero chooses, with the mean number of visits to each of its states.
    pub visits: Vec<(SliceId, Vec<f64>)>,
    /// The positions of the optional occurrences of a timeline that are not taken.
    pub skipped: BTreeSet<usize>,
}

impl Traffic {
    /// `picks_at` gives the index of the choice that is made at each state of a slice.
    ///
    /// No condition can be written for an occurrence of a timeline. So it is taken by all or by none, whichever is
    /// worth more to those who come to it.
    pub fn of(space: &mut Space, options: &Options, picks_at: &dyn Fn(&Space, SliceId) -> Vec<usize>) -> Result<Self> {
        let mut waiting = vec![Vec::new(); space.slice_count()];
        waiting[space.start.0] = vec![0.0; space.hps(space.start.0).len()];
        waiting[space.start.0][space.index(space.start)] = 1.0;
        let least = RARE * options.values.at(space, space.start).min(1.0) / space.components.count() as f64;

        let position_of = |&component: &usize| (space.game(space.components.get(component)[0]).position, component);
        let mut components: Vec<_> = (0..space.components.count()).rev().map(|index| position_of(&index)).collect();
        components.sort_by_key(|&(position, _)| position);
        let mut push = Push { space, picks_at, waiting, least, links: Vec::new(), traffic: Self::default() };
        for at_position in components.chunk_by(|first, second| first.0 == second.0) {
            let slices = at_position.iter().map(|&(_, component)| push.space.components.get(component)[0]);
            let offers: Vec<SliceId> = slices.filter(|&slice| is_offer_of_timeline(push.space, slice)).collect();
            if !offers.is_empty() {
                for &(_, component) in at_position {
                    if !is_offer_of_timeline(push.space, push.space.components.get(component)[0]) {
                        push.drain(component)?;
                    }
                }
                if !push.is_worth_taking(&offers, options) {
                    push.traffic.skipped.insert(at_position[0].0);
                }
            }
            at_position.iter().try_for_each(|&(_, component)| push.drain(component))?;
        }
        Ok(push.traffic)
    }
}

fn is_offer_of_timeline(space: &Space, slice: SliceId) -> bool {
    space.program().scenario.is_timeline() && space.choices(slice).is_some_and(|all| all.contains(&Choice::TakeStep))
}

/// The pass from the start of the run to its end, while it is under way.
struct Push<'p, 's> {
    space: &'p mut Space<'s>,
    picks_at: &'p dyn Fn(&Space, SliceId) -> Vec<usize>,
    /// The heroes who have come to each slice, and have not gone on. Empty if there are none.
    waiting: Vec<Vec<f64>>,
    /// A component to which fewer come is left out.
    least: f64,
    links: Vec<Link>,
    traffic: Traffic,
}

/// A slice of the component that is being drained.
struct DrainedSlice {
    slice: SliceId,
    links: std::ops::Range<usize>,
    /// Present if the hero chooses there.
    picks: Option<Vec<usize>>,
    visits: Vec<f64>,
}

impl Push<'_, '_> {
    fn is_worth_taking(&self, offers: &[SliceId], options: &Options) -> bool {
        let total_by_transition = |transition: usize| {
            let of_slice = |&slice: &SliceId| {
                let to = self.space.slices.transitions(slice)[transition].to;
                let heroes = self.space.hps(slice).values().zip(&self.waiting[slice]);
                heroes.map(|(hp, weight)| weight * options.values.at(self.space, (to, hp))).sum::<f64>()
            };
            offers.iter().map(of_slice).sum::<f64>()
        };
        // The first choice is to skip it.
        is_better(total_by_transition(1), total_by_transition(0))
    }

    fn weight_in(&self, component: usize) -> f64 {
        let workspace = self.space.workspace();
        self.space.components.get(component).iter().map(|&slice| workspace.sum(&self.waiting[slice])).sum()
    }

    /// Sends on the heroes who wait in a component. The links out of it are followed only once, at the end.
    fn drain(&mut self, component: usize) -> Result<()> {
        let entered = self.weight_in(component);
        if entered > self.least {
            let mut members = self.members_of(component);
            for _ in 0..MAX_ROUNDS {
                for member in &mut members {
                    let heroes = std::mem::take(&mut self.waiting[member.slice]);
                    if !heroes.is_empty() {
                        self.space.workspace().add_scaled(&mut member.visits, &heroes, 1.0);
                        self.send(member, &heroes, |space, to| space.component_of(to) == component)?;
                    }
                }
                if self.weight_in(component) < (entered * STRAGGLERS).max(self.least) {
                    break;
                }
            }
            for member in members {
                self.send(&member, &member.visits, |space, to| space.component_of(to) != component)?;
                if member.picks.is_some() && !is_offer_of_timeline(self.space, member.slice) {
                    self.traffic.visits.push((member.slice, member.visits));
                }
            }
        }
        for &slice in self.space.components.get(component) {
            self.waiting[slice] = Vec::new();
        }
        Ok(())
    }

    /// Each mostly before those that it leads to.
    fn members_of(&mut self, component: usize) -> Vec<DrainedSlice> {
        self.links.clear();
        let mut members = Vec::new();
        for &slice in self.space.components.get(component).iter().rev() {
            let states = self.space.hps(slice).len();
            let picks = if is_offer_of_timeline(self.space, slice) {
                let is_taken = !self.traffic.skipped.contains(&self.space.game(slice).position);
                Some(vec![usize::from(is_taken); states])
            } else {
                self.space.choices(slice).map(|_| (self.picks_at)(self.space, slice))
            };
            let first_link = self.links.len();
            self.space.add_links(slice, &mut self.links);
            members.push(DrainedSlice { slice, links: first_link..self.links.len(), picks, visits: vec![0.0; states] });
        }
        members
    }

    /// Moves `heroes` along those links of `member` whose ends `are_wanted`.
    fn send(
        &mut self,
        member: &DrainedSlice,
        heroes: &[f64],
        are_wanted: impl Fn(&Space, SliceId) -> bool,
    ) -> Result<()> {
        let workspace = self.space.workspace();
        let mut work = 0;
        for link in self.links[member.links.clone()].iter().filter(|link| are_wanted(self.space, link.to)) {
            work += WORK_PER_LINK + WORK_PER_LINKED_STATE * link.hps.len() as u64;
            let sent = &heroes[link.index..][..link.hps.len()];
            let arrived = &mut self.waiting[link.to];
            if arrived.is_empty() {
                *arrived = vec![0.0; self.space.hps(link.to).len()];
            }
            let arrived = &mut arrived[link.to_index..];
            if let Some(picks) = &member.picks {
                for ((arrived, &weight), &pick) in arrived.iter_mut().zip(sent).zip(&picks[link.index..]) {
                    *arrived += if pick == link.transition { weight } else { 0.0 };
                }
            } else if link.gathers {
                arrived[0] += link.weight * workspace.sum(sent);
            } else {
                workspace.add_scaled(arrived, sent, link.weight);
            }
        }
        self.space.charge(work)
    }
}
