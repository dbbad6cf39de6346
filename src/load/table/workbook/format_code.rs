//! Excel's format codes, such as `0.0"%";[red]-0.0"%"`, taken apart.

use super::number_format::NumberFormat;

/// As many as Excel shows.
const MAX_DECIMALS: usize = 30;
/// As many as Excel allows in a format code.
const MAX_CODE_CHARS: usize = 255;

/// `[<=1]`: whether it holds below, at and above its bound.
#[derive(Clone, Copy)]
pub struct FormatCondition {
    bound: f64,
    holds: [bool; 3],
}

impl FormatCondition {
    fn parse(text: &str) -> Option<Self> {
        let bound = text.trim_start_matches(['<', '=', '>']);
        let holds = ['<', '=', '>'].map(|sign| text.contains(sign));
        Some(Self { bound: bound.trim().parse().ok().filter(|_| holds.contains(&true))?, holds })
    }

    pub fn holds(self, value: f64) -> bool {
        let [below, at, above] = self.holds;
        (below && value < self.bound) || (at && value == self.bound) || (above && value > self.bound)
    }
}

/// One section of a format code.
#[derive(Default)]
pub struct FormatCode {
    pub condition: Option<FormatCondition>,
    /// What stands for digits or for parts of a date: `0.0`.
    pub symbols: String,
    /// What is shown as it is before them, and after them: `%`.
    pub prefix: String,
    pub suffix: String,
    /// Whether it has `[h]`, `[m]` or `[s]`, which count on past a day, an hour or a minute.
    is_elapsed: bool,
    /// Whether literal text stands between its digits.
    has_inner_text: bool,
}

impl FormatCode {
    pub fn sections_of(code: &str) -> Vec<Self> {
        let mut code: String = code.chars().take(MAX_CODE_CHARS).collect();
        for (word, symbol) in [("am/pm", ""), ("general", "@")] {
            while let Some(start) = code.to_ascii_lowercase().find(word) {
                code.replace_range(start..start + word.len(), symbol);
            }
        }
        let mut sections = Vec::new();
        let mut parsed = Self::default();
        let mut chars = code.chars();
        while let Some(symbol) = chars.next() {
            match symbol {
                ';' => sections.push(std::mem::take(&mut parsed)),
                '"' => parsed.literals().extend(chars.by_ref().take_while(|&c| c != '"')),
                '\\' => parsed.literals().extend(chars.next()),
                '!' => parsed.literals().extend(chars.next()),
                // These pad the cell with the next character.
                '_' | '*' => {
                    chars.next();
                }
                // Other brackets hold a colour, a condition or a locale.
                '[' => {
                    let inside = chars.by_ref().take_while(|&c| c != ']').collect::<String>().to_lowercase();
                    parsed.condition = parsed.condition.or(FormatCondition::parse(&inside));
                    if inside.chars().all(|c| "hms".contains(c)) {
                        parsed.symbols.push_str(&inside);
                        parsed.is_elapsed = true;
                    }
                }
                // Digits after a literal text: it stands inside the number, as in `0"万"0000`.
                '0' | '#' if !parsed.suffix.trim().is_empty() => {
                    parsed.has_inner_text = true;
                    parsed.symbols.push(symbol);
                }
                // Letters that stand for nothing need no quotes.
                'k' | 'K' | 'x' | 'X' | ' ' => parsed.literals().push(symbol),
                _ if !symbol.is_ascii() => parsed.literals().push(symbol),
                _ => parsed.symbols.push(symbol.to_ascii_lowercase()),
            }
        }
        sections.push(parsed);
        sections
    }

    /// Where the next literal text goes.
    fn literals(&mut self) -> &mut String {
        if self.symbols.is_empty() { &mut self.prefix } else { &mut self.suffix }
    }

    /// Whether it shows thousands or millions, as `0.0,` does. East Asian sheets show 25000 as `2.5万` by
    /// writing a point of their own between its digits.
    pub fn divides(&self) -> bool {
        self.symbols.ends_with(',') || self.symbols.contains(",.") || self.has_inner_text
    }

    pub fn format(&self) -> NumberFormat {
        let has = |symbol| self.symbols.contains(symbol);
        // Beside hours or seconds an `m` is minutes, and otherwise it is the month.
        if has('y') || has('d') || (has('m') && !has('h') && !has('s')) {
            NumberFormat::Date
        } else if has('h') {
            if has('s') { NumberFormat::HoursMinutesSeconds } else { NumberFormat::HoursMinutes }
        } else if has('s') {
            if self.is_elapsed { NumberFormat::ElapsedMinutesSeconds } else { NumberFormat::MinutesSeconds }
        } else if has('%') {
            NumberFormat::Percent
        } else if self.prefix.contains('%') || self.suffix.contains('%') {
            NumberFormat::LiteralPercentSign
        } else {
            self.decimal_format()
        }
    }

    fn decimal_format(&self) -> NumberFormat {
        // Exponents, fractions and thousands shown as units do not round to a decimal place.
        let is_scaled = self.symbols.contains(['e', '/']) || self.divides();
        if is_scaled || !self.symbols.contains(['0', '#']) {
            return NumberFormat::General;
        }
        let (_, fraction) = self.symbols.split_once('.').unwrap_or_default();
        let decimals = fraction.matches(['0', '#', '?']).count();
        NumberFormat::Fixed { decimals: decimals.min(MAX_DECIMALS) as u8 }
    }
}
