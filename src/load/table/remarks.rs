//! What a sheet says about a column beside its title: in brackets, in a group above it, in a row below it, or
//! in the number format of its cells.
//!
//! Wherever a remark stands, it has one [`Meaning`]. A remark that is not understood is never dropped: the
//! module `doubts` makes a notice or a refusal of it.

use super::vocabulary::{ColumnContent, look_up};
use super::words::{self, is_among, normalized};
use crate::model::{Key, Kind};

// Each list is normalized, and parted by spaces.
/// Remarks that change nothing.
const IDLE: &str = "stat stats basestats attributes base basic combat battle info general monster monsters enemy \
    enemies value amount pt mm ss hh 능력치 스탯 기본 전투 정보 기본정보 몬스터 属性 屬性 基础属性 基本 ステータス 能力値";
/// Words that may stand before a unit.
const BEFORE_UNIT: &str = "in unit units 단위 单位 單位 単位";
/// Words that tell, anywhere in a remark, that a time is not in seconds.
const NOT_SECONDS: &str = "frame frames tick ticks fps hz ms msec millisecond milliseconds centiseconds deciseconds \
    tenths hundredths minute minutes hour hours";
const NOT_SECONDS_IN_ASIA: &str = "프레임 틱 밀리초 帧 幀 毫秒 フレーム ミリ秒";
/// Whole remarks that tell the same.
const OTHER_TIME_UNITS: &str = "f fr t m h hr hrs cs ds us µs";
/// Whole remarks by which a column of times holds how often something happens.
const RATES: &str = "hz /s /sec persec persecond attacks/s attacks/sec aps attackspersecond /min perminute rpm 초당";
const LONG_TIME_UNITS: &str = "m minute minutes h hr hrs hour hours";
const ITEMS: &str = "item items itemid itemname 아이템 物品 道具 アイテム";
const OTHER_MULTIPLES: &str = "m mn b bn w tens hundreds billions";

/// Remarks by which a column holds something else than its title says, and the keys that this goes for.
const OTHER_THINGS: [(&str, &[Key]); 5] = [
    (
        "drop drops dropitem dropitems itemdrop itemdrops droptable loot loottable reward rewards treasure \
         드랍 드롭 드랍아이템 드롭아이템 보상 전리품 掉落 掉落物 奖励 獎勵 ドロップ ドロップアイテム 報酬",
        &[Key::Name, Key::Count, Key::Times, Key::Hp, Key::Attack, Key::Defense],
    ),
    (
        "resist resists resistance resistances res immunity 저항 내성 抗性 抵抗 耐性",
        &[Key::CritChance, Key::CritDamage, Key::Attack],
    ),
    (
        "growth perlevel perlv perlvl /level /lv /lvl 성장 레벨당 成长 成長",
        &[Key::Hp, Key::Attack, Key::Damage, Key::Defense, Key::Accuracy, Key::Evasion, Key::CritChance],
    ),
    ("speed 속도 사거리 速度 射程", &[Key::Attack]),
    ("regen regeneration 재생", &[Key::Hp]),
];

/// What the plain numbers of a column count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Parts of so many: 100 for percent.
    PartsPer(i64),
    Milliseconds,
    Seconds,
    Minutes,
    /// Multiples of so many: 1000 for `k`.
    MultiplesOf(i64),
}

impl Unit {
    pub const PERCENT: Self = Self::PartsPer(100);

    /// Reads `ms`, and also `in ms`.
    pub fn named(text: &str) -> Option<Self> {
        let text = normalized(&text.replace('×', "x"));
        let without_lead = BEFORE_UNIT.split(' ').filter_map(|word| text.strip_prefix(word));
        [text.as_str()].into_iter().chain(without_lead).find_map(Self::of_word)
    }

    fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "%" | "pct" | "percent" | "퍼센트" | "백분율" | "百分比" | "パーセント" => Self::PERCENT,
            "%hp" | "%maxhp" | "%ofhp" | "%ofmaxhp" => Self::PERCENT,
            "‰" | "permille" | "천분율" | "千分比" | "千分率" => Self::PartsPer(1000),
            "bp" | "basispoints" | "만분율" | "万分比" | "萬分比" | "万分率" => Self::PartsPer(10_000),
            "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Self::Milliseconds,
            "밀리초" | "毫秒" | "ミリ秒" => Self::Milliseconds,
            "s" | "sec" | "secs" | "second" | "seconds" | "초" | "秒" => Self::Seconds,
            "min" | "mins" | "minutes" | "분" | "分" | "分钟" | "分鐘" => Self::Minutes,
            "k" | "x1000" | "thousand" | "thousands" | "천" | "千" => Self::MultiplesOf(1000),
            "만" | "万" | "萬" => Self::MultiplesOf(10_000),
            "million" | "millions" | "백만" | "百万" => Self::MultiplesOf(1_000_000),
            "억" | "亿" | "億" => Self::MultiplesOf(100_000_000),
            _ => return None,
        })
    }

    /// Whether a column of `key` can count in this unit: times in units of time, and all else in the others.
    pub fn suits(self, key: Key) -> bool {
        is_time(key) == matches!(self, Self::Milliseconds | Self::Seconds | Self::Minutes)
    }
}

/// What a remark means for a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// A type, another title for the same key, or a word such as `Stats`.
    Idle,
    Unit(Unit),
    /// A unit that cannot be converted, such as frames. The numbers are probably wrong as they stand.
    UnknownUnit,
    Unknown,
}

/// What `remark` means for a column of `key`.
pub fn meaning(remark: &str, key: Key) -> Meaning {
    let text = normalized(remark);
    if let Some(unit) = Unit::named(remark)
        && unit.suits(key)
    {
        return Meaning::Unit(unit);
    }
    if is_unknown_unit(remark, key) {
        return Meaning::UnknownUnit;
    }
    let is_title = look_up(&text).and_then(ColumnContent::key) == Some(key);
    let is_sign_of_times = matches!(key, Key::CritDamage | Key::Count | Key::Hits | Key::Times) && text == "x";
    let is_type = words::is_type(remark) && !remark.contains(' ');
    if text.is_empty() || is_title || is_sign_of_times || is_type || is_among(&text, IDLE) {
        Meaning::Idle
    } else {
        Meaning::Unknown
    }
}

/// Whether `remark` makes a column that is titled as `key` hold something else, as in `Crit (Resist)`.
pub fn names_other_thing(remark: &str, key: Key) -> bool {
    let text = normalized(remark);
    OTHER_THINGS.iter().any(|(remarks, keys)| keys.contains(&key) && is_among(&text, remarks))
}

/// Whether a column with this [`normalized`] title holds what a monster drops.
pub fn names_items(title: &str) -> bool {
    is_among(title, ITEMS) || names_other_thing(title, Key::Count)
}

/// Whether `remark` is a unit of time that is longer than a second.
pub fn is_long_time(remark: &str) -> bool {
    remark.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, LONG_TIME_UNITS))
}

pub fn is_rate(remark: &str) -> bool {
    is_among(&normalized(remark), RATES)
}

fn is_time(key: Key) -> bool {
    matches!(key.kind(), Kind::Time { .. } | Kind::Interval)
}

fn is_unknown_unit(remark: &str, key: Key) -> bool {
    let text = &normalized(&remark.trim_start_matches("in ").replace(['×', '*'], "x").replace('÷', "/"));
    if matches!(key.kind(), Kind::Share { .. }) {
        return is_other_scale(remark);
    }
    if is_time(key) {
        let has_word = |list| remark.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, list));
        let has_other_unit = has_word(NOT_SECONDS) || NOT_SECONDS_IN_ASIA.split(' ').any(|word| text.contains(word));
        let is_part_of_second = text.starts_with(|c: char| c.is_ascii_digit()) && has_word("s sec second seconds");
        return (has_other_unit && !has_word("seconds"))
            || is_part_of_second
            || is_among(text, OTHER_TIME_UNITS)
            || is_rate(remark)
            || is_factor(text);
    }
    // Beside an attack or a defense, `M` is as likely to be magic as millions.
    let may_be_magic = text == "m" && matches!(key, Key::Attack | Key::Defense);
    let is_quantity = matches!(key, Key::Hp | Key::Attack | Key::Damage | Key::Defense | Key::Heal);
    is_quantity && !may_be_magic && (is_among(text, OTHER_MULTIPLES) || is_factor(text))
}

/// Whether `remark` is like `/256`, `0-255` or `out of 16`: a chance in other parts than those of 1 or 100.
fn is_other_scale(remark: &str) -> bool {
    let remark = remark.to_lowercase().replace("out of", "/");
    let whole = remark.rsplit(['/', '-', '~', '–']).next().unwrap_or_default().trim();
    let has_scale = remark.contains('/') || remark.starts_with('0');
    has_scale
        && !remark.contains(char::is_alphabetic)
        && whole.parse::<u32>().is_ok_and(|whole| !matches!(whole, 1 | 100))
}

/// Whether a [`normalized`] `text` is like `x2`, `/100`, `1/1000`, `100s`, `10k` or `3hits`.
fn is_factor(text: &str) -> bool {
    let before = ["x", "/", "1/"].into_iter().find_map(|sign| text.strip_prefix(sign));
    let after = || ["hits", "times", "s", "k", "x"].into_iter().find_map(|sign| text.strip_suffix(sign));
    before.or_else(after).and_then(|number| number.parse::<u64>().ok()).is_some_and(|number| number != 1)
}
