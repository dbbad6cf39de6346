//! Tells what kind of file some bytes are: by the extension, or else by the content.

use std::path::Path;

use encoding_rs::UTF_8;

use crate::spelling::nearest;

/// The extensions of files that are tables whatever they hold.
pub const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"];

/// How xlsx and ods files start.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How xls files start, and also xlsx files that have a password.
pub(super) const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Enough bytes to hold the first lines of a file.
const PREVIEW_BYTES: usize = 1 << 14;
/// Lines among which TOML must show itself. It need not be the first, which may be the very slip to report.
const PREVIEW_LINES: usize = 20;

/// The names that may stand in the `[brackets]` of a scenario file.
const TOML_TABLES: [&str; 8] = ["hero", "step", "vars", "define", "rules", "expect", "columns", "where"];

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Scenario(Syntax),
    Table,
}

/// The syntax of a scenario file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Toml,
    Json,
}

impl FileKind {
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if is_workbook(bytes) || TABLE_EXTENSIONS.contains(&extension.as_str()) {
            return Self::Table;
        }
        let (preview, ..) = UTF_8.decode(&bytes[..bytes.len().min(PREVIEW_BYTES)]);
        if is_json_list(&preview) {
            return Self::Table;
        }
        let lines = preview.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines: Vec<&str> = lines.take(PREVIEW_LINES).collect();
        if extension == "json" || lines.first().is_some_and(|line| line.starts_with('{')) {
            Self::Scenario(Syntax::Json)
        } else if extension == "toml" || lines.is_empty() || lines.iter().any(|line| is_toml(line)) {
            Self::Scenario(Syntax::Toml)
        } else {
            Self::Table
        }
    }
}

/// Whether `bytes` are an xlsx, xls or ods file, as opposed to text.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_FILE_SIGNATURE)
}

/// Whether `text` starts as a JSON list of objects does.
pub(super) fn is_json_list(text: &str) -> bool {
    let first = text.trim_start().strip_prefix('[').unwrap_or_default().trim_start();
    first.starts_with('{') || first.starts_with("null")
}

fn is_toml(line: &str) -> bool {
    opens_toml_table(line) || sets_toml_key(line)
}

/// Whether `line` opens one of a scenario's tables, even misspelt.
fn opens_toml_table(line: &str) -> bool {
    let Some(inside) = line.strip_prefix('[') else { return false };
    let name = inside.trim_start_matches('[').split([']', '.']).next().unwrap_or_default();
    nearest(name.trim(), TOML_TABLES).is_some()
}

fn sets_toml_key(line: &str) -> bool {
    let Some((key, _)) = line.split_once('=') else { return false };
    let key = key.trim();
    // A CSV file may start with `sep=;`.
    let declares_separator = key.trim_start_matches('"').eq_ignore_ascii_case("sep");
    !key.is_empty() && !declares_separator && key.chars().all(|c| c.is_alphanumeric() || "_.-\"'".contains(c))
}
