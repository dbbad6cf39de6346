//! Adds the rules of a recipe of the cookbook to a scenario.
//!
//! A recipe is a whole scenario, and names the parts of it that make its rule. `step.1.on_hit` is a key of its first
//! step, which goes to a step that the user has chosen, and `step.1` is that whole step, which is added to the others.
//! It is the same for heroes. Any other part, such as `define`, goes to the same place.

use onehp::Error;
use serde::Deserialize;
use toml_edit::Item;

use super::heroes::{self, lists_heroes};
use super::outline::as_typed;
use super::{Part, entries, find, parse, rows, setting, typed};
use crate::invalid;

#[derive(Deserialize)]
pub struct Recipe {
    text: String,
    parts: Vec<String>,
    /// The index of the hero who gets the keys of the recipe's.
    hero: usize,
    /// The same for a step. Without one, the recipe's own is added whole.
    step: Option<usize>,
}

impl Recipe {
    pub fn added_to(&self, text: &str) -> Result<String, Error> {
        let recipe = parse(&heroes::as_a_list(&self.text)?)?;
        let mut parts: Vec<Vec<&str>> = self.parts.iter().map(|part| part.split('.').collect()).collect();
        if self.step.is_none() {
            parts.iter_mut().filter(|words| words[0] == "step").for_each(|words| words.truncate(2));
            parts.dedup();
        }
        let mut text = text.to_owned();
        for words in parts {
            let missing = || invalid(format!("the recipe has no {}", words.join(".")));
            let part = find(recipe.as_item(), &path_of(&words)).ok_or_else(missing)?;
            let destination = match words[..] {
                [list, _] => {
                    text = if list == "hero" { heroes::as_a_list(&text)? } else { text };
                    vec![list.into(), Part::Index(rows(parse(&text)?.get(list)).count())]
                }
                ["hero", _, key] if lists_heroes(parse(&text)?.as_table()) => {
                    vec!["hero".into(), Part::Index(self.hero), key.into()]
                }
                ["hero", _, key] => vec!["hero".into(), key.into()],
                ["step", _, key] => vec!["step".into(), Part::Index(self.step.unwrap_or_default()), key.into()],
                _ => path_of(&words),
            };
            text = merged(text, &destination, part)?;
        }
        Ok(text)
    }
}

fn path_of(words: &[&str]) -> Vec<Part> {
    let part = |&word: &&str| word.parse::<usize>().map_or_else(|_| word.into(), |number| Part::Index(number - 1));
    words.iter().map(part).collect()
}

/// `text` with `item` at `path`. What it has there stays as far as it can: moves are added to its moves, statements to
/// its scripts, and names to its counters, vars and defines. Only a formula takes the place of a stat.
fn merged(mut text: String, path: &[Part], item: &Item) -> Result<String, Error> {
    let document = parse(&text)?;
    let present = find(document.as_item(), path);
    let within = |part: Part| [path, &[part]].concat();
    if item.is_table_like() {
        // As the form stores `flasks: 3`.
        if let Some(counters) = present.and_then(Item::as_str).and_then(typed::items) {
            text = setting::set_typed(&text, &[(path, counters.to_string().trim())])?;
        }
        let document = parse(&text)?;
        let is_new = |name: &str| find(document.as_item(), &within(name.into())).is_none();
        let mut new_entries = entries(Some(item)).filter(|(name, _)| is_new(name));
        return new_entries.try_fold(text, |text, (key, inner)| merged(text, &within(key.into()), inner));
    }
    if rows(Some(item)).any(Item::is_table_like) {
        let indices = rows(present).count()..;
        return indices
            .zip(rows(Some(item)))
            .try_fold(text, |text, (index, row)| merged(text, &within(Part::Index(index)), row));
    }
    let new = item.as_value().map(as_typed).unwrap_or_default();
    let is_a_script = path.last().and_then(Part::key).is_some_and(|key| key == "do" || key.starts_with("on_"));
    let value = match present.and_then(Item::as_str).filter(|_| is_a_script) {
        Some(script) => format!("{}\n{new}", script.trim_end()),
        None => new,
    };
    setting::set_typed(&text, &[(path, &value)])
}
