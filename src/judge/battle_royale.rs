//! BOJ 19639: an order of blows and heals that survives.
//!
//! The input is `X Y M`, the damage of each of the X enemies, and the healing of each of the Y
//! items. An order is a list of *moves*: `-i` fights enemy `i` and `j` uses item `j`, both from 1.

use std::ops::RangeInclusive;

use super::scan::InputScanner;
use super::verdict::Verdict;
use crate::catalogue::{Phrase, phrase};
use crate::control::Control;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::model::{Draft, Fields, Key, Scenario};
use crate::rules::{HealingRules, Vitals};
use crate::solve::plan::plain::{self, BlowOrHeal};
use crate::solve::plan::{Goal, plan};
use crate::text::quoted;

// The bounds in the problem's statement. It also makes M even, and no other value above M/2.
const COUNT: RangeInclusive<i64> = 0..=100_000;
const MAX_HP: RangeInclusive<i64> = 2..=100_000;

#[derive(Clone, Debug)]
pub struct BattleRoyale {
    pub max_hp: i64,
    enemies: Vec<i64>,
    items: Vec<i64>,
}

/// Where someone's order goes wrong.
struct Mistake {
    reason: Phrase,
    /// If the hero dies: the moves, up to and with the fatal one.
    moves_up_to_death: Option<Vec<i32>>,
}

impl From<Phrase> for Mistake {
    fn from(reason: Phrase) -> Self {
        Self { reason, moves_up_to_death: None }
    }
}

impl BattleRoyale {
    pub fn read(scanner: &mut InputScanner) -> Result<Self> {
        let enemy_count = scanner.number(COUNT, || "X".into())?;
        let item_count = scanner.number(COUNT, || "Y".into())?;
        let max_hp = scanner.number(MAX_HP, || "M".into())?;
        if max_hp % 2 == 1 {
            scanner.note_out_of_bounds(|| phrase!("max-hp-is-odd", max_hp));
        }
        let enemies =
            read_amounts(scanner, enemy_count, max_hp / 2, |number, count| phrase!("enemy-damage", number, count))?;
        let items =
            read_amounts(scanner, item_count, max_hp / 2, |number, count| phrase!("item-healing", number, count))?;
        Ok(Self { max_hp, enemies, items })
    }

    /// The steps are the enemies and then the items.
    pub fn scenario(&self) -> Result<Scenario> {
        let mut draft = Draft::default();
        draft.name = Some("battle-royale".to_owned());
        draft.heroes[0] = Fields::of([(Key::MaxHp, self.max_hp)])?;
        push_steps(&mut draft, "enemy", Key::Damage, &self.enemies)?;
        push_steps(&mut draft, "item", Key::Heal, &self.items)?;
        draft.build()
    }

    /// The index in the scenario of the step that a move takes.
    pub fn step_of_move(&self, number: i32) -> usize {
        let index = number.unsigned_abs() as usize - 1;
        if number < 0 { index } else { self.enemies.len() + index }
    }

    fn move_of_step(&self, step: usize) -> i32 {
        match step.checked_sub(self.enemies.len()) {
            None => move_number(BlowOrHeal::Blow(step)),
            Some(item) => move_number(BlowOrHeal::Heal(item)),
        }
    }

    pub fn enemy_count(&self) -> usize {
        self.enemies.len()
    }

    pub fn total_damage(&self) -> i128 {
        total(&self.enemies)
    }

    /// Max HP and every item in full.
    pub fn total_hp(&self) -> i128 {
        i128::from(self.max_hp) + total(&self.items)
    }

    /// An order that survives, if there is one.
    pub fn solve(&self, control: &Control) -> Result<Option<Vec<i32>>> {
        let mut moves = Vec::with_capacity(self.enemies.len() + self.items.len());
        if self.play_greedily(&mut moves) {
            return Ok(Some(moves));
        }
        // Within the judge's bounds all values are small, so no order does better than the greedy.
        if plain::are_small(&self.enemies, &self.items, self.max_hp) || self.total_damage() >= self.total_hp() {
            return Ok(None);
        }
        self.search(control)
    }

    /// Fights the enemies as listed, and heals only when the next would kill. Adds each move that
    /// the hero survives to `moves`, and says whether that is all of them.
    #[inline(always)]
    fn play_greedily(&self, moves: &mut Vec<i32>) -> bool {
        let hero = Vitals::plain(self.max_hp);
        plain::heal_when_needed(hero, self.max_hp, &self.enemies, &self.items, |step| moves.push(move_number(step)))
    }

    fn search(&self, control: &Control) -> Result<Option<Vec<i32>>> {
        let plan = plan(&self.scenario()?, Goal::Any { width: usize::MAX }, control)?;
        match plan.order() {
            Some(order) => Ok(Some(order.iter().map(|&step| self.move_of_step(step)).collect())),
            None if plan.proved() => Ok(None),
            None => Err(Error::of_phrase(ErrorKind::Stopped, phrase!("search-unsettled"))),
        }
    }

    /// Where no order survives: the greedy order, up to and with the blow that kills.
    pub fn doomed_order(&self) -> Vec<i32> {
        let mut moves = Vec::new();
        self.play_greedily(&mut moves);
        let fought = moves.iter().filter(|&&number| number < 0).count();
        if fought < self.enemies.len() {
            moves.push(move_number(BlowOrHeal::Blow(fought)));
        }
        moves
    }

    pub fn verify(&self, answer: &str, control: &Control) -> Result<Verdict> {
        if answer.trim() == "0" {
            return Ok(match self.solve(control)? {
                Some(_) => Verdict::wrong(phrase!("order-exists")),
                None => Verdict::RIGHT,
            });
        }
        let Err(Mistake { mut reason, .. }) = self.replay(answer) else { return Ok(Verdict::RIGHT) };
        // The order is wrong even if the search for a right one is stopped.
        if matches!(self.solve(control), Ok(None)) {
            reason = phrase!("order-does-not-exist", reason);
        }
        Ok(Verdict::wrong(reason))
    }

    /// If the hero dies in the order `answer`: its moves, up to and with the fatal one.
    pub fn moves_up_to_death(&self, answer: &str) -> Option<Vec<i32>> {
        self.replay(answer).err()?.moves_up_to_death
    }

    /// Follows someone's order to its end, or to its first mistake.
    fn replay(&self, answer: &str) -> Result<(), Mistake> {
        let healing = HealingRules::plain(self.max_hp);
        let mut hero = Vitals::plain(self.max_hp);
        if !hero.alive() {
            return Err(phrase!("order-starts-dead").into());
        }
        let mut enemies = Checklist::new(&self.enemies, |number| phrase!("enemy", number));
        let mut items = Checklist::new(&self.items, |number| phrase!("item", number));
        let mut moves = Vec::new();
        for (word, turn) in answer.split_whitespace().zip(1..) {
            let number = parse_move(word, turn)?;
            moves.push(number);
            if number > 0 {
                hero.heal(items.take(number, turn)?, &healing);
                continue;
            }
            let damage = enemies.take(number, turn)?;
            let hp_before = hero.hp;
            hero.take_damage(damage);
            if !hero.alive() {
                let reason = phrase!("order-dies", turn, number = -number, damage, hp = hp_before);
                return Err(Mistake { reason, moves_up_to_death: Some(moves) });
            }
        }
        match enemies.first_left_out().or_else(|| items.first_left_out()) {
            Some(missing) => Err(phrase!("order-incomplete", turn = moves.len(), missing).into()),
            None => Ok(()),
        }
    }
}

/// The enemies or the items, and the move of an order at which each was taken.
struct Checklist<'a> {
    /// Names one of them by its number.
    name: fn(usize) -> Phrase,
    amounts: &'a [i64],
    taken_at: Vec<Option<usize>>,
}

impl<'a> Checklist<'a> {
    fn new(amounts: &'a [i64], name: fn(usize) -> Phrase) -> Self {
        Self { name, amounts, taken_at: vec![None; amounts.len()] }
    }

    /// The damage or healing of the move `number`, or why it cannot be made.
    fn take(&mut self, number: i32, turn: usize) -> Result<i64, Phrase> {
        let position = number.unsigned_abs() as usize;
        let Some(&amount) = self.amounts.get(position - 1) else {
            return Err(phrase!("move-unknown", turn, number, name = (self.name)(position)));
        };
        match self.taken_at[position - 1].replace(turn) {
            Some(earlier) => Err(phrase!("move-repeated", turn, name = (self.name)(position), earlier)),
            None => Ok(amount),
        }
    }

    fn first_left_out(&self) -> Option<Phrase> {
        let index = self.taken_at.iter().position(Option::is_none)?;
        Some((self.name)(index + 1))
    }
}

fn parse_move(word: &str, turn: usize) -> Result<i32, Phrase> {
    match word.parse() {
        Ok(0) | Err(_) => Err(phrase!("move-not-a-number", turn, given = quoted(word))),
        Ok(number) => Ok(number),
    }
}

fn move_number(step: BlowOrHeal) -> i32 {
    match step {
        BlowOrHeal::Blow(index) => -1 - index as i32,
        BlowOrHeal::Heal(index) => 1 + index as i32,
    }
}

/// `describe` names an amount by its number and the `count`.
fn read_amounts(
    scanner: &mut InputScanner,
    count: i64,
    most: i64,
    describe: fn(i64, i64) -> Phrase,
) -> Result<Vec<i64>> {
    // The count alone is not trusted with memory: it may be far more than the input holds.
    let mut amounts = Vec::with_capacity(scanner.most_numbers_left().min(count as usize));
    // An inclusive range would add a test to each turn of this hot loop.
    for number in 1..count + 1 {
        amounts.push(scanner.number(0..=most, move || describe(number, count).into())?);
    }
    Ok(amounts)
}

fn push_steps(draft: &mut Draft, noun: &str, key: Key, amounts: &[i64]) -> Result<()> {
    for (&amount, number) in amounts.iter().zip(1..) {
        let mut step = Fields::of([(key, amount)])?;
        step.set(Key::Name, &format!("{noun} {number}").as_str().into())?;
        draft.push(step)?;
    }
    Ok(())
}

fn total(amounts: &[i64]) -> i128 {
    amounts.iter().copied().map(i128::from).sum()
}
