//! Lines and comments of a text, for the edits that move or cut whole lines.

use std::ops::Range;

use toml_edit::Document;

/// Some bytes of a text, and what takes their place.
pub type Change = (Range<usize>, String);

/// `text` with all `changes`. Where two overlap, the later starts where the earlier ends.
pub fn changed(text: &str, mut changes: Vec<Change>) -> String {
    changes.sort_by_key(|(range, _)| (range.start, range.end));
    changes.dedup();
    let mut result = String::new();
    let mut position = 0;
    for (range, replacement) in changes {
        result.push_str(&text[position..range.start.max(position)]);
        result.push_str(&replacement);
        position = position.max(range.end);
    }
    result + &text[position..]
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |line_end| line_end + 1)
}

/// The start of the line after that of `offset`.
pub fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |line_end| offset + line_end + 1)
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// Whether `line` is a key that was turned into a comment, as in `# damage = 3`.
pub fn is_commented_key(line: &str) -> bool {
    let content = line.trim().strip_prefix('#').unwrap_or_default();
    content.contains('=') && Document::parse(content).is_ok()
}

/// The bytes of the comment lines with which `lines` end.
pub fn closing_comments(lines: &str) -> usize {
    let is_about_what_follows = |line: &&str| is_comment(line) && !is_commented_key(line);
    lines.split_inclusive('\n').rev().take_while(is_about_what_follows).map(str::len).sum()
}

/// Where the comma after a value that ends at `offset` ends, if one follows it on its line.
pub fn past_comma(text: &str, offset: usize) -> Option<usize> {
    let rest = text[offset..].trim_start_matches([' ', '\t']).strip_prefix(',')?;
    Some(text.len() - rest.len())
}

/// What is left of the line at `offset`, unless that is more than a comment.
pub fn rest_of_line(text: &str, offset: usize) -> Option<Range<usize>> {
    let rest = text[offset..].trim_start_matches([' ', '\t']);
    let ends_the_line = rest.is_empty() || rest.starts_with(['#', '\r', '\n']);
    ends_the_line.then(|| offset..offset + text[offset..].lines().next().unwrap_or_default().len())
}
