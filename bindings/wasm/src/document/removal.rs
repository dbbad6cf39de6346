//! Takes keys out of the text.
//!
//! In a tree, the comments above a key and after it belong to that key and would go with it. So a key that has
//! a line of its own is cut from the text instead.

use std::ops::Range;

use onehp::Error;
use toml_edit::{Document, Item};

use super::outline::HERO_GROUPS;
use super::{Part, bad_syntax, find, parse};

/// `text` without the keys at `paths`, as far as it has them.
pub fn clear(text: &str, paths: &[&[Part]]) -> Result<String, Error> {
    let document = Document::parse(text).map_err(|_| bad_syntax())?;
    let root = document.as_item();
    let mut cuts = Vec::new();
    let mut others = Vec::new();
    for path in paths.iter().filter(|path| find(root, path).is_some()).map(|path| with_emptied_group(root, path)) {
        match own_lines(text, root, path) {
            Some(lines) => cuts.push(lines),
            None => others.push(path),
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    cuts.dedup();
    let mut kept = String::new();
    let mut start = 0;
    for cut in cuts {
        kept.push_str(&text[start..cut.start.max(start)]);
        start = start.max(cut.end);
    }
    kept.push_str(&text[start..]);
    if others.is_empty() { Ok(kept) } else { remove_from_tree(&kept, &others) }
}

/// A scenario may not have `potions = {}`, so the last key of such a group takes the group with it.
fn with_emptied_group<'a>(root: &Item, path: &'a [Part]) -> &'a [Part] {
    let [_, Part::Key(group), _] = path else { return path };
    let members = find(root, &path[..2]).and_then(Item::as_table_like).map(|members| members.len());
    let is_dotted = find(root, &path[..2]).and_then(Item::as_table_like).is_some_and(|members| members.is_dotted());
    if HERO_GROUPS.contains(&group.as_str()) && members == Some(1) && !is_dotted { &path[..2] } else { path }
}

/// From the start of the key's line to the end of its value, or to the comment or the line that follows that.
/// `None` if it shares its line with other keys, or has a header.
fn own_lines(text: &str, root: &Item, path: &[Part]) -> Option<Range<usize>> {
    let owner = find(root, path.split_last()?.1)?;
    let value = find(root, path)?.as_value().filter(|_| owner.is_table())?.span()?;
    let start = text[..value.start].rfind('\n').map_or(0, |line_end| line_end + 1);
    let rest = text[value.end..].trim_start_matches([' ', '\t', '\r']);
    let rest = rest.strip_prefix('\n').unwrap_or(rest);
    Some(start..text.len() - rest.len())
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
        super::edit::tidy(owner);
    }
    Ok(document.to_string())
}
