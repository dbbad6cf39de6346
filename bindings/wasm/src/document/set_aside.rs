//! What a scenario says about its table of steps, while it has none.
//!
//! The library refuses a filter or a choice of a column that has no table to apply to. The next table should still be read
//! by them, so meanwhile they are comments:
//!
//! ```text
//! # Set aside until the steps come from a table again:
//! # where.Stage = 1
//! ```

use onehp::Error;
use toml_edit::{Document, Item, Key};

use super::lines::is_commented_key;
use super::setting::set;
use super::{Part, bad_syntax, entries, parse, removal};
use crate::work::Work;

const HEADING: &str = "# Set aside until the steps come from a table again:\n";

/// The text of `work`, which has just lost its table of steps.
pub fn put_aside(work: &Work) -> Result<String, Error> {
    let mut lines = String::new();
    let mut note = |table: &str, key: &str, item: &Item| {
        let value = item.as_value().map(|value| value.clone().decorated("", "").to_string()).unwrap_or_default();
        lines += &format!("# {table}.{} = {value}\n", Key::new(key));
    };
    entries(parse(&work.text)?.get("where")).for_each(|(key, item)| note("where", key, item));
    let mut text = removal::clear(&work.text, &[[Part::from("where")]])?;

    // Which choices a table of monsters cannot follow is for the library to say.
    while let Err(error) = work.with_text(text.clone()).proofread() {
        let place = error.diagnostic().location().and_then(|location| location.span());
        let document = Document::parse(text.as_str()).map_err(|_| bad_syntax())?;
        let is_refused = |(_, item): &(&str, &Item)| item.span().is_some() && item.span() == place;
        let Some((key, item)) = entries(document.get("columns")).find(is_refused) else { break };
        note("columns", key, &item.as_str().unwrap_or_default().into());
        text = removal::clear(&text, &[[Part::from("columns"), key.into()]])?;
    }
    Ok(if lines.is_empty() { text } else { format!("{}\n\n{HEADING}{lines}", text.trim_end()) })
}

/// `text` with all that was set aside in force again.
pub fn take_back(text: &str) -> Result<String, Error> {
    let Some((before, rest)) = text.split_once(HEADING) else { return Ok(text.to_owned()) };
    let length: usize = rest.split_inclusive('\n').take_while(|line| is_commented_key(line)).map(str::len).sum();
    let (lines, after) = rest.split_at(length);
    let kept = parse(&lines.lines().map(|line| line.trim_start().replacen('#', "", 1) + "\n").collect::<String>())?;
    let mut document = parse(&format!("{}\n{after}", before.trim_end()))?;
    for table in ["where", "columns"] {
        for (key, value) in entries(kept.get(table)).filter_map(|(key, item)| Some((key, item.as_value()?))) {
            set(&mut document, &[table.into(), key.into()], value.clone())?;
        }
    }
    Ok(document.to_string())
}
