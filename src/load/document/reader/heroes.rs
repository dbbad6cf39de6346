//! `[hero]`, or the entries of `[[hero]]`.

use super::Reader;
use crate::diagnostic::{Error, Holder, Result, Section};
use crate::load::document::keys::{self, HERO_GROUPS};
use crate::load::document::tree::{Entry, Item, Node};
use crate::model::{Fields, Key};

impl Reader<'_> {
    pub(super) fn read_heroes(&mut self, heroes: &Entry) -> Result<()> {
        let Item::List(entries) = &heroes.value.item else {
            let section = Section::from(Holder::Hero(0));
            self.spans.add(section.place(None), &heroes.key_span);
            self.document.draft.heroes[0] = self.read_hero(&heroes.value, &section)?;
            return Ok(());
        };
        if entries.is_empty() {
            return Err(
                self.at_value(heroes, Error::invalid("this lists no hero").with_help("start each with [[hero]]"))
            );
        }
        for (entry, node) in entries.iter().enumerate() {
            let section = Section::from(Holder::Hero(entry));
            self.spans.add(section.place(None), &node.span);
            let hero = self.read_hero(node, &section)?;
            match entry {
                0 => self.document.draft.heroes[0] = hero,
                _ => self.document.draft.heroes.push(hero),
            }
        }
        Ok(())
    }

    fn read_hero(&mut self, node: &Node, section: &Section) -> Result<Fields> {
        let mut hero = Fields::default();
        for entry in self.entries_of(node, "this")? {
            if HERO_GROUPS.contains(&&*entry.key) {
                self.read_hero_group(&mut hero, entry, section)?;
            } else {
                let key = keys::of_hero(&entry.key).map_err(|error| self.at_key(entry, error))?;
                self.read_hero_value(&mut hero, key, entry, section)?;
            }
        }
        Ok(hero)
    }

    /// Reads `regen` or `potions`.
    fn read_hero_group(&mut self, hero: &mut Fields, group: &Entry, section: &Section) -> Result<()> {
        const EXAMPLE: &str =
            "write regen = { amount = 2, every = 1 } or potions = { count = 2, heal = 40, drink_at = \"25%\" }";
        let what = format!("`{}`", group.key);
        let entries = self.entries_of(&group.value, &what).map_err(|error| error.with_help(EXAMPLE))?;
        if entries.is_empty() {
            let error = Error::invalid("this table is empty").with_help("fill it in or leave it out");
            return Err(self.at_value(group, error));
        }
        for entry in entries {
            let key = keys::of_hero_group(&group.key, &entry.key).map_err(|error| self.at_key(entry, error))?;
            self.read_hero_value(hero, key, entry, section)?;
        }
        Ok(())
    }

    fn read_hero_value(&mut self, hero: &mut Fields, key: Key, entry: &Entry, section: &Section) -> Result<()> {
        self.read_value(hero, key, entry, section)?;
        self.spans.add(key.of(section), &entry.value.span);
        Ok(())
    }
}
