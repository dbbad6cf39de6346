//! The library through its public API, as a front end uses it.

mod answers;
mod best;
mod campaign;
#[cfg(all(feature = "tables", feature = "report"))]
mod front_end;
mod load;
mod min;
mod party;
mod report;
mod script_errors;
mod script_files;
