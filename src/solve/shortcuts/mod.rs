//! When `min` and `plan` may take a shortcut, and why each one holds.
//!
//! A shortcut that is taken where it does not hold gives a false proof. So the searches decide
//! nothing of the kind themselves. They ask [`MinShortcuts`] or [`PlanShortcuts`], whose methods are
//! the questions, each with its reason.
//!
//! The answers rest on what the table of keys says each key [affects](crate::model::Affects). If a
//! scenario has a key of unknown influence, or is not plain, neither type can be made, so there is nothing
//! to ask: `min` tries every value in turn, and `plan` every order. A route with scripts has the few
//! [`ScriptShortcuts`], which go by what its scripts read and by a survey of its steps. Of those, one that uses
//! the [rules of parties](crate::model::PartyRules) keeps only that a fall is final, if it is.

mod min;
mod plan;
mod role;
mod scripts;
mod sorting;
mod step_parts;
#[cfg(test)]
mod tests;

pub use min::MinShortcuts;
pub use plan::{HpDominance, PlanShortcuts};
pub use role::{StepProfile, StepRole};
pub use scripts::{ScriptShortcuts, SurveyedStep};
pub use sorting::{Placement, SortableStep, are_small, blows_and_heals_are_small, final_hp_is_a_sum};
