//! Tests of the command, as a user runs it.
#![cfg(feature = "cli")]

mod amounts;
mod best;
mod best_report;
mod check;
mod columns;
mod computed_keys;
mod cookbook;
mod defaults;
mod docs;
mod encounters;
mod errors;
mod judge;
mod known;
mod maps;
mod min;
mod outputs;
mod parties;
mod party_questions;
mod party_screens;
mod plan;
mod report;
mod run;
mod sampled;
mod schema;
mod scripted_limits;
mod scripted_questions;
mod scripted_runs;
mod show;
mod slips;
mod support;
mod sweep;
mod tables;
mod tester;
mod watch;
mod workbooks;
