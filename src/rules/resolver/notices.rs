//! Notices about regeneration that a small max HP or a var brings to 0.

use super::Resolver;
use crate::diagnostic::{Diagnostic, Result};
use crate::math::{Rational, Workspace};
use crate::model::Key;

impl Resolver<'_> {
    /// A notice for each part of regeneration that starts out rounded down to nothing.
    pub fn rounding_notices(&mut self, workspace: &mut Workspace) -> Result<Vec<Diagnostic>> {
        let mut notices = Vec::new();
        for key in [Key::RegenAmount, Key::RegenBonus] {
            let Some(amount) = self.fields(self.hero).amount(key) else { continue };
            let max_hp = self.starting_max_hp();
            let exact =
                self.evaluator.exact(amount, max_hp, workspace).map_err(|error| error.at(self.hero.place(key)))?;
            if Rational::ZERO < exact && exact < Rational::ONE {
                let message = format!("hero.{} comes to {exact} a pulse, which is rounded down to 0", key.name());
                notices.push(Diagnostic::self_contained(self.hero.place(key), message));
            }
        }
        Ok(notices)
    }
}
