//! The entries of `[vars]` and `[expect]` that read columns, such as `level = "{Level}"`.

use crate::diagnostic::{Error, Location, Place, Result};
use crate::model::{Amount, Draft, ExpectedRange, GroupCells, Raw, TextForm};
use crate::text::quoted;

pub struct ColumnValue {
    pub filled: Filled,
    pub text: String,
    pub location: Location,
}

/// What gets the value.
pub enum Filled {
    Var(Box<str>),
    Survival,
    Hp,
}

impl ColumnValue {
    /// An error is kept in `draft`, since the caller may yet set the var, or may never ask for a check.
    pub fn fill_in(&self, draft: &mut Draft) {
        let Err(error) = self.try_to_fill_in(draft) else { return };
        let error = error.located(Some(self.location.clone()));
        match &self.filled {
            Filled::Var(name) => draft.unfilled_vars.push((name.clone(), error.at(Place::Var(name.to_string())))),
            Filled::Survival | Filled::Hp => {
                let error = error.context("[expect]");
                draft.add_notice(error.clone().into_notice());
                draft.expect.unfilled = Some(error);
            }
        }
    }

    fn try_to_fill_in(&self, draft: &mut Draft) -> Result<()> {
        let filled = |form| draft.cells.fill(&self.text, form).map(|text| Raw::Text(text.into()));
        match &self.filled {
            Filled::Var(name) => draft.set_var(name, whole_number(&draft.cells, &self.text)?)?,
            Filled::Survival => draft.expect.survival = Some(ExpectedRange::survival(&filled(TextForm::CHANCES)?)?),
            Filled::Hp => draft.expect.hp = Some(ExpectedRange::hp(&filled(TextForm::HPS)?)?),
        }
        Ok(())
    }
}

/// What `text`, such as `{Level} + 2`, comes to with the values of its columns.
pub fn whole_number(cells: &GroupCells, text: &str) -> Result<i64> {
    let filled = cells.fill(text, TextForm::WHOLE_NUMBER)?;
    let amount = filled.parse::<Amount>().ok().filter(|amount| !amount.rolls() && amount.names().is_empty());
    let number = amount.map(|amount| amount.exact(&Default::default())).transpose()?;
    number.and_then(|number| number.as_int()).ok_or_else(|| {
        Error::invalid(format!("{} gives {}, and a var is a whole number", quoted(text), quoted(&filled)))
    })
}
