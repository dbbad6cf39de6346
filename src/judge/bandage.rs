//! Programmers 250137: a timeline with regeneration that a blow resets.
//!
//! The input is the three arguments of the problem's function, `[t, x, y]`, `health` and
//! `[[time, damage], …]`. Commas are optional. What the site prints around an input is passed over: the header and
//! the result of a row of its table of samples, and the labels and the outcome of a test.

use std::ops::RangeInclusive;

use super::scan::InputScanner;
use crate::catalogue::phrase;
use crate::control::Control;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::model::{Draft, Fields, Key, Scenario};

use crate::solve::result::Detail;
use crate::solve::run::RunQuery;

// The bounds in the problem's statement.
const STREAK: RangeInclusive<i64> = 1..=50;
const HEALING: RangeInclusive<i64> = 1..=100;
const HEALTH: RangeInclusive<i64> = 1..=1000;
const SECOND: RangeInclusive<i64> = 1..=1000;
const DAMAGE: RangeInclusive<i64> = 1..=100;
const ATTACKS: RangeInclusive<usize> = 1..=100;

/// The headings of the table of samples, and the labels of a test before its input.
const WORDS_BEFORE: [&str; 7] = ["입출력", "예", "bandage", "health", "attacks", "result", "입력값"];
/// It has a number after it.
const TEST_LABEL: &str = "테스트";
/// The site's own bracket after a label, its twin in Unicode, and what people type for it.
const LABEL_ENDS: [&str; 3] = ["\u{3009}", "\u{232a}", ">"];

/// The answer if the hero dies.
const DEAD: i64 = -1;

#[derive(Clone, Debug)]
pub struct Bandage {
    /// `t`: the quiet seconds in a row that earn the bonus.
    streak: i64,
    /// `x`: what each quiet second heals.
    heal_per_second: i64,
    /// `y`: what a full streak heals on top.
    bonus: i64,
    /// Both the HP at the start and max HP.
    health: i64,
    pub attacks: Vec<TimedAttack>,
}

#[derive(Clone, Copy, Debug)]
pub struct TimedAttack {
    pub second: i64,
    damage: i64,
}

impl Bandage {
    pub fn read(scanner: &mut InputScanner) -> Result<Self> {
        skip_what_comes_before(scanner);
        scanner.expect(b'[', phrase!("expected-bandage-start"))?;
        let streak = scanner.number(STREAK, || "t".into())?;
        if streak == 0 {
            return Err(scanner.at_last_token(Error::invalid(phrase!("streak-is-zero"))));
        }
        scanner.skip(b',');
        let heal_per_second = scanner.number(HEALING, || "x".into())?;
        scanner.skip(b',');
        let bonus = scanner.number(HEALING, || "y".into())?;
        scanner.expect(b']', phrase!("expected-bandage-end"))?;
        scanner.skip(b',');
        let health = scanner.number(HEALTH, || "health".into())?;
        scanner.skip(b',');
        let attacks = read_attacks(scanner)?;
        skip_the_result(scanner);
        if scanner.skip_word(&["[", TEST_LABEL, "입력값"]) {
            let error = Error::invalid(phrase!("second-input")).with_help_phrase(phrase!("second-input-help"));
            return Err(scanner.at_last_token(error));
        }
        Ok(Self { streak, heal_per_second, bonus, health, attacks })
    }

    /// The final HP, or -1.
    pub fn solve(&self) -> Result<i64> {
        let run = RunQuery::listed(&self.scenario()?, Detail::default()).exact(&Control::new())?;
        Ok(run.hp.unwrap_or(DEAD))
    }

    pub fn scenario(&self) -> Result<Scenario> {
        let mut draft = self.draft_without_steps()?;
        for attack in &self.attacks {
            draft.push(attack.step()?)?;
        }
        draft.build()
    }

    /// The same, with a name on each step for the JSON of an explanation.
    pub fn named_scenario(&self) -> Result<Scenario> {
        let mut draft = self.draft_without_steps()?;
        for (attack, number) in self.attacks.iter().zip(1..) {
            let mut step = attack.step()?;
            step.set(Key::Name, &format!("attack {number}").as_str().into())?;
            draft.push(step)?;
        }
        draft.build()
    }

    fn draft_without_steps(&self) -> Result<Draft> {
        let mut draft = Draft::default();
        draft.name = Some("bandage".to_owned());
        draft.heroes[0] = Fields::of([
            (Key::MaxHp, self.health),
            (Key::RegenAmount, self.heal_per_second),
            (Key::RegenStreak, self.streak),
            (Key::RegenBonus, self.bonus),
        ])?;
        draft.heroes[0].set(Key::RegenReset, &"true".into())?;
        Ok(draft)
    }
}

impl TimedAttack {
    fn read(scanner: &mut InputScanner) -> Result<Self> {
        scanner.expect(b'[', phrase!("expected-attack-start"))?;
        let second = scanner.number(SECOND, || phrase!("attack-time").into())?;
        scanner.skip(b',');
        let damage = scanner.number(DAMAGE, || phrase!("attack-damage").into())?;
        scanner.expect(b']', phrase!("expected-attack-end"))?;
        Ok(Self { second, damage })
    }

    fn step(self) -> Result<Fields> {
        Fields::of([(Key::At, self.second), (Key::Damage, self.damage)])
    }
}

fn read_attacks(scanner: &mut InputScanner) -> Result<Vec<TimedAttack>> {
    scanner.expect(b'[', phrase!("expected-attacks-start"))?;
    let mut attacks: Vec<TimedAttack> = Vec::new();
    while !scanner.skip(b']') {
        let attack = TimedAttack::read(scanner)?;
        scanner.skip(b',');
        if attacks.last().is_some_and(|last| last.second >= attack.second) {
            scanner.note_out_of_bounds(|| phrase!("times-do-not-rise", number = attacks.len() + 1));
        }
        if attacks.len() == limits::STEPS {
            return Err(scanner.at_last_token(Error::limit(phrase!("too-many-attacks"))));
        }
        attacks.push(attack);
    }
    if !ATTACKS.contains(&attacks.len()) {
        scanner.note_out_of_bounds(|| phrase!("attacks-outside-bounds", count = attacks.len()));
    }
    Ok(attacks)
}

fn skip_what_comes_before(scanner: &mut InputScanner) {
    loop {
        if scanner.skip_word(&[TEST_LABEL]) {
            scanner.skip_number();
        } else if !scanner.skip_word(&WORDS_BEFORE) && !scanner.skip_word(&LABEL_ENDS) {
            return;
        }
    }
}

/// The result of a sample or the value that a test expects, and then the line that tells how the test went.
fn skip_the_result(scanner: &mut InputScanner) {
    if scanner.skip_word(&["기댓값"]) {
        scanner.skip_word(&LABEL_ENDS);
    }
    scanner.skip_number();
    if scanner.skip_word(&["실행"]) {
        scanner.skip_line();
    }
}
