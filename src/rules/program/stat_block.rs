//! The keys of one kind of fighter, compiled. The hero has a stat block like any monster's.

use smallvec::SmallVec;

use super::Program;
use super::formula::{Condition, Folded, Formula, FormulaId, Site, Test};
use super::script::CompiledScript;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Rational;
use crate::model::{Fields, Key, NamedItem, Owner, Side, Stat};
use crate::rules::roll::Floor;

/// The values of one fighter's counters, by their index in [`Counters`](super::CounterTable).
pub type CounterValues = SmallVec<[i64; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatBlockId(u32);

impl StatBlockId {
    /// The heroes' stat blocks come first.
    pub const HERO: Self = Self(0);
}

/// What sets off a fighter's script, in the order of [`Key::TRIGGERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Start,
    Turn,
    Hurt,
    Hit,
    Death,
    Second,
}

/// That of the hero, of a kind of monster, or of a step, which may strike without being a fighter.
pub struct StatBlock {
    pub owner: Owner,
    pub side: Side,
    /// Whether fighters are made from it.
    pub is_fighter: bool,
    /// A monster's.
    pub hp: Folded<i64>,
    pub count: Folded<i64>,
    /// A fault counts only when such a fighter appears.
    pub counters: Result<CounterValues>,
    /// In ticks, if it is a constant.
    pub interval: Folded<Rational>,
    pub hits: Folded<i64>,
    pub interrupts: bool,
    /// By [`Stat`].
    pub stats: [FormulaId; Stat::ALL.len()],
    pub moves: Box<[CompiledMove]>,
    /// Whether it makes its usual attack when no move is open. Otherwise it waits.
    pub attacks_by_default: bool,
    /// The index of its first move in [`Step::moves`](super::CompiledStep::moves). What it falls back on follows its last.
    pub first_move: u32,
    triggers: [Option<CompiledScript>; Key::TRIGGERS.len()],
    /// On the monsters' side: for each hero, the usual blow between the two, by the side that strikes it.
    blows: SmallVec<[[FormulaId; 2]; 1]>,
}

pub struct CompiledMove {
    /// The tests of `needs`, which are so many, and then those of `when`.
    pub is_open: Condition,
    needs: usize,
    pub weight: Option<Folded<f64>>,
    /// In ticks, if it is a constant.
    pub time: Option<Folded<Rational>>,
    pub script: Option<CompiledScript>,
}

impl CompiledMove {
    pub fn needs(&self) -> &[Test] {
        &self.is_open.0[..self.needs]
    }
}

impl StatBlock {
    #[inline]
    pub fn trigger(&self, trigger: Trigger) -> Option<&CompiledScript> {
        self.triggers[trigger as usize].as_ref()
    }
}

/// Whether a fighter with no open move makes its usual attack. Otherwise it waits.
pub fn attacks_by_default(fighter: &Fields) -> bool {
    fighter.has_attack() && !fighter.moves().iter().any(Fields::is_named_attack)
}

/// A weight as a float, which is 0 only if the weight is, and of which many add up without overflow.
pub fn weight_as_float(weight: &Rational) -> f64 {
    const FURTHEST: f64 = 1e300;
    if weight.is_zero() { 0.0 } else { weight.to_f64().clamp(1.0 / FURTHEST, FURTHEST) }
}

impl<'s> Program<'s> {
    #[inline]
    pub fn stat_block(&self, id: StatBlockId) -> &StatBlock {
        &self.stat_blocks[id.0 as usize]
    }

    /// The blow of the usual attack.
    #[inline]
    pub fn blow(&self, attacker: StatBlockId, defender: StatBlockId) -> FormulaId {
        let side = self.stat_block(attacker).side;
        let (hero, monster) = if side == Side::Hero { (attacker, defender) } else { (defender, attacker) };
        self.stat_block(monster).blows[hero.0 as usize][side as usize]
    }

    pub(super) fn add_stat_block(&mut self, owner: Owner, first_move: usize) -> StatBlockId {
        let id = StatBlockId(self.stat_blocks.len() as u32);
        let fields = self.scenario.fields_of(owner);
        let side = if owner == Owner::Hero { Side::Hero } else { Side::Monster };
        let site = |key| Site::of(owner, key);
        let is_interval = |seconds: &Rational| Rational::ZERO < *seconds && *seconds <= Rational::int(limits::AMOUNT);
        let heroes = if side == Side::Monster { &[Owner::Hero][..] } else { &[] };
        let blows = |&hero: &Owner| {
            [(hero, owner), (owner, hero)]
                .map(|(attacker, defender)| self.add_formula(Formula::Blow { attacker, defender }))
        };
        let stat_block = StatBlock {
            owner,
            side,
            is_fighter: side == Side::Hero || fields.has(Key::Hp),
            blows: heroes.iter().map(blows).collect(),
            hp: self.source(site(Key::Hp)).map_or(Folded::Constant(1), |hp| self.whole(hp, 1)),
            count: self.whole_key(site(Key::Count), 1),
            counters: self.starting_counters(owner, side),
            interval: match self.source(site(Key::Interval)) {
                Some(interval) => self.duration(interval, is_interval),
                None => Folded::Constant(self.ticks_per_second()),
            },
            hits: self.whole_key(site(Key::Hits), 1),
            interrupts: fields.interrupts(),
            stats: Stat::ALL.map(|stat| self.add_formula(Formula::Stat(owner, stat))),
            moves: (0..fields.moves().len()).map(|index| self.compile_move(owner, index, id)).collect(),
            attacks_by_default: attacks_by_default(fields),
            first_move: first_move as u32,
            triggers: Key::TRIGGERS.map(|key| self.script(site(key), id)),
        };
        self.stat_blocks.push(stat_block);
        id
    }

    fn compile_move(&mut self, owner: Owner, index: usize, stat_block: StatBlockId) -> CompiledMove {
        let site = |key| Site { owner, in_move: Some(index), key };
        let as_weight = |weight: &Rational| (*weight >= Rational::ZERO).then(|| weight_as_float(weight));
        let mut is_open = self.condition_key(site(Key::Needs));
        let needs = is_open.0.len();
        is_open.0.extend(self.condition_key(site(Key::When)).0);
        CompiledMove {
            is_open,
            needs,
            weight: self.source(site(Key::Weight)).map(|weight| self.fold(Formula::Exact(weight), as_weight)),
            time: self.source(site(Key::Time)).map(|time| self.duration(time, |time| *time >= Rational::ZERO)),
            script: self.script(site(Key::Do), stat_block),
        }
    }

    fn starting_counters(&self, owner: Owner, side: Side) -> Result<CounterValues> {
        let mut values = CounterValues::from_elem(0, self.counters.names(side).len());
        for NamedItem { name, count } in self.scenario.fields_of(owner).counters() {
            let value = count.exact(self.scenario.vars()).and_then(|exact| Floor::Zero.whole(&exact));
            values[self.counters.index(side, name)] = value.map_err(|error| error.at(owner.place(Key::Counters)))?;
        }
        Ok(values)
    }
}
