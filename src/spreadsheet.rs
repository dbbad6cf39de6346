//! Text as spreadsheet programs have it.

/// `text` in a form that no spreadsheet takes for a formula.
pub fn kept_from_formulas(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

/// `text` as one field of a CSV file, whichever of the usual separators its reader expects.
pub fn csv_field(text: &str) -> String {
    if text.contains([',', ';', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

/// `A` for column 0, `AA` for column 26.
pub fn column_letters(column: u16) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}

/// `csv` with a byte-order mark if it needs one. Without that, Excel reads another script in a legacy encoding.
pub fn marked_as_utf8(csv: String) -> String {
    if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") }
}
