//! An input of any of the three problems, in one shape that can be edited without knowing which.

use super::problem::Problem;
use onehp::catalogue::{Phrase, phrase};

/// The numbers of an input, without the counts.
///
/// | Problem | `head` | A row's `values` |
/// | --- | --- | --- |
/// | bandage | t, x, y, health | seconds since the attack before, and damage |
/// | battle-royale | M | an enemy's damage or an item's healing, and 0 |
/// | dungeon | ATK | a and h |
///
/// Dropping a row or lowering a number gives another well-formed input, though perhaps not one that
/// the judge allows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub problem: Problem,
    pub head: Vec<i64>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub side: Side,
    pub values: [i64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// An attack, an enemy or a monster.
    Harms,
    /// An item or a potion.
    Heals,
}

impl Row {
    pub const fn attack(seconds_since_last: i64, damage: i64) -> Self {
        Self { side: Side::Harms, values: [seconds_since_last, damage] }
    }

    pub const fn enemy(damage: i64) -> Self {
        Self { side: Side::Harms, values: [damage, 0] }
    }

    pub const fn item(healing: i64) -> Self {
        Self { side: Side::Heals, values: [healing, 0] }
    }

    pub const fn monster(attack: i64, hp: i64) -> Self {
        Self { side: Side::Harms, values: [attack, hp] }
    }

    pub const fn potion(attack: i64, healing: i64) -> Self {
        Self { side: Side::Heals, values: [attack, healing] }
    }
}

impl Case {
    /// `head` is t, x, y and health. An attack is its second and its damage.
    pub fn bandage(head: [i64; 4], attacks: &[(i64, i64)]) -> Self {
        let mut rows = Vec::new();
        let mut last_second = 0;
        for &(second, damage) in attacks {
            rows.push(Row::attack(second - last_second, damage));
            last_second = second;
        }
        Self { problem: Problem::Bandage, head: head.into(), rows }
    }

    pub fn battle_royale(max_hp: i64, enemies: &[i64], items: &[i64]) -> Self {
        let enemies = enemies.iter().copied().map(Row::enemy);
        let items = items.iter().copied().map(Row::item);
        Self { problem: Problem::BattleRoyale, head: vec![max_hp], rows: enemies.chain(items).collect() }
    }

    pub fn dungeon(attack: i64, rooms: impl IntoIterator<Item = Row>) -> Self {
        Self { problem: Problem::Dungeon, head: vec![attack], rows: rooms.into_iter().collect() }
    }

    /// Every number that can be edited, in a fixed order.
    pub fn numbers(&mut self) -> impl Iterator<Item = &mut i64> {
        self.head.iter_mut().chain(self.rows.iter_mut().flat_map(|row| &mut row.values))
    }

    /// The first value of each row of one side: damage, healing, or attack.
    pub fn amounts(&self, side: Side) -> impl Iterator<Item = i64> {
        self.rows.iter().filter(move |row| row.side == side).map(|row| row.values[0])
    }

    /// Gives a dungeon that ends with a potion the dragon that the judge promises: one that falls
    /// at the first blow, and so changes no answer.
    pub fn ensure_dragon(&mut self) {
        if self.problem == Problem::Dungeon && self.rows.last().is_some_and(|room| room.side == Side::Heals) {
            self.rows.push(Row::monster(1, 1));
        }
    }

    /// Whether this is a battle that the judge is not known to allow: one with an item that heals
    /// 0, or with neither enemies nor items, whose right output would be no line at all.
    pub fn is_unconfirmed(&self) -> bool {
        self.problem == Problem::BattleRoyale
            && (self.rows.is_empty() || self.amounts(Side::Heals).any(|healing| healing == 0))
    }

    /// What makes this a corner case: a battle that the statement allows, but that a learner may
    /// not believe in, and the judge's own data may lack.
    pub fn corner(&self) -> Option<Phrase> {
        if self.problem != Problem::BattleRoyale {
            None
        } else if !self.has(Side::Harms) {
            Some(phrase!("corner-no-enemy"))
        } else if !self.has(Side::Heals) {
            Some(phrase!("corner-no-item"))
        } else if self.amounts(Side::Harms).any(|damage| damage == 0) {
            Some(phrase!("corner-harmless-enemy"))
        } else {
            None
        }
    }

    /// The nearest input that is no corner case. It has the same HP to spare.
    pub fn without_corners(mut self) -> Self {
        if self.corner().is_some() {
            self.rows.retain(|&row| row != Row::enemy(0));
            if !self.has(Side::Harms) || !self.has(Side::Heals) {
                self.rows.extend([Row::enemy(1), Row::item(1)]);
            }
        }
        self
    }

    fn has(&self, side: Side) -> bool {
        self.rows.iter().any(|row| row.side == side)
    }

    /// The input in the judge's format.
    pub fn text(&self) -> String {
        match self.problem {
            Problem::Bandage => self.bandage_text(),
            Problem::BattleRoyale => self.battle_royale_text(),
            Problem::Dungeon => self.dungeon_text(),
        }
    }

    fn bandage_text(&self) -> String {
        let mut attacks = Vec::new();
        let mut second = 0;
        for &Row { values: [seconds_since_last, damage], .. } in &self.rows {
            second += seconds_since_last;
            attacks.push([second, damage]);
        }
        let bandage = &self.head[..3];
        let health = self.head[3];
        format!("{bandage:?}\n{health}\n{attacks:?}\n")
    }

    fn battle_royale_text(&self) -> String {
        let enemy_count = self.amounts(Side::Harms).count();
        let item_count = self.amounts(Side::Heals).count();
        let mut text = format!("{enemy_count} {item_count} {}\n", self.head[0]);
        for amount in self.amounts(Side::Harms).chain(self.amounts(Side::Heals)) {
            text += &format!("{amount}\n");
        }
        text
    }

    fn dungeon_text(&self) -> String {
        let mut text = format!("{} {}\n", self.rows.len(), self.head[0]);
        for &Row { side, values: [attack, hp] } in &self.rows {
            let kind = match side {
                Side::Harms => 1,
                Side::Heals => 2,
            };
            text += &format!("{kind} {attack} {hp}\n");
        }
        text
    }
}
