//! Holds the three solvers to naive oracles, and checks that damaged input is either refused or
//! answered consistently.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Explanation, Input, Problem, Solution};
use crate::{Control, ErrorKind, Scenario};

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(1000) }
}

/// The bandage problem as its statement tells it. An attack is its second and its damage.
fn second_by_second([t, x, y, health]: [i64; 4], attacks: &[[i64; 2]]) -> i64 {
    let [last_second, _] = attacks[attacks.len() - 1];
    let mut hp = health;
    let mut streak = 0;
    for second in 1..=last_second {
        if let Some([_, damage]) = attacks.iter().find(|[at, _]| *at == second) {
            hp -= damage;
            streak = 0;
        } else if streak + 1 == t {
            hp = health.min(hp + x + y);
            streak = 0;
        } else {
            hp = health.min(hp + x);
            streak += 1;
        }
        if hp <= 0 {
            return -1;
        }
    }
    hp
}

/// The dungeon problem as its statement tells it. A room is its line `t a h`.
fn survives_blow_by_blow(max_hp: i64, mut attack: i64, rooms: &[[i64; 3]]) -> bool {
    let mut hp = max_hp;
    for &[t, a, h] in rooms {
        if t == 2 {
            attack += a;
            hp = max_hp.min(hp + h);
            continue;
        }
        let mut monster_hp = h - attack;
        while monster_hp > 0 {
            hp -= a;
            monster_hp -= attack;
        }
        if hp <= 0 {
            return false;
        }
    }
    true
}

/// Tries every order of `changes` to HP, which are negative for enemies.
fn some_order_survives(hp: i64, max_hp: i64, changes: &[i64]) -> bool {
    let works_first = |first: usize| {
        let rest = [&changes[..first], &changes[first + 1..]].concat();
        some_order_survives(max_hp.min(hp + changes[first]), max_hp, &rest)
    };
    hp > 0 && (changes.is_empty() || (0..changes.len()).any(works_first))
}

/// Solves an input both as it is read and from memory.
fn solved(problem: Problem, text: &str) -> Solution {
    let solution = problem.solve("input", text.as_bytes(), &Control::new()).unwrap();
    let input = problem.read("input", text.as_bytes()).unwrap();
    assert_eq!(input.solve(&Control::new()).unwrap(), solution);
    solution
}

/// Any bytes may be refused. If they are answered, every way of asking must agree.
fn assert_refused_or_consistent(problem: Problem, bytes: &[u8]) {
    let control = Control::new();
    let streamed = problem.solve("input", bytes, &control);
    let Ok(input) = problem.read("input", bytes) else { return assert!(streamed.is_err()) };
    let Ok(solution) = input.solve(&control) else {
        assert!(streamed.is_err());
        assert!(input.verify(b"0", &control).is_err());
        assert!(input.explain(&control).is_err());
        return;
    };
    assert_eq!(streamed.unwrap(), solution);
    assert!(input.verify(solution.to_string().as_bytes(), &control).unwrap().passed());
    assert!(!input.verify(format!("{solution} 1").as_bytes(), &control).unwrap().passed());
    assert!(!input.verify(bytes, &control).unwrap().passed(), "an input is not its own answer");
    assert_explanation_agrees(problem, &input.explain(&control).unwrap(), &solution);
    assert_conversion_agrees(problem, &input, &solution);
}

fn assert_explanation_agrees(problem: Problem, explanation: &Explanation, solution: &Solution) {
    assert_eq!(explanation.solution(), solution);
    if explanation.notice().is_some() {
        assert!(solution.notice().is_some(), "an input within the bounds has steps");
        return assert_eq!(explanation.to_string(), "");
    }
    let (outcome, lead) = match (problem, solution.number()) {
        (Problem::Bandage, Some(-1)) => ("dies", "Dies".to_owned()),
        (Problem::Bandage, Some(hp)) => ("survives", format!("Survives with {hp} HP.")),
        (Problem::BattleRoyale, Some(_)) => ("dies", "No order survives".to_owned()),
        (Problem::Dungeon, Some(max_hp)) => ("survives", format!("max HP {max_hp}")),
        (_, None) => ("survives", "That order".to_owned()),
    };
    assert_eq!(serde_json::to_value(explanation).unwrap()["explain"]["outcome"], outcome);
    assert!(explanation.to_string().contains(&lead), "{explanation}");
}

/// The scenario file, read back and run, gives the same answer.
fn assert_conversion_agrees(problem: Problem, input: &Input, solution: &Solution) {
    let Ok(conversion) = input.convert() else {
        return assert!(input.notice().is_some(), "an input within the bounds is a scenario");
    };
    let scenario = Scenario::from_toml(&conversion.to_toml()).unwrap();
    if scenario.steps().is_empty() {
        return assert!(input.notice().is_some(), "an input within the bounds has steps");
    }
    match problem {
        Problem::Bandage => assert_eq!(Some(scenario.run().unwrap().hp().unwrap_or(-1)), solution.number()),
        Problem::BattleRoyale => assert_eq!(scenario.plan().unwrap().order().is_some(), solution.order().is_some()),
        Problem::Dungeon => assert_eq!(scenario.run().unwrap().survival(), 1.0),
    }
}

const EXAMPLES: [(Problem, &str); 3] = [
    (Problem::Bandage, include_str!("../../examples/bandage.txt")),
    (Problem::BattleRoyale, include_str!("../../examples/battle-royale.txt")),
    (Problem::Dungeon, include_str!("../../examples/dungeon.txt")),
];

/// What a slip or a damaged file may put into an input.
fn debris() -> impl Strategy<Value = Vec<u8>> {
    let words = ["", "0", "1", "-", " ", "\r\n", ",", "[", "]", "한", "\u{feff}", "999999999", "1000000000000000000"];
    prop_oneof![
        4 => select(words.to_vec()).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1..4),
        1 => any::<u64>().prop_map(|number| number.to_string().into_bytes()),
    ]
}

/// Mostly nothing, and sometimes a mark of UTF-16.
fn byte_order_mark() -> impl Strategy<Value = &'static [u8]> {
    prop_oneof![4 => Just(&b""[..]), 1 => Just(&b"\xff\xfe"[..]), 1 => Just(&b"\xfe\xff"[..])]
}

#[test]
fn the_caller_can_stop_a_search_outside_the_bounds() {
    // The totals allow survival, but the large items waste healing, so the greedy order dies.
    let enemies: String = (0..40).map(|index| format!("{} ", 500 + 7 * index)).collect();
    let items = "1000 ".repeat(25);
    let input = Problem::BattleRoyale.read("input", format!("40 25 1001 {enemies}{items}").as_bytes()).unwrap();
    let error = input.solve(&Control::new().stop_when(|| true)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stopped);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bandage_is_the_walk_second_by_second(
        [t, x, y, health] in [1..6i64, 1..4i64, 1..9i64, 1..60i64],
        gaps_and_damage in vec([1..12i64, 1..20i64], 1..8),
    ) {
        let mut attacks = Vec::new();
        let mut second = 0;
        for [gap, damage] in gaps_and_damage {
            second += gap;
            attacks.push([second, damage]);
        }
        let solution = solved(Problem::Bandage, &format!("[{t}, {x}, {y}] {health} {attacks:?}"));
        prop_assert_eq!(solution.number(), Some(second_by_second([t, x, y, health], &attacks)));
        prop_assert_eq!(solution.notice(), None);
    }

    #[test]
    fn dungeon_is_the_first_max_hp_that_survives(attack in 1..6i64, rooms in vec([1..3i64, 1..6i64, 1..30i64], 1..9)) {
        let lines: String = rooms.iter().map(|[t, a, h]| format!("{t} {a} {h}\n")).collect();
        let solution = solved(Problem::Dungeon, &format!("{} {attack}\n{lines}", rooms.len()));
        let least = (1..).find(|&max_hp| survives_blow_by_blow(max_hp, attack, &rooms));
        prop_assert_eq!(solution.number(), least);
        let ends_with_a_potion = matches!(rooms.last(), Some([2, _, _]));
        prop_assert_eq!(solution.notice().is_some(), ends_with_a_potion);
    }

    #[test]
    fn battle_royale_finds_an_order_whenever_one_exists(
        (half, enemies, items) in (1..6i64).prop_flat_map(|half| (Just(half), vec(0..=half, 2..7), vec(0..=half, 0..3))),
    ) {
        let max_hp = 2 * half;
        let lines: String = enemies.iter().chain(&items).map(|amount| format!("{amount}\n")).collect();
        let solution = solved(Problem::BattleRoyale, &format!("{} {} {max_hp}\n{lines}", enemies.len(), items.len()));
        prop_assert_eq!(solution.notice(), None);
        let Some(moves) = solution.order() else {
            let changes: Vec<_> = enemies.iter().map(|damage| -damage).chain(items.iter().copied()).collect();
            prop_assert!(!some_order_survives(max_hp, max_hp, &changes));
            return Ok(());
        };
        let mut hp = max_hp;
        for &number in moves {
            let index = number.unsigned_abs() as usize - 1;
            let change = if number < 0 { -enemies[index] } else { items[index] };
            hp = max_hp.min(hp + change);
            prop_assert!(hp > 0);
        }
        let mut sorted = moves.to_vec();
        sorted.sort_unstable();
        let every_move: Vec<_> = (-(enemies.len() as i32)..0).chain(1..=items.len() as i32).collect();
        prop_assert_eq!(sorted, every_move);
    }

    #[test]
    fn random_input_is_refused_or_answered_consistently(pieces in vec(debris(), 0..30), mark in byte_order_mark()) {
        for (problem, _) in EXAMPLES {
            assert_refused_or_consistent(problem, &[mark, &pieces.concat()].concat());
            assert_refused_or_consistent(problem, &pieces.join(&b' '));
        }
    }

    #[test]
    fn mangled_input_is_refused_or_answered_consistently(edits in vec((any::<Index>(), 0..3usize, debris()), 1..4)) {
        for (problem, example) in EXAMPLES {
            let mut bytes = example.as_bytes().to_vec();
            for (place, cut, debris) in &edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + cut), debris.iter().copied());
            }
            assert_refused_or_consistent(problem, &bytes);
        }
    }
}

#[test]
fn a_number_is_compared_as_a_text_between_any_spaces() {
    let input = super::Problem::Dungeon.read("input", b"1 1\n1 2 3\n").unwrap();
    let passes = |answer: &str| input.verify(answer.as_bytes(), &crate::Control::new()).unwrap().passed();
    assert_eq!([" 5\r\n", "5\u{200b}", "+5", "05"].map(passes), [true, true, false, false]);
}
