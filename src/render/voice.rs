//! The words in which one hero and a party are told of differently.

use crate::model::Scenario;

/// A party that loses a hero has not died, and one that gets through need not have survived to the last member. So it
/// wins or loses.
pub struct Voice {
    /// Who takes the steps.
    pub hero: &'static str,
    pub survives: &'static str,
    pub dies: &'static str,
    /// A run that gets through, and one that is lost.
    pub survivor: &'static str,
    pub death: &'static str,
    /// What follows an amount of HP.
    pub hp: &'static str,
    /// The heading over the turns of a fight.
    pub turns_taken: &'static str,
}

impl Voice {
    pub fn of(scenario: &Scenario) -> &'static Self {
        if scenario.is_party() { &Self::PARTY } else { &Self::LONE_HERO }
    }

    const LONE_HERO: Self = Self {
        hero: "hero",
        survives: "survives",
        dies: "dies",
        survivor: "survivor",
        death: "death",
        hp: "HP",
        turns_taken: "turns taken",
    };

    const PARTY: Self = Self {
        hero: "party",
        survives: "wins",
        dies: "loses",
        survivor: "win",
        death: "defeat",
        hp: "HP in all",
        turns_taken: "heroes' turns",
    };
}

/// `text` as the start of a sentence or a heading.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
