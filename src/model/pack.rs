//! The value of `pack`: its size, and its form as one text.

use super::fields::Fields;
use super::items::counted_names;
use super::key::Key;
use super::raw::Raw;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::text::quoted;

const EXAMPLES: &str =
    "write \"Goblin: 2, Bugbear\", or [{ monster = \"Goblin\", count = 2 }, { hp = 27, damage = 9 }]";

/// Reads `"Goblin: 2, Bugbear"` as entries with the keys `monster` and `count`.
pub fn read_pack(raw: &Raw) -> Result<Vec<Fields>> {
    let text = raw.text("a list of monsters").map_err(|error| error.with_help(EXAMPLES))?;
    check_pack_size(if text.trim().is_empty() { 0 } else { counted_names(text).count() })?;
    let mut entries = Vec::new();

    for (name, count) in counted_names(text) {
        if name.is_empty() {
            return Err(Error::invalid("a monster of this pack has no name").with_help(EXAMPLES));
        }
        let mut entry = Fields::default();
        entry.set(Key::Monster, &name.into())?;
        if let Some(count) = count {
            entry.set(Key::Count, &count.into()).map_err(|error| error.widened().context(quoted(name)))?;
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Refuses a pack without entries, or with too many.
pub fn check_pack_size(entries: usize) -> Result<()> {
    match entries {
        0 => Err(Error::invalid("a pack needs at least one monster").with_help(EXAMPLES)),
        1..=limits::PACK_ENTRIES => Ok(()),
        _ => Err(Error::limit("this pack has more than the limit of 1e4 entries")
            .with_help("give like monsters one entry, with a `count`")),
    }
}
