//! Playing a step with scripts for every HP at once.
//!
//! Most steps never look at the hero's HP. They only take some and give some, up to the cap, and any series of those
//! comes to one blow and one heal. A fight that takes 30, heals 10 and takes 5 kills a hero with 30 HP or less, and
//! leaves any other with 25 less: it is a blow of 30 and a heal of 5, which stops 5 below max HP.

use crate::diagnostic::Result;
use crate::limits;
use crate::model::{Assignment, Side};
use crate::rules::referee::{Exact, Game, Halt, HpAssignment, Referee, RoundFinder, TURN_BY_TURN};
use crate::rules::{Fight, HealingRules, Luck, PlainEffect, Stuck};

/// A step is followed for so many halts even if the hero who asks is dead by then. That is a fight of some hundred
/// turns, and less than a millisecond.
const HALTS_PAST_A_DEATH: u64 = 2000;

/// What the changes so far make of any HP: `hp + net`, but at most `ceiling`, unless `hp` is `deepest` or less.
struct Course {
    net: i128,
    ceiling: Option<i128>,
    deepest: i128,
}

impl Course {
    fn lose(&mut self, amount: i128) {
        self.net -= amount;
        self.ceiling = self.ceiling.map(|ceiling| ceiling - amount);
        let kills_any_hero = self.ceiling.is_some_and(|ceiling| ceiling <= 0);
        self.deepest = self.deepest.max(if kills_any_hero { PlainEffect::FATAL.into() } else { -self.net });
    }

    fn gain(&mut self, amount: i128, cap: i64) {
        self.net += amount;
        if cap != HealingRules::UNCAPPED {
            self.ceiling = Some(self.ceiling.map_or(cap.into(), |ceiling| (ceiling + amount).min(cap.into())));
        }
    }

    fn is_fatal(&self) -> bool {
        self.deepest >= limits::AMOUNT.into()
    }

    /// `None` if the numbers are so large that the limit on HP may be passed on the way.
    fn sums(&self) -> Option<PlainEffect> {
        let heal = i64::try_from(self.net + self.deepest).ok().filter(|&heal| heal <= limits::AMOUNT)?;
        let cap = self.ceiling.map_or(HealingRules::UNCAPPED, |ceiling| ceiling as i64);
        Some(PlainEffect::new(self.deepest as i64, heal, cap))
    }
}

/// How the next step of `game` ends, and what it does to HP until then. `None` if that may depend on the HP or on a
/// roll, or if it goes on for long after a hero with `hp` has died. A fall must be final.
pub fn play(referee: &mut Referee<Exact>, game: &mut Game, hp: i64) -> Result<Option<(Halt, PlainEffect)>> {
    let mut course = Course { net: 0, ceiling: None, deepest: 0 };
    let mut monster_hp = 0;
    let mut finder = RoundFinder::default();
    for halts in 0.. {
        if course.is_fatal() {
            return Ok(Some((Halt::Died, PlainEffect::new(PlainEffect::FATAL, 0, HealingRules::UNCAPPED))));
        }
        if halts > HALTS_PAST_A_DEATH && course.deepest >= hp.into() {
            break;
        }
        referee.driver.marks.clear();
        let reply = match referee.advance(game)? {
            Halt::Change(change) if !change.roll.is_fixed() => break,
            Halt::Change(change @ HpAssignment { side: Side::Monster, .. }) => {
                monster_hp = change.apply(monster_hp, change.roll.low);
                i64::from(monster_hp > 0)
            }
            Halt::Change(HpAssignment { how, roll, max_hp, .. }) => {
                match how {
                    Assignment::Subtract => course.lose(roll.low.into()),
                    Assignment::Add => course.gain(roll.low.into(), max_hp),
                    Assignment::Set => break,
                }
                1
            }
            Halt::Look(Side::Monster, probe) => referee.look(probe, monster_hp)?,
            Halt::Fight(fight, _) if !fight.is_fixed() => break,
            Halt::Fight(_, healing) if healing.regen.is_some() => TURN_BY_TURN,
            Halt::Fight(fight, _) => take_all_blows(&fight, &mut course, referee, game)?,
            Halt::Pause if finder.has_come_round(monster_hp, game) => {
                return Ok(course.sums().map(|sums| (Halt::Stuck(Stuck::Endless), sums)));
            }
            Halt::Pause => continue,
            ending @ (Halt::Arrived | Halt::Stuck(_)) => return Ok(course.sums().map(|sums| (ending, sums))),
            Halt::Look(Side::Hero, _) | Halt::Draw(_) | Halt::Choose(_) | Halt::Survived | Halt::Died => break,
        };
        game.reply(reply);
    }
    Ok(None)
}

/// Plays a fight in which nothing comes between the blows, so that they act as one. Gives the reply to it.
fn take_all_blows(fight: &Fight, course: &mut Course, referee: &mut Referee<Exact>, game: &Game) -> Result<i64> {
    let blows = fight.monster_blows(Luck::Worst, &mut referee.workspace.meter)?;
    let damage = blows.saturating_mul(fight.monster.blow.harming(Luck::Worst) as u128);
    let mut hero = game.hero().vitals();
    course.lose(hero.take_damage(damage.min(PlainEffect::FATAL as u128) as i64).into());
    Ok(referee.reply_after_fight(hero))
}
