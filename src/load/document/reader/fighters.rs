//! The values of a hero, a step or a monster, and the tables nested in them: moves and the entries of a pack.

use super::Reader;
use crate::diagnostic::{Error, Holder, Result, Section};
use crate::load::document::keys;
use crate::load::document::tree::{Entry, Item, Node};
use crate::model::{Fields, Key, KeyScope, Value, check_pack_size, not_a_list_of_moves};
use crate::text::quoted;

impl Reader<'_> {
    /// Reads `[monsters]`.
    pub(super) fn read_monsters(&mut self, monsters: &Node) -> Result<()> {
        const EXAMPLE: &str = "start each monster with its name, as in [monsters.Goblin]";
        for entry in self.entries_of(monsters, "`monsters`").map_err(|error| error.with_help(EXAMPLE))? {
            let name = entry.key.trim();
            if self.document.draft.monsters.contains_key(name) {
                return Err(self.repeated_key(name, &entry.key_span));
            }
            if !matches!(entry.value.item, Item::Table(_)) {
                let error = Error::invalid(format!("{} must be a table of a monster's keys", quoted(name)));
                return Err(self.at_key(entry, error.with_help(EXAMPLE)));
            }
            let monster = self.read_section(&entry.value, KeyScope::Monster, &Holder::Monster(name.into()).into())?;
            self.document.draft.monsters.insert(name.into(), monster);
        }
        Ok(())
    }

    /// Reads a table of the keys of `scope`, and notes where each stands.
    pub(super) fn read_section(&mut self, node: &Node, scope: KeyScope, section: &Section) -> Result<Fields> {
        self.spans.add(section.place(None), &node.span);
        let mut fields = Fields::default();
        for entry in self.entries_of(node, keys::owner_of(scope))? {
            let key = keys::of(scope, &entry.key).map_err(|error| self.at_key(entry, error))?;
            self.read_value(&mut fields, key, entry, section)?;
            self.spans.add(key.of(section), &entry.value.span);
        }
        Ok(fields)
    }

    /// Makes the value of `entry` that of `key` in `fields`, which stand in `section`.
    pub(super) fn read_value(&mut self, fields: &mut Fields, key: Key, entry: &Entry, section: &Section) -> Result<()> {
        let checked = match (key, &entry.value.item, &section.holder) {
            (Key::Move, Item::List(moves), _) => return self.read_moves(fields, moves, section),
            (Key::Move, _, _) => Err(not_a_list_of_moves()),
            (Key::Pack, Item::List(entries), Holder::Step(step)) => match check_pack_size(entries.len()) {
                Ok(()) => return self.read_pack(fields, entries, *step),
                Err(error) => Err(error),
            },
            _ => entry.value.to_raw().and_then(|raw| self.known_values.set(fields, key, &raw)),
        };
        checked.or_else(|error| {
            let error = self.at_value(entry, error.at(key.of(section)));
            self.document.draft.refuse_value(error)
        })
    }

    fn read_moves(&mut self, fighter: &mut Fields, nodes: &[Node], section: &Section) -> Result<()> {
        let mut moves = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            moves.push(self.read_section(node, KeyScope::Move, &section.of_move(index))?);
        }
        fighter.set_moves(moves);
        Ok(())
    }

    fn read_pack(&mut self, step: &mut Fields, nodes: &[Node], step_index: usize) -> Result<()> {
        let mut entries = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            if let Item::Text(_) = node.item {
                let error = Error::invalid("an entry of a pack must be a table of keys and values")
                    .with_help("write { monster = \"Goblin\" }, or the whole pack as one text: \"Goblin: 2, Bugbear\"");
                return Err(self.source.error_at(&node.span, error));
            }
            entries.push(self.read_section(node, KeyScope::PackEntry, &Holder::PackEntry(step_index, index).into())?);
        }
        step.put(Key::Pack, Value::Tables(entries.into()));
        Ok(())
    }
}
