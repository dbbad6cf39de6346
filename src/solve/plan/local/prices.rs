//! What it costs to borrow HP and items.
//!
//! From one good order to a better one, the way mostly leads through orders in which the hero dies, or lacks a key.
//! So the hero may borrow, at a price. Prices start low, which lets a run choose its steps freely. They rise for as
//! long as the order borrows, and fall while it does not.

use super::param;

/// In HP.
pub struct Prices {
    /// For each point of HP that is borrowed, beside paying it back.
    pub hp: f64,
    /// By group, for each unit of an item that is owed after it.
    pub debt_after: Vec<f64>,
    /// By item, for each unit that is still owed at the end.
    pub debt_at_end: Vec<f64>,
    /// The prices of the start, below which none falls far.
    least_hp: f64,
    least_debt_after: f64,
    least_debt_at_end: f64,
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
        let hp = param("LAM", 0.1) * strictness;
        let debt_after = param("MU", 0.015) * unit * strictness;
        let debt_at_end = param("END", 1.4) * unit;
        Self {
            hp,
            debt_after: vec![debt_after; groups],
            debt_at_end: vec![debt_at_end; items],
            least_hp: hp * param("LAMMIN", 0.5),
            least_debt_after: debt_after * param("MUMIN", 0.5),
            least_debt_at_end: debt_at_end * param("ENDMIN", 0.15),
        }
    }

    /// Raises the price of each of `loans` by the factor `rise`, and lowers all others by `fall`.
    pub fn adjust(&mut self, loans: &Loans, rise: f64, fall: f64) {
        self.hp = if loans.has_hp { self.hp * rise } else { (self.hp / fall).max(self.least_hp) };
        for (prices, owed, least) in [
            (&mut self.debt_after, &loans.groups, self.least_debt_after),
            (&mut self.debt_at_end, &loans.items, self.least_debt_at_end),
        ] {
            for (index, price) in prices.iter_mut().enumerate() {
                *price = if owed.contains(&index) { *price * rise } else { (*price / fall).max(least) };
            }
        }
    }
}
