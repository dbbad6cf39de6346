//! Writes a scenario as TOML.

use toml_writer::{ToTomlValue, TomlKeyBuilder, TomlStringBuilder};

use crate::model::{DefineHeader, Definition, Fields, Key, Millis, NamedItem, Scenario, Script, Value};
use crate::text::steers_terminal;

/// From this time on, seconds may have more than the 15 digits that other readers of TOML keep of a
/// decimal. Such a time is written as a string.
const LONG_TIME: Millis = 1_000_000_000_000_000;

impl Scenario {
    /// This scenario as TOML that [`from_toml`](Self::from_toml) reads back to the same answers.
    pub fn to_toml(&self) -> String {
        let mut out = String::new();
        if let Some(name) = self.name() {
            write_entry(&mut out, "name", &toml_string(name));
        }
        write_entry(&mut out, "format", "1");
        write_table(&mut out, "[vars]", |out| {
            for (name, value) in self.vars().iter() {
                write_entry(out, &toml_key(name), &value.to_string());
            }
        });
        write_table(&mut out, "[define]", |out| {
            for Definition { header, body } in self.definitions().iter() {
                write_entry(out, &toml_key(&header.to_string()), &toml_string(&body.to_string()));
            }
        });
        write_table(&mut out, "[scripts]", |out| {
            for (name, script) in self.named_scripts().iter() {
                let header = DefineHeader { name: name.into(), parameters: script.parameters().into() };
                write_entry(out, &toml_key(&header.to_string()), &toml_script(script));
            }
        });
        write_table(&mut out, "[rules]", |out| write_fields(out, "rules", self.rules()));
        for hero in self.heroes().iter() {
            write_table(&mut out, if self.is_party() { "[[hero]]" } else { "[hero]" }, |out| {
                write_fields(out, "hero", hero)
            });
        }
        write_table(&mut out, "[expect]", |out| {
            if let Some(survival) = &self.expect().survival {
                write_entry(out, "survival", &toml_string(&survival.text));
            }
            if let Some(hp) = &self.expect().hp {
                write_entry(out, "hp", &toml_string(&hp.text));
            }
        });
        for (name, monster) in self.spare_monsters() {
            let path = format!("monsters.{}", toml_key(name));
            out.extend(["\n[", &path, "]\n"]);
            write_fields(&mut out, &path, monster);
        }
        for step in self.steps() {
            out.push_str("\n[[step]]\n");
            write_fields(&mut out, "step", step);
        }
        out
    }
}

/// Writes `header` and then what `write_entries` writes, unless that is nothing.
fn write_table(out: &mut String, header: &str, write_entries: impl FnOnce(&mut String)) {
    let mut entries = String::new();
    write_entries(&mut entries);
    if !entries.is_empty() {
        out.extend(["\n", header, "\n", &entries]);
    }
}

/// Writes the keys of the table at `path`. Its moves and its pack come last, since they have headers.
fn write_fields(out: &mut String, path: &str, fields: &Fields) {
    for (key, value) in fields.iter().filter(|(_, value)| !matches!(value, Value::Tables(_))) {
        write_entry(out, key.name(), &toml_value(key, value));
    }
    for (key, tables) in [(Key::Move, fields.moves()), (Key::Pack, fields.pack())] {
        for table in tables {
            let path = format!("{path}.{}", key.name());
            out.extend(["\n[[", &path, "]]\n"]);
            write_fields(out, &path, table);
        }
    }
}

fn write_entry(out: &mut String, key: &str, value: &str) {
    out.extend([key, " = ", value, "\n"]);
}

fn toml_value(key: Key, value: &Value) -> String {
    if let Some(flag) = value.as_plain_condition(key) {
        return flag.to_string();
    }
    match value {
        Value::Flag(_) | Value::Count(_) => value.to_string(),
        Value::Time(time) if *time < LONG_TIME => value.to_string(),
        Value::Amount(amount) if amount.as_whole().is_some() => value.to_string(),
        Value::Names(names) => {
            let names: Vec<_> = names.iter().map(|name| toml_string(name)).collect();
            format!("[{}]", names.join(", "))
        }
        Value::Items(items) => {
            let items: Vec<_> = items.iter().map(toml_item).collect();
            format!("{{ {} }}", items.join(", "))
        }
        Value::Script(script) => toml_script(script),
        _ => toml_string(&value.to_string()),
    }
}

fn toml_script(script: &Script) -> String {
    if script.text().contains('\n') { toml_lines(&script.to_string()) } else { toml_string(&script.to_string()) }
}

fn toml_item(item: &NamedItem) -> String {
    let count = item.count.text().map_or_else(|| item.count.to_string(), toml_string);
    format!("{} = {count}", toml_key(&item.name))
}

/// A script of several lines, each on a line of its own. Any line end becomes a line feed.
fn toml_lines(text: &str) -> String {
    let mut string = "\"\"\"\n".to_owned();
    for c in text.replace("\r\n", "\n").replace('\r', "\n").chars() {
        match c {
            '\n' | '\t' => string.push(c),
            '"' | '\\' => string.extend(['\\', c]),
            _ => push_printable(&mut string, c),
        }
    }
    string + "\"\"\""
}

fn toml_key(name: &str) -> String {
    if TomlKeyBuilder::new(name).as_unquoted().is_some() { name.to_owned() } else { toml_string(name) }
}

/// A string that is also safe to print. TOML itself asks for fewer escapes.
fn toml_string(text: &str) -> String {
    let mut string = String::new();
    for c in TomlStringBuilder::new(text).as_basic().to_toml_value().chars() {
        push_printable(&mut string, c);
    }
    string
}

fn push_printable(string: &mut String, c: char) {
    if steers_terminal(c) {
        *string += &format!("\\u{:04X}", u32::from(c));
    } else {
        string.push(c);
    }
}
