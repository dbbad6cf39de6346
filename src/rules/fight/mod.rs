//! A fight: who takes part, and who strikes when.
//!
//! [`Fight`] describes the two sides, and [`TurnOrder`] is the one statement of whose turn comes
//! next. To follow it costs time for every turn, so `fast_paths` works out the same turns by
//! arithmetic where the hero's blows are known beforehand. Property tests hold the two together.

mod fast_paths;
mod intervals;
mod sides;
mod turn_order;

pub use fast_paths::MonsterTurns;
pub use intervals::TurnIntervals;
pub use sides::{Attack, Fight};
pub use turn_order::{Actor, TurnOrder};
