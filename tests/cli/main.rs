//! Tests of the command, as a user runs it.
#![cfg(feature = "cli")]

mod check;
mod judge;
mod known;
mod report;
mod schema;
mod support;
mod sweep;
mod tables;
mod tester;
mod watch;
mod workbooks;
