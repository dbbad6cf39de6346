//! Stats that are read as state.
//!
//! `hero.attack` is a fresh roll of that key, whose amount may read `monster.defense`, and so on. No such chain may
//! come back to its start, and none that rolls may be read where nothing may roll. A chain goes through the
//! hero and one monster, so it is followed for each monster that the hero can meet.

use crate::diagnostic::{Error, Result};
use crate::model::amount::{Amount, Name, Side, StateName};
use crate::model::fields::Fields;
use crate::model::key::{Key, Kind, Use};
use crate::model::owner::Owner;
use crate::model::readings::Reading;
use crate::model::scenario::Scenario;
use crate::text::quoted;

const STATS: [Key; 4] = [Key::Attack, Key::Defense, Key::Accuracy, Key::Evasion];

pub fn check(scenario: &Scenario) -> Result<()> {
    let hero = scenario.hero();
    let alone = Meeting::alone(hero);
    let heros_readings = readings_without_rolls(hero);
    alone.refuse_cycles()?;
    alone.refuse_rolls(Owner::Hero, &heros_readings)?;
    for (owner, fields) in Owner::all_in_steps(scenario.steps()) {
        // What a step takes, gives and gains, and whether it repeats, is worked out outside its fight.
        let is_of_the_step = |reading: &Reading| matches!(reading.key.used_by(), Use::Step | Use::Route);
        let (of_step, of_monster): (Vec<_>, Vec<_>) =
            readings_without_rolls(fields).into_iter().partition(is_of_the_step);
        alone.refuse_rolls(owner, &of_step)?;
        if fields.has(Key::Hp) {
            let meeting = Meeting { hero, monster: Some((owner, fields)) };
            let checked = meeting.refuse_cycles().and_then(|()| meeting.refuse_rolls(Owner::Hero, &heros_readings));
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
    let monsters = Owner::all_in_steps(scenario.steps()).filter(|(_, fields)| fields.has(Key::Hp));
    monsters
        .map(Some)
        .chain([None])
        .try_for_each(|monster| Meeting { hero: scenario.hero(), monster }.refuse_roll(name))
}

/// The readings of stats by those of `fields` that must not roll: the first by each key of each stat.
fn readings_without_rolls(fields: &Fields) -> Vec<Reading<'_>> {
    let mut readings: Vec<Reading> = Vec::new();
    fields.for_each_reading(|reading| {
        let kind = reading.key.kind();
        let may_roll = kind.may_roll() || kind == Kind::Script;
        let is_repeat = |earlier: &Reading| earlier.key == reading.key && earlier.name == reading.name;
        if !may_roll && SideStat::named(reading.name).is_some() && !readings.iter().any(is_repeat) {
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
    fn named(name: &Name) -> Option<Self> {
        if let Name::State(state) = name { Self::of(state) } else { None }
    }

    fn of(state: &StateName) -> Option<Self> {
        Some(Self { side: state.side, key: state.property.stat_key()? })
    }

    fn mention(self) -> String {
        format!("`{}.{}`", self.side.name(), self.key.name())
    }
}

/// The hero, and the monster if there is a fight.
pub struct Meeting<'a> {
    hero: &'a Fields,
    monster: Option<(Owner, &'a Fields)>,
}

impl<'a> Meeting<'a> {
    /// Outside a fight, where each stat of `monster` is 0.
    pub fn alone(hero: &'a Fields) -> Self {
        Self { hero, monster: None }
    }

    /// Who has `stat`, and as what amount.
    fn written(&self, stat: SideStat) -> Option<(Owner, &'a Amount)> {
        let (owner, fields) = if stat.side == Side::Hero { (Owner::Hero, self.hero) } else { self.monster? };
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
            let Some(next) = SideStat::named(name) else { continue };
            if let Some(start) = path.iter().position(|&earlier| earlier == next) {
                return Err(cycle_error(stat, &path[start..]).within(amount.span_of(name)).at(owner.place(stat.key)));
            }
            self.follow(next, path)?;
        }
        path.pop();
        Ok(())
    }

    fn refuse_rolls(&self, owner: Owner, readings: &[Reading]) -> Result<()> {
        for reading in readings {
            if let Name::State(name) = reading.name {
                self.refuse_roll(name).map_err(|error| reading.spot(&owner.section()).blame(error))?;
            }
        }
        Ok(())
    }

    /// Refuses `name` if it is a stat that rolls. Cycles must have been refused.
    pub fn refuse_roll(&self, name: &StateName) -> Result<()> {
        let Some((stat, roll)) = SideStat::of(name).and_then(|stat| self.roll_behind(stat)) else { return Ok(()) };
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
        amount.names().iter().filter_map(SideStat::named).find_map(|next| self.roll_behind(next))
    }
}

/// `cycle` ends with `last`, which reads the first of them.
fn cycle_error(last: SideStat, cycle: &[SideStat]) -> Error {
    let chain: Vec<_> = [last].iter().chain(cycle).map(|stat| stat.mention()).collect();
    Error::invalid(format!("a key cannot read itself: {}", chain.join(" reads "))).with_help(
        "write its own value as a number or a define, and add a counter for what changes: \"10 + hero.rage\"",
    )
}
