//! The rules of the game, each written once.
//!
//! A scenario is compiled to a [`program`], and played by the [`referee`]. One without scripts or state has a fast path,
//! since the hero's attack, defense and max HP then follow from which steps are done. It falls into two halves.
//!
//! 1. **What happens.** A [`Resolver`] turns a step, against those stats, into an [`Effect`] of plain
//!    numbers and [`Roll`]s. A [`Schedule`] yields the effects of a scenario in order.
//! 2. **What it does to the hero.** Chance can change only the [`Vitals`]: HP, shield, potions and
//!    the regeneration clock. An effect is played on an [`EffectTarget`], which is a [`SingleHero`]
//!    for one possible run, and a whole distribution of heroes in the odds solver.
//!
//! | Rule | Place |
//! | --- | --- |
//! | The order of a step's parts | [`Part::in_order`] |
//! | Misses, critical blows and reductions | [`Blow`] |
//! | What a shield absorbs | [`Absorption`] |
//! | When potions are drunk, and how many | [`HealingRules::drinking_threshold`], [`Vitals::potions_to_drink`] |
//! | Whose turn comes next in a fight | The [`referee`], and as a fast path [`TurnOrder`] |
//! | When regeneration pulses | [`RegenClock`] |
//! | Scripts, moves, targets and falls | The files of the [`referee`] |
//! | Who is in a group | `program/group.rs` |
//! | How a fight ends that the hero cannot win | The [`referee`], and as a fast path `solve/unwinnable.rs` |
//!
//! The referee also hands the fast path a plain fight among scripted steps. Property tests hold it to the same scenario
//! with a script that changes nothing.

mod blow;
mod effect;
mod evaluator;
mod fight;
mod healing_rules;
mod influence;
mod inventory;
mod limit;
mod plain_effect;
pub mod program;
pub mod referee;
mod regen;
mod resolver;
mod roll;
mod schedule;
mod single_hero;
mod stat_gains;
mod step_order;
mod trace;
mod trend;
mod vitals;

pub use blow::{Blow, Blows, default_damage};
pub use effect::{Action, Effect, EffectTarget, Stuck};
pub use fight::{Actor, Attack, Fight, TurnIntervals, TurnOrder};
pub use healing_rules::HealingRules;
pub use influence::Influence;
pub use inventory::Inventory;
pub use limit::check_limit;
pub use plain_effect::{EffectSummary, PlainEffect};
pub use regen::{LastPulse, QuietTime, RegenClock, ResolvedRegen};
pub use resolver::Resolver;
pub use roll::{Luck, Roll};
pub use schedule::{Appointment, Occurrence, Order, Schedule};
pub use single_hero::SingleHero;
pub use stat_gains::StatGains;
pub use step_order::Part;
pub use trace::{Event, Happening, Involved, Participant};
pub use trend::Trend;
pub use vitals::{Absorption, Vitals};

#[cfg(test)]
pub mod strategies;
#[cfg(test)]
mod tests;
