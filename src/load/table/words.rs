//! The words that sheets use outside their titles: for types, totals, yes and no, and for nothing.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::grid::trimmed;
use super::numbers::ascii_folded;

// Each list is parted by spaces.
const TYPES: &str = "int uint integer long ulong short ushort byte i u f float single double decimal real number \
    num numeric string str text varchar bool boolean enum list array dice formula type unit units time points pts \
    cs sc client server both \
    정수 실수 숫자 문자 문자열";
const TOTALS: &str = "total totals subtotal grandtotal sum average avg mean median overall all summe gesamt \
    totale somme итого всего σ 合計 合计 总计 平均 전체 중앙값 합계 총합 총합계 총계 소계 계 합 평균";
const MORE_TOTALS: &str = "averages means sums 평균값 평균치 平均值 平均値 总和 總和 總計 小计 小計";
const STATISTICS: &str = "min max minimum maximum median count 최소 최대 최솟값 최댓값 중앙값";
const YES: &str = "true t yes y on o ○ ◯ ✓ ✔ √ ☑ ✅ v 예 네 참 있음 유 ja wahr oui vrai sí verdadero 是 有 はい あり";
const NO: &str = "false f no n off ✗ ✘ ☐ ❌ 아니오 아니요 거짓 없음 무 nein falsch non faux falso 否 无 無 いいえ なし";
/// What people and programs write for a value that they do not have.
const NO_VALUES: &str = "n/a n.a. na nan null none <na>";

// The label of every row is looked up in these.
static TOTAL_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| TOTALS.split(' ').collect());
static HINTS_AT_TOTALS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| TOTALS.split(' ').chain(MORE_TOTALS.split(' ')).collect());

/// Whether `word` is in `list`, whose words are parted by spaces.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| word.eq_ignore_ascii_case(listed))
}

/// `text` in small letters, without spacing and without punctuation that means nothing: `Max. HP` is `maxhp`.
pub fn normalized(text: &str) -> String {
    let has_meaning = |c: &char| c.is_alphanumeric() || "%‰+/".contains(*c);
    ascii_folded(text).chars().filter(has_meaning).flat_map(char::to_lowercase).collect()
}

/// Whether `text` names a type, such as `int32`, as exporters for game engines want under the header.
pub fn is_type(text: &str) -> bool {
    let may_be_amount = text.starts_with(|c: char| c.is_ascii_digit()) || text.contains(['+', '-', '*', '/']);
    let first_word = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    !may_be_amount && is_among(first_word, TYPES)
}

/// Whether `word` labels a row that sums up or averages others.
pub fn is_total(word: &str) -> bool {
    TOTAL_WORDS.contains(normalized(word).as_str())
}

/// Whether `label` may be that of a total, as `Floor 1 total` and `Average stats` may.
pub fn hints_at_total(label: &str) -> bool {
    let mut words = label.split([' ', '(', ':', '_']);
    words.any(|word| HINTS_AT_TOTALS.contains(normalized(word).as_str()))
}

/// Whether `word` labels a row of figures that often stands beside a total. It may well be a name, as `Max` is.
pub fn is_statistic(word: &str) -> bool {
    is_among(word, STATISTICS)
}

/// Whether `text` stands for an empty cell.
pub fn is_blank(text: &str) -> bool {
    !starts_with_digit(text) && (is_dash(text) || is_among(text, NO_VALUES))
}

/// Yes or no. A [cross](is_cross) can be either, so it is neither here.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let text = ascii_folded(text).to_lowercase();
    if is_among(&text, YES) {
        Some(true)
    } else if is_among(&text, NO) {
        Some(false)
    } else {
        None
    }
}

pub fn is_cross(text: &str) -> bool {
    matches!(text, "x" | "X" | "×")
}

/// Whether `text` is the dash that stands for an empty cell, or the `:--` under the header of a Markdown table.
pub fn is_dash(text: &str) -> bool {
    text.trim_matches(':').chars().all(|c| matches!(c, '-' | '–' | '—' | '―' | '－'))
}

/// Whether `text` is 0 or no.
pub fn is_zero_or_no(text: &str) -> bool {
    let is_zero = text.starts_with('0') && text.chars().all(|c| "0.,%".contains(c));
    is_zero || (!starts_with_digit(text) && yes_or_no(text) == Some(false))
}

pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn has_nonzero_digit(text: &str) -> bool {
    text.contains(|c: char| matches!(c, '1'..='9'))
}

/// The names that a cell of `after` lists. Commas part them only if nothing else does.
pub fn listed_names(text: &str) -> impl Iterator<Item = &str> {
    const STRONG_MARKS: [char; 3] = [';', '\n', '|'];
    const COMMAS: [char; 3] = [',', '，', '、'];
    let marks = if text.contains(STRONG_MARKS) { STRONG_MARKS } else { COMMAS };
    text.split(marks).map(trimmed).filter(|name| !name.is_empty())
}
