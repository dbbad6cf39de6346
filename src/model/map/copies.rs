//! The steps that a map stands for.
//!
//! A step has one `after` and one `after_any`, and two conditions do not fit into those: "all copies of this step"
//! as one of several ways, and a step's own `after_any` beside that of its tile. Each of these gets a *junction*, an
//! optional step that does nothing and has just that condition. Junctions come last, so they shift no number.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ways::check_links;
use super::{Layout, Map, Position};
use crate::diagnostic::{Location, Place, Result};
use crate::limits;
use crate::model::counters::Counters;
use crate::model::draft::Draft;
use crate::model::fields::Fields;
use crate::model::key::Key;
use crate::model::locator::{Locator, location_of_place};
use crate::model::steps::{StepFinder, Steps, key_error};
use crate::model::value::Value;

type Names = Vec<Box<str>>;

impl Draft {
    /// Replaces each step that has a tile by one copy for each place where that is drawn.
    pub(in crate::model) fn replace_steps_by_copies(&mut self, layout: Layout) -> Result<Map> {
        let labels: Vec<_> = self.steps.iter().enumerate().map(|(index, step)| step.label(index)).collect();
        let mut copier = Copier::new(&layout, &labels);
        for (index, step) in self.steps.iter().enumerate() {
            copier.add(index, step).map_err(|error| self.locate(error))?;
        }
        let Copier { steps, junctions, positions, .. } = copier;
        let (originals, steps) = steps.into_iter().chain(junctions).unzip();

        let counters = Counters::of(self.sections(), &self.monsters);
        self.steps = steps;
        self.keep_counters_set(&counters);
        self.locators = vec![Arc::new(Originals { originals, earlier: std::mem::take(&mut self.locators) })];

        let is_shop = layout.legend.tiles.iter().map(|tile| tile.is_shop).collect();
        let names_of = |steps: &[usize]| steps.iter().map(|&step| labels[step].clone()).collect();
        let legend = layout.legend.tiles.into_iter().map(|tile| (tile.character, names_of(&tile.steps))).collect();
        Ok(Map {
            floors: layout.grid.floors,
            legend,
            is_shop,
            start: layout.grid.start,
            stairs: layout.grid.stairs,
            positions,
        })
    }
}

struct Copier<'a> {
    layout: &'a Layout,
    /// Those of the steps as they are written.
    labels: &'a [String],
    finder: StepFinder<'a>,
    labels_with_tiles: FxHashSet<&'a str>,
    /// By spot, the name of the copy there. For a shop it is that of its first offer.
    spot_names: Names,
    /// Each with the index of the written step that it comes from.
    steps: Vec<(usize, Fields)>,
    junctions: Vec<(usize, Fields)>,
    positions: Vec<Option<Position>>,
    /// By written step, the name of the junction that comes after all its copies.
    junctions_of_all: FxHashMap<usize, Box<str>>,
    links: usize,
}

fn copy_name(label: &str, position: Position) -> Box<str> {
    format!("{label} ({position})").into()
}

fn put_names(step: &mut Fields, key: Key, names: Names) {
    if names.is_empty() {
        step.remove(key);
    } else {
        step.put(key, Value::Names(names.into()));
    }
}

impl<'a> Copier<'a> {
    fn new(layout: &'a Layout, labels: &'a [String]) -> Self {
        let Layout { legend, ways, .. } = layout;
        let mut spot_names = vec![Box::default(); ways.spots.len()];
        for (index, tile) in legend.tiles.iter().enumerate() {
            for &spot in ways.spots_of(index) {
                spot_names[spot] = copy_name(&labels[tile.steps[0]], ways.spots[spot].position);
            }
        }
        let steps_with_tiles = legend.tiles.iter().flat_map(|tile| &tile.steps);
        Self {
            layout,
            labels,
            finder: StepFinder::new(labels),
            labels_with_tiles: steps_with_tiles.map(|&step| labels[step].as_str()).collect(),
            spot_names,
            steps: Vec::new(),
            junctions: Vec::new(),
            positions: Vec::new(),
            junctions_of_all: FxHashMap::default(),
            links: 0,
        }
    }

    /// Adds what the written `step` at `index` becomes.
    fn add(&mut self, index: usize, step: &Fields) -> Result<()> {
        let mut after =
            self.all_of(step.names(Key::After)).map_err(|error| key_error(index, step, Key::After, error))?;
        let after_any = self.any_of(step.names(Key::AfterAny));
        let after_any = after_any.map_err(|error| key_error(index, step, Key::AfterAny, error))?;
        let Some(tile) = self.layout.legend.tile_of_step(index) else {
            // A step without a name is known by its number, which must not shift.
            return self.push(index, step, self.labels[index].as_str().into(), [after, after_any], None);
        };
        if !after_any.is_empty() {
            let name = format!("way to step {}", index + 1);
            after.push(self.add_junction(index, name, Key::AfterAny, after_any));
        }
        for &spot in self.layout.ways.spots_of(tile) {
            let spot = &self.layout.ways.spots[spot];
            let name = copy_name(&self.labels[index], spot.position);
            let openers = match spot.openers.as_deref() {
                None => Vec::new(),
                // What waits for itself never opens.
                Some([]) => vec![name.clone()],
                Some(openers) => openers.iter().map(|&opener| self.spot_names[opener].clone()).collect(),
            };
            self.push(index, step, name, [after.clone(), openers], Some(spot.position))?;
        }
        Ok(())
    }

    fn push(
        &mut self,
        original: usize,
        step: &Fields,
        name: Box<str>,
        [after, after_any]: [Names; 2],
        position: Option<Position>,
    ) -> Result<()> {
        if self.steps.len() == limits::STEPS {
            return Err(Steps::too_many());
        }
        self.links += after.len() + after_any.len();
        check_links(self.links)?;
        let mut copy = step.clone();
        copy.remove(Key::Tile);
        copy.put(Key::Name, Value::Text(name.into()));
        put_names(&mut copy, Key::After, after);
        put_names(&mut copy, Key::AfterAny, after_any);
        self.steps.push((original, copy));
        self.positions.push(position);
        Ok(())
    }

    /// Adds a junction that waits for `names` under `key`, and gives its name.
    fn add_junction(&mut self, original: usize, name: String, key: Key, names: Names) -> Box<str> {
        let name = format!("({name})");
        let mut junction = Fields::default();
        junction.put(Key::Name, Value::Text(name.as_str().into()));
        junction.put(Key::Optional, Value::Flag(true));
        put_names(&mut junction, key, names);
        self.junctions.push((original, junction));
        name.into()
    }

    /// The written step with a tile that is called `name`, and the names of its copies. `None` for any other name.
    fn copies_called(&self, name: &str) -> Result<Option<(usize, Names)>> {
        if !self.labels_with_tiles.contains(name) {
            return Ok(None);
        }
        let Layout { legend, ways, .. } = self.layout;
        let step = self.finder.find(name)?;
        let spots = legend.tile_of_step(step).map_or(&[][..], |tile| ways.spots_of(tile));
        Ok(Some((step, spots.iter().map(|&spot| copy_name(name, ways.spots[spot].position)).collect())))
    }

    /// The `after` that stands for one with these `names`.
    fn all_of(&self, names: &[Box<str>]) -> Result<Names> {
        let mut all = Vec::new();
        for name in names {
            match self.copies_called(name)? {
                Some((_, copies)) => all.extend(copies),
                None => all.push(name.clone()),
            }
            check_links(all.len())?;
        }
        Ok(all)
    }

    /// The same for an `after_any`.
    fn any_of(&mut self, names: &[Box<str>]) -> Result<Names> {
        let mut any = Vec::new();
        for name in names {
            match self.copies_called(name)? {
                None => any.push(name.clone()),
                Some((_, copies)) if copies.len() == 1 => any.extend(copies),
                Some((step, copies)) => {
                    if !self.junctions_of_all.contains_key(&step) {
                        let junction = self.add_junction(step, format!("all of step {}", step + 1), Key::After, copies);
                        self.junctions_of_all.insert(step, junction);
                    }
                    any.push(self.junctions_of_all[&step].clone());
                }
            }
        }
        Ok(any)
    }
}

/// Points errors about a copy at the step that it is a copy of.
struct Originals {
    /// By step, the index of the written one.
    originals: Vec<usize>,
    /// These know the steps as they are written.
    earlier: Vec<Arc<dyn Locator>>,
}

impl Originals {
    fn as_written(&self, place: &Place) -> Option<Place> {
        match place.step() {
            Some(step) => place.moved_to_step(*self.originals.get(step)?),
            None => Some(place.clone()),
        }
    }
}

impl Locator for Originals {
    fn locate(&self, place: &Place) -> Option<Location> {
        location_of_place(&self.earlier, &self.as_written(place)?, None)
    }

    fn locate_words(&self, place: &Place, words: &Range<usize>) -> Option<Location> {
        location_of_place(&self.earlier, &self.as_written(place)?, Some(words))
    }
}
