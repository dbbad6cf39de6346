//! Links and saved work may keep a chosen sheet or encoding beside their table. It belongs in the text.

use toml_edit::Value;

use super::parse;
use super::tables::{ROLES, named_table, with_text};
use crate::work::{File, Work};

/// The text of `work`, with the choices for the tables that it names.
pub fn with_its_choices(work: &Work) -> String {
    let is_broken = parse(&work.text).is_err();
    let mut text = work.text.clone();
    for role in ROLES {
        let table = match named_table(&work.text, role) {
            Some(path) => work.table(&path),
            None if is_broken => work.tables.iter().find(|table| seems_to_name(&work.text, role, table)),
            None => None,
        };
        let Some(table) = table else { continue };
        let choices =
            [(format!("{role}_sheet"), table.sheets.get(role)), ("encoding".to_owned(), table.encoding.as_ref())];
        for (key, choice) in choices.iter().filter_map(|(key, choice)| Some((key, (*choice)?))) {
            let line = format!("{key} = {}\n", Value::from(choice));
            text = with_text(&text, &[key], choice).unwrap_or_else(|_| line.clone() + &text.replace(&line, ""));
        }
    }
    text
}

/// For a text with broken syntax.
fn seems_to_name(text: &str, role: &str, table: &File) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(&format!("{role}_file")) && line.contains(&table.name))
}
