//! The total of dice with any suffixes, found by following every way in which they can lie on the table.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Dice;
use super::suffix::{EXPLOSION_DEPTH, FaceChange, Selection, Suffix};
use crate::control::WorkMeter;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::math::distribution::Distribution;
use crate::math::workspace::Workspace;

/// The work of putting two pools together, and of finding the result among the others.
const WORK_PER_JOIN: u64 = 20 * WorkMeter::SCALAR;

/// The dice on the table, in no order: 6, 2, 6 is one 2 and two 6s.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pool {
    /// By ascending face.
    groups: SmallVec<[LikeDice; 6]>,
}

/// One or more dice that show the same face. The limits on dice keep both numbers small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct LikeDice {
    face: i32,
    dice: u32,
}

/// Every pool that can come up with its probability, which may have underflowed to 0.
type Pools = FxHashMap<Pool, f64>;

impl Pool {
    fn add(&mut self, face: i64, dice: u32) {
        let face = face as i32;
        match self.groups.binary_search_by_key(&face, |group| group.face) {
            Ok(index) => self.groups[index].dice += dice,
            Err(index) if dice > 0 => self.groups.insert(index, LikeDice { face, dice }),
            Err(_) => {}
        }
    }

    fn of(face: i64, dice: u32) -> Self {
        let mut pool = Self::default();
        pool.add(face, dice);
        pool
    }

    fn joined(&self, other: &Self) -> Self {
        let mut pool = Self { groups: SmallVec::from_slice(&self.groups) };
        for group in &other.groups {
            pool.add(group.face.into(), group.dice);
        }
        pool
    }

    fn selected(&self, selection: Selection, dice: i64) -> Self {
        let on_table = self.groups.iter().map(|group| group.dice as usize).sum();
        let ranks = selection.narrow(0..on_table, dice);
        let mut kept = Self::default();
        let mut first_rank = 0;
        for group in &self.groups {
            let end_rank = first_rank + group.dice as usize;
            let overlap = end_rank.min(ranks.end).saturating_sub(first_rank.max(ranks.start));
            kept.add(group.face.into(), overlap as u32);
            first_rank = end_rank;
        }
        kept
    }

    fn total(&self) -> i64 {
        self.groups.iter().map(|group| i64::from(group.face) * i64::from(group.dice)).sum()
    }
}

/// The distribution of the total of `dice`.
pub fn total(dice: &Dice, workspace: &mut Workspace) -> Result<Distribution> {
    let mut table = DiceTray { dice, joins: 0, workspace };
    let first_selection = dice.suffixes.iter().position(Suffix::selects).unwrap_or(dice.suffixes.len());
    let (for_each_die, for_all) = dice.suffixes.split_at(first_selection);

    let mut one_die = table.fresh_die()?;
    for &suffix in for_each_die {
        one_die = table.apply(suffix, &one_die)?;
    }
    let mut pools = certain(Pool::default());
    for _ in 0..dice.count {
        pools = table.join(&pools, &one_die)?;
        // A die that is not among the best so far never will be, and leaving it out keeps the pools few.
        if let Some(&keep @ Suffix::Select(Selection::KeepHighest | Selection::KeepLowest, _)) = for_all.first() {
            pools = table.apply(keep, &pools)?;
        }
    }
    for &suffix in for_all {
        pools = table.apply(suffix, &pools)?;
    }
    Ok(Distribution::from_points(pools.iter().map(|(pool, &weight)| (pool.total(), weight)).collect()))
}

fn certain(pool: Pool) -> Pools {
    Pools::from_iter([(pool, 1.0)])
}

/// Adds to the probability of `pool`.
fn gather(pools: &mut Pools, pool: Pool, weight: f64) -> Result<()> {
    *pools.entry(pool).or_default() += weight;
    if pools.len() > limits::DICE_POOLS { Err(too_many_ways()) } else { Ok(()) }
}

fn too_many_ways() -> Error {
    Error::limit("these dice are past the limit of 1e6 ways to lie on the table, or 1e7 on the way there")
        .with_help("use fewer or smaller dice; keeping or dropping is quick if none explodes or is rerolled afterwards")
}

/// Where one roll is worked out, within the limits.
struct DiceTray<'a> {
    dice: &'a Dice,
    joins: usize,
    workspace: &'a mut Workspace,
}

impl DiceTray<'_> {
    fn count_joins(&mut self, joins: usize) -> Result<()> {
        self.joins = self.joins.saturating_add(joins);
        if self.joins > limits::VALUES {
            return Err(too_many_ways());
        }
        self.workspace.meter.charge(joins as u64 * WORK_PER_JOIN)
    }

    fn fresh_die(&self) -> Result<Pools> {
        let mut pools = Pools::default();
        for face in self.dice.lowest_face..=self.dice.highest_face {
            gather(&mut pools, Pool::of(face, 1), 1.0 / self.dice.sides() as f64)?;
        }
        Ok(pools)
    }

    /// A die that shows its highest face, with all that it adds.
    fn explosion(&self) -> Result<Pools> {
        let highest = self.dice.highest_face;
        let mut pools = Pools::default();
        let mut weight = 1.0;
        for highest_faces in 1..=EXPLOSION_DEPTH {
            weight /= self.dice.sides() as f64;
            let last_final_face = if highest_faces == EXPLOSION_DEPTH { highest } else { highest - 1 };
            for final_face in self.dice.lowest_face..=last_final_face {
                let mut pool = Pool::of(highest, highest_faces);
                pool.add(final_face, 1);
                gather(&mut pools, pool, weight)?;
            }
        }
        Ok(pools)
    }

    /// The dice of two independent rolls together.
    fn join(&mut self, left: &Pools, right: &Pools) -> Result<Pools> {
        self.count_joins(left.len().saturating_mul(right.len()))?;
        let mut joined = Pools::default();
        for (left_pool, left_weight) in left {
            for (right_pool, right_weight) in right {
                gather(&mut joined, left_pool.joined(right_pool), left_weight * right_weight)?;
            }
        }
        Ok(joined)
    }

    fn apply(&mut self, suffix: Suffix, pools: &Pools) -> Result<Pools> {
        self.count_joins(pools.len())?;
        let mut after = Pools::default();
        if let Suffix::Select(selection, dice) = suffix {
            for (pool, &weight) in pools {
                gather(&mut after, pool.selected(selection, dice), weight)?;
            }
            return Ok(after);
        }
        let replacement = match suffix {
            Suffix::Explode => self.explosion()?,
            Suffix::Compound => {
                let mut totals = Pools::default();
                for (pool, weight) in self.explosion()? {
                    gather(&mut totals, Pool::of(pool.total(), 1), weight)?;
                }
                totals
            }
            _ => self.fresh_die()?,
        };
        // What so many replaced dice become, for each number of them that has been needed.
        let mut replacements = vec![certain(Pool::default())];
        for (pool, weight) in pools {
            let (staying, replaced) = self.split(suffix, pool);
            while replacements.len() <= replaced {
                replacements.push(self.join(&replacements[replacements.len() - 1], &replacement)?);
            }
            self.count_joins(replacements[replaced].len())?;
            for (new_dice, new_weight) in &replacements[replaced] {
                gather(&mut after, staying.joined(new_dice), weight * new_weight)?;
            }
        }
        Ok(after)
    }

    /// The dice of `pool` that `suffix` leaves on the table, and how many it rerolls or explodes.
    fn split(&self, suffix: Suffix, pool: &Pool) -> (Pool, usize) {
        let mut staying = Pool::default();
        let mut replaced = 0;
        for group in &pool.groups {
            let explodes = suffix.explodes() && i64::from(group.face) == self.dice.highest_face;
            match suffix.change(group.face.into()) {
                FaceChange::Becomes(face) if !explodes => staying.add(face, group.dice),
                _ => replaced += group.dice as usize,
            }
        }
        (staying, replaced)
    }
}
