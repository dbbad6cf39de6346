//! The inputs, the shrinker and the hints, tried on programs that are closures.

use std::time::Duration;

use fastrand::Rng;

use super::case::{Case, Row};
use super::hint::{Cause, Sum};
use super::problem::Problem;
use super::process::{Execution, Exit};
use super::suite;
use super::tester::{self, Failure, Settings};
use super::trial::Trial;
use onehp::catalogue::phrase;
use onehp::judge::Solution;
use onehp::{Control, Language};

const PROBLEMS: [Problem; 3] = [Problem::Bandage, Problem::BattleRoyale, Problem::Dungeon];

/// What a program does with an input.
enum Reply {
    Right,
    Prints(i64),
    Ends(Exit),
}

/// A reply that is wrong for every input.
const NONSENSE: Reply = Reply::Prints(-999_999);

fn solve(problem: Problem, text: &str) -> Solution {
    problem.in_library().solve("input", text.as_bytes(), &Control::new()).unwrap()
}

fn execution(problem: Problem, text: &str, reply: Reply) -> Execution {
    let (exit, stdout) = match reply {
        Reply::Right => (Exit::Success, solve(problem, text).to_string()),
        Reply::Prints(number) => (Exit::Success, number.to_string()),
        Reply::Ends(exit) => (exit, String::new()),
    };
    Execution { exit, stdout: stdout.into_bytes(), stderr: Vec::new(), time: Duration::ZERO }
}

/// Tests a program that is given the numbers of each input.
fn test(problem: Problem, seed: u64, reply: impl Fn(&[i64]) -> Reply) -> Option<Failure> {
    let mut program = |text: &str, _| {
        let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        Ok(execution(problem, text, reply(&numbers)))
    };
    let settings = Settings { problem, seed, random_cases: 20, time_limit: Duration::from_secs(1) };
    tester::test(settings, &mut program, &|_| ()).unwrap().failure
}

struct Battle<'a> {
    enemies: &'a [i64],
    items: &'a [i64],
}

/// Tests a program for battle-royale that is right unless `goes_wrong`.
fn test_battle(seed: u64, goes_wrong: impl Fn(Battle) -> bool) -> Option<Failure> {
    test(Problem::BattleRoyale, seed, |numbers| {
        let (enemies, items) = numbers[3..].split_at(numbers[0] as usize);
        if goes_wrong(Battle { enemies, items }) { NONSENSE } else { Reply::Right }
    })
}

struct Dungeon {
    room_count: i64,
    answer: i64,
    blows: i64,
    ends_with_a_potion: bool,
}

fn test_dungeon(seed: u64, reply: impl Fn(Dungeon) -> Reply) -> Option<Failure> {
    test(Problem::Dungeon, seed, |numbers| {
        let mut dungeon = Dungeon { room_count: numbers[0], answer: 1, blows: 0, ends_with_a_potion: false };
        let mut attack = numbers[1];
        let mut wound = 0;
        for &[t, a, h] in numbers[2..].as_chunks().0 {
            dungeon.ends_with_a_potion = t == 2;
            if t == 2 {
                attack += a;
                wound = (wound - h).max(0);
            } else {
                dungeon.blows += (h - 1) / attack;
                wound += (h - 1) / attack * a;
            }
            dungeon.answer = dungeon.answer.max(wound + 1);
        }
        reply(dungeon)
    })
}

fn is_fed(case: &Case) -> bool {
    let mut program = |text: &str, _| Ok(execution(case.problem, text, Reply::Ends(Exit::TimeOut)));
    Trial::run(&mut program, case, Duration::ZERO).unwrap().is_some()
}

#[test]
fn every_input_of_the_suite_is_one_that_the_judge_allows() {
    for problem in PROBLEMS {
        let rng = &mut Rng::with_seed(0);
        let mut cases = [suite::samples(problem), suite::edges(problem)].concat();
        cases.extend((0..3).flat_map(|_| suite::extremes(problem, rng)));
        cases.extend((0..5000).map(|_| suite::random(problem, rng)));
        for case in cases {
            assert!(is_fed(&case), "{problem:?} {:?}, {} rows", case.head, case.rows.len());
            assert_eq!(case.without_corners().corner(), None);
        }
    }
}

#[test]
fn what_the_judge_is_not_known_to_allow_is_never_fed() {
    assert!(!is_fed(&Case::battle_royale(4, &[1], &[0])));
    assert!(!is_fed(&Case::battle_royale(4, &[], &[])));
    assert!(!is_fed(&Case::dungeon(1, [Row::monster(1, 1), Row::potion(1, 1)])));
    let unconfirmed = |battle: Battle| battle.items.contains(&0) || battle.enemies.len() + battle.items.len() == 0;
    assert!(test_battle(1, unconfirmed).is_none());
}

#[test]
fn a_shrunk_dungeon_ends_with_a_monster() {
    for seed in 0..5 {
        let failure = test_dungeon(seed, |dungeon| {
            assert!(!dungeon.ends_with_a_potion);
            if dungeon.room_count >= 5 { NONSENSE } else { Reply::Right }
        });
        assert_eq!(failure.unwrap().trial.case.rows.len(), 5);
    }
}

#[test]
fn a_failure_with_an_enemy_an_item_and_no_zero_is_preferred() {
    assert_eq!(test_battle(1, |_| true).unwrap().trial.text, "1 1 2\n1\n1\n");
    // The corner case comes first in the suite, and the other much later.
    let failure = test_battle(1, |battle| battle.items.is_empty() || battle.items.len() >= 5).unwrap();
    assert_eq!(failure.trial.text, "1 5 2\n1\n1\n1\n1\n1\n1\n");
}

#[test]
fn a_failure_only_on_a_corner_that_the_statement_allows_still_counts() {
    let corner = |goes_wrong: fn(Battle) -> bool| test_battle(1, goes_wrong).unwrap().trial.case.corner();
    assert_eq!(corner(|battle| battle.enemies.is_empty()), Some(phrase!("corner-no-enemy")));
    assert_eq!(corner(|battle| battle.items.is_empty()), Some(phrase!("corner-no-item")));
    assert!(corner(|battle| battle.enemies.contains(&0)).is_some());
}

#[test]
fn random_inputs_are_seldom_trivial() {
    for (problem, trivial_answer) in PROBLEMS.into_iter().zip([-1, 0, 1]) {
        let rng = &mut Rng::with_seed(0);
        let answers = (0..1000).map(|_| solve(problem, &suite::random(problem, rng).text()).number());
        let count = answers.filter(|&answer| answer == Some(trivial_answer)).count();
        assert!((30..400).contains(&count), "{problem:?}: {count}");
    }
}

#[test]
fn the_samples_have_their_official_answers() {
    let answers = |problem| -> Vec<i64> {
        suite::samples(problem).iter().map(|case| solve(problem, &case.text()).number().unwrap()).collect()
    };
    assert_eq!(answers(Problem::Bandage), [5, -1, -1, 3]);
    assert_eq!(answers(Problem::Dungeon), [49, 999_999_000_001]);
}

#[test]
fn an_unforeseen_mistake_shrinks_to_the_least_input() {
    for seed in 0..5 {
        let failure = test_battle(seed, |battle| battle.items.iter().any(|&item| item >= 777));
        assert_eq!(failure.unwrap().trial.text, "1 1 1554\n1\n777\n");
    }
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let reply = |dungeon: Dungeon| if dungeon.room_count >= 2 { Reply::Ends(Exit::TooMuchOutput) } else { NONSENSE };
    let trial = test_dungeon(1, reply).unwrap().trial;
    assert_eq!(trial.execution.exit, Exit::TooMuchOutput);
    assert_eq!(trial.case.rows.len(), 2);
}

#[test]
fn a_failure_that_needs_size_keeps_little_more_than_it_needs() {
    let reply = |dungeon: Dungeon| if dungeon.room_count >= 1000 { Reply::Ends(Exit::TimeOut) } else { Reply::Right };
    let failure = test_dungeon(1, reply).unwrap();
    assert!((1000..1200).contains(&failure.trial.case.rows.len()));
    assert_eq!(failure.hint, None);
}

#[test]
fn a_hint_names_the_sum_and_the_limit() {
    let hint = |reply: fn(Dungeon) -> Reply| {
        let hint = test_dungeon(1, reply).unwrap().hint.unwrap();
        assert!(hint.text.text(Language::English).starts_with("Probably"), "{hint:?}");
        (hint.sum, hint.bits)
    };
    assert_eq!(hint(|dungeon| Reply::Prints((dungeon.answer as i32).into())), (Sum::HpNeeded, Some(31)));
    assert_eq!(hint(|dungeon| Reply::Prints(dungeon.answer as f64 as i64)), (Sum::HpNeeded, Some(53)));
    assert_eq!(hint(|_| Reply::Prints(i64::MIN / 2)), (Sum::LoPlusHi, Some(63)));
    let hangs_past_30_bits =
        |dungeon: Dungeon| if dungeon.answer > 1 << 30 { Reply::Ends(Exit::TimeOut) } else { Reply::Right };
    assert_eq!(hint(hangs_past_30_bits), (Sum::LoPlusHi, Some(31)));
}

#[test]
fn a_large_sum_alone_gives_no_hint_of_overflow() {
    // A search that finds nothing above 1e12, a short array, and a loop over every blow.
    let finds_nothing = |dungeon: Dungeon| if dungeon.answer > 1_000_000_000_000 { NONSENSE } else { Reply::Right };
    assert_eq!(test_dungeon(1, finds_nothing).unwrap().hint, None);
    let short_array = |battle: Battle| battle.items.len() > 50_000 && battle.items[50_000] > 20_000;
    assert_eq!(test_battle(1, short_array).unwrap().hint, None);
    let slow = |dungeon: Dungeon| if dungeon.blows > 1 << 32 { Reply::Ends(Exit::TimeOut) } else { Reply::Right };
    assert_eq!(test_dungeon(1, slow).unwrap().hint, None);

    let low_bound = |dungeon: Dungeon| Reply::Prints(dungeon.answer.min(1_000_000_000_000));
    assert_eq!(test_dungeon(1, low_bound).unwrap().hint.unwrap().cause, Cause::SearchBound);
}
