//! Lists of names with counts: the items that a step takes or gives, and what counters start at.

use std::collections::HashSet;

use super::amount::Amount;
use super::key::Key;
use super::raw::Raw;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::text::quoted;

/// So many of an item, as the scenario names it. The hero's items are its counters.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedItem {
    pub name: Box<str>,
    /// It does not roll.
    pub count: Amount,
}

/// Reads `{ gold = 20 }` or `"gold: 20, yellow key"` as the value of `key`.
pub fn read_items(key: Key, raw: &Raw) -> Result<Vec<NamedItem>> {
    let items: Vec<_> = match raw {
        Raw::Map(entries) => entries.iter().map(|(name, count)| read_item(name, count)).collect::<Result<_>>()?,
        _ => {
            let text = raw.text("items, such as { gold = 20 } or \"gold: 20, yellow key\"")?;
            counted_names(text).map(|(name, count)| parse_item(name, count)).collect::<Result<_>>()?
        }
    };
    let mut seen = HashSet::new();
    for NamedItem { name, .. } in &items {
        if !seen.insert(name) {
            let error = Error::invalid(format!("{} is named twice", quoted(name)));
            return Err(error.with_help("name each item once, with its count"));
        }
    }
    fit_counts(key, items, Ok)
}

/// Holds each count to `key`, after `prepare` has had it.
pub fn fit_counts(
    key: Key,
    mut items: Vec<NamedItem>,
    prepare: impl Fn(Amount) -> Result<Amount>,
) -> Result<Vec<NamedItem>> {
    for item in items.iter_mut().filter(|item| item.count.as_whole().is_none()) {
        let fitted = prepare(item.count.clone()).and_then(|count| count.fit(key));
        item.count = fitted.map_err(|error| error.widened().context(quoted(&item.name)))?;
    }
    Ok(items)
}

/// The names in `gold: max(1, level), yellow key`, each with its count if it has one. Only in a count do
/// brackets hide a comma.
pub fn counted_names(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let mut in_count = false;
    let mut depth = 0_usize;
    let ends_entry = move |character| {
        match character {
            ':' => in_count = true,
            '(' if in_count => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => in_count = false,
            _ => {}
        }
        character == ',' && depth == 0
    };
    text.split(ends_entry).map(|entry| match entry.split_once(':') {
        Some((name, count)) => (name.trim(), Some(count)),
        None => (entry.trim(), None),
    })
}

fn parse_item(name: &str, count: Option<&str>) -> Result<NamedItem> {
    // `gold: 2,000` must not pass as 2 gold and an item called "000".
    if Rational::parse(name).is_some() {
        return Err(Error::invalid(format!("{} is a number, not the name of an item", quoted(name)))
            .with_help("write items as \"gold: 2000, yellow key\", without separators in numbers"));
    }
    read_item(name, &count.unwrap_or("1").into())
}

fn read_item(name: &str, count: &Raw) -> Result<NamedItem> {
    let name = name.trim();
    if name.is_empty() {
        return Err(Error::invalid("an item needs a name"));
    }
    let count = read_count(count).map_err(|error| error.context(quoted(name)))?;
    Ok(NamedItem { name: name.into(), count })
}

fn read_count(raw: &Raw) -> Result<Amount> {
    match raw {
        Raw::Text(text) if Rational::parse(text.trim()).is_none() => {
            let amount: Amount = text.parse()?;
            // A plain number is held to the range however it is spelled, as in `(-1)`.
            if amount.as_whole().is_some() { read_count(&amount.to_string().as_str().into()) } else { Ok(amount) }
        }
        _ => raw.count(0).map(Amount::from),
    }
}
