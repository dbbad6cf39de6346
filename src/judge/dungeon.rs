//! BOJ 16434: the least max HP for a route of fights and potions.
//!
//! The input is `N ATK`, and then `t a h` for each of the N rooms.

use std::ops::RangeInclusive;

use super::scan::InputScanner;
use crate::catalogue::{Argument, phrase};
use crate::diagnostic::{Error, Result};
use crate::model::{Draft, Fields, Key, Scenario};
use crate::solve::stream::LeastMaxHp;

// The bounds in the problem's statement.
const ROOMS: RangeInclusive<i64> = 1..=123_456;
const AMOUNT: RangeInclusive<i64> = 1..=1_000_000;

#[derive(Clone, Debug)]
pub struct Dungeon {
    attack: i64,
    rooms: Vec<Room>,
}

#[derive(Clone, Copy, Debug)]
struct Room {
    holds: Occupant,
    /// `a`: a monster's attack, or what a potion adds to the hero's.
    attack: i64,
    /// `h`: a monster's HP, or what a potion heals.
    hp: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Occupant {
    Monster,
    Potion,
}

/// The first line of the input.
struct FirstLine {
    room_count: i64,
    attack: i64,
}

impl FirstLine {
    fn read(scanner: &mut InputScanner) -> Result<Self> {
        let room_count = scanner.number(ROOMS, || "N".into())?;
        let attack = scanner.number(AMOUNT, || "ATK".into())?;
        Ok(Self { room_count, attack })
    }
}

impl Room {
    /// Reads room `number` of `count`.
    #[inline(always)]
    fn read(scanner: &mut InputScanner, number: i64, count: i64) -> Result<Self> {
        let describe = move |symbol: &str| Argument::from(phrase!("room-value", symbol, number, count));
        let holds = match scanner.number(0..=i64::MAX, move || describe("t"))? {
            1 => Occupant::Monster,
            2 => Occupant::Potion,
            other => {
                let message = phrase!("unknown-room", what = describe("t"), value = other);
                return Err(scanner.at_last_token(Error::invalid(message)));
            }
        };
        // The statement's story, though not its list of bounds, puts the dragon in the last room.
        if number == count && holds == Occupant::Potion {
            scanner.note_out_of_bounds(|| phrase!("no-dragon"));
        }
        let attack = scanner.number(AMOUNT, move || describe("a"))?;
        let hp = scanner.number(AMOUNT, move || describe("h"))?;
        Ok(Self { holds, attack, hp })
    }

    #[inline(always)]
    fn enter(self, walk: &mut LeastMaxHp, number: i64) -> Result<()> {
        let entered = match self.holds {
            Occupant::Monster => walk.fight(self.attack, self.hp),
            Occupant::Potion => walk.gain(self.attack, self.hp),
        };
        entered.map_err(|error| error.context(phrase!("room", number)))
    }

    fn step(self) -> Result<Fields> {
        match self.holds {
            Occupant::Monster => Fields::of([(Key::Attack, self.attack), (Key::Hp, self.hp)]),
            Occupant::Potion => Fields::of([(Key::GainAttack, self.attack), (Key::Heal, self.hp)]),
        }
    }
}

/// The least max HP, with no room stored.
pub fn solve_while_reading(scanner: &mut InputScanner) -> Result<i64> {
    let FirstLine { room_count, attack } = FirstLine::read(scanner)?;
    let mut walk = LeastMaxHp::new(attack);
    // An inclusive range would add a test to each turn of this hot loop.
    for number in 1..room_count + 1 {
        let room = Room::read(scanner, number, room_count)?;
        room.enter(&mut walk, number).map_err(|error| scanner.at_last_token(error))?;
    }
    Ok(walk.answer())
}

impl Dungeon {
    pub fn read(scanner: &mut InputScanner) -> Result<Self> {
        let FirstLine { room_count, attack } = FirstLine::read(scanner)?;
        let rooms = (1..=room_count).map(|number| Room::read(scanner, number, room_count)).collect::<Result<_>>()?;
        Ok(Self { attack, rooms })
    }

    /// The least max HP that survives.
    pub fn solve(&self) -> Result<i64> {
        let mut walk = LeastMaxHp::new(self.attack);
        for (room, number) in self.rooms.iter().zip(1..) {
            room.enter(&mut walk, number)?;
        }
        Ok(walk.answer())
    }

    /// For each room, whether it holds a monster or else a potion.
    pub fn holds_monster(&self) -> Vec<bool> {
        self.rooms.iter().map(|room| room.holds == Occupant::Monster).collect()
    }

    /// The hero has the least max HP that survives.
    pub fn scenario(&self) -> Result<Scenario> {
        let mut draft = self.draft_without_steps()?;
        for room in &self.rooms {
            draft.push(room.step()?)?;
        }
        draft.build()
    }

    /// The same, with a name on each step for the JSON of an explanation.
    pub fn named_scenario(&self) -> Result<Scenario> {
        let mut draft = self.draft_without_steps()?;
        for (room, number) in self.rooms.iter().zip(1..) {
            let name = match room.holds {
                Occupant::Monster => format!("room {number}, monster"),
                Occupant::Potion => format!("room {number}, potion"),
            };
            let mut step = room.step()?;
            step.set(Key::Name, &name.as_str().into())?;
            draft.push(step)?;
        }
        draft.build()
    }

    fn draft_without_steps(&self) -> Result<Draft> {
        let mut draft = Draft::default();
        draft.name = Some("dungeon".to_owned());
        draft.heroes[0] = Fields::of([(Key::MaxHp, self.solve()?), (Key::Attack, self.attack)])?;
        Ok(draft)
    }
}
