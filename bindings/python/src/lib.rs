//! `onehp._native`: the library and the command, for the Python code in `../onehp`.
//!
//! That code has the public names, the docstrings and the pickling. `_native.pyi` has the types of this module.

mod answer;
mod calculation;
mod campaign;
mod diagnostics;
mod draft;
mod sample;
mod scenario;

// The command is no part of the library, so it is compiled here as it is into the binary.
#[path = "../../../src/cli/mod.rs"]
mod cli;
#[path = "../../../src/text.rs"]
mod text;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::answer::Answer;
    #[pymodule_export]
    use crate::calculation::note_fork;
    #[pymodule_export]
    use crate::campaign::Campaign;
    #[pymodule_export]
    use crate::draft::Draft;
    #[pymodule_export]
    use crate::sample::Sample;
    #[pymodule_export]
    use crate::scenario::Scenario;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Those that a tuned table's file may not have.
    #[pyfunction]
    fn extensions_of_no_text_table() -> Vec<&'static str> {
        crate::cli::files::extensions_of_no_text_table()
    }

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::main(args))
    }
}
