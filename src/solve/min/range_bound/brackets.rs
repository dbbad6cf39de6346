//! A number, a roll and the rules of healing, each from both ends of a range of values.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heroes::BoundContext;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::math::{Distribution, Kernel};
use crate::rules::{HealingRules, Luck, ResolvedRegen, Roll};

/// Two sums of weights that should be equal differ by less than this. A pair of values that has no more weight
/// comes of that difference.
const SLIVER: f64 = 1e-13;
/// The pairs that are remembered are forgotten once they have more values than this, which is about 50 MB.
const MAX_VALUES: usize = 1 << 20;

/// The least and the most that a number is in the range.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub least: i64,
    pub most: i64,
}

impl Bracket {
    pub fn of(first: i64, last: i64) -> Self {
        Self { least: first.min(last), most: first.max(last) }
    }

    pub fn gap(self) -> i64 {
        self.most - self.least
    }

    /// Its end under `luck`, for a number that helps the hero.
    pub fn helping(self, luck: Luck) -> i64 {
        match luck {
            Luck::Best => self.most,
            Luck::Worst => self.least,
        }
    }
}

/// [`HealingRules`] for a range.
pub struct Healing {
    pub cap: Bracket,
    /// At both ends. They differ only in what they heal.
    pub regen: Option<[ResolvedRegen; 2]>,
    pub potion: Rc<PairedRoll>,
    pub drink_at: Bracket,
}

impl Healing {
    pub fn of([first, last]: [&HealingRules; 2], context: &mut BoundContext) -> Result<Self> {
        let HealingRules { cap, regen, potion, drink_at } = first;
        Ok(Self {
            cap: Bracket::of(*cap, last.cap),
            regen: regen.zip(last.regen).map(Into::into),
            potion: context.paired([potion, &last.potion], RollRole::Heal)?,
            drink_at: Bracket::of(*drink_at, last.drink_at),
        })
    }
}

/// What a roll does to HP.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RollRole {
    Blow,
    Heal,
}

/// How a roll moves the HP that is followed.
pub enum HpShift {
    By(i64),
    Rolled(Kernel),
}

/// The rolls of the two ends, paired by their quantiles: the roll of any value of the range lies between them.
///
/// Blows of `3..4` and `4..5` give the pairs (3, 4) and (4, 5). The best HP changes by -3 or -4, and the `gap` is 1.
/// Pairs that are too far apart to follow are left out, so the weights may come to less than 1.
pub struct PairedRoll {
    pub change: HpShift,
    /// The weight, beside that of `change`, with which a blow misses at every value. It is 0 if a miss is like any blow.
    pub miss: f64,
    /// The most by which the two of a pair differ.
    pub gap: i64,
    /// At least the weight that rounding has put in the wrong pair.
    pub rounding: f64,
}

impl PairedRoll {
    pub fn fixed(change: Bracket, luck: Luck) -> Self {
        Self { change: HpShift::By(change.helping(luck)), miss: 0.0, gap: change.gap(), rounding: 0.0 }
    }

    pub fn does_nothing(&self) -> bool {
        matches!(self.change, HpShift::By(0)) && self.gap == 0
    }
}

/// A roll by the address of its distribution, or by its value if it is fixed.
#[derive(PartialEq, Eq, Hash)]
enum RollIdentity {
    Fixed(i64),
    Rolled(*const Distribution),
}

/// What was made of two rolls. It keeps them alive, so that no others can get their addresses.
struct CachedBrackets {
    _rolls: [Roll; 2],
    paired: Rc<PairedRoll>,
}

/// Pairs rolls, and remembers those that cost work.
pub struct Rolls {
    luck: Luck,
    /// Only potions make it matter how far apart the heroes are.
    gap_matters: bool,
    /// Whether a blow that takes HP does more than that.
    misses_matter: bool,
    known: FxHashMap<([RollIdentity; 2], RollRole), CachedBrackets>,
    values: usize,
}

impl Rolls {
    pub fn new(luck: Luck, has_potions: bool, resets_regen: bool) -> Self {
        let misses_matter = has_potions || resets_regen;
        Self { luck, gap_matters: has_potions, misses_matter, known: FxHashMap::default(), values: 0 }
    }

    pub fn pair(&mut self, rolls: [&Roll; 2], role: RollRole, meter: &mut WorkMeter) -> Result<Rc<PairedRoll>> {
        let [first, last] = rolls;
        let misses_apart = role == RollRole::Blow && self.misses_matter;
        let may_miss = first.low == 0 || last.low == 0;
        if first.is_fixed() && last.is_fixed() && !(misses_apart && may_miss) {
            let sign = if role == RollRole::Blow { -1 } else { 1 };
            return Ok(PairedRoll::fixed(Bracket::of(sign * first.low, sign * last.low), self.luck).into());
        }
        let identity = |roll: &Roll| {
            if roll.is_fixed() {
                RollIdentity::Fixed(roll.low)
            } else {
                RollIdentity::Rolled(Arc::as_ptr(&roll.dist()))
            }
        };
        let key = (rolls.map(identity), role);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.paired.clone());
        }
        let values = first.dist().len() + last.dist().len();
        meter.charge(values as u64 * WorkMeter::SCALAR)?;
        let paired = Rc::new(self.pair_anew(rolls, role, misses_apart));
        if self.values > MAX_VALUES {
            self.known.clear();
            self.values = 0;
        }
        self.values += values;
        self.known.insert(key, CachedBrackets { _rolls: rolls.map(Roll::clone), paired: paired.clone() });
        Ok(paired)
    }

    fn pair_anew(&self, [first, last]: [&Roll; 2], role: RollRole, misses_apart: bool) -> PairedRoll {
        let pairs = by_quantiles(&first.dist().values(), &last.dist().values());
        let mut rounding = pairs.len() as f64 * f64::EPSILON;
        // A stat moves the greatest roll furthest, give or take rounding. What moves further is a miss that turns
        // into a hit, or a hit into a critical one.
        let widest_gap = if self.gap_matters { (first.high - last.high).abs() + 1 } else { i64::MAX };
        let takes_the_most = (role == RollRole::Heal) == (self.luck == Luck::Best);
        let end_of = |pair: Bracket| if takes_the_most { pair.most } else { pair.least };

        let mut kept = Vec::with_capacity(pairs.len());
        let mut gap = 0;
        // For each roll: whether it gives the end that is followed in every pair.
        let mut is_whole = [true; 2];
        for ([of_first, of_last], weight) in pairs {
            let pair = Bracket::of(of_first, of_last);
            let is_in_doubt = pair.gap() > widest_gap || (misses_apart && pair.least == 0 && pair.most > 0);
            if weight < SLIVER {
                rounding += weight;
            } else if is_in_doubt {
                is_whole = [false; 2];
            } else {
                kept.push((end_of(pair), weight));
                gap = gap.max(pair.gap());
                is_whole[0] &= end_of(pair) == of_first;
                is_whole[1] &= end_of(pair) == of_last;
            }
        }
        // A whole roll keeps its uniform runs, which convolve much faster than points.
        let mut followed = match is_whole {
            [true, _] => Distribution::clone(&first.dist()),
            [_, true] => Distribution::clone(&last.dist()),
            [false, false] => Distribution::from_points(kept),
        };
        let mut miss = 0.0;
        if misses_apart {
            let (misses, hits) = followed.split(0);
            miss = misses.total();
            followed = hits;
        }
        if role == RollRole::Blow {
            followed = followed.subtracted_from(0);
        }
        PairedRoll { change: HpShift::Rolled(Kernel::new(&followed, 0.0)), miss, gap, rounding }
    }
}

/// The values that two rolls have at the same quantile, with the weight of each such pair. Both lists ascend.
fn by_quantiles(first: &[(i64, f64)], last: &[(i64, f64)]) -> Vec<([i64; 2], f64)> {
    let mut pairs = Vec::with_capacity(first.len() + last.len());
    let mut others = last.iter().copied();
    let mut other = others.next();
    for &(value, mut weight_left) in first {
        while weight_left > 0.0
            && let Some((other_value, other_weight)) = other
        {
            let shared = weight_left.min(other_weight);
            pairs.push(([value, other_value], shared));
            weight_left -= shared;
            other = if shared < other_weight { Some((other_value, other_weight - shared)) } else { others.next() };
        }
    }
    pairs
}
