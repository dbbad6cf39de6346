//! An input of any of the three problems, in one shape that the shrinker can edit blindly.

use std::fmt::Write;

use crate::judge::{Input, Problem};

/// The numbers of an input, without the counts.
///
/// | Problem | `head` | A row |
/// | --- | --- | --- |
/// | bandage | t, x, y, health | seconds since the attack before, and damage |
/// | battle-royale | M | an enemy's damage or an item's healing, and 0 |
/// | dungeon | ATK | a and h |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub head: Vec<i64>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// An attack, an enemy or a monster; otherwise an item or a potion.
    pub hostile: bool,
    pub values: [i64; 2],
}

impl Row {
    pub const fn monster(attack: i64, hp: i64) -> Self {
        Self { hostile: true, values: [attack, hp] }
    }

    pub const fn potion(attack: i64, heal: i64) -> Self {
        Self { hostile: false, values: [attack, heal] }
    }
}

impl Case {
    /// `attacks` are times and damage.
    pub fn bandage(head: [i64; 4], attacks: &[(i64, i64)]) -> Self {
        let mut before = 0;
        let row = |&(time, damage): &(i64, i64)| Row {
            hostile: true,
            values: [time - std::mem::replace(&mut before, time), damage],
        };
        Self { head: head.into(), rows: attacks.iter().map(row).collect() }
    }

    pub fn battle_royale(max_hp: i64, enemies: &[i64], items: &[i64]) -> Self {
        let row = |hostile| move |&value: &i64| Row { hostile, values: [value, 0] };
        Self { head: vec![max_hp], rows: enemies.iter().map(row(true)).chain(items.iter().map(row(false))).collect() }
    }

    pub fn dungeon(attack: i64, rooms: impl Into<Vec<Row>>) -> Self {
        Self { head: vec![attack], rows: rooms.into() }
    }

    /// Every number that can be edited, in a fixed order.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut i64> {
        self.head.iter_mut().chain(self.rows.iter_mut().flat_map(|row| &mut row.values))
    }

    /// The text that a program is fed and what it means, or `None` if it is outside the judge's
    /// bounds. Two things that the judge may never feed count as outside: an item that heals 0,
    /// and a battle with neither enemies nor items.
    pub fn within_bounds(&self, problem: Problem) -> Option<(String, Input)> {
        if self.rows.is_empty() || self.rows.iter().any(|row| !row.hostile && row.values[0] == 0) {
            return None;
        }
        let text = self.text(problem).ok()?;
        match problem.read("the input", text.as_bytes()) {
            Ok((input, None)) => Some((text, input)),
            _ => None,
        }
    }

    fn text(&self, problem: Problem) -> Result<String, std::fmt::Error> {
        let (Self { head, rows }, mut text) = (self, String::new());
        match problem {
            Problem::Bandage => {
                let attacks = rows.iter().scan(0, |time, Row { values: [gap, damage], .. }| {
                    *time += gap;
                    Some([*time, *damage])
                });
                writeln!(text, "{:?}\n{}\n{:?}", &head[..3], head[3], attacks.collect::<Vec<_>>())?;
            }
            Problem::BattleRoyale => {
                let (enemies, items): (Vec<&Row>, _) = rows.iter().partition(|row| row.hostile);
                writeln!(text, "{} {} {}", enemies.len(), items.len(), head[0])?;
                enemies.iter().chain(&items).try_for_each(|row| writeln!(text, "{}", row.values[0]))?;
            }
            Problem::Dungeon => {
                writeln!(text, "{} {}", rows.len(), head[0])?;
                for Row { hostile, values: [a, h] } in rows {
                    writeln!(text, "{} {a} {h}", if *hostile { 1 } else { 2 })?;
                }
            }
        }
        Ok(text)
    }
}
