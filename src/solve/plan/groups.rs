//! A route as the search sees it: groups of interchangeable steps, and how many of each are done.
//!
//! What is done is a few words of bits, called `done` throughout, with a [`Counter`] for each group.
//! A counter starts at such a value that its top bit is set just when the whole group is done. Three
//! copies count `001`, `010`, `011`, `100`, and a single step counts `0`, `1`. So one mask finds all
//! unfinished groups of a word, and one comparison tests all of a group's prerequisites in it.
//!
//! With scripts, what a step takes and gives may depend on when it is taken. So the items do not follow from what
//! is done, and `done` ends with a word for each.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::grouping::{Grouping, group_steps};
use super::route::Route;
use crate::control::WorkMeter;
use crate::diagnostic::Result;
use crate::model::{ItemCount, Links};
use crate::rules::{Inventory, StatGains};

const WORD_BITS: usize = u64::BITS as usize;

/// Steps that are equal, need the same steps and are needed by the same steps. Only how many of
/// them are done matters.
#[derive(Debug, Default)]
pub struct StepGroup {
    pub steps: Vec<usize>,
    /// The index of what it does. Groups of one kind differ only in where they stand in an order.
    pub kind: usize,
    /// The occurrences of all its steps.
    pub copies: u64,
    pub required: bool,
    /// Of one copy. With scripts they are not known, and 0.
    pub gains: StatGains,
    /// The groups that must be done first.
    pub prerequisites: Vec<usize>,
    /// The groups of which any one must be done first. Empty if there is no such condition.
    pub openers: Vec<usize>,
    /// The groups that have it among their prerequisites or their openers.
    pub dependents: Vec<usize>,
    pub is_prerequisite: bool,
    /// Whether it gains a stat, or is a prerequisite of a step that does.
    pub leads_to_gains: bool,
    counter: Counter,
    prerequisite_masks: Masks,
    opener_masks: Masks,
}

/// Where in `done` the copies of one group are counted.
#[derive(Clone, Copy, Debug, Default)]
struct Counter {
    word: usize,
    lowest_bit: u64,
    top_bit: u64,
}

/// Some bits of one word of `done`.
#[derive(Clone, Copy, Debug)]
pub struct WordMask {
    word: usize,
    bits: u64,
}

/// The bits of some groups, which mostly lie in one word or two.
pub type Masks = SmallVec<[WordMask; 2]>;

impl StepGroup {
    /// A group without steps or links.
    pub fn new(kind: usize, required: bool, gains: StatGains) -> Self {
        Self { kind, required, gains, ..Self::default() }
    }

    /// The step that stands for them all.
    pub fn first_step(&self) -> usize {
        self.steps[0]
    }

    #[inline]
    pub fn mark_one_done(&self, done: &mut [u64]) {
        done[self.counter.word] += self.counter.lowest_bit;
    }

    pub fn mark_one_undone(&self, done: &mut [u64]) {
        done[self.counter.word] -= self.counter.lowest_bit;
    }

    #[inline]
    pub fn is_done(&self, done: &[u64]) -> bool {
        done[self.counter.word] & self.counter.top_bit != 0
    }

    /// Whether its prerequisites are all done, and one of its openers if it has any.
    #[inline(always)]
    pub fn is_open(&self, done: &[u64]) -> bool {
        self.prerequisite_masks.iter().all(|mask| done[mask.word] & mask.bits == mask.bits) && self.has_a_way_in(done)
    }

    #[inline(always)]
    pub fn has_a_way_in(&self, done: &[u64]) -> bool {
        self.opener_masks.is_empty() || self.opener_masks.iter().any(|mask| done[mask.word] & mask.bits != 0)
    }

    /// [`mark_one_done`](Self::mark_one_done) on a copy, which can stay in registers.
    #[inline]
    pub fn with_one_done<const WORDS: usize>(&self, done: [u64; WORDS]) -> [u64; WORDS] {
        std::array::from_fn(|word| done[word] + if word == self.counter.word { self.counter.lowest_bit } else { 0 })
    }

    #[inline]
    pub fn copies_left(&self, done: &[u64]) -> u64 {
        let Counter { word, lowest_bit, top_bit } = self.counter;
        let count = done[word] & (top_bit | (top_bit - lowest_bit));
        (top_bit - count) >> lowest_bit.trailing_zeros()
    }
}

/// All the groups of a route. Elsewhere a group is named by its index in `list`.
pub struct StepGroups {
    /// Each after its prerequisites.
    pub list: Vec<StepGroup>,
    /// By step.
    pub group_of_step: Vec<usize>,
    /// By kind, a step that stands for it.
    pub step_of_kind: Vec<usize>,
    pub goal: Option<usize>,
    /// `done` at the start.
    pub nothing_done: Vec<u64>,
    /// The groups that lead to gains have so many words at the front of `done` to themselves.
    pub gain_words: usize,
    /// By word, the top bits of its counters.
    top_bits: Vec<u64>,
    /// By bit of `done`, the group whose top bit it is.
    group_at_bit: Vec<u32>,
    items: ItemRecord,
}

/// How the items that the hero holds are told from `done`.
enum ItemRecord {
    /// They follow from how many of these groups are done, which take or give some.
    Traders(Vec<usize>),
    /// Their counts are the words from this one on.
    WordsFrom(usize),
}

impl StepGroups {
    /// `gains_of` gives the gains of a step.
    pub fn new(route: &Route, gains_of: impl FnMut(usize) -> Result<StatGains>, meter: &mut WorkMeter) -> Result<Self> {
        let Grouping { list, group_of_step, step_of_kind } = group_steps(route, gains_of, meter)?;
        let trades = |&group: &usize| {
            let links = route.scenario.links(list[group].first_step());
            !links.takes.is_empty() || !links.gives.is_empty()
        };
        let mut groups = Self {
            items: ItemRecord::Traders((0..list.len()).filter(trades).collect()),
            goal: route.scenario.goal().map(|step| group_of_step[step]),
            list,
            group_of_step,
            step_of_kind,
            nothing_done: Vec::new(),
            gain_words: 0,
            top_bits: Vec::new(),
            group_at_bit: Vec::new(),
        };
        groups.add_counters(|group| group.leads_to_gains);
        groups.gain_words = groups.nothing_done.len();
        groups.add_counters(|group| !group.leads_to_gains);
        for group in 0..groups.list.len() {
            groups.list[group].prerequisite_masks = groups.top_bits_of(&groups.list[group].prerequisites);
            groups.list[group].opener_masks = groups.top_bits_of(&groups.list[group].openers);
        }
        if route.scripts.is_some() {
            groups.items = ItemRecord::WordsFrom(groups.nothing_done.len());
            groups.nothing_done.extend(route.start_items.counts().iter().map(|&count| count as u64));
            groups.top_bits.resize(groups.nothing_done.len(), 0);
        }
        Ok(groups)
    }

    /// Gives a counter to each group that is `chosen`, starting on a new word.
    fn add_counters(&mut self, chosen: impl Fn(&StepGroup) -> bool) {
        let mut bits_used = WORD_BITS;
        for (index, group) in self.list.iter_mut().enumerate().filter(|(_, group)| chosen(group)) {
            let bits = group.copies.next_power_of_two().trailing_zeros() as usize + 1;
            if bits_used + bits > WORD_BITS {
                self.nothing_done.push(0);
                self.top_bits.push(0);
                self.group_at_bit.resize(WORD_BITS * self.nothing_done.len(), 0);
                bits_used = 0;
            }
            let word = self.nothing_done.len() - 1;
            let top = bits_used + bits - 1;
            let counter = Counter { word, lowest_bit: 1 << bits_used, top_bit: 1 << top };
            self.nothing_done[word] |= counter.top_bit - group.copies * counter.lowest_bit;
            self.top_bits[word] |= counter.top_bit;
            self.group_at_bit[WORD_BITS * word + top] = index as u32;
            group.counter = counter;
            bits_used += bits;
        }
    }

    /// The top bits of `groups`, as one mask for each word that has any.
    pub fn top_bits_of(&self, groups: &[usize]) -> Masks {
        let mut counters: Vec<_> = groups.iter().map(|&group| self.list[group].counter).collect();
        counters.sort_unstable_by_key(|counter| counter.word);
        let mask = |in_one_word: &[Counter]| WordMask {
            word: in_one_word[0].word,
            bits: in_one_word.iter().fold(0, |bits, counter| bits | counter.top_bit),
        };
        counters.chunk_by(|counter, next| counter.word == next.word).map(mask).collect()
    }

    /// The groups of which a copy is left. Given only the first words of `done`, it looks only at their groups.
    #[inline]
    pub fn unfinished<'a>(&'a self, done: &'a [u64]) -> impl Iterator<Item = usize> + 'a {
        let mut next_word = 0;
        let mut unfinished_bits = 0u64;
        std::iter::from_fn(move || {
            while unfinished_bits == 0 {
                unfinished_bits = !done.get(next_word)? & self.top_bits[next_word];
                next_word += 1;
            }
            let bit = unfinished_bits.trailing_zeros() as usize;
            unfinished_bits &= unfinished_bits - 1;
            Some(self.group_at_bit[WORD_BITS * (next_word - 1) + bit] as usize)
        })
    }

    /// Calls `visit` with each group of `masks` of which a copy is left.
    #[inline(always)]
    pub fn for_each_unfinished(&self, masks: &Masks, done: &[u64], mut visit: impl FnMut(usize)) {
        for mask in masks {
            let mut bits = mask.bits & !done[mask.word];
            while bits != 0 {
                visit(self.group_at_bit[WORD_BITS * mask.word + bits.trailing_zeros() as usize] as usize);
                bits &= bits - 1;
            }
        }
    }

    /// Whether `done` has finished every group that `other` has.
    #[inline]
    pub fn has_finished_all_of(&self, done: &[u64], other: &[u64]) -> bool {
        done.iter().zip(other).zip(&self.top_bits).all(|((word, other), top_bits)| other & top_bits & !word == 0)
    }

    #[inline(always)]
    pub fn is_open(&self, group: usize, done: &[u64]) -> bool {
        self.list[group].is_open(done)
    }

    /// The items that the hero holds.
    pub fn inventory(&self, done: &[u64], route: &Route) -> Inventory {
        match &self.items {
            ItemRecord::WordsFrom(first) => Inventory::holding(done[*first..].iter().map(|&count| count.into())),
            ItemRecord::Traders(traders) => {
                let mut inventory = route.start_items.clone();
                for group in traders.iter().map(|&group| &self.list[group]) {
                    inventory.trade(route.scenario.links(group.first_step()), group.copies - group.copies_left(done));
                }
                inventory
            }
        }
    }

    /// Notes in `done` what a step has taken and given, unless that follows from the step.
    #[inline]
    pub fn note_trade(&self, trade: &Links, done: &mut [u64]) {
        let ItemRecord::WordsFrom(first) = self.items else { return };
        for &ItemCount { item, count } in &trade.takes {
            done[first + item] -= count as u64;
        }
        // A count that comes near the end of a word is past the limit, which the replay of the order says.
        for &ItemCount { item, count } in &trade.gives {
            done[first + item] = done[first + item].saturating_add(count as u64);
        }
    }

    /// The first required group that no order can open. Nothing comes after the goal.
    pub fn first_locked(&self) -> Option<usize> {
        let mut done = self.nothing_done.clone();
        let mut opens = vec![false; self.list.len()];
        let mut to_try: Vec<_> = (0..self.list.len()).collect();
        while let Some(index) = to_try.pop() {
            let group = &self.list[index];
            if opens[index] || !group.is_open(&done) {
                continue;
            }
            opens[index] = true;
            if self.goal != Some(index) {
                done[group.counter.word] |= group.counter.top_bit;
                to_try.extend(&group.dependents);
            }
        }
        (0..self.list.len()).find(|&group| self.list[group].required && !opens[group])
    }

    /// The order of groups that an order of `steps` stands for.
    pub fn groups_of(&self, steps: &[usize]) -> Vec<usize> {
        let members =
            |(index, group): (usize, &StepGroup)| group.steps.clone().into_iter().map(move |step| (step, index));
        let group_by_step: FxHashMap<usize, usize> = self.list.iter().enumerate().flat_map(members).collect();
        steps.iter().filter_map(|step| group_by_step.get(step).copied()).collect()
    }

    /// The steps that an order of groups stands for. Each group gives out its copies as they are listed.
    pub fn steps_of(&self, order: &[usize], route: &Route) -> Vec<usize> {
        #[derive(Clone, Copy, Default)]
        struct GroupCursor {
            member: usize,
            copies_taken: u64,
        }

        let mut cursors = vec![GroupCursor::default(); self.list.len()];
        let mut steps = Vec::with_capacity(order.len());
        for &group in order {
            let cursor = &mut cursors[group];
            let step = self.list[group].steps[cursor.member];
            steps.push(step);
            cursor.copies_taken += 1;
            if cursor.copies_taken == route.scenario.steps()[step].occurrences() {
                *cursor = GroupCursor { member: cursor.member + 1, copies_taken: 0 };
            }
        }
        steps
    }
}
