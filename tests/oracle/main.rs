//! Holds the solvers to a naive oracle that shares no code with them.
//!
//! The oracle (`amount`, `dice`, `sheet`, `game`, `play`, `orders`, `tiles`) reads a scenario's JSON by itself and follows every
//! blow and pulse. `make` and `large` write seeded scenarios, and `harness` shrinks one that fails.
//! `scripted` does the same for scenarios with scripts, moves and state.
//! `PROPTEST_CASES=25600 cargo test --test oracle` tries a hundred times as many as usual.

mod amount;
mod dice;
mod game;
mod harness;
mod language;
mod large;
mod make;
mod maps;
mod max;
mod mend;
mod min;
mod orders;
mod plan;
mod play;
mod run;
mod sampled;
mod schedules;
mod scripted;
mod sheet;
mod tiles;
mod weight;
