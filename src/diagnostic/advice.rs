//! Advice that many messages give, worded both for a caller who passes arguments and for a form.

use super::{Message, Setting};
use crate::text::quoted;

/// Read the column under `header` as `key`.
pub fn read_as(key: &str, header: &str) -> Message {
    let in_a_form = Message::from("set ") + Setting::Column + format!(" of {} to `{key}`", quoted(header));
    (Message::from("pass ") + column_argument(key, header)).or_in_a_form(in_a_form)
}

/// What a caller passes for that.
pub fn column_argument(key: &str, header: &str) -> Message {
    let header = if header.chars().all(char::is_alphanumeric) { header.to_owned() } else { quoted(header) };
    Setting::Column + format!(" {key}={header}")
}

/// Do not read the column under `header`, which would give `key`.
pub fn leave_out(key: &str, header: &str) -> Message {
    let in_a_form = Message::from("set ") + Setting::Column + format!(" of {} to “Not used”", quoted(header));
    (Message::from("pass ") + Setting::Column + format!(" {key}=")).or_in_a_form(in_a_form)
}

/// Make `key` of some cells, by a `template`.
pub fn use_template(key: &str, template: &str) -> Message {
    let in_a_form = format!("write {key} = \"{template}\" under [columns] in the text");
    (Message::from("pass ") + Setting::Column + format!(" {key}=\"{template}\"")).or_in_a_form(in_a_form)
}

/// Say which column holds `key`. `example` stands for its header.
pub fn name_a_column(key: &str, example: &str) -> Message {
    let usual =
        Message::from("name its column as in ") + Setting::Column + format!(" {key}={example}, or under [columns]");
    usual.or_in_a_form(Message::from("set ") + Setting::Column + format!(" of its column to `{key}`"))
}

/// Say what each column of a table holds.
pub fn name_the_columns() -> Message {
    let usual = Message::from("name the columns as in ") + Setting::Column + " hp=Vitality, or under [columns]";
    usual.or_in_a_form(Message::from("say under ") + Setting::Column + " what each column holds")
}

/// Raise the limit on states. A form has no such setting.
pub fn raise_the_limit(note: &str) -> Message {
    (Message::from("raise ") + Setting::MaxStates + note).or_in_a_form("make the scenario smaller")
}

/// Find the least value with which some order survives.
pub fn least_in_any_order() -> Message {
    let in_a_form = Message::from("The least value ") + Setting::AnyOrder;
    (Message::from("`min` with ") + Setting::AnyOrder).or_in_a_form(in_a_form) + " finds what would be enough."
}
