//! Fits a few rules to a table of examples. It knows no game.
//!
//! An *example* has some whole numbers, its *features*, and says what each *option* is worth there. A *rule* takes
//! its option wherever each feature lies within some bounds. Of the rules that apply, the one with the earliest
//! option counts; where none does, the usual choice is made.
//!
//! Rules are added one at a time, each the one that gains most, and after each all are fitted again. Every rule and
//! every bound has a price, so that none is kept which hardly helps.

use crate::math::Interval;

/// Bounds that hold everywhere.
pub const UNBOUNDED: Interval = Interval { low: i64::MIN, high: i64::MAX };
/// A rule's bounds are moved, one feature at a time, at most so often. Mostly they rest after a few moves.
const MAX_MOVES: usize = 12;

pub struct Example {
    pub features: Vec<i64>,
    /// `None` for an option that is not allowed there.
    pub worths: Vec<Option<f64>>,
    pub usual_worth: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub option: usize,
    /// One for each feature.
    pub bounds: Vec<Interval>,
}

#[derive(Clone, Copy)]
pub struct AdvicePrices {
    pub rule: f64,
    pub bound: f64,
}

/// The rules in the order of their options, and what they gain over the usual choice beyond their price.
pub struct Fit {
    pub rules: Vec<Rule>,
    pub profit: f64,
    /// How many features of examples were looked at.
    pub effort: u64,
}

/// All examples must have as many features and options as the first.
pub fn fit(examples: &[Example], max_rules: usize, prices: AdvicePrices) -> Fit {
    let mut learner = Learner::new(examples, prices);
    let mut profit = 0.0;
    // A rule may be dropped again, so there are more tries than rules.
    for _ in 0..max_rules + max_rules / 2 {
        if learner.rules.len() == max_rules {
            break;
        }
        let best = learner.best_new_rules().into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best });
        let Some((gained, rule)) = best else { break };
        learner.push_rule(rule);
        profit += gained + learner.fit_all_again();
    }
    let mut rules: Vec<Rule> = learner.rules.iter().map(|rule| learner.in_values(rule)).collect();
    rules.sort_by(|first, second| (first.option, &first.bounds).cmp(&(second.option, &second.bounds)));
    Fit { rules, profit, effort: learner.effort }
}

/// A new rule, beside the others or in place of that with an index.
pub struct Amendment {
    pub replaced: Option<usize>,
    pub rule: Rule,
}

/// Changes to `rules` that each profit alone, the best first; and the effort.
pub fn amendments(examples: &[Example], rules: &[Rule], prices: AdvicePrices) -> (Vec<Amendment>, u64) {
    let mut learner = Learner::new(examples, prices);
    for rule in rules {
        learner.push_rule(learner.in_ranks(rule));
    }
    let mut all: Vec<_> = learner.best_new_rules().into_iter().map(|(profit, rule)| (None, rule, profit)).collect();
    for index in 0..rules.len() {
        let (old, gains) = learner.take_first_rule();
        let mut rule = old.clone();
        if rule.bounds.iter().all(|ranks| !ranks.is_empty()) {
            learner.move_bounds(&mut rule.bounds, &gains);
        }
        let profit = learner.profit_of(&rule.bounds, &gains) - learner.profit_of(&old.bounds, &gains);
        all.extend((profit > 0.0).then_some((Some(index), rule, profit)));
        learner.push_rule(old);
    }
    all.sort_by(|first, second| second.2.total_cmp(&first.2));
    let in_values = |(replaced, rule, _)| Amendment { replaced, rule: learner.in_values(&rule) };
    (all.into_iter().map(in_values).collect(), learner.effort)
}

/// Within the learner a feature is known by its *rank* among the values that it takes, and so are bounds.
struct Learner<'a> {
    examples: &'a [Example],
    prices: AdvicePrices,
    /// The values of each feature, ascending.
    values: Vec<Vec<i64>>,
    /// Those of all examples, one after another.
    ranks: Vec<i64>,
    rules: Vec<Rule>,
    /// For each rule, whether it applies to each example.
    applies: Vec<Vec<bool>>,
    effort: u64,
}

/// The index of an example, and what is gained there by one more rule.
type Gain = (usize, f64);

impl<'a> Learner<'a> {
    fn new(examples: &'a [Example], prices: AdvicePrices) -> Self {
        let values_of = |feature: usize| {
            let mut values: Vec<i64> = examples.iter().map(|example| example.features[feature]).collect();
            values.sort_unstable();
            values.dedup();
            values
        };
        let values: Vec<_> = (0..examples.first().map_or(0, |first| first.features.len())).map(values_of).collect();
        let features = examples.iter().flat_map(|example| example.features.iter().zip(&values));
        let ranks = features.map(|(value, all)| all.partition_point(|other| other < value) as i64).collect();
        Self { examples, prices, values, ranks, rules: Vec::new(), applies: Vec::new(), effort: 0 }
    }

    fn everywhere(&self) -> Vec<Interval> {
        (0..self.values.len()).map(|feature| self.all_ranks(feature)).collect()
    }

    fn ranks_of(&self, example: usize) -> &[i64] {
        &self.ranks[example * self.values.len()..][..self.values.len()]
    }

    fn all_ranks(&self, feature: usize) -> Interval {
        Interval::new(0, self.values[feature].len() as i64 - 1)
    }

    fn in_values(&self, rule: &Rule) -> Rule {
        let in_values = |(feature, ranks): (usize, &Interval)| {
            let all = self.all_ranks(feature);
            let value = |rank: i64| self.values[feature][rank as usize];
            let low = if ranks.low == all.low { UNBOUNDED.low } else { value(ranks.low) };
            Interval::new(low, if ranks.high == all.high { UNBOUNDED.high } else { value(ranks.high) })
        };
        Rule { option: rule.option, bounds: rule.bounds.iter().enumerate().map(in_values).collect() }
    }

    fn in_ranks(&self, rule: &Rule) -> Rule {
        let in_ranks = |(bounds, values): (&Interval, &Vec<i64>)| {
            let below = values.partition_point(|&value| value < bounds.low);
            Interval::new(below as i64, values.partition_point(|&value| value <= bounds.high) as i64 - 1)
        };
        Rule { option: rule.option, bounds: rule.bounds.iter().zip(&self.values).map(in_ranks).collect() }
    }

    fn price_of(&self, feature: usize, ranks: Interval) -> f64 {
        let all = self.all_ranks(feature);
        self.prices.bound * (f64::from(ranks.low > all.low) + f64::from(ranks.high < all.high))
    }

    fn is_within(&self, example: usize, bounds: &[Interval]) -> bool {
        bounds.iter().zip(self.ranks_of(example)).all(|(bounds, &rank)| bounds.contains(rank))
    }

    fn profit_of(&self, bounds: &[Interval], gains: &[Gain]) -> f64 {
        let gained: f64 = gains.iter().filter(|gain| self.is_within(gain.0, bounds)).map(|gain| gain.1).sum();
        let price: f64 = bounds.iter().enumerate().map(|(feature, &ranks)| self.price_of(feature, ranks)).sum();
        gained - price - self.prices.rule
    }

    fn push_rule(&mut self, rule: Rule) {
        let is_allowed = |example: usize| self.examples[example].worths[rule.option].is_some();
        let applies = |example: usize| is_allowed(example) && self.is_within(example, &rule.bounds);
        self.applies.push((0..self.examples.len()).map(applies).collect());
        self.rules.push(rule);
    }

    /// Where one more rule with `option` would change the choice, and what that gains.
    fn gains(&self, option: usize) -> Vec<Gain> {
        let mut chosen = vec![usize::MAX; self.examples.len()];
        for (rule, applies) in self.rules.iter().zip(&self.applies) {
            for (chosen, &applies) in chosen.iter_mut().zip(applies) {
                *chosen = if applies { rule.option.min(*chosen) } else { *chosen };
            }
        }
        let gain = |(index, (example, chosen)): (usize, (&Example, usize))| {
            let worth = example.worths[option].filter(|_| option < chosen)?;
            let replaced = example.worths.get(chosen).copied().flatten().unwrap_or(example.usual_worth);
            Some((index, worth - replaced))
        };
        self.examples.iter().zip(chosen).enumerate().filter_map(gain).collect()
    }

    /// For each option, the one more rule that profits most, if any does. The search for it starts once from no bounds
    /// at all, and once from the one example that gains most.
    fn best_new_rules(&mut self) -> Vec<(f64, Rule)> {
        let mut all = Vec::new();
        for option in 0..self.examples.first().map_or(0, |first| first.worths.len()) {
            let gains = self.gains(option);
            let Some(&(richest, _)) = gains.iter().max_by(|first, second| first.1.total_cmp(&second.1)) else {
                continue;
            };
            let only_there = self.ranks_of(richest).iter().map(|&rank| Interval::new(rank, rank)).collect();
            let mut best: Option<(f64, Rule)> = None;
            for mut bounds in [self.everywhere(), only_there] {
                self.move_bounds(&mut bounds, &gains);
                let profit = self.profit_of(&bounds, &gains);
                if profit > best.as_ref().map_or(0.0, |(best, _)| *best) {
                    best = Some((profit, Rule { option, bounds }));
                }
            }
            all.extend(best);
        }
        all
    }

    /// With what the others leave to it.
    fn take_first_rule(&mut self) -> (Rule, Vec<Gain>) {
        let rule = self.rules.remove(0);
        self.applies.remove(0);
        let gains = self.gains(rule.option);
        (rule, gains)
    }

    /// Fits each rule to what the others leave to it, and drops it if that is not worth its price. Gives the profit.
    fn fit_all_again(&mut self) -> f64 {
        let mut profit = 0.0;
        for _ in 0..self.rules.len() {
            let (mut rule, gains) = self.take_first_rule();
            profit -= self.profit_of(&rule.bounds, &gains);
            self.move_bounds(&mut rule.bounds, &gains);
            let own_profit = self.profit_of(&rule.bounds, &gains);
            if own_profit > 0.0 {
                profit += own_profit;
                self.push_rule(rule);
            }
        }
        profit
    }

    /// Again and again, gives new bounds to the one feature for which that profits most.
    fn move_bounds(&mut self, bounds: &mut [Interval], gains: &[Gain]) {
        for _ in 0..MAX_MOVES + bounds.len() {
            self.effort += (gains.len() * bounds.len()) as u64;
            let mut best: Option<(f64, usize, Interval)> = None;
            for (feature, by_rank) in self.gains_by_rank(bounds, gains).iter().enumerate() {
                let profit_of = |ranks: Interval| {
                    by_rank[ranks.low as usize..=ranks.high as usize].iter().sum::<f64>()
                        - self.price_of(feature, ranks)
                };
                let ranks = self.best_ranks(by_rank);
                let profit = profit_of(ranks) - profit_of(bounds[feature]);
                if profit > best.map_or(0.0, |(best, _, _)| best) {
                    best = Some((profit, feature, ranks));
                }
            }
            let Some((_, feature, ranks)) = best else { return };
            bounds[feature] = ranks;
        }
    }

    /// For each feature and each of its ranks, the gains of the examples that are within all the other bounds.
    fn gains_by_rank(&self, bounds: &[Interval], gains: &[Gain]) -> Vec<Vec<f64>> {
        let mut by_rank: Vec<Vec<f64>> = self.values.iter().map(|values| vec![0.0; values.len()]).collect();
        for &(example, gain) in gains {
            let ranks = self.ranks_of(example);
            let mut outside = (0..ranks.len()).filter(|&feature| !bounds[feature].contains(ranks[feature]));
            match (outside.next(), outside.next()) {
                (None, _) => by_rank.iter_mut().zip(ranks).for_each(|(sums, &rank)| sums[rank as usize] += gain),
                (Some(feature), None) => by_rank[feature][ranks[feature] as usize] += gain,
                _ => {}
            }
        }
        by_rank
    }

    /// The neighbouring ranks with the highest sum, less the price of their bounds: Kadane's method.
    fn best_ranks(&self, by_rank: &[f64]) -> Interval {
        let mut best = (f64::NEG_INFINITY, Interval::new(0, 0));
        let mut low = 0;
        let mut sum = 0.0;
        for (rank, gain) in by_rank.iter().enumerate() {
            if sum < -self.prices.bound {
                low = rank;
                sum = -self.prices.bound;
            }
            sum += gain;
            let profit = if rank + 1 < by_rank.len() { sum - self.prices.bound } else { sum };
            if profit >= best.0 {
                best = (profit, Interval::new(low as i64, rank as i64));
            }
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a grid of 20 by 20, the one option gains 1 where `is_good` holds and loses 1 elsewhere.
    fn fitted(is_good: impl Fn(i64, i64) -> bool) -> Vec<Vec<Interval>> {
        let example = |cell: i64| Example {
            features: vec![cell / 20, cell % 20],
            worths: vec![Some(if is_good(cell / 20, cell % 20) { 2.0 } else { 0.0 })],
            usual_worth: 1.0,
        };
        let examples: Vec<_> = (0..400).map(example).collect();
        fit(&examples, 8, AdvicePrices { rule: 0.5, bound: 0.5 }).rules.into_iter().map(|rule| rule.bounds).collect()
    }

    #[test]
    fn a_small_box_is_found_although_every_strip_through_it_loses() {
        let found = fitted(|first, second| (5..=8).contains(&first) && second <= 3);
        assert_eq!(found, [[Interval::new(5, 8), Interval::new(UNBOUNDED.low, 3)]]);
    }

    #[test]
    fn two_far_corners_are_two_rules() {
        let low = Interval::new(UNBOUNDED.low, 4);
        let high = Interval::new(15, UNBOUNDED.high);
        assert_eq!(
            fitted(|first, second| first.max(second) <= 4 || first.min(second) >= 15),
            [[low, low], [high, high]]
        );
    }

    #[test]
    fn a_rule_that_is_not_worth_its_price_is_left_out() {
        assert!(fitted(|first, second| (first, second) == (7, 7)).is_empty());
    }
}
