//! The turn order, and the fast paths held to the plain statements of the rules.

use proptest::prelude::*;

use super::fight::MonsterTurns;
use super::strategies::{fixed_fight, healing_rules, seeded, vitals};
use super::{Actor, EffectTarget, Fight, HealingRules, Luck, SingleHero, TurnIntervals, TurnOrder, Vitals};
use crate::control::{Control, WorkMeter};

fn meter() -> WorkMeter {
    WorkMeter::new(&Control::new())
}

#[test]
fn turns_come_at_multiples_of_the_intervals_with_the_hero_first_on_ties() {
    use Actor::{Hero, Monsters, OpeningMonsters};
    let mut order = TurnOrder::new(TurnIntervals { hero: 2, monsters: 3 }, true);
    let mut now = 0;
    for expected in [(0, OpeningMonsters), (2, Hero), (3, Monsters), (4, Hero), (6, Hero), (6, Monsters), (8, Hero)] {
        let turn = order.next_turn();
        now += turn.wait.ticks;
        assert_eq!((now, turn.actor), expected);
    }
}

#[test]
fn a_fight_of_1e12_rounds_is_not_played_turn_by_turn() {
    let rounds = 1_000_000_000_000;
    let mut hero = SingleHero::new(Vitals::plain(rounds), Luck::Worst);
    hero.fight(&Fight::duel(rounds, 1, 1), &HealingRules::plain(rounds), &mut meter()).unwrap();
    assert_eq!(hero.vitals.hp, 1);
}

/// A fight as the turn order has it, for a hero who cannot die.
#[derive(Default)]
struct Played {
    /// The time of each turn of the monsters', and how many of them stand.
    monster_turns: Vec<(i128, u64)>,
    rounds: u128,
    end: i128,
}

fn play_in_turn_order(fight: &Fight, intervals: TurnIntervals) -> Played {
    let mut order = TurnOrder::new(intervals, fight.opens(Luck::Worst));
    let mut played = Played::default();
    let mut monsters = vec![fight.hp.low; fight.count.low as usize];
    while !monsters.is_empty() {
        let turn = order.next_turn();
        played.end += turn.wait.ticks;
        if turn.actor != Actor::Hero {
            played.monster_turns.push((played.end, monsters.len() as u64));
            continue;
        }
        played.rounds += 1;
        for _ in 0..fight.hero.hits.low {
            if let Some(hp) = monsters.pop()
                && hp > fight.hero.blow.low
            {
                monsters.push(hp - fight.hero.blow.low);
            }
        }
    }
    played
}

fn hero() -> impl Strategy<Value = (HealingRules, Vitals)> {
    healing_rules().prop_flat_map(|healing| (Just(healing.clone()), vitals(&healing)))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_closed_forms_count_what_the_turn_order_plays(fight in fixed_fight()) {
        let intervals = fight.intervals().unwrap();
        let played = play_in_turn_order(&fight, intervals);
        let blows: u128 = played.monster_turns.iter().map(|&(_, standing)| fight.blows_of_turn(standing).count(Luck::Worst)).sum();
        prop_assert_eq!(fight.monster_blows(Luck::Worst, &mut meter()).unwrap(), blows);
        prop_assert_eq!(fight.rounds(Luck::Worst), played.rounds);
        prop_assert_eq!(fight.duration(intervals, Luck::Worst).unwrap(), played.end);
    }

    #[test]
    fn skipping_the_turns_of_the_hero_leaves_those_of_the_monsters(fight in fixed_fight()) {
        let intervals = fight.intervals().unwrap();
        let played = play_in_turn_order(&fight, intervals);
        let mut turns = MonsterTurns::new(&fight, intervals, Luck::Worst).unwrap();
        let mut now = 0;
        let mut monster_turns = Vec::new();
        for turn in &mut turns {
            now += turn.wait.ticks;
            monster_turns.push((now, turn.standing));
        }
        prop_assert_eq!(monster_turns, played.monster_turns);
        prop_assert_eq!(now + turns.wait_for_end().ticks, played.end);
    }

    /// A traced hero takes each turn, blow, potion and pulse alone, and any other takes the fast paths.
    #[test]
    fn a_fight_ends_the_same_with_a_trace_and_without((healing, start) in hero(), fight in fixed_fight()) {
        let mut fast = SingleHero::new(start, Luck::Worst);
        let mut traced = fast.clone().traced();
        fast.fight(&fight, &healing, &mut meter()).unwrap();
        traced.fight(&fight, &healing, &mut meter()).unwrap();
        if !traced.alive() {
            // The clock of the dead means nothing.
            traced.vitals.clock = fast.vitals.clock;
        }
        prop_assert_eq!(fast.vitals, traced.vitals);
        prop_assert_eq!(fast.lowest, traced.lowest);
        prop_assert_eq!(fast.lost, traced.lost);
    }
}
