//! Stats that are read as state.
//!
//! `hero.attack` is a fresh roll of that key, whose amount may read `monster.defense`, and so on. No such chain may
//! come back to its start, and none that rolls may be read where nothing may roll. Chains are followed
//! here for each hero against each monster. One through a group or an ally is refused only in a run that comes to it.

use crate::diagnostic::{Error, Result};
use crate::model::amount::{Amount, Name, Side, StateName, Who};
use crate::model::fields::Fields;
use crate::model::key::{Key, Kind, Use};
use crate::model::owner::Owner;
use crate::model::readings::Reading;
use crate::model::scenario::Scenario;
use crate::text::quoted;

const STATS: [Key; 4] = [Key::Attack, Key::Defense, Key::Accuracy, Key::Evasion];

pub fn check(scenario: &Scenario) -> Result<()> {
    if !scenario.sections().read_any(|name| name.as_stat_of_fighter().is_some()) {
        return Ok(());
    }
    meetings_alone(scenario).try_for_each(|alone| check_hero(scenario, alone))
}

/// Each hero outside a fight, where each stat of `monster` is 0.
fn meetings_alone(scenario: &Scenario) -> impl Iterator<Item = Meeting<'_>> {
    scenario
        .heroes()
        .iter()
        .enumerate()
        .map(|(entry, hero)| Meeting { hero: (Owner::Hero(entry), hero), monster: None })
}

fn check_hero(scenario: &Scenario, alone: Meeting) -> Result<()> {
    let (hero, heros_keys) = alone.hero;
    let heros_readings = readings_without_rolls(heros_keys);
    alone.refuse_cycles()?;
    alone.refuse_rolls(hero, &heros_readings)?;
    for (owner, fields) in scenario.sections().owners().skip(scenario.heroes().len()) {
        // What a step takes, gives and gains, and whether it repeats, is worked out outside its fight.
        let is_of_the_step = |reading: &Reading| matches!(reading.key.used_by(), Use::Step | Use::Route);
        let (of_step, of_monster): (Vec<_>, Vec<_>) =
            readings_without_rolls(fields).into_iter().partition(is_of_the_step);
        alone.refuse_rolls(owner, &of_step)?;
        if fields.has(Key::Hp) {
            let meeting = Meeting { monster: Some((owner, fields)), ..alone };
            let checked = meeting.refuse_cycles().and_then(|()| meeting.refuse_rolls(hero, &heros_readings));
            checked.map_err(|error| match owner.section().step() {
                Some(step) => scenario.in_step(step, error),
                None => error,
            })?;
            meeting.refuse_rolls(owner, &of_monster)?;
        }
    }
    Ok(())
}

/// Refuses a stat that rolls for the hero alone, or with any monster as that of the last fight.
pub fn refuse_roll_at_the_end(scenario: &Scenario, name: &StateName) -> Result<()> {
    for alone in meetings_alone(scenario).filter(|_| name.property.stat_key().is_some()) {
        let monsters = scenario.sections().owners().filter(|(_, fields)| fields.has(Key::Hp));
        for monster in monsters.map(Some).chain([None]) {
            Meeting { monster, ..alone }.refuse_roll(name, Side::Monster)?;
        }
    }
    Ok(())
}

/// The readings of stats by those of `fields` that must not roll: the first by each key of each stat.
fn readings_without_rolls(fields: &Fields) -> Vec<Reading<'_>> {
    let mut readings: Vec<Reading> = Vec::new();
    fields.for_each_reading(|reading| {
        let kind = reading.key.kind();
        let may_roll = kind.may_roll() || kind == Kind::Script;
        let is_repeat = |earlier: &Reading| earlier.key == reading.key && earlier.name == reading.name;
        if !may_roll && reading.name.as_stat_of_fighter().is_some() && !readings.iter().any(is_repeat) {
            readings.push(reading);
        }
    });
    readings
}

/// One stat of one side.
#[derive(Clone, Copy, PartialEq)]
struct SideStat {
    side: Side,
    key: Key,
}

impl SideStat {
    fn mention(self) -> String {
        format!("`{}.{}`", self.side.name(), self.key.name())
    }
}

/// The hero, and the monster if there is a fight.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    hero: (Owner, &'a Fields),
    monster: Option<(Owner, &'a Fields)>,
}

impl<'a> Meeting<'a> {
    /// The stat that `name` is in a key of the `reader`'s side, if it is one of these two's.
    fn stat_named(&self, name: &StateName, reader: Side) -> Option<SideStat> {
        let side = match &name.who {
            Who::Side(side) => *side,
            Who::Own => reader,
            Who::Target => reader.other(),
            Who::Named(hero) if self.hero.1.text(Key::HeroName).map(str::trim) == Some(hero) => Side::Hero,
            Who::Named(_) | Who::It | Who::Party => return None,
        };
        Some(SideStat { side, key: name.property.stat_key()? })
    }

    /// Who has `stat`, and as what amount.
    fn written(&self, stat: SideStat) -> Option<(Owner, &'a Amount)> {
        let (owner, fields) = if stat.side == Side::Hero { self.hero } else { self.monster? };
        Some((owner, fields.amount(stat.key)?))
    }

    fn refuse_cycles(&self) -> Result<()> {
        let mut path = Vec::new();
        for side in [Side::Hero, Side::Monster] {
            for key in STATS {
                self.follow(SideStat { side, key }, &mut path)?;
            }
        }
        Ok(())
    }

    /// Follows all that `stat` reads. Each stat on the `path` reads the next, and the last reads this one.
    fn follow(&self, stat: SideStat, path: &mut Vec<SideStat>) -> Result<()> {
        let Some((owner, amount)) = self.written(stat).filter(|(_, amount)| amount.reads_state()) else {
            return Ok(());
        };
        path.push(stat);
        for name in amount.names() {
            let Some(next) = name.as_state().and_then(|name| self.stat_named(name, stat.side)) else { continue };
            if let Some(start) = path.iter().position(|&earlier| earlier == next) {
                return Err(cycle_error(stat, &path[start..]).within(amount.span_of(name)).at(owner.place(stat.key)));
            }
            self.follow(next, path)?;
        }
        path.pop();
        Ok(())
    }

    fn refuse_rolls(&self, owner: Owner, readings: &[Reading]) -> Result<()> {
        let reader = if owner == self.hero.0 { Side::Hero } else { Side::Monster };
        for reading in readings {
            if let Name::State(name) = reading.name {
                self.refuse_roll(name, reader).map_err(|error| reading.spot(&owner.section()).blame(error))?;
            }
        }
        Ok(())
    }

    /// Refuses `name` if it is a stat that rolls. Cycles must have been refused.
    fn refuse_roll(&self, name: &StateName, reader: Side) -> Result<()> {
        let Some((stat, roll)) = self.stat_named(name, reader).and_then(|stat| self.roll_behind(stat)) else {
            return Ok(());
        };
        let message = format!(
            "this must be a fixed amount, and `{name}` rolls: {} is {}",
            stat.mention(),
            quoted(&roll.to_string())
        );
        Err(Error::invalid(message)
            .with_help("name the fixed part under [vars] or [define], and read that in both places"))
    }

    /// The stat whose dice make `stat` roll, if it does.
    fn roll_behind(&self, stat: SideStat) -> Option<(SideStat, &'a Amount)> {
        let (_, amount) = self.written(stat)?;
        if amount.rolls() {
            return Some((stat, amount));
        }
        amount
            .names()
            .iter()
            .filter_map(|name| self.stat_named(name.as_state()?, stat.side))
            .find_map(|next| self.roll_behind(next))
    }
}

/// `cycle` ends with `last`, which reads the first of them.
fn cycle_error(last: SideStat, cycle: &[SideStat]) -> Error {
    let chain: Vec<_> = [last].iter().chain(cycle).map(|stat| stat.mention()).collect();
    Error::invalid(format!("a key cannot read itself: {}", chain.join(" reads "))).with_help(
        "write its own value as a number or a define, and add a counter for what changes: \"10 + hero.rage\"",
    )
}
