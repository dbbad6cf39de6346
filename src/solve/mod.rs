//! The solvers: a scenario in, plain data out.
//!
//! | Module | Question |
//! | --- | --- |
//! | [`run`] | Does the hero survive? It uses [`fixed`] if nothing is rolled, and otherwise [`odds`]; with scripts, [`scripted`]; and where those are slow, [`sampled`]. |
//! | [`min`] | With how little? |
//! | [`plan`] | In which order? |
//! | [`best`] | How best to play? |
//! | [`trace`], [`sweep`], [`each`], [`explain`], [`check`], [`review`], [`report`] | Questions that are made of those four. |
//!
//! [`result`] holds what a run gives, and [`target`] compares that with a wanted chance of survival.

pub mod best;
pub mod cheaper;
pub mod check;
pub mod each;
pub mod explain;
pub mod fixed;
pub mod min;
pub mod odds;
pub mod plan;
pub mod report;
pub mod result;
pub mod review;
pub mod run;
pub mod sampled;
pub mod scripted;
mod shortcuts;
pub mod stream;
pub mod sweep;
pub mod target;
pub mod trace;
pub mod tune;
mod unwinnable;
