//! What it costs to borrow HP and items.
//!
//! From one good order to a better one, the way mostly leads through orders in which the hero dies, or lacks a key.
//! So the hero may borrow, at a price. Prices start low, which lets a run choose its steps freely. They rise for as
//! long as the order borrows, and fall while it does not.

/// At the start of a run, a point of HP costs this much beside paying it back. A unit of an item costs so many
/// typical steps for each step after which it is owed, and so many if it is still owed at the end.
const FIRST_FOR_HP: f64 = 0.13;
const FIRST_FOR_DEBT_AFTER: f64 = 0.02;
const FIRST_FOR_DEBT_AT_END: f64 = 3.0;
/// No price falls below this share of its first value.
const LEAST_SHARE: f64 = 0.5;
/// The logarithm of a price changes at these rates, by the length of a run. The rise gets steeper towards the end,
/// so that a run ends with an order that borrows nothing.
const RISE_AT_START: f64 = 35.0;
const RISE_AT_END: f64 = 175.0;
const FALL: f64 = 10.0;

/// In HP.
pub struct Prices {
    /// For each point of HP that is borrowed, beside paying it back.
    pub hp: f64,
    /// By group, for each unit of an item that is owed after it.
    pub debt_after: Vec<f64>,
    /// By item, for each unit that is still owed at the end.
    pub debt_at_end: Vec<f64>,
    /// The first values of those three.
    first: [f64; 3],
}

/// What an order borrows.
#[derive(Default)]
pub struct Loans {
    pub has_hp: bool,
    /// The groups after which an item is owed.
    pub groups: Vec<usize>,
    /// The items that are owed at the end.
    pub items: Vec<usize>,
}

impl Prices {
    /// `unit` is the HP of a typical step. With a `strictness` above 1, borrowing is dearer from the start.
    pub fn new(groups: usize, items: usize, unit: f64, strictness: f64) -> Self {
        let first = [FIRST_FOR_HP * strictness, FIRST_FOR_DEBT_AFTER * unit * strictness, FIRST_FOR_DEBT_AT_END * unit];
        let [hp, debt_after, debt_at_end] = first;
        Self { hp, debt_after: vec![debt_after; groups], debt_at_end: vec![debt_at_end; items], first }
    }

    /// Raises the price of each of `loans` and lowers all others, for a stage that has this `share` of a run and
    /// comes when that has made so much `progress`.
    pub fn adjust(&mut self, loans: &Loans, progress: f64, share: f64) {
        let rise = (share * (RISE_AT_START + (RISE_AT_END - RISE_AT_START) * progress * progress)).exp();
        let fall = (share * FALL).exp();
        let adjusted = |price: f64, is_owed: bool, first: f64| {
            if is_owed { price * rise } else { (price / fall).max(LEAST_SHARE * first) }
        };
        let [first_hp, first_after, first_at_end] = self.first;
        self.hp = adjusted(self.hp, loans.has_hp, first_hp);
        for (group, price) in self.debt_after.iter_mut().enumerate() {
            *price = adjusted(*price, loans.groups.contains(&group), first_after);
        }
        for (item, price) in self.debt_at_end.iter_mut().enumerate() {
            *price = adjusted(*price, loans.items.contains(&item), first_at_end);
        }
    }
}
