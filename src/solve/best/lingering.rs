//! Whether values that have stopped rising are really the best.
//!
//! Sweeps raise values from below. If a hero can go round almost for ever at no cost, and each round has a tiny chance of
//! a gain, no sweep shows that, though enough rounds would make it certain.
//!
//! To find such states, all values are raised a little and swept down again. Where a hero must soon leave the component,
//! the raise drains away. Where it stays, the hero *lingers*. That hides nothing unless a roll can take the hero from
//! there to a better state in which it does not.

use super::circuit::Circuit;
use super::space::Space;
use super::values::Values;
use crate::diagnostic::Result;

/// As a share of the highest value: far above rounding, and too little to change a choice that is no tie.
const RAISE: f64 = 1e-6;
/// A hero lingers who keeps this share of the raise through so many sweeps. A gain that is too rare to show in a sweep
/// comes in fewer than two of a million, and drains less.
const KEPT: f64 = 0.999;
const SWEEPS: usize = 400;
/// A value that is higher by less than this share is within the error of the answer.
const BETTER: f64 = 1.0 + 1e-10;

/// `circuit` holds the values of `component`, and keeps them. If they `are_chances`, none can be above 1.
pub fn may_hide_a_rare_gain(
    space: &mut Space,
    component: usize,
    circuit: &mut Circuit,
    known: &Values,
    are_chances: bool,
) -> Result<bool> {
    let settled = circuit.values().to_vec();
    let raise = RAISE * settled.iter().copied().fold(0.0, f64::max);
    let can_rise = |value: f64| !are_chances || value * BETTER < 1.0;
    circuit.values().iter_mut().for_each(|value| *value += raise);
    let mut lingers = Vec::new();
    for _ in 0..SWEEPS {
        space.charge(circuit.work_of_sweep())?;
        circuit.sweep();
        lingers.clear();
        lingers.extend(circuit.values().iter().zip(&settled).map(|(raised, value)| raised - value > KEPT * raise));
        if !lingers.iter().zip(&settled).any(|(&lingers, &value)| lingers && can_rise(value)) {
            break;
        }
    }
    circuit.values().copy_from_slice(&settled);

    let mut links = Vec::new();
    for (member, &slice) in space.components.get(component).iter().enumerate() {
        let start = circuit.start_of(member);
        if space.choices(slice).is_some() || !lingers[start..circuit.start_of(member + 1)].contains(&true) {
            continue;
        }
        links.clear();
        space.add_links(slice, &mut links);
        for link in &links {
            for (index, hp) in (start + link.index..).zip(link.hps.values()).filter(|&(index, _)| lingers[index]) {
                let next = (link.to, link.after(hp));
                let inside = space.member(component, link.to).map(|to| circuit.start_of(to) + space.index(next));
                let value = inside.map_or_else(|| known.at(space, next), |inside| settled[inside]);
                if value > settled[index] * BETTER && !inside.is_some_and(|inside| lingers[inside]) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}
