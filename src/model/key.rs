//! The table of keys: what each is called, where it may stand, what it holds and what it affects.
//!
//! The readers, the builder, the schema and the searches all go by this table. A new key starts as
//! a row of it, and does not compile until every column is filled in.
//!
//! # Adding a key of a step
//!
//! Say that steps are to get `lose_shield`, an amount that is taken off the hero's shield.
//!
//! 1. Add its row. With that, files read and write it, a column of that name feeds it, the schema lists it, and its
//!    errors point at their line or cell. `load/table/suitability.rs` tells by the cells if such a column is about
//!    something else.
//! 2. Say what it affects. `min` and `plan` take their shortcuts by that alone, so a false entry gives false proofs.
//!    `Unknown` is always safe, since it switches them all off. To keep them on, add a variant in `affects.rs`; the
//!    compiler then lists the analyses that must learn it.
//! 3. Refuse in `conflict.rs` any key that it cannot stand beside.
//! 4. Add a field to `Effect`, and fill it in `rules/resolver/steps.rs`.
//! 5. Give it its place as a `Part` in `rules/step_order.rs`. The compiler then lists those who must play it.
//! 6. Teach `tests/oracle` to play it and to generate it.
//! 7. Add a setter in `builder`, a line in `render/explain`, and a row in docs/scenario.md.

use super::affects::Affects;
use super::amount::Side;
pub use super::kind::{CountForm, Kind};
use crate::diagnostic::{Holder, Place, Section};

/// The part of a scenario that a key stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyScope {
    Hero,
    Step,
    Rules,
    Move,
    /// A monster under `[monsters]`.
    Monster,
    PackEntry,
}

/// Who may use a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// The hero and any step.
    Combat,
    /// The hero and a monster.
    Fighter,
    Hero,
    /// Any step.
    Step,
    /// A step without `at`.
    Route,
    /// A fight.
    Monster,
    /// A step with `at`.
    Timeline,
    /// Only `[rules]`.
    Rules,
    /// Only a move.
    Move,
}

/// Turns the rows of the table into the enum [`Key`], with a method for each column.
macro_rules! keys {
    ($(
        $key:ident {
            name: $name:literal, used_by: $used_by:ident, holds: $kind:expr, affects: $affects:ident,
            about: $about:literal
        }
    )*) => {
        /// A key of the hero, of a step, of a monster, of a move or of `[rules]`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Key { $($key,)* }

        impl Key {
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// As it is written; dotted if it is nested.
            pub fn name(self) -> &'static str {
                match self { $(Self::$key => $name,)* }
            }

            pub fn named(scope: KeyScope, name: &str) -> Option<Self> {
                match name {
                    $($name if Self::$key.stands_in(scope) => Some(Self::$key),)*
                    _ => None,
                }
            }

            pub fn used_by(self) -> Use {
                match self { $(Self::$key => Use::$used_by,)* }
            }

            pub fn kind(self) -> Kind {
                use CountForm::*;
                use Kind::*;
                match self { $(Self::$key => $kind,)* }
            }

            /// Its influence on the game, as far as the searches may rely on it.
            #[inline]
            pub fn affects(self) -> Affects {
                #[cfg(test)]
                if UNKNOWN_KEY.get() == Some(self) {
                    return Affects::Unknown;
                }
                match self { $(Self::$key => Affects::$affects,)* }
            }

            /// What it means, in a sentence.
            pub fn about(self) -> &'static str {
                match self { $(Self::$key => $about,)* }
            }
        }
    };
}

keys! {
    Name { name: "name", used_by: Step, holds: Text, affects: Label,
        about: "Shown in results. `after` names a step by it, and a move named `attack` replaces the usual one." }
    HeroName { name: "name", used_by: Hero, holds: Text, affects: Label,
        about: "Shown in results. If it is a word, amounts and groups can name the hero by it." }
    HeroCount { name: "count", used_by: Hero, holds: Count { least: 0, form: Plain }, affects: Unknown,
        about: "How many such heroes there are. Default: 1." }
    Monster { name: "monster", used_by: Step, holds: Text, affects: Label,
        about: "Takes the missing keys of a monster from this one of [monsters], or else of `monsters_file`." }
    Tile { name: "tile", used_by: Route, holds: Text, affects: Label,
        about: "Its character on the `map`. Each such tile is one copy of the step." }
    At { name: "at", used_by: Timeline, holds: Time { least: 0 }, affects: Time,
        about: "Seconds from the start, as 12.5, \"1:30\" or \"2 * phase\". Makes the scenario a timeline." }
    Every { name: "every", used_by: Timeline, holds: Time { least: 1 }, affects: Time,
        about: "Seconds between repeats; needs `times` or `until`." }
    Until { name: "until", used_by: Timeline, holds: Time { least: 0 }, affects: Time,
        about: "The last instant at which a repeat may fall." }
    Times { name: "times", used_by: Step, holds: Count { least: 0, form: ReadsVars }, affects: Selection,
        about: "How often the whole step happens; it may read vars. Default: 1." }
    Wait { name: "wait", used_by: Route, holds: Time { least: 0 }, affects: Time,
        about: "Quiet seconds before the step." }
    Count { name: "count", used_by: Monster, holds: Count { least: 0, form: Rolls }, affects: PackSize,
        about: "How many such monsters fight at once: an amount, rolled for each fight. Default: 1." }
    Hp { name: "hp", used_by: Route, holds: Stat { rolls: true }, affects: MonsterHp,
        about: "The monster's HP. Makes the step a fight." }
    MaxHp { name: "max_hp", used_by: Hero, holds: MaxHp, affects: MaxHp,
        about: "Healing stops here; \"unlimited\" removes the cap." }
    StartHp { name: "hp", used_by: Hero, holds: Hp { rolls: false }, affects: Hp,
        about: "HP at the start. Default: full." }
    Shield { name: "shield", used_by: Hero, holds: Hp { rolls: false }, affects: Shield,
        about: "Absorbs damage before HP does." }
    MonsterShield { name: "shield", used_by: Monster, holds: Stat { rolls: false }, affects: Unknown,
        about: "Absorbs damage before the monster's HP does." }
    Attack { name: "attack", used_by: Combat, holds: Stat { rolls: true }, affects: Attack,
        about: "The strength of blows that go through the formulas." }
    Damage { name: "damage", used_by: Step, holds: Hp { rolls: true }, affects: Damage,
        about: "In place of `attack`: blows that skip both formulas and the hero's dodge." }
    Defense { name: "defense", used_by: Fighter, holds: Stat { rolls: true }, affects: Defense,
        about: "`def` in the formulas of blows against this fighter." }
    Accuracy { name: "accuracy", used_by: Combat, holds: Stat { rolls: true }, affects: Accuracy,
        about: "`acc` in the formulas of this attacker's blows." }
    Evasion { name: "evasion", used_by: Fighter, holds: Stat { rolls: true }, affects: Evasion,
        about: "`eva` in the formulas of blows against this fighter." }
    HitChance { name: "hit_chance", used_by: Combat, holds: Share { rolls: true }, affects: Force,
        about: "The chance that a blow lands, as \"35%\", 0.35, \"2/3\" or a formula. Default: 100%." }
    DodgeChance { name: "dodge_chance", used_by: Fighter, holds: Share { rolls: true }, affects: Dodge,
        about: "The chance to dodge a blow; it may be a formula. Default: 0%." }
    CritChance { name: "crit_chance", used_by: Combat, holds: Share { rolls: true }, affects: Force,
        about: "The share of landed blows that are critical; it may be a formula. Default: 0%." }
    CritDamage { name: "crit_damage", used_by: Combat, holds: CritDamage, affects: Force,
        about: "What a critical blow is multiplied by, from 100% to 1000%; it may read vars. Default: 200%." }
    Hits { name: "hits", used_by: Combat, holds: Count { least: 0, form: Rolls }, affects: Force,
        about: "Blows per attack, each resolved alone: an amount, rolled for each attack. Default: 1." }
    Interval { name: "interval", used_by: Fighter, holds: Interval, affects: Interval,
        about: "Seconds between attacks in a fight; exact, so \"1000/17\" is fine. Default: 1." }
    AttackFormula { name: "attack_formula", used_by: Combat, holds: AttackFormula, affects: Formula,
        about: "A blow's damage from atk, def, acc, eva and vars. Default: \"atk - def\"." }
    HitFormula { name: "hit_formula", used_by: Combat, holds: HitFormula, affects: Formula,
        about: "A blow's chance to land from atk, def, acc, eva and vars. Default: \"1\"." }
    RegenAmount { name: "regen.amount", used_by: Hero, holds: Hp { rolls: false }, affects: Regen,
        about: "Healed at each pulse." }
    RegenEvery { name: "regen.every", used_by: Hero, holds: Time { least: 1 }, affects: RegenTiming,
        about: "Seconds between pulses. Default: 1." }
    RegenDelay { name: "regen.delay", used_by: Hero, holds: Time { least: 0 }, affects: RegenTiming,
        about: "Extra seconds before the first pulse. Default: 0." }
    RegenStreak { name: "regen.streak", used_by: Hero, holds: Count { least: 1, form: Plain }, affects: RegenTiming,
        about: "Every so many pulses in a row also heal `bonus`." }
    RegenBonus { name: "regen.bonus", used_by: Hero, holds: Hp { rolls: false }, affects: Regen,
        about: "Healed on top when a streak is complete." }
    RegenReset { name: "regen.reset_on_hit", used_by: Hero, holds: Flag, affects: RegenTiming,
        about: "Whether a blow that takes HP starts the clock and the streak again." }
    PotionCount { name: "potions.count", used_by: Hero, holds: Count { least: 0, form: ReadsVars }, affects: PotionCount,
        about: "Potions at the start; it may read vars. Default: 0." }
    PotionHeal { name: "potions.heal", used_by: Hero, holds: Hp { rolls: true }, affects: PotionHeal,
        about: "Healed by one potion." }
    DrinkAt { name: "potions.drink_at", used_by: Hero, holds: Hp { rolls: false }, affects: DrinkAt,
        about: "After a blow, the hero drinks while HP is at or below this." }
    First { name: "first", used_by: Monster, holds: FlagOrShare, affects: Force,
        about: "true, or the chance, that the monsters get an opening attack." }
    Interrupts { name: "interrupts", used_by: Step, holds: Flag, affects: BlowRule,
        about: "Whether its blows reset regeneration. Default: true." }
    Heal { name: "heal", used_by: Step, holds: Hp { rolls: true }, affects: Hp,
        about: "Healed after the step's blows and gains." }
    GainShield { name: "gain_shield", used_by: Step, holds: Hp { rolls: true }, affects: Shield,
        about: "Added to the hero's shield." }
    GainAttack { name: "gain_attack", used_by: Step, holds: Stat { rolls: false }, affects: AttackGain,
        about: "Added to the hero's attack for good; it may be negative." }
    GainDefense { name: "gain_defense", used_by: Step, holds: Stat { rolls: false }, affects: DefenseGain,
        about: "Added to the hero's defense for good; it may be negative." }
    GainMaxHp { name: "gain_max_hp", used_by: Step, holds: Stat { rolls: false }, affects: MaxHp,
        about: "Added to max HP for good, and to HP." }
    GainPotions { name: "gain_potions", used_by: Step, holds: Count { least: 0, form: ReadsState },
        affects: PotionCount, about: "Added to the hero's potions; it does not roll." }
    Reduce { name: "reduce", used_by: Timeline, holds: Share { rolls: false }, affects: Reduction,
        about: "Later blows do this share less; needs `lasts`." }
    Lasts { name: "lasts", used_by: Timeline, holds: Time { least: 0 }, affects: Reduction,
        about: "Seconds for which `reduce` is in force." }
    StepCooldown { name: "cooldown", used_by: Timeline, holds: Time { least: 0 }, affects: Unknown,
        about: "Of an optional step: it is skipped if it was taken less than so many seconds ago." }
    Takes { name: "takes", used_by: Step, holds: Items, affects: Items,
        about: "Items that the step uses up, as { gold = 20 } or \"gold: 20, yellow key\"." }
    Gives { name: "gives", used_by: Step, holds: Items, affects: Items,
        about: "Items that the step yields." }
    After { name: "after", used_by: Route, holds: Names, affects: Selection,
        about: "For the best order: the name, or names, of steps that must come first." }
    AfterAny { name: "after_any", used_by: Route, holds: Names, affects: Selection,
        about: "For the best order: the name, or names, of steps of which any one must come first." }
    Goal { name: "goal", used_by: Route, holds: Flag, affects: Selection,
        about: "Whether the run ends with this step. Every other step is then optional, unless it says otherwise." }
    Optional { name: "optional", used_by: Step, holds: Flag, affects: Selection,
        about: "For the best order and best play: whether the step may be left out." }
    NegativeStats { name: "negative_stats", used_by: Rules, holds: Flag, affects: StatFloor,
        about: "Whether defense, accuracy and evasion may go below 0. Default: true; with false they stop at 0." }
    Counters { name: "counters", used_by: Fighter, holds: Items, affects: Unknown,
        about: "What its counters start at, as { wind = 1 }. Any other counter starts at 0." }
    Target { name: "target", used_by: Combat, holds: Group, affects: Unknown,
        about: "A group, as \"lowest(foes, it.hp)\": whom a fighter strikes, a move is aimed at, or a step is for." }
    Initiative { name: "initiative", used_by: Fighter, holds: Initiative, affects: Unknown,
        about: "Rolled once in each fight. Of those who are due at an instant, the highest goes next. Default: 0." }
    OnStart { name: "on_start", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs when a fight starts." }
    OnTurn { name: "on_turn", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs at the start of each of its turns." }
    OnHurt { name: "on_hurt", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs after a blow took some of its HP, if it stands. It may read `dealt`." }
    OnHit { name: "on_hit", used_by: Combat, holds: Script, affects: Unknown,
        about: "A script that runs after one of its blows took HP. It may read `dealt`." }
    OnDeath { name: "on_death", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs when its HP comes to 0. It is dead only if its HP is still 0 after that." }
    OnSecond { name: "on_second", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs at each whole second of a fight, a wait or a timeline." }
    OnTurnEnd { name: "on_turn_end", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs at the end of each of its turns, lost ones too." }
    OnFallenTurn { name: "on_fallen_turn", used_by: Fighter, holds: Script, affects: Unknown,
        about: "A script that runs on each turn that passes while it has fallen." }
    OnRound { name: "on_round", used_by: Rules, holds: Script, affects: Unknown,
        about: "A script that runs once at each whole second of a fight, after all `on_second`. It has no `self`." }
    Move { name: "move", used_by: Fighter, holds: Moves, affects: Unknown,
        about: "What it can do on its turn. It takes the first move that is open, or else its usual attack." }
    Pack { name: "pack", used_by: Route, holds: Pack, affects: Unknown,
        about: "Makes the step a fight with different monsters: a list of them, or \"Goblin: 2, Bugbear\"." }
    While { name: "while", used_by: Route, holds: Condition, affects: Unknown,
        about: "The step repeats as long as this holds, at most `times` times if that is given." }
    Needs { name: "needs", used_by: Move, holds: Condition, affects: Unknown,
        about: "When the rules allow the move. Default: always." }
    When { name: "when", used_by: Move, holds: Condition, affects: Unknown,
        about: "When its owner wants the move; false leaves it to best play. Default: always." }
    Weight { name: "weight", used_by: Move, holds: Weight, affects: Unknown,
        about: "Open moves that have a weight are drawn by it; 0 closes the move." }
    Time { name: "time", used_by: Move, holds: Duration, affects: Unknown,
        about: "Seconds that the move takes; 0 makes it free. Default: `interval`." }
    Cooldown { name: "cooldown", used_by: Move, holds: Duration, affects: Unknown,
        about: "Seconds from when the move is taken until it is open again." }
    Do { name: "do", used_by: Step, holds: Script, affects: Unknown,
        about: "A script: what a move does, or what a step does after its `gain_shield`." }
}

impl Key {
    /// The scripts that something in a fight sets off.
    pub const TRIGGERS: [Self; 8] = [
        Self::OnStart,
        Self::OnTurn,
        Self::OnHurt,
        Self::OnHit,
        Self::OnDeath,
        Self::OnSecond,
        Self::OnTurnEnd,
        Self::OnFallenTurn,
    ];

    /// Where this key stands in `section`.
    pub fn of(self, section: &Section) -> Place {
        section.place(Some(self.name()))
    }

    /// The section of the table at `index` in this key, which is `move` or `pack` and stands in `section`.
    pub fn table_in(self, section: &Section, index: usize) -> Section {
        match section.holder {
            Holder::Step(step) if self == Self::Pack => Holder::PackEntry(step, index).into(),
            _ => section.of_move(index),
        }
    }

    /// Where this key stands when it is the hero's.
    pub fn of_hero(self) -> Place {
        Place::Hero(Some(self.name()))
    }

    /// Where this key stands when it is under `[rules]`.
    pub fn of_rules(self) -> Place {
        Place::Rules(self.name())
    }

    /// Where this key stands in the step at `index`.
    pub fn of_step(self, index: usize) -> Place {
        Place::Step(index, Some(self.name()))
    }

    /// Whether it may be given a value below 0.
    #[inline]
    pub fn may_be_negative(self) -> bool {
        self.is_signed_stat() || matches!(self, Self::GainAttack | Self::GainDefense | Self::Initiative)
    }

    /// Whether it is a stat that goes below 0, unless `negative_stats` is false.
    #[inline]
    pub fn is_signed_stat(self) -> bool {
        matches!(self, Self::Defense | Self::Accuracy | Self::Evasion)
    }

    /// Whether it belongs to counters, scripts, moves, packs or parties.
    #[inline]
    pub fn is_scripted(self) -> bool {
        matches!(
            self,
            Self::Counters
                | Self::HeroCount
                | Self::MonsterShield
                | Self::StepCooldown
                | Self::Target
                | Self::Initiative
        ) || matches!(
            self.kind(),
            Kind::Condition | Kind::Weight | Kind::Duration | Kind::Script | Kind::Moves | Kind::Pack
        )
    }

    /// Whether its amounts may read the state of `side`, as in `hero.hp`.
    pub fn may_read(self, side: Side) -> bool {
        use Key::*;
        match self {
            // They are evaluated before there is a monster.
            Hp | Count => side == Side::Hero,
            CritDamage | Counters => false,
            PotionHeal | Damage | Heal | Takes | Gives | While | Do | OnRound => true,
            GainShield | GainAttack | GainDefense | GainMaxHp | GainPotions => true,
            _ => matches!(self.used_by(), Use::Combat | Use::Fighter | Use::Move),
        }
    }

    /// Whether its script may read `dealt`.
    pub fn follows_a_blow(self) -> bool {
        matches!(self, Self::OnHurt | Self::OnHit)
    }

    #[inline]
    pub fn stands_in(self, scope: KeyScope) -> bool {
        let user = self.used_by();
        match scope {
            KeyScope::Hero => matches!(user, Use::Combat | Use::Fighter | Use::Hero),
            KeyScope::Step => !matches!(user, Use::Hero | Use::Rules | Use::Move),
            KeyScope::Rules => {
                let is_for_all = matches!(self, Self::Target | Self::Initiative) || self.kind().is_formula();
                user == Use::Rules || is_for_all || Self::TRIGGERS.contains(&self)
            }
            KeyScope::Move => user == Use::Move || matches!(self, Self::Name | Self::Target | Self::Do),
            KeyScope::Monster => {
                matches!(user, Use::Combat | Use::Fighter)
                    || matches!(self, Self::Name | Self::Hp | Self::MonsterShield | Self::Damage | Self::Interrupts)
            }
            KeyScope::PackEntry => self.stands_in(KeyScope::Monster) || matches!(self, Self::Monster | Self::Count),
        }
    }

    pub fn all_in(scope: KeyScope) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |key| key.stands_in(scope))
    }

    /// Whether `word` is a key of the hero's, or one of its tables such as `regen`, that no var may be named.
    pub fn is_word_of_hero(word: &str) -> bool {
        Self::all_in(KeyScope::Hero).any(|key| !key.yields_to_a_var() && key.name().split('.').next() == Some(word))
    }

    /// Whether a var may have the name of this key of the hero's, and then hides it.
    pub fn yields_to_a_var(self) -> bool {
        self.is_scripted() || self == Self::HeroName
    }

    /// The name of the key of `scope` that `word` most likely means: by a common synonym, or else
    /// by its spelling.
    pub fn nearest(scope: KeyScope, word: &str) -> Option<&'static str> {
        match Self::by_synonym(scope, word) {
            Some(key) => Some(key.name()),
            None => crate::spelling::nearest(word, Self::all_in(scope).map(Self::name)),
        }
    }

    fn by_synonym(scope: KeyScope, word: &str) -> Option<Self> {
        let name = match word.to_lowercase().as_str() {
            "atk" | "power" => "attack",
            "def" | "armor" | "armour" => "defense",
            "health" if scope == KeyScope::Hero => "max_hp",
            "health" | "max_hp" => "hp",
            "dmg" => "damage",
            "time" => "at",
            "repeat" => "times",
            "shield" => "gain_shield",
            "moves" | "actions" => "move",
            "script" | "effect" | "action" | "then" => "do",
            "if" | "condition" if scope == KeyScope::Move => "when",
            "if" | "condition" | "when" => "while",
            "requires" | "cost" => "needs",
            "chance" | "probability" if scope == KeyScope::Move => "weight",
            "interval" | "duration" | "seconds" if scope == KeyScope::Move => "time",
            "after_one" | "any_of" | "opens_after" => "after_any",
            "exit" | "finish" => "goal",
            "symbol" | "char" | "glyph" => "tile",
            "targets" | "aim" => "target",
            "recharge" | "cd" => "cooldown",
            "on_damage" | "on_damaged" => "on_hurt",
            _ => return None,
        };
        Self::named(scope, name)
    }
}

#[cfg(test)]
thread_local! {
    static UNKNOWN_KEY: std::cell::Cell<Option<Key>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
impl Key {
    /// Runs `test` as if this key's row said [`Affects::Unknown`].
    pub fn as_unknown<T>(self, test: impl FnOnce() -> T) -> T {
        UNKNOWN_KEY.set(Some(self));
        let result = test();
        UNKNOWN_KEY.set(None);
        result
    }
}
