//! From bytes to text. A byte-order mark overrules any encoding.

use encoding_rs::{EUC_KR, Encoding};

use crate::diagnostic::{Error, Result};

/// The text of `bytes`.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if is_damaged {
        let before_damage = text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER);
        let line = before_damage.filter(|&c| c == '\n').count() + 1;
        return Err(Error::invalid(format!("line {line} is not {} text", name(encoding))).with_help("save it as UTF-8"));
    }
    Ok(text.into_owned())
}

/// What messages call `encoding`. The web's EUC-KR is what Windows and its users call CP949.
pub fn name(encoding: &'static Encoding) -> &'static str {
    if encoding == EUC_KR { "CP949" } else { encoding.name() }
}
