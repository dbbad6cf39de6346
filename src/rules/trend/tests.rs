//! Every trend that is claimed, held to what the amount really comes to.

use proptest::prelude::*;
use proptest::sample::select;

use super::{BoundedTrend, Trend};
use crate::control::Control;
use crate::math::{Rational, Workspace};
use crate::model::{Amount, Evaluation, FormulaStats, Hero, Key, RolledDice, Scenario, Step};
use crate::rules::strategies::seeded;

/// The values of `x` that are compared.
const MAX_X: i64 = 5;
/// What sums of probabilities may differ by.
const TOLERANCE: f64 = 1e-12;

const LEAVES: [&str; 12] = ["x", "x", "x", "(x + 1)", "(5 - x)", "(x - 2)", "0", "1", "2", "0.5", "(-1)", "d3"];
const FORMS: [&str; 20] = [
    "(A + B)",
    "(A - B)",
    "(A * B)",
    "(A / B)",
    "(A ^ B)",
    "sqrt(A)",
    "abs(A)",
    "floor(A)",
    "clamp(A, 1, B)",
    "(A > B)",
    "(A == B)",
    "(not A)",
    "(A and B)",
    "(A or B)",
    "if(A, B, 1)",
    "((A)..(B))",
    "pick(3: A, 1: B)",
    "pick(3: A, 1, B)",
    "twice(A, B)",
    "(min(4, A))d(min(4, B))S",
];
const SUFFIXES: [&str; 12] = ["", "", "kh", "kl2", "dh", "dl", "ro1", "ro<3", "min2kh2", "kh2kl", "dlro2", "khmin2"];

fn amount_text() -> impl Strategy<Value = String> {
    select(&LEAVES[..]).prop_map(str::to_owned).prop_recursive(2, 8, 2, |part| {
        (select(&FORMS[..]), select(&SUFFIXES[..]), part.clone(), part)
            .prop_map(|(form, suffix, left, right)| form.replace('S', suffix).replace('A', &left).replace('B', &right))
    })
}

/// A scenario whose only step has `text` as its damage.
fn scenario(text: &str) -> Option<Scenario> {
    let twice: Amount = "2 * a - a + b".parse().ok()?;
    let builder = Scenario::builder(Hero::new(1)).var("x", 0).define("twice(a, b)", twice);
    builder.step(Step::damage(text.parse::<Amount>().ok()?)).build().ok()
}

fn damage(scenario: &Scenario) -> &Amount {
    scenario.steps()[0].amount(Key::Damage).unwrap()
}

fn trend(scenario: &Scenario) -> Trend {
    Trend::of(damage(scenario), &|_| BoundedTrend::between(Trend::Up, 0, MAX_X))
}

/// The values and their probabilities at `x`, unless the amount is an error there.
fn values(scenario: &Scenario, x: i64) -> Option<Vec<(Rational, f64)>> {
    let workspace = &mut Workspace::new(&Control::new());
    let vars = &[("x".into(), x)].into();
    let dice = &mut RolledDice::new(scenario.dice_cache());
    let mut evaluation =
        Evaluation { amount: damage(scenario), max_hp: 0, vars, state: &Default::default(), dice, workspace };
    let points = evaluation.outcomes(&FormulaStats::default()).ok()?.into_points(workspace).ok()?;
    Some(points.into_iter().map(|point| (point.value, point.weight)).collect())
}

/// Whether `higher` reaches every value at least as often as `lower` does.
fn dominates(higher: &[(Rational, f64)], lower: &[(Rational, f64)]) -> bool {
    let chance_to_reach = |values: &[(Rational, f64)], goal: &Rational| -> f64 {
        values.iter().filter(|(value, _)| value >= goal).map(|(_, weight)| weight).sum()
    };
    lower.iter().all(|(goal, _)| chance_to_reach(higher, goal) >= chance_to_reach(lower, goal) - TOLERANCE)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, ..seeded() })]

    #[test]
    fn an_amount_moves_as_its_trend_says(text in amount_text()) {
        let Some(scenario) = scenario(&text) else { return Ok(()) };
        let trend = trend(&scenario);
        let at_each_x: Vec<_> = (0..=MAX_X).filter_map(|x| values(&scenario, x)).collect();
        for pair in at_each_x.windows(2) {
            prop_assert!(!trend.never_falls() || dominates(&pair[1], &pair[0]));
            prop_assert!(!trend.flipped().never_falls() || dominates(&pair[0], &pair[1]));
        }
    }
}

#[test]
fn the_usual_forms_have_their_true_trend() {
    let rising = ["x^2", "x^1.5", "10 * sqrt(x / 2)", "1.1^x", "clamp(x, 1, 3)", "(x)d6", "(x)d6kh3", "2d(x + 1)"];
    for text in rising.into_iter().chain(["0..x", "x > 2 and d6 < x", "pick(9: x, 0: 5 - x)", "(x)d6!"]) {
        assert_eq!(trend(&scenario(text).unwrap()), Trend::Up, "{text}");
    }
    for text in ["100 * 0.9^x", "100 / sqrt(x + 1)", "abs(x - 5)", "not x"] {
        assert_eq!(trend(&scenario(text).unwrap()), Trend::Down, "{text}");
    }
    for text in ["(x - 2)^2", "(x)d6kl", "1d(x + 1)!", "(x)dF", "0.5^(x + 64.5 - x / 2)"] {
        assert_eq!(trend(&scenario(text).unwrap()), Trend::Unknown, "{text}");
    }
}
