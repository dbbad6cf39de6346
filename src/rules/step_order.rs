//! The parts of a step, and the order in which they happen.

/// One part of a step. A hero who dies or is stuck in one does not come to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Wait,
    Takes,
    /// Its blows or its fight.
    Encounter,
    /// The gains of stats and potions, and `gives`.
    Gains,
    Heal,
    Shield,
    Do,
    Reduce,
}

impl Part {
    /// Has each part played in its turn, up to the first that fails.
    ///
    /// They are calls and no list, so that the fast paths, which play 1e8 steps, compile to straight code.
    #[inline(always)]
    pub fn in_order<E>(mut play: impl FnMut(Self) -> Result<(), E>) -> Result<(), E> {
        play(Self::Wait)?;
        play(Self::Takes)?;
        play(Self::Encounter)?;
        play(Self::Gains)?;
        play(Self::Heal)?;
        play(Self::Shield)?;
        play(Self::Do)?;
        play(Self::Reduce)
    }
}
