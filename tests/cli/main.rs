//! Tests of the command, as a user runs it.
#![cfg(feature = "cli")]

mod judge;
mod support;
