//! The inputs and the shrinker, tried on programs that are closures.

use super::*;
use crate::judge::Solution;

const PROBLEMS: [Problem; 3] = [Problem::Bandage, Problem::BattleRoyale, Problem::Dungeon];

/// Tests a program that is right unless `slip` says how it ends; on success it then prints nonsense.
fn shrunk(problem: Problem, seed: u64, slip: impl Fn(&Input) -> Option<Exit>) -> Failure {
    let run = |text: &str, _| {
        let (input, notice) = problem.read("input", text.as_bytes())?;
        assert_eq!(notice, None);
        let (exit, mut out) = (slip(&input), Vec::new());
        match exit {
            Some(_) => out.extend(b"nonsense"),
            None => input.solve()?.write(&mut out).unwrap(),
        }
        Ok(Ran { exit: exit.unwrap_or(Exit::Success), out, err: Vec::new(), time: Duration::ZERO })
    };
    let settings = Settings { problem, seed, random_cases: 20, time_limit: Duration::from_secs(1) };
    test(settings, run, |_| ()).unwrap().failure.expect("a failure")
}

#[test]
fn every_input_is_within_the_bounds() {
    for problem in PROBLEMS {
        let mut cases = [suite::samples(problem), suite::edges(problem)].concat();
        let rng = &mut Rng::with_seed(0);
        (0..3).for_each(|_| cases.extend(suite::extremes(problem, rng)));
        cases.extend((0..5000).map(|_| suite::random(problem, rng)));
        for case in cases {
            assert!(case.within_bounds(problem).is_some(), "{problem:?} {:?}, {} rows", case.head, case.rows.len());
        }
    }
    assert!(Case::battle_royale(4, &[1], &[0]).within_bounds(Problem::BattleRoyale).is_none());
}

#[test]
fn random_inputs_are_seldom_trivial() {
    for (problem, trivial) in PROBLEMS.into_iter().zip([-1, 0, 1]) {
        let rng = &mut Rng::with_seed(0);
        let answer = |_| suite::random(problem, rng).within_bounds(problem).unwrap().1.solve().unwrap();
        let count = (0..1000).map(answer).filter(|answer| *answer == Solution::Number(trivial)).count();
        assert!((50..400).contains(&count), "{problem:?}: {count}");
    }
}

#[test]
fn the_samples_have_their_official_answers() {
    for (problem, answers) in [(Problem::Bandage, &[5, -1, -1, 3][..]), (Problem::Dungeon, &[49, 999_999_000_001])] {
        let solve = |case: &Case| case.within_bounds(problem).unwrap().1.solve().unwrap();
        assert!(suite::samples(problem).iter().map(solve).eq(answers.iter().copied().map(Solution::Number)));
    }
}

#[test]
fn an_unforeseen_mistake_shrinks_to_the_least_input() {
    for seed in 0..5 {
        let failure = shrunk(Problem::BattleRoyale, seed, |input| {
            let Input::BattleRoyale(battle) = input else { unreachable!() };
            battle.items.iter().any(|&item| item >= 777).then_some(Exit::Success)
        });
        assert_eq!(failure.text, "0 1 1554\n777\n");
    }
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let failure = shrunk(Problem::Dungeon, 1, |input| {
        let Input::Dungeon(dungeon) = input else { unreachable!() };
        Some(if dungeon.rooms.len() >= 2 { Exit::Flood } else { Exit::Success })
    });
    assert_eq!((failure.ran.exit, failure.text.lines().count()), (Exit::Flood, 3));
}

#[test]
fn a_failure_that_needs_size_keeps_little_more_than_it_needs() {
    let failure = shrunk(Problem::Dungeon, 1, |input| {
        let Input::Dungeon(dungeon) = input else { unreachable!() };
        (dungeon.rooms.len() >= 1000).then_some(Exit::TimeOut)
    });
    assert!((1001..1200).contains(&failure.text.lines().count()));
}
