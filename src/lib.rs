//! x

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
mod error;
mod input;
#[cfg(feature = "cli")]
mod judge;
mod limits;
mod math;
mod model;
#[cfg(feature = "cli")]
mod render;
mod rules;
mod solve;
mod text;

pub use control::{Control, Progress};
pub use error::{Error, ErrorKind};
pub use model::{Amount, Hero, Potions, Regen, Scenario, ScenarioBuilder, Step};
pub use solve::min::{Least, Min};
pub use solve::plan::Plan;
pub use solve::run::{Outcome, Run, StepResult};
