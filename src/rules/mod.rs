//! The rules of the game, each written once.
//!
//! Stats never depend on rolls: they follow from which steps are done. So a [`Lowerer`] turns a
//! step, against those stats, into an [`Effect`] of plain numbers and distributions, and a
//! [`Script`] yields the effects in order. What varies with chance is only [`Vitals`], on which a
//! [`Walker`] plays effects one possible run at a time.

mod blow;
mod clock;
mod effect;
mod eval;
mod fight;
mod influence;
mod lower;
mod outcomes;
mod purse;
mod reductions;
mod roll;
mod script;
mod trace;
mod trend;
mod vitals;
mod walker;

pub use blow::{Blow, default_damage};
pub use clock::{Clock, Regen};
pub use effect::{Action, Body, Effect, Kit, Stuck};
pub use fight::{Attack, Fight, Pace};
pub use influence::Influence;
pub use lower::{Lowerer, Stats};
pub use purse::Purse;
pub use roll::{Luck, Roll};
pub use script::{Cue, Order, Script};
pub use trace::{Event, Happening};
pub use trend::Trend;
pub use vitals::Vitals;
pub use walker::Walker;
