//! The keys of one kind of fighter, compiled. A hero has a stat block like any monster's.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Program;
use super::counters::CounterId;
use super::formula::{Condition, Folded, Formula, FormulaId, Site, Test};
use super::group::GroupId;
use super::script::CompiledScript;
use super::term::Term;
use crate::diagnostic::Result;
use crate::limits;
use crate::math::Rational;
use crate::model::{Fields, Key, NamedItem, Owner, Side, Stat};
use crate::rules::roll::Floor;

/// The values of one fighter's counters, by their index in [`Counters`](super::CounterTable).
pub type CounterValues = SmallVec<[i64; 4]>;

/// Those that can be on the heroes' side come first: the entries of the heroes, and then the kinds that are summoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct StatBlockId(u32);

/// What sets off a fighter's script, in the order of [`Key::TRIGGERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Start,
    Turn,
    Hurt,
    Hit,
    Death,
    Second,
    TurnEnd,
    FallenTurn,
}

/// What `[rules]` gives every fighter.
#[derive(Default)]
pub struct SharedKeys {
    target: Option<GroupId>,
    initiative: Option<Folded<Rational>>,
    triggers: [Option<CompiledScript>; Key::TRIGGERS.len()],
}

/// That of an entry of the heroes, of a kind of monster, or of a step, which may strike without being a fighter.
pub struct StatBlock {
    pub owner: Owner,
    /// Whether fighters are made from it.
    pub is_fighter: bool,
    /// A monster's.
    pub hp: Folded<i64>,
    pub count: Folded<i64>,
    pub shield: Folded<i64>,
    /// A hero's.
    pub potion_heal: Folded<i64>,
    pub regenerates: bool,
    /// Whether a blow restarts that.
    pub regen_resets: bool,
    /// What they start at. A fault counts only when such a fighter appears.
    pub counters: Result<Box<[(CounterId, i64)]>>,
    /// `None` for the default of the fighter's side.
    pub target: Option<GroupId>,
    pub initiative: Option<Folded<Rational>>,
    /// In ticks, if it is a constant.
    pub interval: Folded<Rational>,
    pub hits: Folded<i64>,
    pub interrupts: bool,
    /// By [`Stat`].
    pub stats: [FormulaId; Stat::ALL.len()],
    /// Their terms, once a run has needed one.
    stat_terms: OnceLock<Box<[Term; Stat::ALL.len()]>>,
    pub moves: Box<[CompiledMove]>,
    /// Whether it makes its usual attack when no move is open. Otherwise it waits.
    pub attacks_by_default: bool,
    /// Whether a move named `attack` replaces that.
    pub attacks_by_a_move: bool,
    /// The index of its first move in [`Program::moves_in_row`]. What it falls back on follows its last.
    pub first_move: u32,
    triggers: [Box<[CompiledScript]>; Key::TRIGGERS.len()],
    /// On the monsters' side: for each stat block of the other side, the usual blow between the two, by the side that strikes it.
    blows: SmallVec<[[FormulaId; 2]; 1]>,
}

pub struct CompiledMove {
    /// The tests of `needs`, which are so many, and then those of `when`.
    pub is_open: Condition,
    needs: usize,
    /// Whether it has neither `when` nor `weight`.
    pub is_always_wanted: bool,
    pub weight: Option<Folded<f64>>,
    /// In ticks, if it is a constant.
    pub time: Option<Folded<Rational>>,
    pub cooldown: Option<Folded<Rational>>,
    pub target: Option<GroupId>,
    pub script: Option<CompiledScript>,
}

impl CompiledMove {
    pub fn needs(&self) -> &[Test] {
        &self.is_open.0[..self.needs]
    }

    pub fn when(&self) -> &[Test] {
        &self.is_open.0[self.needs..]
    }
}

impl StatBlock {
    /// That of `[rules]` and then its own, as far as there are such.
    #[inline]
    pub fn trigger(&self, trigger: Trigger) -> &[CompiledScript] {
        &self.triggers[trigger as usize]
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

    /// That of a hero, or of a kind that is summoned.
    pub fn stat_block_of_ally(&self, owner: Owner) -> StatBlockId {
        StatBlockId(match owner {
            Owner::Hero(entry) => entry,
            Owner::Summoned(kind) => self.scenario.heroes().len() + kind,
            Owner::Step(_) | Owner::PackEntry(..) => unreachable!("those of a step are never on the heroes' side"),
        } as u32)
    }

    /// All who can be on the heroes' side.
    pub(super) fn allies(&self) -> impl Iterator<Item = Owner> + use<'s> {
        self.scenario.sections().without_steps().owners().map(|(owner, _)| owner)
    }

    pub(super) fn is_fighter(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Hero(_)) || self.scenario.fields_of(owner).has(Key::Hp)
    }

    /// The blow of the usual attack, by an `attacker` on `side`.
    #[inline]
    pub fn blow(&self, attacker: StatBlockId, side: Side, defender: StatBlockId) -> FormulaId {
        let (hero, monster) = if side == Side::Hero { (attacker, defender) } else { (defender, attacker) };
        self.stat_block(monster).blows[hero.0 as usize][side as usize]
    }

    /// What a stat is rolled from.
    #[inline]
    pub fn stat_term(&self, id: StatBlockId, stat: Stat) -> &Term {
        let keys = self.stat_block(id);
        &keys.stat_terms.get_or_init(|| keys.stats.map(|formula| self.formula(formula).lower(self).0).into())
            [stat as usize]
    }

    pub(super) fn compile_shared_keys(&mut self) -> SharedKeys {
        SharedKeys {
            target: self.group_key(Site::Rule(Key::Target)),
            initiative: self.source(Site::Rule(Key::Initiative)).map(|initiative| self.exact(initiative)),
            triggers: Key::TRIGGERS.map(|key| self.script(Site::Rule(key))),
        }
    }

    /// Adds its moves to `moves`.
    pub(super) fn add_stat_block(&mut self, owner: Owner, moves: &mut Vec<(Owner, Option<usize>)>) -> StatBlockId {
        let id = StatBlockId(self.stat_blocks.len() as u32);
        let fields = self.scenario.fields_of(owner);
        let site = |key| Site::of(owner, key);
        let is_interval = |seconds: &Rational| Rational::ZERO < *seconds && *seconds <= Rational::int(limits::AMOUNT);
        let is_fighter = self.is_fighter(owner);
        let opponents = self.allies().filter(|_| !matches!(owner, Owner::Hero(_)));
        let blows = |hero: Owner| {
            [(hero, owner), (owner, hero)]
                .map(|(attacker, defender)| self.add_formula(Formula::Blow { attacker, defender }))
        };
        let stat_block = StatBlock {
            owner,
            is_fighter,
            blows: opponents.map(blows).collect(),
            hp: self.source(site(Key::Hp)).map_or(Folded::Constant(1), |hp| self.whole(hp, 1)),
            count: self.whole_key(site(Key::Count), 1),
            shield: self.whole_key(site(Key::MonsterShield), 0),
            potion_heal: self.whole_key(site(Key::PotionHeal), 0),
            regenerates: fields.has(Key::RegenAmount),
            regen_resets: fields.has(Key::RegenAmount) && fields.flag(Key::RegenReset) == Some(true),
            counters: self.starting_counters(owner),
            target: self.group_key(site(Key::Target)).or(self.shared.target.filter(|_| is_fighter)),
            initiative: self
                .source(site(Key::Initiative))
                .map(|own| self.exact(own))
                .or(self.shared.initiative.clone()),
            interval: match self.source(site(Key::Interval)) {
                Some(interval) => self.duration(interval, is_interval),
                None => Folded::Constant(self.ticks_per_second()),
            },
            hits: if fields.has_attack() { self.whole_key(site(Key::Hits), 1) } else { Folded::Constant(0) },
            interrupts: fields.interrupts(),
            stats: Stat::ALL.map(|stat| self.add_formula(Formula::Stat(owner, stat))),
            stat_terms: OnceLock::new(),
            moves: (0..fields.moves().len()).map(|index| self.compile_move(owner, index)).collect(),
            attacks_by_default: attacks_by_default(fields),
            attacks_by_a_move: fields.moves().iter().any(Fields::is_named_attack),
            first_move: moves.len() as u32,
            triggers: std::array::from_fn(|index| {
                let shared = self.shared.triggers[index].filter(|_| is_fighter);
                shared.into_iter().chain(self.script(site(Key::TRIGGERS[index]))).collect()
            }),
        };
        if !stat_block.moves.is_empty() {
            moves.extend((0..stat_block.moves.len()).map(Some).chain([None]).map(|index| (owner, index)));
        }
        self.stat_blocks.push(stat_block);
        id
    }

    fn compile_move(&mut self, owner: Owner, index: usize) -> CompiledMove {
        let site = |key| Site::Key { owner, in_move: Some(index), key };
        let as_weight = |weight: &Rational| (*weight >= Rational::ZERO).then(|| weight_as_float(weight));
        let mut is_open = self.condition_key(site(Key::Needs));
        let needs = is_open.0.len();
        is_open.0.extend(self.condition_key(site(Key::When)).0);
        CompiledMove {
            is_open,
            needs,
            is_always_wanted: [Key::When, Key::Weight].into_iter().all(|key| self.source(site(key)).is_none()),
            weight: self.source(site(Key::Weight)).map(|weight| self.fold(Formula::Exact(weight), as_weight)),
            time: self.source(site(Key::Time)).map(|time| self.time(time)),
            cooldown: self.source(site(Key::Cooldown)).map(|cooldown| self.time(cooldown)),
            target: self.group_key(site(Key::Target)),
            script: self.script(site(Key::Do)),
        }
    }

    fn starting_counters(&self, owner: Owner) -> Result<Box<[(CounterId, i64)]>> {
        let side = if matches!(owner, Owner::Hero(_)) { Side::Hero } else { Side::Monster };
        let start = |NamedItem { name, count }: &NamedItem| {
            let value = count.exact(self.scenario.vars()).and_then(|exact| Floor::Zero.whole(&exact));
            Ok((self.counters.index(side, name), value.map_err(|error| error.at(owner.place(Key::Counters)))?))
        };
        self.scenario.fields_of(owner).counters().iter().map(start).collect()
    }
}
