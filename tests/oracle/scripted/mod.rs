//! Holds the solvers to a naive oracle for scenarios with scripts, moves, state and parties.
//!
//! | Modules | Job |
//! | --- | --- |
//! | `script`, `cast`, `rules` | Read a scenario. |
//! | `view`, `group` | Work out its amounts and groups in a `state`, which holds each `fighter`. |
//! | `act`, `blow`, `clock`, `turn`, `fight`, `flow` | Lead from one state to a distribution of next states. |
//! | `graph`, `solve` | List all states, and answer questions on them. |
//! | `make` | Writes seeded scenarios. |
//! | `known`, `coverage`, `party_coverage` | Test the oracle and `make`. |
//! | The others | Test the library, each a question, by way of `compare`. `party` asks each of parties. |

mod act;
mod best;
mod blow;
mod cast;
mod clock;
mod compare;
mod coverage;
mod fight;
mod fighter;
mod flow;
mod graph;
mod group;
mod known;
mod make;
mod mangled;
mod measure;
mod min;
mod parts;
mod party;
mod party_coverage;
mod plan;
mod rules;
mod run;
mod sampled;
pub mod script;
mod solve;
mod state;
mod turn;
mod view;
