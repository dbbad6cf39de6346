//! The inputs that a program is tried on.
//!
//! Every usual mistake has an input built for it, so that no seed lets it through. Random inputs
//! are for the mistakes that nobody foresaw.

use fastrand::Rng;

use super::case::{Case, Row};
use crate::judge::Problem;

/// A total that is 0 in 32 bits, signed or not.
const WRAP: i64 = 1 << 32;
const MILLION: i64 = 1_000_000;

/// The official samples.
pub fn samples(problem: Problem) -> Vec<Case> {
    match problem {
        Problem::Bandage => vec![
            Case::bandage([5, 1, 5, 30], &[(2, 10), (9, 15), (10, 5), (11, 5)]),
            Case::bandage([3, 2, 7, 20], &[(1, 15), (5, 16), (8, 6)]),
            Case::bandage([4, 2, 7, 20], &[(1, 15), (5, 16), (8, 6)]),
            Case::bandage([1, 1, 1, 5], &[(1, 2), (3, 2)]),
        ],
        Problem::BattleRoyale => Vec::new(),
        Problem::Dungeon => vec![
            Case::dungeon(3, [Row::monster(1, 20), Row::potion(3, 10), Row::monster(3, 100)]),
            Case::dungeon(1, [Row::monster(MILLION, MILLION)]),
        ],
    }
}

/// Tiny inputs that each turn on one rule, roughly the smallest first.
pub fn edges(problem: Problem) -> Vec<Case> {
    let (monster, potion) = (Row::monster, Row::potion);
    match problem {
        Problem::Bandage => vec![
            Case::bandage([1, 1, 1, 1], &[(1, 1)]),                 // exactly 0 HP
            Case::bandage([1, 1, 1, 2], &[(1, 1)]),                 // nothing heals after the end
            Case::bandage([1, 1, 1, 2], &[(2, 1)]),                 // the cap before any attack
            Case::bandage([1, 1, 1, 2], &[(1, 2), (3, 1)]),         // 0 HP, then time to heal
            Case::bandage([1, 2, 2, 2], &[(1, 3), (3, 1)]),         // below 0, then time to heal
            Case::bandage([2, 1, 1, 4], &[(1, 2), (2, 1)]),         // no gap
            Case::bandage([3, 1, 1, 5], &[(1, 4), (3, 1)]),         // a gap of one second
            Case::bandage([2, 2, 1, 3], &[(1, 1), (3, 1)]),         // x meets the cap
            Case::bandage([1, 1, 3, 4], &[(1, 2), (3, 1)]),         // y meets the cap
            Case::bandage([2, 1, 2, 9], &[(1, 8), (3, 1)]),         // a second short of a streak
            Case::bandage([2, 1, 2, 9], &[(1, 8), (4, 1)]),         // exactly a streak
            Case::bandage([2, 1, 2, 9], &[(1, 8), (5, 1)]),         // a streak and a half
            Case::bandage([1, 1, 1, 9], &[(1, 8), (4, 1)]),         // two streaks of one second
            Case::bandage([2, 1, 1, 12], &[(1, 11), (8, 1)]),       // three streaks
            Case::bandage([2, 1, 2, 9], &[(2, 8), (4, 1)]),         // a streak begun at full HP
            Case::bandage([2, 1, 2, 9], &[(1, 7), (3, 1), (5, 1)]), // an attack breaks the streak
        ],
        Problem::BattleRoyale => vec![
            Case::battle_royale(2, &[1], &[]),
            Case::battle_royale(2, &[0], &[]),
            Case::battle_royale(2, &[1, 1], &[]),           // equal totals
            Case::battle_royale(2, &[1], &[1]),             // an item is left over
            Case::battle_royale(2, &[], &[1]),              // nothing but an item
            Case::battle_royale(2, &[1, 1], &[1]),          // an item is needed at exactly half
            Case::battle_royale(4, &[1], &[1, 1, 1]),       // several are left over
            Case::battle_royale(2, &[1, 1, 1], &[1]),       // equal totals, with an item
            Case::battle_royale(4, &[1, 1, 1], &[]),        // a fight at half HP with no item
            Case::battle_royale(10, &[3, 3, 3], &[]),       // and below half
            Case::battle_royale(10, &[4, 4, 2], &[1]),      // and after the last item
            Case::battle_royale(4, &[1, 1, 1, 1, 1], &[2]), // an early item would be wasted
            Case::battle_royale(4, &[2, 2, 2], &[1, 1, 1]), // two items before one fight
            Case::battle_royale(6, &[3, 3, 3], &[1; 4]),
            Case::battle_royale(8, &[4, 4, 4], &[1; 5]), // three before one fight
            Case::battle_royale(10, &[5, 1, 4, 2], &[2, 1]), // sorting changes the numbering
        ],
        Problem::Dungeon => vec![
            Case::dungeon(1, [monster(1, 1)]),                // the monster never strikes
            Case::dungeon(1, [potion(1, 1)]),                 // no monster
            Case::dungeon(1, [monster(1, 2)]),                // exact division
            Case::dungeon(2, [monster(2, 4)]),                // by more than 1
            Case::dungeon(2, [monster(2, 3)]),                // with a remainder
            Case::dungeon(2, [monster(1, 1)]),                // more attack than needed
            Case::dungeon(1, [monster(2, 2), potion(1, 1)]),  // the peak is not the end
            Case::dungeon(1, [potion(1, 1), monster(2, 3)]),  // a potion at full HP
            Case::dungeon(1, [monster(1, 2), monster(1, 2)]), // wounds add up
            Case::dungeon(1, [monster(1, 2), potion(1, 2), monster(3, 3)]), // a potion meets the cap
            Case::dungeon(1, [monster(3, 2), potion(1, 1), monster(3, 3)]), // a potion heals a part
            Case::dungeon(1, [monster(3, 2), potion(1, 3), monster(1, 3)]), // the first peak is higher
            Case::dungeon(1, [monster(999_999, 4300)]),       // an odd product past 32 bits
        ],
    }
}

/// A short input. Its numbers are tiny, modest or as large as they may be.
pub fn random(problem: Problem, rng: &mut Rng) -> Case {
    let (rows, scale) = (rng.i64(1..=8), rng.u8(0..3) as usize);
    match problem {
        Problem::Bandage => {
            let (streak, most) = (rng.i64(1..=[3, 6, 50][scale]), [5, 20, 100][scale]);
            let head = [streak, rng.i64(1..=most / 5), rng.i64(1..=most / 2), rng.i64(most / 2..=3 * most)];
            let attack = |_| Row { hostile: true, values: [rng.i64(1..=2 * streak + 2), rng.i64(1..=most)] };
            Case { head: head.into(), rows: (0..rows).map(attack).collect() }
        }
        Problem::BattleRoyale => {
            let half = rng.i64(1..=[4, 20, 50_000][scale]);
            let items: Vec<_> = (1..rows).map(|_| rng.i64(1..=half)).collect();
            // Mostly on the edge between life and death, where a wasted point shows.
            let all = 2 * half + items.iter().sum::<i64>();
            let spare = [0, 1, 1, 1, rng.i64(-half..all)][rng.u8(0..5) as usize];
            let mut enemies = Vec::new();
            let mut left = all - spare;
            while left > 0 {
                let damage = rng.i64(0..=half).min(left);
                enemies.push(damage);
                left -= damage;
            }
            Case::battle_royale(2 * half, &enemies, &items)
        }
        Problem::Dungeon => dungeon(rows, [3, 30, MILLION / 8][scale], [3, 30, MILLION / 8][scale], rng),
    }
}

/// Monsters that last a few blows however attack has grown, and potions that heal about as much
/// as a fight costs. With uniform numbers, attack soon fells every monster at once.
fn dungeon(rooms: i64, most: i64, most_gain: i64, rng: &mut Rng) -> Case {
    let start = rng.i64(1..=most);
    let mut attack = start;
    let room = |_| {
        if rng.u8(0..5) < 2 {
            let gain = rng.i64(1..=most_gain);
            attack += gain;
            return Row::potion(gain, rng.i64(1..=6 * most));
        }
        let beyond = [0, 1, rng.i64(0..attack)][rng.u8(0..3) as usize];
        Row::monster(rng.i64(1..=most), (attack * rng.i64(0..=5) + beyond).clamp(1, MILLION))
    };
    Case::dungeon(start, (0..rooms).map(room).collect::<Vec<_>>())
}

/// Inputs at the judge's limits, for overflow, precision, depth and speed.
pub fn extremes(problem: Problem, rng: &mut Rng) -> Vec<Case> {
    match problem {
        Problem::Bandage => {
            let every = |gap: i64, damage: i64| (1..=100).map(|nth| (nth * gap, damage)).collect::<Vec<_>>();
            let uneven: Vec<_> = (0..100).map(|nth| (10 * nth + rng.i64(1..=10), rng.i64(1..=40))).collect();
            vec![
                Case::bandage([50, 100, 100, 1000], &[(1000, 100)]),
                Case::bandage([1, 100, 100, 1000], &[(1, 100), (1000, 1)]),
                Case::bandage([50, 1, 100, 1000], &[every(1, 99)[..10].to_vec(), vec![(311, 1)]].concat()),
                Case::bandage([1, 1, 1, 1000], &every(1, 10)),
                Case::bandage([4, 9, 5, 1000], &every(10, 100)),
                Case::bandage([3, 1, 3, 1000], &uneven),
            ]
        }
        Problem::BattleRoyale => {
            let (half, most) = (50_000, 100_000);
            let battle = |enemies: &[i64], items: &[i64]| Case::battle_royale(2 * half, enemies, items);
            let items: Vec<_> = (0..most - 2).map(|_| rng.i64(1..=half)).collect();
            let mut enemies = [&items[..], &[half, half - 1]].concat();
            rng.shuffle(&mut enemies);
            vec![
                // Each total wraps to 0 alone, and then both pass 31 bits.
                battle(&[half, half], &split(WRAP, half)),
                battle(&split(WRAP, half), &[1]),
                battle(&split(WRAP / 2 + 2 * half, half), &split(WRAP / 2 + 1, half)),
                // The longest run of items, and the most of everything.
                battle(&[half, half, half, half - 1], &vec![1; most]),
                battle(&vec![half; most], &vec![half; most]),
                // 1 HP to spare, and none.
                battle(&enemies, &items),
                battle(&vec![half; most], &vec![half; most - 2]),
            ]
        }
        Problem::Dungeon => {
            let attack_of = |attack: i64| {
                let potions = split(attack - 1, MILLION).into_iter().map(|gain| Row::potion(gain, 1));
                Case::dungeon(1, potions.chain([Row::monster(2, 1000), Row::monster(3, 2)]).collect::<Vec<_>>())
            };
            vec![
                // A negative attack often gives the right number of blows by accident; an attack
                // that wraps all the way round to 1 never does.
                attack_of(WRAP / 2 + 1),
                attack_of(WRAP + 1),
                dungeon(2000, 100_000, 20, rng),
                // The largest answer. A binary search in Python takes seconds on it, so it is the
                // only input of full size. It comes before any other with very many blows, so
                // that a program which simulates them is not waited for twice.
                Case::dungeon(1, vec![Row::monster(MILLION, MILLION); 123_456]),
                // Past 2^54 a double holds only multiples of 4; this wound is 1 more than one.
                Case::dungeon(1, vec![Row::monster(MILLION - 1, MILLION); 18_101]),
            ]
        }
    }
}

/// The fewest values of at most `most` that add up to `total`.
fn split(total: i64, most: i64) -> Vec<i64> {
    (0..total).step_by(most as usize).map(|given| most.min(total - given)).collect()
}
