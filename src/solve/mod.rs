//! The solvers: a scenario in, an answer as plain data out.

#[cfg(feature = "cli")]
pub mod cheaper;
#[cfg(feature = "cli")]
pub mod check;
#[cfg(feature = "cli")]
pub mod each;
#[cfg(feature = "cli")]
pub mod explain;
pub mod min;
pub mod odds;
pub mod plan;
#[cfg(feature = "cli")]
pub mod report;
#[cfg(feature = "cli")]
pub mod review;
pub mod run;
#[cfg(feature = "cli")]
pub mod stream;
#[cfg(feature = "cli")]
pub mod sweep;
pub mod target;
