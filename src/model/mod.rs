//! Scenarios, valid by construction.
//!
//! A scenario is its heroes, a list of steps, some vars, defines and scripts, and a `[rules]` table. Each hero and step and the
//! rules are all [`Fields`]: a value for each of some [`Key`]s. They are checked in two stages:
//!
//! 1. A reader or the builder hands each [`Raw`] value to [`Fields::set`], which checks it alone
//!    against the table of keys and makes it a [`Value`]. The fields are gathered in a [`Draft`].
//! 2. [`Draft::into_scenario`] checks the values against each other, and gives a [`Scenario`].
//!
//! Either stage may refuse with an error, or accept with a *notice* that says how something was read. The second also
//! refuses [`slips`]. All name a step and a key, which a [`Locator`] turns into a line or a cell.
//!
//! An [`Amount`] stays a syntax tree until an [`Evaluation`] works it out. Most wait for the rules, which
//! know the hero's stats at each step. So does a [`Script`], which is statements around amounts. A move and an
//! entry of a pack are [`Fields`] too, inside the value of a key.

mod affects;
mod amount;
mod builder;
mod checks;
mod conflict;
mod counters;
mod derived;
mod draft;
mod expect;
mod fields;
mod final_amount;
mod group_cells;
mod heroes;
mod items;
mod key;
mod key_set;
mod kind;
mod known_values;
mod locator;
mod map;
mod monsters;
mod owner;
mod pack;
mod parameter;
mod party_rules;
mod proofreading;
mod raw;
mod readings;
mod scenario;
mod script;
mod sections;
mod settler;
mod share;
mod slips;
mod steps;
mod summons;
mod time;
mod value;
mod vars;

pub(crate) use affects::Affects;
pub use amount::Amount;
pub(crate) use amount::{
    AmountForm, Cases, Comparison, Define, DefineHeader, Definition, Definitions, DiceTerm, Evaluation, Expr, Faces,
    Filter, FormulaStats, Gives, Group, GroupBase, Mixture, Name, Outcomes, PickEntry, Property, RolledDice, Side,
    Stat, State, StateName, Weight, Who, is_name,
};
pub use builder::{Hero, Move, Potions, Regen, ScenarioBuilder, Step};
pub(crate) use counters::{Counters, Intrinsic};
pub use draft::Draft;
pub(crate) use draft::{Slips, SourceColumn};
pub(crate) use expect::{Expect, ExpectedRange};
pub(crate) use fields::Fields;
pub(crate) use group_cells::{CellSource, GroupCells, TextForm};
pub(crate) use items::NamedItem;
pub(crate) use key::Use;
pub(crate) use key::{CountForm, Key, KeyScope, Kind};
pub(crate) use known_values::KnownValues;
pub(crate) use locator::Locator;
pub(crate) use map::{Map, MapCell, Position};
pub(crate) use monsters::Inheritances;
pub(crate) use owner::Owner;
pub(crate) use pack::check_pack_size;
pub(crate) use parameter::Parameter;
pub(crate) use party_rules::PartyRules;
pub(crate) use proofreading::{Proofs, RowTexts};
pub(crate) use raw::Raw;
pub use scenario::Scenario;
pub(crate) use script::{Assignment, NamedScripts, Script, ScriptAmount, Statement, TimeUnit};
pub(crate) use sections::Sections;
pub(crate) use share::{share, to_percent};
pub(crate) use steps::{ItemCount, Links};
pub(crate) use time::{Millis, clock, parse_time, seconds};
pub(crate) use value::{Value, not_a_list_of_moves, read_amount};

#[cfg(test)]
mod tests;
