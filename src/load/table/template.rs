//! Templates such as `{hp} + {lv_hp} * (level - 1)`, which make one value of several cells.

use super::remarks::Unit;
use crate::load::request::ColumnChoice;
use crate::model::Kind;

/// In a script, a value follows these words.
const WORDS_BEFORE_A_VALUE: [&str; 6] = ["hit", "if", "and", "or", "not", "to"];

/// Text in which each `{Header}` stands for a cell.
#[derive(Clone)]
pub struct Template {
    pub text: String,
    slots: Vec<Placeholder>,
    /// What follows the last slot.
    tail: String,
}

/// One `{Header}`.
#[derive(Clone)]
struct Placeholder {
    /// What stands between the slot before and this one.
    lead: String,
    header: String,
}

impl Template {
    /// None if the title of `choice` has no `{Header}`. Any other brace is left as it is.
    pub fn of(choice: &ColumnChoice) -> Option<Self> {
        Self::parse(&choice.title, choice.key.kind() == Kind::Script)
    }

    /// The same for any `text`.
    pub fn parse(text: &str, is_script: bool) -> Option<Self> {
        let mut slots = Vec::new();
        let mut lead = String::new();
        for piece in text.trim().split_inclusive('}') {
            let braces = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            let follows_cell = lead.is_empty() && !slots.is_empty();
            match braces.filter(|(before, _)| !is_script || !opens_block(before, follows_cell)) {
                Some((before, header)) => {
                    slots.push(Placeholder {
                        lead: std::mem::take(&mut lead) + before,
                        header: header.trim().to_owned(),
                    });
                }
                None => lead.push_str(piece),
            }
        }
        if slots.is_empty() { None } else { Some(Self { text: text.to_owned(), slots, tail: lead }) }
    }

    /// The header of each slot, in order.
    pub fn headers(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|slot| slot.header.as_str())
    }

    /// Whether it is one `{Header}` and nothing else.
    pub fn is_one_cell(&self) -> bool {
        self.slots.len() == 1 && self.before(0).is_empty() && self.tail.is_empty()
    }

    /// Whether it takes the cell of `slot` for a plain number and scales it, as `{Crit}%` and `{Crit} / 256` do.
    pub fn converts_percent(&self, slot: usize) -> bool {
        let after = self.after(slot).replace(' ', "");
        let is_divided = |text: &str| {
            let divisor_digits =
                text.strip_prefix('/').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
            divisor_digits >= "100".len() || text.starts_with("*0.0")
        };
        // The division may follow a bracket around several cells.
        let rest: String = (slot..self.slots.len()).map(|later| self.after(later).replace(' ', "") + "{").collect();
        let is_divided_with_others = rest.split(')').skip(1).any(is_divided);
        // Nobody divides by a chance, so `1 / {Crit}` and `{Dodge} / ({Dodge} + 100)` read a rating.
        let is_divisor = |slot: usize| self.before(slot).trim_end_matches([' ', '(']).ends_with('/');
        let header = &self.slots[slot].header;
        let is_rating = (0..self.slots.len()).any(|other| self.slots[other].header == *header && is_divisor(other));
        after.starts_with('%')
            || after.starts_with("*1%")
            || after.starts_with("*100%")
            || is_divided(&after)
            || is_divided_with_others
            || is_rating
    }

    /// Whether it converts the cell of `slot` from `unit` by itself, as `{Delay (ms)} / 1000` does.
    pub fn converts(&self, slot: usize, unit: Unit) -> bool {
        let conversions = match unit {
            Unit::PartsPer(_) => return self.converts_percent(slot),
            Unit::Seconds => return false,
            Unit::Milliseconds => vec!["/1000".to_owned(), "*0.001".to_owned()],
            Unit::Minutes => vec!["*60".to_owned()],
            Unit::MultiplesOf(factor) => vec![format!("*{factor}")],
        };
        let after = self.after(slot).replace(' ', "");
        let mut rests = conversions.iter().filter_map(|conversion| after.strip_prefix(conversion));
        rests.any(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    }

    pub fn adds_percent_sign(&self, slot: usize) -> bool {
        self.after(slot).starts_with('%')
    }

    /// Whether a percentage in `slot` has something to be a share of: another cell, or `max_hp`.
    pub fn has_base_for(&self, slot: usize) -> bool {
        let follows_cell = slot > 0 && self.before(slot).contains('*');
        let precedes_cell = slot + 1 < self.slots.len() && self.after(slot).contains('*');
        follows_cell || precedes_cell || self.text.contains("max_hp")
    }

    /// The text with the `values` in its slots, as they are.
    pub fn fill(&self, values: &[String]) -> String {
        let mut text = String::new();
        for (slot, value) in self.slots.iter().zip(values) {
            text.push_str(&slot.lead);
            text.push_str(value);
        }
        text + &self.tail
    }

    /// The amount with the `values` in its slots, each as one value: `1+2` in `{a} * 3` gives `(1+2) * 3`.
    pub fn fill_amount(&self, values: &[String]) -> String {
        let mut operands = Vec::new();
        for (slot, value) in values.iter().enumerate() {
            operands.push(if self.needs_brackets(slot, value) { format!("({value})") } else { value.clone() });
        }
        self.fill(&operands)
    }

    /// A plain number needs none, and must have none in `{Crit}%`, unless it would run into other digits.
    fn needs_brackets(&self, slot: usize, value: &str) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_plain = value.chars().all(|c| is_digit(c) || (c == '.' && self.after(slot).starts_with('%')));
        let touches_cell = slot > 0 && self.before(slot).is_empty();
        // Without them, `10 - 14` would be taken for a range.
        let follows_minus = self.before(slot).ends_with(" - ") && !self.after(slot).starts_with('%');
        let is_subtracted_from = self.after(slot).starts_with(" - ") || (slot > 0 && self.after(slot).starts_with('-'));
        let is_in_difference = follows_minus || is_subtracted_from;
        !is_plain
            || touches_cell
            || is_in_difference
            || self.before(slot).ends_with(is_digit)
            || self.after(slot).starts_with(is_digit)
    }

    fn before(&self, slot: usize) -> &str {
        &self.slots[slot].lead
    }

    fn after(&self, slot: usize) -> &str {
        self.slots.get(slot + 1).map_or(&self.tail, |next| &next.lead)
    }
}

/// Whether a brace in a script opens a block, as in `if {Rage} { attack }`. It does unless a value has to come next.
/// `before` is the text back to the last closing brace, which is that of a cell if it `follows_cell`.
fn opens_block(before: &str, follows_cell: bool) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let code = before.trim_end_matches([' ', '\t']);
    let last_word = code.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
    let is_die = code.len() == before.len() && last_word.trim_start_matches(char::is_numeric).eq_ignore_ascii_case("d");
    match code.chars().next_back() {
        None => follows_cell,
        Some(')' | '%' | '!') => true,
        Some(last) => is_in_word(last) && last != '.' && !is_die && !WORDS_BEFORE_A_VALUE.contains(&last_word),
    }
}
