//! Errors and notices as the exceptions and warnings of `onehp._errors`.

use onehp::{Diagnostic, Error, Naming};
use pyo3::prelude::*;
use serde_json::json;

/// Calls a setting by its keyword or its method.
pub const KEYWORDS: Naming = Naming::new(|setting| match setting {
    "column" => "`columns`".to_owned(),
    "csv" => "`to_csv()`".to_owned(),
    _ => format!("`{setting}`"),
});

pub fn exception(py: Python<'_>, error: Error) -> PyErr {
    let error = error.named(KEYWORDS);
    let arguments = (error.to_string(), json!(error).to_string());
    let made = py.import("onehp._errors").and_then(|errors| errors.call_method1("error_of", arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// The text of each notice, and its JSON.
pub fn notices(diagnostics: &[Diagnostic]) -> Vec<(String, String)> {
    let named = diagnostics.iter().map(|notice| notice.clone().named(KEYWORDS));
    named.map(|notice| (notice.summary(), json!(notice).to_string())).collect()
}
