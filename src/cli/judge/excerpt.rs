//! Shows a part of a long text, such as an input or what a program or a compiler printed.

use crate::text::{printable, shortened};
use onehp::Language;
use onehp::catalogue::phrase;

/// An input with more lines goes to a file, and of longer output only a part is shown.
const MAX_LINES: usize = 30;
/// The lines shown at an end of something longer.
const EXCERPT_LINES: usize = 8;
const MAX_COLUMNS: usize = 200;

/// Whether an input is too large for the screen.
pub fn is_large(input: &str) -> bool {
    input.lines().count() > MAX_LINES || input.lines().any(|line| line.len() > MAX_COLUMNS)
}

/// Which lines of a long text are shown.
#[derive(Clone, Copy)]
pub enum Keep {
    Start,
    StartAndEnd,
}

/// The lines of anyone's `text`, safe to show on a terminal.
pub fn excerpt(text: &str, keep: Keep, language: Language) -> String {
    let text = text.trim_end();
    let count = text.lines().count();
    let hidden = match keep {
        _ if count <= MAX_LINES => 0..0,
        Keep::Start => EXCERPT_LINES..count,
        Keep::StartAndEnd => EXCERPT_LINES..count - EXCERPT_LINES,
    };
    let mut shown = String::new();
    for (index, line) in text.lines().enumerate() {
        if !hidden.contains(&index) {
            shown += &printable(&shortened(line, MAX_COLUMNS).replace('\t', "    "));
            shown.push('\n');
        } else if index == hidden.start {
            shown += &phrase!("more-lines", count = hidden.len()).text(language);
            shown.push('\n');
        }
    }
    shown
}
