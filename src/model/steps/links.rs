//! How steps depend on each other, with the names of steps and items replaced by indices.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result};
use crate::model::fields::Fields;
use crate::model::items::NamedItem;
use crate::model::key::Key;
use crate::spelling::nearest;
use crate::text::quoted;

/// One step's `after`, `after_any`, `takes` and `gives`, in the form that the solvers use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Links {
    /// The indices of the steps that must come first: ascending, each once.
    pub after: Vec<usize>,
    /// The same for those of which any one must come first. Empty if there is no such condition.
    pub after_any: Vec<usize>,
    /// The items that each occurrence uses up.
    pub takes: Vec<ItemCount>,
    /// The items that each occurrence yields.
    pub gives: Vec<ItemCount>,
}

/// So many of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemCount {
    /// Its index in [`LinkTable::item_names`].
    pub item: usize,
    /// Above 0.
    pub count: i64,
}

static NO_LINKS: Links = Links { after: Vec::new(), after_any: Vec::new(), takes: Vec::new(), gives: Vec::new() };

/// The links of all steps.
#[derive(Debug, Default)]
pub struct LinkTable {
    /// One for each step, or none if no step has a link, which spares long scenarios the memory.
    by_step: Vec<Links>,
    /// The name of the item with each index.
    pub item_names: Vec<Box<str>>,
}

impl LinkTable {
    pub fn new(steps: &[Fields]) -> Result<Self> {
        let has_link =
            |step: &Fields| [Key::After, Key::AfterAny, Key::Takes, Key::Gives].iter().any(|&key| step.has(key));
        if !steps.iter().any(has_link) {
            return Ok(Self::default());
        }
        let labels: Vec<_> = steps.iter().enumerate().map(|(index, step)| step.label(index)).collect();
        let step_finder = StepFinder::new(&labels);
        let mut items = ItemNumbering::default();
        let mut by_step = Vec::with_capacity(steps.len());
        for (index, step) in steps.iter().enumerate() {
            let named = |key| step_finder.find_all(step.names(key)).map_err(|error| key_error(index, step, key, error));
            let after = named(Key::After)?;
            let after_any = named(Key::AfterAny)?;
            let takes = items.number(step.items(Key::Takes));
            let gives = items.number(step.items(Key::Gives));
            by_step.push(Links { after, after_any, takes, gives });
        }
        Ok(Self { by_step, item_names: items.names })
    }

    /// Whether no step has a link.
    pub fn is_empty(&self) -> bool {
        self.by_step.is_empty()
    }

    #[inline]
    pub fn of_step(&self, index: usize) -> &Links {
        self.by_step.get(index).unwrap_or(&NO_LINKS)
    }
}

/// Says of `error` that it is about `key` of `step`, which stands at `index`.
pub fn key_error(index: usize, step: &Fields, key: Key, error: Error) -> Error {
    error.at(key.of_step(index)).in_step(index, step.text(Key::Name))
}

/// Finds steps by their labels. Steps may share a label, as long as no `after` names it.
pub struct StepFinder<'a> {
    labels: &'a [String],
    by_label: FxHashMap<&'a str, Namesakes>,
}

/// The indices of the first two steps that have some label.
struct Namesakes {
    first: usize,
    second: Option<usize>,
}

impl<'a> StepFinder<'a> {
    pub fn new(labels: &'a [String]) -> Self {
        let mut by_label = FxHashMap::default();
        for (index, label) in labels.iter().enumerate() {
            let namesakes = by_label.entry(label.as_str()).or_insert(Namesakes { first: index, second: None });
            if namesakes.first != index && namesakes.second.is_none() {
                namesakes.second = Some(index);
            }
        }
        Self { labels, by_label }
    }

    /// The indices of the steps called `names`: ascending, each once.
    fn find_all(&self, names: &[Box<str>]) -> Result<Vec<usize>> {
        let mut indices = names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>>>()?;
        indices.sort_unstable();
        indices.dedup();
        Ok(indices)
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        match self.by_label.get(name) {
            Some(&Namesakes { first, second: None }) => Ok(first),
            Some(&Namesakes { first, second: Some(second) }) => {
                let message = format!("{} could be step {} or step {}", quoted(name), first + 1, second + 1);
                Err(Error::invalid(message).with_help("give them different names, or make them one step with `times`"))
            }
            None => {
                let help = match nearest(name, self.labels.iter().map(String::as_str)) {
                    Some(likely) => format!("did you mean {}?", quoted(likely)),
                    None => "several names go in an array: after = [\"Guard\", \"Door\"]".to_owned(),
                };
                Err(Error::invalid(format!("no step is named {}", quoted(name))).with_help(help))
            }
        }
    }
}

/// Gives each item an index, in the order in which the items first appear.
#[derive(Default)]
struct ItemNumbering<'a> {
    names: Vec<Box<str>>,
    indices: FxHashMap<&'a str, usize>,
}

impl<'a> ItemNumbering<'a> {
    /// `items` by index, without those whose count is 0 or is no plain number.
    fn number(&mut self, items: &'a [NamedItem]) -> Vec<ItemCount> {
        let mut numbered = Vec::new();
        for NamedItem { name, count } in items {
            if let Some(count @ 1..) = count.as_whole() {
                numbered.push(ItemCount { item: self.index_of(name), count });
            }
        }
        numbered
    }

    fn index_of(&mut self, name: &'a str) -> usize {
        let next_index = self.names.len();
        let index = *self.indices.entry(name).or_insert(next_index);
        if index == next_index {
            self.names.push(name.into());
        }
        index
    }
}
