//! What each kind of step does at each set of stats, worked out once and remembered.
//!
//! Many partial orders lead to the same stats. So a search looks a step up here in place of playing it again.
//! What is not yet known is asked of a [`Player`]: that of [`plain`] routes, or that of [`scripted`] ones.

mod blind;
mod numbering;
mod plain;
mod scripted;

use rustc_hash::FxHashMap;

use super::groups::StepGroups;
use super::memory::MemoryBudget;
use super::route::Route;
use crate::control::{Control, WorkMeter};
use crate::diagnostic::{Error, Result};
use crate::model::Links;
use crate::rules::{Effect, Luck, PlainEffect, SingleHero, Vitals};
use numbering::Numbering;
use plain::PlainPlayer;
pub use scripted::{Passage, ScriptedPlayer};

/// Indices that are past the end of any list here: for what is not known, and for what is known by HP.
const ABSENT: u32 = u32::MAX;
const BY_HP: u32 = u32::MAX - 1;
/// About what an effect takes, with its fight and its healing rules.
const EFFECT_BYTES: usize = 600;
/// An outcome, in a vector or a table that may be half empty.
const OUTCOME_BYTES: usize = 2 * size_of::<StepOutcome>();

/// Playing an effect with its pulses and potions, beside the work of its blows.
const WORK_OF_A_WHOLE_EFFECT: u64 = 60 * WorkMeter::SCALAR;

/// A set of stats, by its number in an [`OutcomeCache`]. With scripts it is all that the hero has but HP and items.
pub type StatsId = u32;
/// The stats of a hero who has taken no step.
pub const STARTING_STATS: StatsId = 0;

/// What one step does to a hero who has certain stats.
#[derive(Clone, Copy, Debug)]
pub struct StepOutcome {
    /// Whether the hero cannot get past it, whatever items are held.
    pub stuck: bool,
    pub stats_after: StatsId,
    pub sums: PlainEffect,
    /// The number of what it takes and gives.
    trade: u32,
    /// The index of its whole effect, or [`ABSENT`] if the sums say all.
    effect: u32,
}

/// The same as a [`Player`] gives it.
struct Played {
    stuck: bool,
    stats_after: StatsId,
    sums: PlainEffect,
    /// Only its `takes` and `gives` count.
    trade: Links,
    /// `None` if the sums say all.
    effect: Option<Effect>,
    /// Whether a hero with other HP may fare otherwise than the sums say.
    depends_on_hp: bool,
}

/// Plays single steps by the rules, and numbers the sets of stats that they lead to.
trait Player {
    /// A step of this `kind`, for a hero with `hp`. `depends_on_hp` says that it is already known to.
    fn play(&mut self, kind: usize, stats: StatsId, hp: i64, depends_on_hp: bool) -> Result<Played>;

    /// The memory that the sets of stats take, counted in those of a plain route. They are never forgotten.
    fn stat_sets_met(&self) -> usize;
}

pub struct OutcomeCache<'s> {
    route: &'s Route<'s>,
    groups: &'s StepGroups,
    /// By group. The groups have it too, but here it lies closer together.
    kinds: Vec<u32>,
    player: Box<dyn Player + 's>,
    meter: WorkMeter,
    /// By stats and then by kind, the index in `outcomes`. A row is empty until it is used.
    rows: Vec<Vec<u32>>,
    outcomes: Vec<StepOutcome>,
    /// By kind, stats and HP, where a row says [`BY_HP`].
    outcomes_by_hp: FxHashMap<(usize, StatsId, i64), StepOutcome>,
    effects: Vec<Effect>,
    trades: Numbering<Links>,
    /// What the rows, outcomes and effects take, and may take.
    bytes: usize,
    most_bytes: usize,
}

impl<'s> OutcomeCache<'s> {
    pub fn new(route: &'s Route<'s>, groups: &'s StepGroups, budget: &MemoryBudget, control: &Control) -> Result<Self> {
        let player: Box<dyn Player> = match route.program.as_ref().zip(route.scripts.as_ref()) {
            Some((program, scripts)) => Box::new(ScriptedPlayer::new(program, scripts, &groups.step_of_kind, control)?),
            None => Box::new(PlainPlayer::new(route, &groups.step_of_kind, control)?),
        };
        Ok(Self {
            route,
            groups,
            kinds: groups.list.iter().map(|group| group.kind as u32).collect(),
            player,
            meter: WorkMeter::new(control),
            rows: vec![Vec::new()],
            outcomes: Vec::new(),
            outcomes_by_hp: FxHashMap::default(),
            effects: Vec::new(),
            trades: Numbering::starting_with(Links::default()),
            bytes: 0,
            most_bytes: budget.outcome_bytes,
        })
    }

    #[inline]
    pub fn meter(&mut self) -> &mut WorkMeter {
        &mut self.meter
    }

    /// Counts so many small `operations`, and stops the search if it is time.
    #[inline]
    pub fn charge(&mut self, operations: usize) -> Result<()> {
        self.meter.charge(operations as u64 * WorkMeter::SCALAR)
    }

    /// The memory of what is never forgotten, counted in sets of stats.
    pub fn stat_sets_met(&self) -> usize {
        self.player.stat_sets_met() + self.trades.len() - 1
    }

    /// What a step of `group` does to a hero with `stats` and `hp`. Only a script can make that depend on `hp`.
    #[inline]
    pub fn outcome(&mut self, group: usize, stats: StatsId, hp: i64) -> Result<StepOutcome> {
        let kind = self.kinds[group] as usize;
        let index = self.rows[stats as usize].get(kind).copied().unwrap_or(ABSENT);
        match self.outcomes.get(index as usize) {
            Some(&outcome) => Ok(outcome),
            None => self.work_out(kind, stats, hp, index == BY_HP),
        }
    }

    /// The same if it is remembered, the hero is not stuck and its sums say all.
    #[inline(always)]
    pub fn known_sums(&self, group: usize, stats: StatsId) -> Option<&StepOutcome> {
        let index = *self.rows[stats as usize].get(self.kinds[group] as usize)?;
        self.outcomes.get(index as usize).filter(|outcome| !outcome.stuck && outcome.effect == ABSENT)
    }

    /// What the step of `outcome` takes and gives.
    #[inline]
    pub fn trade(&self, outcome: &StepOutcome) -> &Links {
        self.trades.get(outcome.trade)
    }

    #[cold]
    fn work_out(&mut self, kind: usize, stats: StatsId, hp: i64, depends_on_hp: bool) -> Result<StepOutcome> {
        if depends_on_hp && let Some(&outcome) = self.outcomes_by_hp.get(&(kind, stats, hp)) {
            return Ok(outcome);
        }
        let Played { stuck, stats_after, sums, trade, effect, depends_on_hp } =
            self.player.play(kind, stats, hp, depends_on_hp)?;
        let mut outcome = StepOutcome { stuck, stats_after, sums, trade: self.trades.number(trade), effect: ABSENT };
        if let Some(effect) = effect {
            outcome.effect = self.effects.len() as u32;
            self.effects.push(effect);
            self.bytes += EFFECT_BYTES;
        }
        if stats_after as usize >= self.rows.len() {
            self.rows.resize(stats_after as usize + 1, Vec::new());
        }

        let row = &mut self.rows[stats as usize];
        if row.is_empty() {
            row.resize(self.groups.step_of_kind.len(), ABSENT);
            self.bytes += size_of_val(row.as_slice());
        }
        if depends_on_hp {
            row[kind] = BY_HP;
            self.outcomes_by_hp.insert((kind, stats, hp), outcome);
        } else {
            row[kind] = self.outcomes.len() as u32;
            self.outcomes.push(outcome);
        }
        self.bytes += OUTCOME_BYTES;
        Ok(outcome)
    }

    /// Starts a new piece of the search: renews the meter, and forgets every outcome if they take too
    /// much memory. A [`StepOutcome`] from before this must not be played after it.
    #[inline]
    pub fn make_room(&mut self) {
        self.meter.renew();
        if self.bytes > self.most_bytes {
            self.rows.fill(Vec::new());
            self.outcomes = Vec::new();
            self.outcomes_by_hp = FxHashMap::default();
            self.effects = Vec::new();
            self.bytes = 0;
        }
    }

    /// The hero after a step of `group`, or `None` for a death.
    #[inline(always)]
    pub fn play(&mut self, group: usize, outcome: &StepOutcome, hero: Vitals) -> Result<Option<Vitals>> {
        let played = if outcome.effect == ABSENT { outcome.sums.play(hero) } else { self.play_in_full(outcome, hero) };
        played.map_err(|error| self.in_group(group, error))
    }

    fn play_in_full(&mut self, outcome: &StepOutcome, hero: Vitals) -> Result<Option<Vitals>> {
        let mut hero = SingleHero::new(hero, Luck::Worst);
        self.meter.renew();
        self.meter.charge(WORK_OF_A_WHOLE_EFFECT)?;
        self.effects[outcome.effect as usize].happen_to(&mut hero, &mut self.meter)?;
        Ok(Some(hero.vitals).filter(Vitals::alive))
    }

    #[cold]
    fn in_group(&self, group: usize, error: Error) -> Error {
        self.route.scenario.in_step(self.groups.list[group].first_step(), error)
    }
}
