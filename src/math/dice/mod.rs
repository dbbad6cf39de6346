//! Dice with suffixes, such as `4d6kh3` or `2d6ro1!`, rolled once, or as the distribution of their total.
//!
//! What a suffix means is easiest to see in [`Dice::roll`]. [`pools`] follows every way in which the dice can
//! lie on the table. That is too slow for many dice, so the usual rolls have quicker ways:
//!
//! | Roll | Way |
//! | --- | --- |
//! | Nothing is kept or dropped | The dice are independent: find the total of one, and add up copies. |
//! | Dice are kept or dropped, but none adds dice, or is changed afterwards | [`ranks`] |
//! | Any other, such as `4d6kh3ro1` | [`pools`] |

mod pools;
mod ranks;
mod suffix;

use std::ops::Range;

use fastrand::Rng;
use smallvec::SmallVec;
use suffix::{EXPLOSION_DEPTH, FaceChange};
pub use suffix::{Selection, Suffix};

use super::distribution::{Distribution, check_value_count};
use super::workspace::Workspace;
use crate::control::WorkMeter;
use crate::diagnostic::Result;

/// So many equal dice, whose suffixes apply from left to right.
///
/// `4d6kh3` is 4 dice with the faces 1 to 6, and one suffix. A Fudge die has the faces −1 to 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub count: i64,
    pub lowest_face: i64,
    pub highest_face: i64,
    /// At most one of them explodes, and one that counts comes last.
    pub suffixes: Vec<Suffix>,
}

impl Dice {
    /// Dice without suffixes, with the faces 1 to `sides`.
    pub fn plain(count: i64, sides: i64) -> Self {
        Self { count, lowest_face: 1, highest_face: sides, suffixes: Vec::new() }
    }

    pub fn is_plain(&self) -> bool {
        self.lowest_face == 1 && self.suffixes.is_empty()
    }

    pub fn sides(&self) -> i64 {
        self.highest_face - self.lowest_face + 1
    }

    fn counts(&self) -> bool {
        matches!(self.suffixes.last(), Some(Suffix::Count(..)))
    }

    fn explodes(&self) -> bool {
        self.suffixes.iter().any(Suffix::explodes)
    }

    /// At least the number of different totals, and about that many unless dice are dropped.
    pub fn most_values(&self) -> u128 {
        let sides = self.sides() as u128;
        let spread_of_one = match (self.explodes(), self.counts()) {
            (true, _) => sides * (u128::from(EXPLOSION_DEPTH) + 1),
            (false, true) => 1,
            (false, false) => sides - 1,
        };
        self.count as u128 * spread_of_one + 1
    }

    /// Rolls them once, and gives the total. `None` if that overflows.
    pub fn roll(&self, rng: &mut Rng) -> Option<i64> {
        let mut fresh_die = || rng.i64(self.lowest_face..=self.highest_face);
        if self.suffixes.is_empty() {
            return (0..self.count).try_fold(0i64, |total, _| total.checked_add(fresh_die()));
        }
        let mut faces: SmallVec<[i64; 16]> = (0..self.count).map(|_| fresh_die()).collect();
        for &suffix in &self.suffixes {
            if let Suffix::Select(selection, dice) = suffix {
                faces.sort_unstable();
                faces = SmallVec::from_slice(&faces[selection.narrow(0..faces.len(), dice)]);
                continue;
            }
            for die in 0..faces.len() {
                let mut face = match suffix.change(faces[die]) {
                    FaceChange::Becomes(face) => face,
                    FaceChange::Rerolled => fresh_die(),
                };
                faces[die] = face;
                let mut added = 0;
                while suffix.explodes() && face == self.highest_face && added < EXPLOSION_DEPTH {
                    face = fresh_die();
                    added += 1;
                    match suffix {
                        Suffix::Compound => faces[die] = faces[die].checked_add(face)?,
                        _ => faces.push(face),
                    }
                }
            }
        }
        faces.into_iter().try_fold(0, i64::checked_add)
    }

    /// The distribution of the total.
    pub fn total(&self, workspace: &mut Workspace) -> Result<Distribution> {
        if self.count == 0 {
            return Ok(Distribution::point(0));
        }
        if self.is_plain() {
            return Distribution::dice(self.count, self.highest_face, workspace);
        }
        check_value_count(self.most_values())?;
        let Some(first_selection) = self.suffixes.iter().position(Suffix::selects) else {
            return self.total_of_one(workspace)?.sum_of_copies(self.count, workspace);
        };
        let rerolls_afterwards = self.suffixes[first_selection..].iter().any(Suffix::rerolls);
        let explodes_afterwards = self.suffixes[first_selection..].iter().any(Suffix::explodes);
        if self.suffixes.contains(&Suffix::Explode) || explodes_afterwards || rerolls_afterwards || self.counts() {
            return pools::total(self, workspace);
        }
        // A `min` does not change the order of the dice, so it may as well come before the selections.
        if self.explodes() {
            return self.total_of_kept_compounds(workspace);
        }
        let die = self.face_of_one(workspace)?;
        ranks::total(&die, self.count as usize, self.ranks_kept(), workspace)
    }

    fn total_of_one(&self, workspace: &mut Workspace) -> Result<Distribution> {
        if self.explodes() {
            return pools::total(&Self { count: 1, ..self.clone() }, workspace);
        }
        Ok(Distribution::from_ascending_points(self.face_of_one(workspace)?))
    }

    /// The total of dice with `!!` of which some are kept. Such a die skips values: a d10 never shows 10.
    fn total_of_kept_compounds(&self, workspace: &mut Workspace) -> Result<Distribution> {
        let kept = self.ranks_kept();
        if kept.is_empty() {
            return Ok(Distribution::point(0));
        }
        let suffixes = self.suffixes.iter().copied().filter(|suffix| !suffix.selects()).collect();
        let die = pools::total(&Self { count: 1, suffixes, ..*self }, workspace)?;
        let (lowest, highest) = die.bounds().unwrap_or_default();
        let mut faces: Vec<_> = (lowest..=highest).map(|face| (face, 0.0)).collect();
        for (face, weight) in die.values() {
            faces[(face - lowest) as usize].1 = weight;
        }

        let mut totals = ranks::total(&faces, self.count as usize, kept.clone(), workspace)?.values();
        let possible = die.sum_of_copies(kept.len() as i64, workspace)?.values();
        totals.retain(|(total, _)| possible.binary_search_by_key(total, |&(value, _)| value).is_ok());
        Ok(Distribution::from_ascending_points(totals))
    }

    /// What one die shows after all rerolls and `min`s: consecutive faces, each with its weight.
    fn face_of_one(&self, workspace: &mut Workspace) -> Result<Vec<(i64, f64)>> {
        let fresh = Distribution::uniform(self.lowest_face, self.highest_face)?.values();
        let mut die = fresh.clone();
        for suffix in &self.suffixes {
            workspace.meter.charge(fresh.len() as u64 * WorkMeter::SCALAR)?;
            let mut changed = Vec::with_capacity(die.len());
            let mut rerolled = 0.0;
            for (face, weight) in die {
                match suffix.change(face) {
                    FaceChange::Becomes(face) => changed.push((face, weight)),
                    FaceChange::Rerolled => rerolled += weight,
                }
            }
            if rerolled > 0.0 {
                changed.extend(fresh.iter().map(|&(face, weight)| (face, weight * rerolled)));
            }
            die = Distribution::from_points(changed).values();
        }
        Ok(die)
    }

    /// The dice that are left after all selections, by their ranks from the lowest.
    fn ranks_kept(&self) -> Range<usize> {
        let mut ranks = 0..self.count as usize;
        for suffix in &self.suffixes {
            if let Suffix::Select(selection, dice) = *suffix {
                ranks = selection.narrow(ranks, dice);
            }
        }
        ranks
    }
}
