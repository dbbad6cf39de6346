//! Adds the rules of a recipe of the cookbook to a scenario.
//!
//! A recipe is a whole scenario, and names the parts of it that make its rule. `step.1.on_hit` is a key of its first
//! step, which goes to a step or a monster that the user has chosen, and `step.1` is that whole step, which is added to
//! the others. It is the same for heroes. Any other part, such as `define`, goes to the same place.

use onehp::Error;
use serde::Deserialize;
use toml_edit::Item;

use super::lists::List;
use super::outline::as_typed;
use super::{Part, entries, find, heroes, parse, rows, setting, typed};
use crate::invalid;

#[derive(Deserialize)]
pub struct Recipe {
    text: String,
    parts: Vec<String>,
    /// The paths of those who get the keys of the recipe's hero. They may be monsters.
    heroes: Vec<Vec<Part>>,
    /// The path of the step or the monster that gets those of its step. Without one, that step is added whole.
    step: Option<Vec<Part>>,
}

/// A move with none of these is always taken, so no move after it ever is.
const CONDITIONS_OF_A_MOVE: [&str; 5] = ["needs", "when", "cooldown", "weight", "target"];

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
            let destinations = match words[..] {
                [list @ ("hero" | "step"), _] => {
                    text = if list == "hero" { heroes::as_a_list(&text)? } else { text };
                    vec![vec![list.into(), Part::Index(rows(parse(&text)?.get(list)).count())]]
                }
                ["hero", _, key] => self.heroes.iter().map(|hero| [&hero[..], &[key.into()]].concat()).collect(),
                ["step", _, key] => self.step.iter().map(|step| [&step[..], &[key.into()]].concat()).collect(),
                _ => vec![path_of(&words)],
            };
            for destination in destinations {
                text = merged(text, &destination, part)?;
            }
        }
        Ok(text)
    }
}

fn path_of(words: &[&str]) -> Vec<Part> {
    let part = |&word: &&str| word.parse::<usize>().map_or_else(|_| word.into(), |number| Part::Index(number - 1));
    words.iter().map(part).collect()
}

/// `text` with `item` at `path`. What it has there stays as far as it can: moves are added to its moves, statements to
/// its scripts, and names to its counters, vars and defines. Only a formula takes the place of a stat. What it has
/// already, as when a second monster is given the same recipe, is not added again.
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
        return rows(Some(item)).try_fold(text, |text, new_move| with_move(text, path, new_move));
    }
    let new = item.as_value().map(as_typed).unwrap_or_default();
    let is_a_script = path.last().and_then(Part::key).is_some_and(|key| key == "do" || key.starts_with("on_"));
    let value = match present.and_then(Item::as_str).filter(|_| is_a_script) {
        Some(script) if script.contains(new.trim()) => return Ok(text),
        Some(script) => format!("{}\n{new}", script.trim_end()),
        None => new,
    };
    setting::set_typed(&text, &[(path, &value)])
}

/// `text` with `new_move` in the list at `path`, at the last place where it can be taken.
fn with_move(text: String, path: &[Part], new_move: &Item) -> Result<String, Error> {
    let document = parse(&text)?;
    let moves: Vec<_> = rows(find(document.as_item(), path)).collect();
    let script_of = |one: &Item| one.get("do").and_then(Item::as_str).map(|script| script.trim().to_owned());
    if moves.iter().any(|one| script_of(one) == script_of(new_move)) {
        return Ok(text);
    }
    let is_always_taken = |one: &&Item| CONDITIONS_OF_A_MOVE.iter().all(|key| one.get(key).is_none());
    let place = moves.iter().position(is_always_taken).unwrap_or(moves.len());
    let mut text = merged(text, &[path, &[Part::Index(moves.len())]].concat(), new_move)?;
    for index in (place..moves.len()).rev() {
        text = List::at(&text, path)?.map_or_else(|| text.clone(), |list| list.swapped(index));
    }
    Ok(text)
}
