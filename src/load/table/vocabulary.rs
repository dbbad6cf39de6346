//! The titles that columns are known by.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::normalized;
use crate::model::{Key, KeyScope};
use crate::spelling::is_slip_for;

/// The titles that a key is known by beside its own name, [`normalized`] and parted by spaces.
const TITLES: &[(Key, &str)] = &[
    (Key::Name, "names displayname stepname step event eventname skillname 이름 명칭 몬스터명 스킬명 이벤트"),
    (Key::Monster, "monsters enemy mob creature 몬스터 몹 적"),
    (Key::At, "time timestamp seconds sec second starttime casttiming 시간 시각 시점 타이밍"),
    (Key::Every, "period repeatevery repeatinterval 주기 반복주기 반복간격"),
    (Key::Until, "endtime 종료시간 종료시각"),
    (Key::Times, "repeat repeats repeatcount 반복 횟수 반복횟수"),
    (Key::Wait, "waittime 대기 대기시간"),
    (Key::Count, "qty quantity packsize groupsize spawncount 수량 마리 마리수 마릿수 개체수"),
    (Key::Hp, "maxhp hpmax mhp health maxhealth healthmax maximumhp maximumhealth hitpoints hitpoint maxhitpoints"),
    (Key::Hp, "healthpoints healthpoint life maxlife 체력 최대체력 생명력 최대생명력 최대hp"),
    (Key::Attack, "atk att attk attackpower atkpower atkpwr attackdamage atkdamage atkdmg attackdmg power"),
    (Key::Attack, "attackpoint attackpoints attackvalue offense offence 공격력 공격"),
    (Key::Damage, "dmg fixeddamage truedamage 피해 피해량 데미지 대미지 고정피해 고정데미지 고정대미지"),
    (Key::Defense, "def defence armor armour defensepower defencepower defpower defensepoint defensevalue 방어력 방어"),
    (Key::Accuracy, "acc 명중 명중치 정확도"),
    (Key::Evasion, "eva evade 회피 회피치"),
    (Key::HitChance, "hitrate hitprob hitprobability hit% accuracyrate 명중률 명중율 명중확률 적중률"),
    (Key::DodgeChance, "dodge dodgerate evasionrate evasionchance evaderate evadechance 회피율 회피률 회피확률"),
    (Key::CritChance, "crit critical critrate criticalrate criticalchance criticalhitchance criticalhitrate critprob"),
    (Key::CritChance, "crirate 치명타 치명타율 치명타확률 치명률 치명확률 치확 크리티컬 크리티컬확률 크리확률 크리율"),
    (Key::CritDamage, "critdmg criticaldamage criticaldmg critmult critmultiplier criticalmultiplier cridamage cridmg"),
    (Key::CritDamage, "치명타피해 치명타피해량 치명타데미지 치명타대미지 치명타배율 치피 크리티컬데미지 크리티컬배율"),
    (Key::Hits, "hitcount numhits attacks attackcount hitsperattack 타수 타격수 타격횟수 공격횟수"),
    (Key::Interval, "attackinterval atkinterval attackdelay atkdelay attackcooldown 공격간격 공격주기 공격딜레이"),
    (Key::First, "firststrike firstattack attacksfirst ambush preemptive 선공 선제공격 선공여부"),
    (Key::Interrupts, "interrupt"),
    (Key::Heal, "heals healing healamount recovery 회복 회복량 치유 치유량 힐 힐량"),
    (Key::GainShield, "shieldgain 보호막획득 보호막증가"),
    (Key::GainAttack, "gainatk attackgain atkgain attack+ +attack atk+ +atk 공격력증가 공격력+"),
    (Key::GainDefense, "gaindef gaindefence defensegain defgain defense+ +defense def+ +def 방어력증가 방어력+"),
    (Key::GainMaxHp, "maxhpgain maxhp+ +maxhp 최대체력증가 최대체력+"),
    (Key::GainPotions, "gainpotion 물약획득 포션획득"),
    (Key::Reduce, "reduction damagereduction mitigation 피해감소 피해감소율"),
    (Key::Lasts, "duration 지속시간"),
    (Key::After, "prerequisite prerequisites 선행 선행조건"),
    (Key::Optional, "skippable 생략가능"),
    // An armor class is what a roll to hit must reach. As `defense` it would be taken off the damage.
    (Key::Evasion, "ac armorclass armourclass 护甲等级 護甲等級 アーマークラス"),
    (Key::Accuracy, "tohit"),
    // Simplified Chinese, traditional Chinese and Japanese.
    (Key::Name, "名称 名字 名 事件 名稱 名前 なまえ イベント"),
    (Key::Monster, "怪物 敌人 敵人 モンスター 敵 魔物"),
    (Key::At, "时间 时刻 時間 時刻"),
    (Key::Times, "次数 重复次数 次數 重複次數 回数"),
    (Key::Wait, "等待 等待时间 等待時間 待機時間 待ち時間"),
    (Key::Count, "数量 个数 數量 個數 数 個数 体数 匹数 出現数"),
    (Key::Hp, "生命 生命值 生命力 血量 气血 体力 最大生命 最大生命值 生命上限 最大血量 最大hp 氣血 體力"),
    (Key::Hp, "最大体力 ヒットポイント たいりょく"),
    (Key::Attack, "攻击 攻击力 攻击值 攻擊 攻擊力 攻擊值 攻撃 攻撃力 こうげき こうげきりょく"),
    (Key::Damage, "伤害 伤害值 固定伤害 傷害 傷害值 固定傷害 ダメージ ダメージ量 固定ダメージ"),
    (Key::Defense, "防御 防御力 防御值 护甲 防禦 防禦力 防禦值 護甲 守備 守備力 ぼうぎょ しゅび しゅびりょく"),
    (Key::Accuracy, "命中 命中值 命中値 命中力"),
    (Key::Evasion, "闪避 闪避值 閃避 閃避值 迴避 回避 回避値 回避力"),
    (Key::HitChance, "命中率"),
    (Key::DodgeChance, "闪避率 閃避率 迴避率 回避率"),
    (Key::CritChance, "暴击 暴击率 暴击几率 暴击概率 暴擊 暴擊率 暴擊機率 爆擊 爆擊率 会心 会心率"),
    (Key::CritChance, "クリティカル クリティカル率 クリ率"),
    (Key::CritDamage, "暴击伤害 暴击倍率 暴伤 暴擊傷害 暴擊倍率 爆擊傷害 会心ダメージ 会心倍率"),
    (Key::CritDamage, "クリティカルダメージ クリティカル倍率"),
    (Key::Hits, "攻击次数 攻擊次數 攻撃回数 ヒット数"),
    (Key::Interval, "攻击间隔 攻擊間隔 攻撃間隔"),
    (Key::First, "先手 先制 先制攻撃"),
    (Key::Heal, "治疗 治疗量 恢复 恢复量 回复 回复量 治療 治療量 恢復 恢復量 回復 回復量"),
];

const ID_TITLES: &str = "id key code index idx 아이디 코드 번호 编号 編號 番号";

/// Words before a title that add nothing to it.
const PREFIXES: &str = "monster enemy mob base stats stat 몬스터 적 기본 怪物 敌人 敵人 モンスター 敵 基础 基礎 基本";

/// Words before or after a title that make it one end of a range.
const LOW_WORDS: &str = "min minimum low 최소 最小 最低 下限 最小值 最小値";
const HIGH_WORDS: &str = "max maximum high 최대 最大 最高 上限 最大值 最大値";

/// The keys that may be a range.
const RANGED_KEYS: [Key; 10] = [
    Key::Hp,
    Key::Attack,
    Key::Damage,
    Key::Defense,
    Key::Accuracy,
    Key::Evasion,
    Key::Heal,
    Key::GainShield,
    Key::Count,
    Key::Hits,
];

/// A shorter title is one letter away from too many other words.
const MIN_CHARS_TO_BE_MISSPELT: usize = 4;

/// `MDEF` and `MATK` are stats of their own.
const MAGIC: &str = "m";

static KNOWN_TITLES: LazyLock<FxHashMap<String, ColumnContent>> = LazyLock::new(|| {
    let names = Key::all_in(KeyScope::Step)
        .filter(|&key| key != Key::Move)
        .map(|key| (normalized(key.name()), ColumnContent::Key(key)));
    let lists =
        TITLES.iter().map(|&(key, titles)| (titles, ColumnContent::Key(key))).chain([(ID_TITLES, ColumnContent::Id)]);
    let others = lists.flat_map(|(titles, content)| titles.split(' ').map(move |title| (title.to_owned(), content)));
    names.chain(others).collect()
});

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnContent {
    Key(Key),
    /// Another name by which a step may call a monster.
    Id,
}

impl ColumnContent {
    pub fn key(self) -> Option<Key> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

/// What a [`normalized`] title stands for, with or without an idle prefix.
pub fn look_up(title: &str) -> Option<ColumnContent> {
    let mut stems = std::iter::once(title).chain(PREFIXES.split(' ').filter_map(|prefix| title.strip_prefix(prefix)));
    stems.find_map(|stem| KNOWN_TITLES.get(stem)).copied()
}

/// The key whose title a [`normalized`] one nearly is, as `defnse` and `pdef` are. `tower` is not nearly `power`,
/// nor is `heat` nearly `heal`: in so short a word, another letter makes another word.
pub fn nearly_named(title: &str) -> Option<Key> {
    let is_near = |known: &str| {
        // With its sign, `attack+` is no word that `attack2` could be a slip for.
        known.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (title.strip_suffix(known).is_some_and(|lead| lead != MAGIC) || title.get(..1) == known.get(..1))
            && (title.len() != known.len()
                || known.len() > MIN_CHARS_TO_BE_MISSPELT
                || title.chars().all(|letter| known.contains(letter)))
            && is_slip_for(title, known)
    };
    let near = KNOWN_TITLES.iter().filter(|(known, _)| title.len() >= MIN_CHARS_TO_BE_MISSPELT && is_near(known));
    near.min_by_key(|(known, _)| known.as_str()).and_then(|(_, content)| content.key())
}

/// One end of the range of a key, as `Min ATK` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RangeEnd {
    pub key: Key,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

/// The end of a range that a [`normalized`] title names.
pub fn range_end(title: &str) -> Option<RangeEnd> {
    for (end, words) in [(End::Low, LOW_WORDS), (End::High, HIGH_WORDS)] {
        for word in words.split(' ') {
            if let Some(stat) = title.strip_prefix(word).or_else(|| title.strip_suffix(word))
                && let Some(key) = look_up(stat).and_then(ColumnContent::key)
                && RANGED_KEYS.contains(&key)
            {
                return Some(RangeEnd { key, end });
            }
        }
    }
    None
}

/// Whether `text` is just `Min`, `Max` or the like.
pub fn is_end_word(text: &str) -> bool {
    let text = normalized(text);
    LOW_WORDS.split(' ').chain(HIGH_WORDS.split(' ')).any(|word| word == text)
}
