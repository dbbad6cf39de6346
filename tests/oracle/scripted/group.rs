//! Who is in a group, worked out straight from its text.

use dashu_ratio::RBig;

use super::fighter::{Id, Side};
use super::script::{call, split_outside};
use super::view::{Scope, View, weighed};
use crate::amount::gather;

impl View<'_, '_> {
    /// Each list of members that a group can come to, with its chance.
    pub fn group(self, text: &str) -> Vec<(Vec<Id>, f64)> {
        if !text.starts_with("random(") {
            return vec![(self.members(text, false), 1.0)];
        }
        let (_, arguments) = call(text);
        let members = self.members(arguments[0], false);
        let weight = |&id| arguments.get(1).map_or(RBig::ONE, |weight| self.testing(id).exact(weight));
        let weights: Vec<_> = members.iter().map(weight).collect();
        let total = weights.iter().fold(RBig::ZERO, |total, weight| total + weight);
        if total.is_zero() {
            return vec![(Vec::new(), 1.0)];
        }
        let shares = weighed(gather(weights.into_iter().map(|weight| weight / &total).enumerate()));
        shares.into_iter().map(|(index, share)| (vec![members[index]], share)).collect()
    }

    /// The value of `count(G)` or `sum(G, AMOUNT)`.
    pub fn tally(self, text: &str) -> RBig {
        let (_, arguments) = call(text);
        let value = |id| arguments.get(1).map_or(RBig::ONE, |amount| self.testing(id).exact(amount));
        self.members(arguments[0], false).into_iter().fold(RBig::ZERO, |total, id| total + value(id))
    }

    fn testing(self, id: Id) -> Self {
        Self { scope: Scope { it: Some(id), ..self.scope }, ..self }
    }

    /// The members of a group that does not roll: those who stand, or else those who have fallen.
    fn members(self, text: &str, are_fallen: bool) -> Vec<Id> {
        let parts = split_outside(text, " where ");
        let (name, arguments) = call(parts[0]);
        let mut members = match arguments.first() {
            Some(inner) => self.members(inner, are_fallen || name == "fallen"),
            None => self.listed(name, are_fallen),
        };
        let how_many = || members.len().min(self.whole(arguments.get(1).unwrap_or(&"1")) as usize);
        match name {
            "first" => members.truncate(how_many()),
            "last" => members = members[members.len() - how_many()..].to_vec(),
            "lowest" | "highest" => {
                let value = |&id: &Id| self.testing(id).exact(arguments[1]);
                let values = members.iter().map(value);
                let extreme = if name == "lowest" { values.min() } else { values.max() };
                members.retain(|id| Some(value(id)) == extreme);
            }
            _ => {}
        }
        members.retain(|&id| parts[1..].iter().all(|condition| self.testing(id).holds(condition)));
        members
    }

    /// The members of a group that is one word.
    fn listed(self, word: &str, are_fallen: bool) -> Vec<Id> {
        let (state, own) = (self.state, self.scope.own_side());
        let mut members: Vec<_> = match word {
            "heroes" => state.side(Side::Heroes).collect(),
            "monsters" | "" => state.side(Side::Monsters).collect(),
            "allies" => state.side(own).collect(),
            "others" => state.side(own).filter(|&id| Some(id) != self.scope.owner).collect(),
            "foes" => state.side(own.other()).collect(),
            "self" | "target" => self.whom(word).into_iter().collect(),
            name => self.called(name),
        };
        members.retain(|&id| if are_fallen { state[id].has_fallen() } else { state[id].stands() });
        members
    }
}
