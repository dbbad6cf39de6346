//! The kinds of values that keys hold.

/// What a key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An amount of a stat. If it `rolls`, it may hold dice.
    Stat {
        rolls: bool,
    },
    /// An amount of the hero's HP, which may read `max_hp`. If it `rolls`, it may hold dice.
    Hp {
        rolls: bool,
    },
    /// A fixed amount, or `"unlimited"`.
    MaxHp,
    /// A fixed amount of seconds above 0, which is not rounded.
    Interval,
    AttackFormula,
    HitFormula,
    /// From 0 to 100%. If it `rolls`, it may be an amount that is read like a hit formula, and otherwise
    /// one that reads vars.
    Share {
        rolls: bool,
    },
    /// From 100% to 1000%. It may read vars.
    CritDamage,
    /// `true`, `false` or a share, which may read vars.
    FlagOrShare,
    Flag,
    /// A whole number from `least` up.
    Count {
        least: i64,
        form: CountForm,
    },
    /// Seconds, of at least `least` milliseconds. They may read vars.
    Time {
        least: i64,
    },
    Text,
    /// The names of steps.
    Names,
    /// The names of items or counters, each with a count that does not roll.
    Items,
    /// `true`, `false`, or an amount that does not roll and holds unless it is 0.
    Condition,
    /// How likely a move is beside the others: a fixed amount from 0 up, which is not rounded.
    Weight,
    /// A fixed amount of seconds from 0 up, which is not rounded.
    Duration,
    /// An amount that may roll or be negative, and is not rounded.
    Initiative,
    /// Some of the fighters, such as `foes`.
    Group,
    Script,
    /// A list of moves, each with keys of its own.
    Moves,
    /// A list of monsters, each with keys of its own.
    Pack,
}

/// What may stand in the place of a plain count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountForm {
    Plain,
    ReadsVars,
    /// An amount that does not roll, and is evaluated when it is used.
    ReadsState,
    Rolls,
}

impl Kind {
    /// Whether it may be an expression, which may read vars.
    pub fn is_amount(self) -> bool {
        !matches!(
            self,
            Self::Count { form: CountForm::Plain, .. }
                | Self::Flag
                | Self::Text
                | Self::Names
                | Self::Items
                | Self::Group
                | Self::Script
                | Self::Moves
                | Self::Pack
        )
    }

    /// Whether an amount of this kind is worked out when the scenario is built, and not when it is used.
    pub fn is_derived(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Count { form: CountForm::ReadsVars, .. } | Time { .. } | Share { rolls: false } | CritDamage | FlagOrShare
        )
    }

    /// Whether it is a chance or a factor: it is not rounded, and a percentage in it stands for itself.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Share { .. } | Self::CritDamage | Self::FlagOrShare | Self::HitFormula)
    }

    /// Whether it may read `atk`, `def`, `acc` and `eva`.
    pub fn reads_stats(self) -> bool {
        self.is_formula() || self == Self::Share { rolls: true }
    }

    pub fn is_formula(self) -> bool {
        matches!(self, Self::AttackFormula | Self::HitFormula)
    }

    pub fn may_roll(self) -> bool {
        self.reads_stats()
            || matches!(
                self,
                Self::Stat { rolls: true }
                    | Self::Hp { rolls: true }
                    | Self::Initiative
                    | Self::Count { form: CountForm::Rolls, .. }
            )
    }

    /// Whether it is an amount that is rounded down to a whole number.
    pub fn is_rounded(self) -> bool {
        self.is_amount()
            && !self.is_share()
            && !matches!(
                self,
                Self::Interval | Self::Time { .. } | Self::Condition | Self::Weight | Self::Duration | Self::Initiative
            )
    }

    pub fn reads_max_hp(self) -> bool {
        matches!(self, Self::Hp { .. })
    }
}
