//! Holds the solvers to a naive oracle for scenarios with scripts, moves and state.
//!
//! | Modules | Job |
//! | --- | --- |
//! | `script`, `cast`, `rules` | Read a scenario, and work out its amounts in a `state`. |
//! | `act`, `clock`, `fight`, `flow` | Lead from one state to a distribution of next states. |
//! | `graph`, `solve` | List all states, and answer questions on them. |
//! | `make` | Writes seeded scenarios. |
//! | `known`, `coverage` | Test the oracle and `make`. |
//! | The others | Test the library, each a question, by way of `compare`. |

mod act;
mod best;
mod cast;
mod clock;
mod compare;
mod coverage;
mod fight;
mod flow;
mod graph;
mod known;
mod make;
mod measure;
mod min;
mod plan;
mod rules;
mod run;
mod sampled;
pub mod script;
mod solve;
mod state;
