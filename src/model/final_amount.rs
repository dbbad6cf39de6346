//! An amount of the state in which a run ends, such as `hero.kills`.

use super::amount::{Amount, Name};
use super::scenario::Scenario;
use crate::diagnostic::{Error, Result};
use crate::text::quoted;

impl Scenario {
    /// Parses and checks an amount that does not roll, and reads only vars, defines and the state.
    pub(crate) fn final_amount(&self, text: &str) -> Result<Amount> {
        let amount =
            Amount::parse(text).and_then(|amount| amount.settled(self.vocabulary())).map_err(Error::widened)?;
        if amount.rolls() {
            return Err(Error::invalid(format!("{} rolls, and must be a fixed amount", quoted(text)))
                .with_help("roll a counter in the `do` of a last step, and read that"));
        }
        amount.refuse_loose_percentage()?;
        amount.refuse_loose_it().map_err(Error::widened)?;
        for name in amount.names() {
            match name {
                Name::Var(_) | Name::FightTime => {}
                Name::State(_) | Name::Group(_) => self.check_final_state(&amount, name)?,
                _ => {
                    let error =
                        Error::invalid(format!("an amount of the final state cannot read {}", amount.mention(name)));
                    return Err(error.with_help(
                        "it reads vars, defines, `hero.X` such as `hero.max_hp`, and of the last fight `monster.X` and `fight.time`",
                    ));
                }
            }
        }
        Ok(amount)
    }
}
