//! The suffixes of dice, and what each does to a die.

use std::ops::Range;

/// The most dice that one exploding die adds.
pub const EXPLOSION_DEPTH: u32 = 100;

/// Something that is done to the dice on the table. A die that is rerolled or added is a fresh one:
/// the suffixes before have not touched it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Suffix {
    /// `kh3`, `dl1`: keeps or drops so many dice, or all if there are fewer.
    Select(Selection, i64),
    /// `ro1`: rerolls once each die that shows this.
    Reroll(i64),
    /// `ro<=2`: rerolls once each die that shows less than this, which is then 3.
    RerollBelow(i64),
    /// `min3`: counts each die as at least this.
    AtLeast(i64),
    /// `!`: each die that shows its highest face adds another, which may do the same.
    Explode,
    /// `!!`: the same, but what is added counts as part of the die that exploded.
    Compound,
    /// `cs>=5`: each die counts as 1 if it shows from the first number to the second, and otherwise as 0.
    Count(i64, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// What happens to the face of one die.
pub(super) enum FaceChange {
    Becomes(i64),
    Rerolled,
}

impl Suffix {
    /// Whether it keeps or drops dice. Any other suffix treats each die alone.
    pub fn selects(&self) -> bool {
        matches!(self, Self::Select(..))
    }

    pub fn explodes(&self) -> bool {
        matches!(self, Self::Explode | Self::Compound)
    }

    pub fn rerolls(&self) -> bool {
        matches!(self, Self::Reroll(_) | Self::RerollBelow(_))
    }

    pub(super) fn change(self, face: i64) -> FaceChange {
        match self {
            Self::Reroll(unwanted) if face == unwanted => FaceChange::Rerolled,
            Self::RerollBelow(wanted) if face < wanted => FaceChange::Rerolled,
            Self::AtLeast(least) => FaceChange::Becomes(face.max(least)),
            Self::Count(least, most) => FaceChange::Becomes((least..=most).contains(&face).into()),
            _ => FaceChange::Becomes(face),
        }
    }
}

impl Selection {
    /// What is left of the dice with these `ranks`, counted from the lowest, when it is applied to so many `dice`.
    pub(super) fn narrow(self, ranks: Range<usize>, dice: i64) -> Range<usize> {
        let dice = dice.min(ranks.len() as i64) as usize;
        match self {
            Self::KeepHighest => ranks.end - dice..ranks.end,
            Self::KeepLowest => ranks.start..ranks.start + dice,
            Self::DropHighest => ranks.start..ranks.end - dice,
            Self::DropLowest => ranks.start + dice..ranks.end,
        }
    }
}
