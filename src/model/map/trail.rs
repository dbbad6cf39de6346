//! Where the hero walks to take the steps of a map in some order.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Map, MapCell, Position};

impl Map {
    /// Each move from a cell to the next, on the shortest ways from step to step of an `order` that is allowed.
    pub fn trail(&self, order: &[usize]) -> BTreeSet<[Position; 2]> {
        let mut moves = BTreeSet::new();
        let mut finished = FxHashSet::default();
        let mut here = self.start;
        for target in order.iter().filter_map(|&step| self.position_of(step)) {
            let way = self.way(here, target, &finished);
            moves.extend(way.windows(2).map(|pair| [pair[0].min(pair[1]), pair[0].max(pair[1])]));
            if matches!(self.cell(target), MapCell::Tile(tile) if self.is_shop[tile]) {
                here = way.get(1).copied().unwrap_or(here);
            } else {
                finished.insert(target);
                here = target;
            }
        }
        moves
    }

    /// The cells of a shortest way over floor and `finished` tiles, from `target` back to `here`.
    fn way(&self, here: Position, target: Position, finished: &FxHashSet<Position>) -> Vec<Position> {
        let mut came_from = FxHashMap::from_iter([(here, None)]);
        let mut queue = VecDeque::from([here]);
        while let Some(position) = queue.pop_front().filter(|_| !came_from.contains_key(&target)) {
            for next in position.neighbours().into_iter().chain(self.stairs.other_end(position)) {
                let is_passable = match self.cell(next) {
                    MapCell::Wall => false,
                    MapCell::Tile(_) => next == target || finished.contains(&next),
                    MapCell::Floor | MapCell::Start | MapCell::StairsUp | MapCell::StairsDown => true,
                };
                if is_passable && !came_from.contains_key(&next) {
                    came_from.insert(next, Some(position));
                    queue.push_back(next);
                }
            }
        }
        std::iter::successors(Some(target), |position| came_from.get(position).copied().flatten()).collect()
    }
}
