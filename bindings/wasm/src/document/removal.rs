//! Takes keys out of the text.
//!
//! A key with a comment above it or beside it becomes a comment itself. So that comment is neither lost, nor taken to
//! be about the next key.

use std::ops::Range;

use onehp::Error;
use toml_edit::{Document, Item, Value};

use super::lines::{Change, changed, closing_comments, line_start, next_line, past_comma, rest_of_line};
use super::outline::HERO_GROUPS;
use super::sections::{for_each_table, header_of, tables_of};
use super::{Part, bad_syntax, find, parse};

/// `text` without the keys at `paths`, as far as it has them.
pub fn clear(text: &str, paths: &[impl AsRef<[Part]>]) -> Result<String, Error> {
    let document = Document::parse(text).map_err(|_| bad_syntax())?;
    let root = document.as_item();
    let mut lines = Vec::new();
    let mut sharing_a_line = Vec::new();
    for path in paths.iter().map(AsRef::as_ref).filter(|path| find(root, path).is_some()) {
        let path = with_emptied_group(root, path);
        match own_lines(text, root, path) {
            Some(own) => lines.extend(own),
            None => sharing_a_line.push(path),
        }
    }
    let kept = changed(text, lines.into_iter().map(|lines| removal_of(text, lines)).collect());
    if sharing_a_line.is_empty() { Ok(kept) } else { remove_from_tree(&kept, &sharing_a_line) }
}

/// A scenario may not have `potions = {}`, so the last key of such a group takes the group with it.
fn with_emptied_group<'a>(root: &Item, path: &'a [Part]) -> &'a [Part] {
    let [.., Part::Key(group), _] = path else { return path };
    let of_the_group = &path[..path.len() - 1];
    let members = find(root, of_the_group).and_then(Item::as_table_like).map(|members| members.len());
    let is_a_group = path[0].key() == Some("hero") && HERO_GROUPS.contains(&group.as_str());
    if is_a_group && members == Some(1) { of_the_group } else { path }
}

/// The lines of one key or header.
struct Lines {
    range: Range<usize>,
    has_comment: bool,
}

/// Those of the key at `path`, and of all that is under it. `None` if it shares its line with other keys.
fn own_lines(text: &str, root: &Item, path: &[Part]) -> Option<Vec<Lines>> {
    let item = find(root, path)?;
    if let Some(value) = item.as_value() {
        let span = value.span()?;
        let is_inline = !find(root, path.split_last()?.1)?.is_table();
        let comes_after_others = || text[line_start(text, span.start)..span.start].contains(['{', ',']);
        return if is_inline && comes_after_others() { None } else { Some(vec![lines_of_value(text, value)?]) };
    }
    let mut lines = Vec::new();
    for table in tables_of(item) {
        for_each_table(table, &mut |table| {
            lines.extend(header_of(table).map(|header| {
                let range = line_start(text, header)..next_line(text, header);
                Lines { has_comment: text[range.clone()].contains('#'), range }
            }));
            lines.extend(table.iter().filter_map(|(_, item)| lines_of_value(text, item.as_value()?)));
        });
    }
    Some(lines)
}

/// `None` if more than a comment follows it.
fn lines_of_value(text: &str, value: &Value) -> Option<Lines> {
    let span = value.span()?;
    let beside = rest_of_line(text, past_comma(text, span.end).unwrap_or(span.end))?;
    let has_comment_within = !value.is_str() && text[span.clone()].contains('#');
    let has_comment = has_comment_within || text[beside].contains('#');
    Some(Lines { range: line_start(text, span.start)..next_line(text, span.end), has_comment })
}

fn removal_of(text: &str, Lines { range, has_comment }: Lines) -> Change {
    let above = closing_comments(&text[..range.start]);
    // What a file starts with is about all of it.
    let has_comment_above = above > 0 && above < range.start;
    let kept_lines = text[range.clone()].lines().filter(|_| has_comment || has_comment_above);
    (range, kept_lines.map(|line| format!("# {}\n", line.trim_start())).collect())
}

fn remove_from_tree(text: &str, paths: &[&[Part]]) -> Result<String, Error> {
    let mut document = parse(text)?;
    for path in paths {
        let Some((Part::Key(key), owner)) = path.split_last() else { continue };
        if find(document.as_item(), path).is_none() {
            continue;
        }
        let owner = owner.iter().try_fold(document.as_item_mut(), |item, part| match part {
            Part::Index(index) => item.get_mut(*index),
            Part::Key(key) => item.get_mut(key.as_str()),
        });
        let Some(owner) = owner else { continue };
        owner.as_table_like_mut().and_then(|table| table.remove(key));
        super::setting::tidy(owner);
    }
    Ok(document.to_string())
}
