//! Whole numbers from a judge's input, quickly, with errors that show the line.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::remark::Remark;
use crate::catalogue::{Argument, Phrase, phrase};
use crate::diagnostic::{Error, Location, Result};
use crate::limits;
use crate::text::quoted;

/// No more of a token is looked at for a message, which shows still less.
const LONGEST_TOKEN: usize = 100;
/// The bytes after an error's place that its excerpt may need. A line can be far longer.
const EXCERPT_REACH: usize = 400;

/// Spaces that have no width, which Unicode does not count as white space.
const INVISIBLE_SPACES: [char; 2] = ['\u{200b}', '\u{feff}'];

/// `bytes` as text: UTF-8, unless a byte order mark says otherwise. Windows PowerShell saves what is
/// redirected as UTF-16.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _encoding, _malformed) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// The same for someone's answer, in which an invisible space is a space, as it is in an input.
pub fn answer_text(bytes: &[u8]) -> String {
    text(bytes).replace(INVISIBLE_SPACES, " ")
}

/// A cursor over an input. It also keeps the first way in which the input is outside the judge's
/// bounds, since that is a notice and no error.
pub struct InputScanner<'a> {
    /// What errors call the input.
    name: &'a str,
    bytes: Cow<'a, [u8]>,
    position: usize,
    token_start: usize,
    notice: Option<Phrase>,
}

impl<'a> InputScanner<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        // Digits need no decoding, so an input without a mark is spared a pass over its bytes.
        let bytes = match encoding_rs::Encoding::for_bom(bytes) {
            Some(_) => Cow::Owned(text(bytes).into_owned().into_bytes()),
            None => Cow::Borrowed(bytes),
        };
        let mut scanner = Self { name, bytes, position: 0, token_start: 0, notice: None };
        // The heading of a sample on BOJ.
        if scanner.skip_word(&["예제"]) {
            scanner.skip_line();
        }
        scanner
    }

    #[inline]
    fn start_token(&mut self) {
        while let Some(length) = space_length(&self.bytes[self.position..]) {
            self.position += length;
        }
        self.token_start = self.position;
    }

    /// The most numbers that the rest of the input can hold, at a digit and a space each.
    pub fn most_numbers_left(&self) -> usize {
        (self.bytes.len() - self.position).div_ceil(2)
    }

    /// Passes `symbol` if it comes next, and says whether it did.
    pub fn skip(&mut self, symbol: u8) -> bool {
        self.start_token();
        let found = self.bytes.get(self.position) == Some(&symbol);
        if found {
            self.position += 1;
        }
        found
    }

    /// Passes the first of `words` that comes next, and says whether one did.
    pub fn skip_word(&mut self, words: &[&str]) -> bool {
        self.start_token();
        let found = words.iter().find(|word| self.bytes[self.position..].starts_with(word.as_bytes()));
        self.position += found.map_or(0, |word| word.len());
        found.is_some()
    }

    /// Passes a whole number of either sign, if one comes next.
    pub fn skip_number(&mut self) {
        self.start_token();
        let rest = &self.bytes[self.position..];
        let sign = usize::from(rest.starts_with(b"-"));
        let digits = rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits > 0 {
            self.position += sign + digits;
        }
    }

    /// Passes what is left of the line.
    pub fn skip_line(&mut self) {
        self.position += self.bytes[self.position..].iter().take_while(|&&byte| byte != b'\n').count();
    }

    /// Passes `symbol`, which must come next. `expected` says where it belongs.
    pub fn expect(&mut self, symbol: u8, expected: Phrase) -> Result<()> {
        if self.skip(symbol) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    /// The next number. One outside `bounds` is read, with a notice. `describe` names the number,
    /// and is called only for a message.
    #[inline(always)]
    pub fn number(&mut self, bounds: RangeInclusive<i64>, describe: impl Fn() -> Argument) -> Result<i64> {
        let value = match self.short_number() {
            Some(value) => value,
            None => self.any_number(&describe)?,
        };
        if !bounds.contains(&value) {
            self.note_out_of_bounds(|| {
                phrase!(
                    "number-outside-bounds",
                    what = describe(),
                    value,
                    least = *bounds.start(),
                    most = *bounds.end()
                )
            });
        }
        Ok(value)
    }

    /// The fast path: one to seven digits, and the space or line feed after them. It treats eight
    /// bytes as one integer, and so has no branch on the count of digits, which a processor cannot
    /// predict.
    #[inline(always)]
    fn short_number(&mut self) -> Option<i64> {
        /// A byte times this is that byte eight times.
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        const TOP_BITS: u64 = EACH_BYTE * 0x80;
        /// Added to a byte of 10 or more, it sets the byte's top bit.
        const TEN_TO_TOP_BIT: u64 = EACH_BYTE * (0x80 - 10);

        // The first character is the lowest byte.
        let characters = u64::from_le_bytes(*self.bytes.get(self.position..)?.first_chunk()?);
        // The digits become 0 to 9, and every other character something greater.
        let values = characters ^ (EACH_BYTE * b'0' as u64);
        let non_digits = (values | values.wrapping_add(TEN_TO_TOP_BIT)) & TOP_BITS;
        let digit_bits = non_digits.trailing_zeros() / 8 * 8;
        if !(8..64).contains(&digit_bits) || !matches!((characters >> digit_bits) as u8, b' ' | b'\n') {
            return None;
        }
        self.token_start = self.position;
        self.position += digit_bits as usize / 8 + 1;

        // Pad to eight digits with leading zeros, and join neighbours: into twos, fours and eight.
        let digits = values << (64 - digit_bits);
        let twos = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_ffff_0000_ffff;
        Some(((fours & 0xffff) * 10_000 + (fours >> 32)) as i64)
    }

    #[cold]
    fn any_number(&mut self, describe: &dyn Fn() -> Argument) -> Result<i64> {
        self.start_token();
        let mut value: i64 = 0;
        while let Some(digit @ b'0'..=b'9') = self.bytes.get(self.position) {
            value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            self.position += 1;
        }
        let has_digits = self.position > self.token_start;
        let has_only_digits = ends_token(&self.bytes[self.position..]);
        if !has_digits || !has_only_digits {
            return Err(self.unexpected(phrase!("expected-number", what = describe())));
        }
        if value > limits::AMOUNT {
            return Err(self.at_last_token(Error::limit(phrase!("number-too-large", what = describe()))));
        }
        Ok(value)
    }

    /// Notes how the input is outside the judge's bounds, unless another way is already noted.
    #[cold]
    pub fn note_out_of_bounds(&mut self, how: impl FnOnce() -> Phrase) {
        if self.notice.is_none() {
            self.notice = Some(phrase!("outside-bounds", how = how()));
        }
    }

    /// A word or one symbol; empty at the end of the input.
    fn last_token(&self) -> &[u8] {
        let rest = &self.bytes[self.token_start..];
        let word_length = (0..LONGEST_TOKEN).take_while(|&length| !ends_token(&rest[length..])).count();
        &rest[..word_length.max(1).min(rest.len())]
    }

    /// Points `error` at the last token, or after the last line if the input has ended.
    #[cold]
    pub fn at_last_token(&self, error: Error) -> Error {
        let has_ended = self.token_start == self.bytes.len();
        let start = if has_ended { self.bytes.trim_ascii_end().len() } else { self.token_start };
        let text = String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(start + EXCERPT_REACH)]);
        error.located(Some(Location::in_text(self.name, &text, start..start + self.last_token().len())))
    }

    #[cold]
    fn unexpected(&self, expected: Phrase) -> Error {
        let message = match self.last_token() {
            [] => phrase!("input-ends-early", expected),
            token => phrase!("input-unexpected", expected, found = quoted(&String::from_utf8_lossy(token))),
        };
        self.at_last_token(Error::invalid(message))
    }

    /// Checks that nothing is left, and gives the notice about bounds, if any.
    pub fn finish(mut self) -> Result<Option<Remark>> {
        self.start_token();
        if self.position < self.bytes.len() {
            return Err(self.unexpected(phrase!("expected-end")).with_help_phrase(phrase!("input-too-long")));
        }
        Ok(self.notice.map(Remark::from))
    }
}

/// Whether a token ends where `rest` begins.
#[inline]
fn ends_token(rest: &[u8]) -> bool {
    matches!(rest, [] | [b',' | b'[' | b']', ..]) || space_length(rest).is_some()
}

/// The bytes of the space that `rest` starts with, if it does. Text that is copied from a web page has many kinds.
#[inline]
fn space_length(rest: &[u8]) -> Option<usize> {
    let first = rest.first()?;
    if first.is_ascii() {
        return first.is_ascii_whitespace().then_some(1);
    }
    wide_space_length(rest)
}

#[cold]
fn wide_space_length(rest: &[u8]) -> Option<usize> {
    let first_bytes = &rest[..rest.len().min(char::MAX.len_utf8())];
    let character = first_bytes.utf8_chunks().next()?.valid().chars().next()?;
    (character.is_whitespace() || INVISIBLE_SPACES.contains(&character)).then_some(character.len_utf8())
}
