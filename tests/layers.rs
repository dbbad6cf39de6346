//! The layers of docs/architecture.md, checked on the source.

use std::fs;
use std::path::{Path, PathBuf};

/// The library's modules. Each may import only those before it.
const LAYERS: [&str; 16] = [
    "text",
    "spelling",
    "spreadsheet",
    "limits",
    "catalogue",
    "diagnostic",
    "control",
    "parallel",
    "math",
    "model",
    "rules",
    "solve",
    "load",
    "answer",
    "render",
    "judge",
];

/// The layers that are the same in every build and in every front end.
const ENGINE: [&str; 4] = ["math", "model", "rules", "solve"];

/// One line of the library's source.
struct Line {
    file: PathBuf,
    text: String,
}

impl Line {
    fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with("//")
    }
}

/// The lines of a layer, without its tests.
fn lines_of(layer: &str) -> Vec<Line> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
    let mut waiting = vec![if folder.is_dir() { folder } else { folder.with_extension("rs") }];
    let mut lines = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        }
        if path.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&path).unwrap();
            let (before_tests, _) = source.split_once("#[cfg(test)]\nmod tests {").unwrap_or((&source, ""));
            lines.extend(before_tests.lines().map(|text| Line { file: path.clone(), text: text.to_owned() }));
        }
    }
    assert!(!lines.is_empty(), "{layer} has no source");
    lines
}

/// The names that follow `crate::` in a line: one, or several in braces.
fn imports(text: &str) -> Vec<&str> {
    let first_word = |path| str::trim_start(path).split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let mut names = Vec::new();
    for path in text.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(list) => names.extend(list.split(',').filter_map(first_word)),
            None => names.extend(first_word(path)),
        }
    }
    names
}

#[test]
fn a_layer_imports_only_earlier_ones() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for line in lines_of(layer).iter().filter(|line| !line.is_comment()) {
            for name in imports(&line.text) {
                assert!(LAYERS[..=index].contains(&name), "{}: {}", line.file.display(), line.text);
            }
        }
    }
}

#[test]
fn the_engine_has_no_features_or_threads() {
    for line in ENGINE.into_iter().flat_map(lines_of) {
        for word in ["feature =", "rayon", "std::thread"] {
            assert!(!line.text.contains(word), "{}: {}", line.file.display(), line.text);
        }
    }
}

#[test]
fn the_library_has_no_files_clock_or_flags() {
    for line in LAYERS.into_iter().flat_map(lines_of) {
        let names_a_flag = line.text.split("--").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
        let reaches_outside =
            ["std::fs", "Instant", "SystemTime", "std::process"].iter().any(|word| line.text.contains(word));
        assert!(!names_a_flag && (line.is_comment() || !reaches_outside), "{}: {}", line.file.display(), line.text);
    }
}
