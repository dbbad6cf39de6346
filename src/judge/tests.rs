//! Holds the three solvers to naive oracles, and the readers to never panicking.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn seeded() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(1000) }
}

fn second_by_second([t, x, y, health]: [i64; 4], attacks: &[[i64; 2]]) -> i64 {
    let (mut hp, mut streak) = (health, 0);
    for second in 1..=attacks[attacks.len() - 1][0] {
        if let Some([_, damage]) = attacks.iter().find(|attack| attack[0] == second) {
            (hp, streak) = (hp - damage, 0);
        } else if streak + 1 == t {
            (hp, streak) = (health.min(hp + x + y), 0);
        } else {
            (hp, streak) = (health.min(hp + x), streak + 1);
        }
        if hp <= 0 {
            return -1;
        }
    }
    hp
}

fn survives_blow_by_blow(max_hp: i64, mut attack: i64, rooms: &[(i64, i64, i64)]) -> bool {
    let mut hp = max_hp;
    for &(kind, a, mut h) in rooms {
        if kind == 2 {
            (attack, hp) = (attack + a, max_hp.min(hp + h));
            continue;
        }
        while h > attack {
            (h, hp) = (h - attack, hp - a);
        }
        if hp <= 0 {
            return false;
        }
    }
    true
}

/// `changes` are negative for enemies.
fn some_order_survives(hp: i64, max_hp: i64, changes: &[i64]) -> bool {
    let works_first = |first: usize| {
        let rest = [&changes[..first], &changes[first + 1..]].concat();
        some_order_survives(max_hp.min(hp + changes[first]), max_hp, &rest)
    };
    hp > 0 && (changes.is_empty() || (0..changes.len()).any(works_first))
}

/// Solves an input that must be within the bounds, both as it is read and from memory.
fn solved(problem: Problem, text: &str) -> Solution {
    let (input, notice) = problem.read("input", text.as_bytes()).unwrap();
    let (solution, _) = problem.solve("input", text.as_bytes()).unwrap();
    assert_eq!((notice, &input.solve().unwrap()), (None, &solution));
    solution
}

/// Everything that the commands do with an input. Any of it may be refused.
fn use_in_every_way(problem: Problem, bytes: &[u8]) {
    let streamed = problem.solve("input", bytes).map_err(|error| error.to_string());
    let Ok((input, _)) = problem.read("input", bytes) else { return assert!(streamed.is_err()) };
    let _ = (input.scenario().map(|scenario| scenario.to_toml()), input.verify(bytes));
    assert_eq!(input.solve().ok(), streamed.clone().ok().map(|(solution, _)| solution));
    if let Ok((solution, _)) = streamed {
        let mut answer = Vec::new();
        solution.write(&mut answer).unwrap();
        assert_eq!(input.verify(&answer).unwrap(), None);
        let _ = Walk::right(&input, &solution).map(|walk| crate::render::judge::walk(&walk));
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
        4 => proptest::sample::select(words.to_vec()).prop_map(Vec::from),
        1 => vec(any::<u8>(), 1..4),
        1 => any::<u64>().prop_map(|number| number.to_string().into_bytes()),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bandage_is_the_walk_second_by_second(
        head in [1..6i64, 1..4i64, 1..9i64, 1..60i64],
        mut attacks in vec([1..12i64, 1..20i64], 1..8),
    ) {
        (1..attacks.len()).for_each(|index| attacks[index][0] += attacks[index - 1][0]);
        let solution = solved(Problem::Bandage, &format!("{:?} {} {attacks:?}", &head[..3], head[3]));
        prop_assert_eq!(solution, Solution::Number(second_by_second(head, &attacks)));
    }

    #[test]
    fn dungeon_is_the_first_max_hp_that_survives(attack in 1..6i64, rooms in vec((1..3i64, 1..6i64, 1..30i64), 1..9)) {
        let lines: String = rooms.iter().map(|(kind, a, h)| format!("{kind} {a} {h}\n")).collect();
        let solution = solved(Problem::Dungeon, &format!("{} {attack}\n{lines}", rooms.len()));
        let least = (1..).find(|&max_hp| survives_blow_by_blow(max_hp, attack, &rooms)).unwrap();
        prop_assert_eq!(solution, Solution::Number(least));
    }

    #[test]
    fn battle_royale_finds_an_order_whenever_one_exists(
        (half, enemies, items) in (1..6i64).prop_flat_map(|half| (Just(half), vec(0..=half, 2..7), vec(0..=half, 0..3))),
    ) {
        let lines: String = enemies.iter().chain(&items).map(|value| format!("{value}\n")).collect();
        let text = format!("{} {} {}\n{lines}", enemies.len(), items.len(), 2 * half);
        let changes: Vec<_> = enemies.iter().map(|damage| -damage).chain(items.iter().copied()).collect();
        let Solution::Order(mut moves) = solved(Problem::BattleRoyale, &text) else {
            prop_assert!(!some_order_survives(2 * half, 2 * half, &changes));
            return Ok(());
        };
        let mut hp = 2 * half;
        for &number in &moves {
            let index = number.unsigned_abs() as usize - 1;
            hp = (2 * half).min(hp + if number < 0 { -enemies[index] } else { items[index] });
            prop_assert!(hp > 0);
        }
        moves.sort_unstable();
        prop_assert_eq!(moves, (-(enemies.len() as i32)..0).chain(1..=items.len() as i32).collect::<Vec<_>>());
    }

    #[test]
    fn random_input_never_panics(pieces in vec(debris(), 0..30), mark in 0..6usize) {
        let mark: &[u8] = [&b"\xff\xfe"[..], b"\xfe\xff"].get(mark).copied().unwrap_or_default();
        for (problem, _) in EXAMPLES {
            use_in_every_way(problem, &[mark, &pieces.concat()].concat());
            use_in_every_way(problem, &pieces.join(&b' '));
        }
    }

    #[test]
    fn mangled_input_never_panics(edits in vec((any::<prop::sample::Index>(), 0..3usize, debris()), 1..4)) {
        for (problem, example) in EXAMPLES {
            let mut bytes = example.as_bytes().to_vec();
            for (at, cut, debris) in &edits {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + cut), debris.iter().copied());
            }
            use_in_every_way(problem, &bytes);
        }
    }
}
