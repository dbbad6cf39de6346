//! A tactic in words. The names in them are as the user wrote them, and not yet safe to print.

use std::collections::HashMap;

use super::names;
use crate::model::{Fields, Key, Owner, Scenario, seconds};
use crate::rules::program::attacks_by_default;
use crate::solve::best::{StepAdvice, Tactic};

/// The rules for one kind of choice: one hero's moves, or optional steps.
#[derive(Clone, Debug)]
pub struct Rules {
    pub listed: Vec<String>,
    /// What to do where none of those applies. `None` if that cannot be.
    otherwise: Option<String>,
}

/// When a move is taken.
struct MoveRule<'a> {
    index: usize,
    fields: &'a Fields,
    /// `None` for always.
    condition: Option<String>,
    /// Only the scenario's own rules draw moves.
    is_drawn: bool,
}

impl Rules {
    /// Those of `tactic`, and where it has none the scenario's own: for each hero who has moves, and then for the steps.
    pub fn all_of(scenario: &Scenario, tactic: &Tactic) -> Vec<Self> {
        let heroes = scenario.heroes();
        let choosers = (0..heroes.len()).filter(|&entry| heroes.copies(entry) > 0 && !heroes[entry].moves().is_empty());
        choosers
            .map(|entry| Self::for_moves(scenario, entry, tactic))
            .chain([Self::for_steps(scenario, tactic)])
            .collect()
    }

    fn for_moves(scenario: &Scenario, entry: usize, tactic: &Tactic) -> Self {
        let hero = &scenario.heroes()[entry];
        let moves = hero.moves();
        let mut rules: Vec<_> = match tactic.heroes.get(&entry) {
            Some(rules) => {
                rules.iter().map(|rule| MoveRule::advised(moves, rule.index, rule.when.to_string())).collect()
            }
            None => (0..moves.len()).filter_map(|index| MoveRule::own(moves, index)).collect(),
        };
        // After one that always applies, only those can that may be drawn beside an earlier one.
        if let Some(first) = rules.iter().position(MoveRule::always_applies) {
            let may_draw = rules[..=first].iter().any(|rule| rule.is_drawn);
            let later = rules.split_off(first + 1);
            rules.extend(later.into_iter().filter(|rule| rule.is_drawn && may_draw));
        }
        let opening = if rules.is_empty() { "Always" } else { "Otherwise" };
        let fallback = if attacks_by_default(hero) { "make the usual attack" } else { "wait" };
        let addressed = |rule: String| for_hero(scenario, entry, rule);
        Self {
            listed: rules.iter().map(MoveRule::text).map(addressed).collect(),
            otherwise: (!rules.iter().any(MoveRule::always_applies))
                .then(|| addressed(format!("{opening} {fallback}"))),
        }
    }

    fn for_steps(scenario: &Scenario, tactic: &Tactic) -> Self {
        let listed = step_rules(scenario, tactic);
        let optional = scenario.listed_steps().filter(|&step| scenario.is_optional(step)).count();
        let with_advice = tactic.steps.len();
        let which = if with_advice == 0 { "every optional step" } else { "all other optional steps" };
        Self { listed, otherwise: (optional > with_advice).then(|| format!("Take {which}")) }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.listed.iter().chain(&self.otherwise)
    }
}

/// `text`, in a party after the name of the hero at `entry`.
pub fn for_hero(scenario: &Scenario, entry: usize, text: String) -> String {
    if scenario.is_party() { format!("{}: {text}", names::fighter(scenario, Owner::Hero(entry))) } else { text }
}

impl<'a> MoveRule<'a> {
    fn advised(moves: &'a [Fields], index: usize, when: String) -> Self {
        Self { index, fields: &moves[index], condition: (!when.is_empty()).then_some(when), is_drawn: false }
    }

    /// `None` for a move that is never wanted.
    fn own(moves: &'a [Fields], index: usize) -> Option<Self> {
        let fields = &moves[index];
        let condition = match plain_condition(fields, Key::When) {
            Some(false) => return None,
            Some(true) => None,
            None => fields.amount(Key::When).map(ToString::to_string),
        };
        Some(Self { index, fields, condition, is_drawn: fields.has(Key::Weight) })
    }

    fn always_applies(&self) -> bool {
        let weight = self.fields.amount(Key::Weight).and_then(|weight| weight.as_whole());
        let may_be_closed = (self.is_drawn && weight.is_none_or(|weight| weight == 0))
            || self.fields.has(Key::Cooldown)
            || self.fields.has(Key::Target);
        self.condition.is_none() && plain_condition(self.fields, Key::Needs) == Some(true) && !may_be_closed
    }

    fn text(&self) -> String {
        let name = match self.fields.text(Key::Name) {
            Some(_) if self.fields.is_named_attack() => "Attack".to_owned(),
            Some(name) => name.to_owned(),
            None => format!("Move {}", self.index + 1),
        };
        let weight = self.fields.amount(Key::Weight).filter(|_| self.is_drawn);
        match (&self.condition, weight) {
            (Some(condition), Some(weight)) => format!("{name} when {condition}, at random with weight {weight}"),
            (Some(condition), None) => format!("{name} when {condition}"),
            (None, Some(weight)) => format!("{name} at random, with weight {weight}"),
            (None, None) => format!("{name} whenever possible"),
        }
    }
}

/// What a move's `needs` or `when` comes to, if it is left out or is just `true` or `false`.
fn plain_condition(fields: &Fields, key: Key) -> Option<bool> {
    fields.get(key).map_or(Some(true), |condition| condition.as_plain_condition(key))
}

/// All steps that are never taken share the first.
fn step_rules(scenario: &Scenario, tactic: &Tactic) -> Vec<String> {
    let names = step_names(scenario);
    let mut skipped = Vec::new();
    let mut rules = Vec::new();
    for (&step, advice) in &tactic.steps {
        let name = &names[step];
        match advice {
            StepAdvice::Never => skipped.push(name.clone()),
            StepAdvice::SkipWhen(conditions) => {
                let repeats = scenario.steps()[step].occurrences() > 1 || scenario.steps()[step].has(Key::While);
                let verb = if repeats { "Stop repeating" } else { "Skip" };
                rules.extend(conditions.iter().map(|when| format!("{verb} {name} when {when}")));
            }
            StepAdvice::AtMost(1) => rules.push(format!("Take {name} only once")),
            StepAdvice::AtMost(times) => rules.push(format!("Take {name} only {times} times")),
            StepAdvice::OnlyAt(times) => {
                let times: Vec<_> = times.iter().map(|&at| format!("{} s", seconds(at))).collect();
                rules.push(format!("Take {name} only at {}", in_a_row(&times)));
            }
        }
    }
    if !skipped.is_empty() {
        rules.insert(0, format!("Skip {}", in_a_row(&skipped)));
    }
    rules
}

/// The name of each step, with its number if another has the same.
fn step_names(scenario: &Scenario) -> Vec<String> {
    let names: Vec<_> = (0..scenario.steps().len()).map(|step| names::fighter(scenario, Owner::Step(step))).collect();
    let mut bearers: HashMap<&str, usize> = HashMap::new();
    for name in &names {
        *bearers.entry(name).or_default() += 1;
    }
    let distinct = |(step, name): (usize, &String)| match bearers[name.as_str()] {
        1 => name.clone(),
        _ => format!("{name} (step {})", step + 1),
    };
    names.iter().enumerate().map(distinct).collect()
}

/// `a, b and c`.
fn in_a_row(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
