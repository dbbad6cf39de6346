//! Numbers for values, so that a search can hold and compare the numbers in their place.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Values by their numbers, which count from 0 in the order in which they were first met.
pub struct Numbering<Value> {
    values: Vec<Value>,
    numbers: FxHashMap<Value, u32>,
}

impl<Value: Clone + Eq + Hash> Numbering<Value> {
    pub fn starting_with(first: Value) -> Self {
        let mut numbering = Self { values: Vec::new(), numbers: FxHashMap::default() };
        numbering.number(first);
        numbering
    }

    pub fn number(&mut self, value: Value) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }

    #[inline]
    pub fn get(&self, number: u32) -> &Value {
        &self.values[number as usize]
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }
}
