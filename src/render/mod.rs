//! Answers as text and as HTML. Nothing here calculates a rule.
//!
//! Each module implements [`Answer`](crate::answer::Answer) for one answer. They share [`words`], which
//! puts chances and steps into plain English, and [`table`], which aligns columns. Whatever a user wrote
//! goes through [`printable`](crate::text::printable) before it is shown.

mod apart;
mod best;
mod campaign;
mod check;
mod combat_log;
mod each;
mod explain;
mod histogram;
mod margins;
mod max;
mod min;
mod party;
mod plan;
mod report;
pub mod run;
mod shown;
mod story;
mod sweep;
pub mod table;
mod trace;
mod verdict;
mod visits;
mod voice;
pub mod words;
