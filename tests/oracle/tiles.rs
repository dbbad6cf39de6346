//! A naive walker on the tiles of a map.

use serde_json::Value;

/// Floor, row and column.
pub type Place = (usize, usize, usize);

pub struct Tiles(Vec<Vec<Vec<char>>>);

impl Tiles {
    /// `map` is a text, a list of them, or null.
    pub fn new(map: &Value) -> Self {
        let floors = map.as_array().map_or(std::slice::from_ref(map), Vec::as_slice).iter().filter_map(Value::as_str);
        Self(floors.map(|floor| floor.lines().map(|row| row.chars().collect()).collect()).collect())
    }

    fn at(&self, (floor, row, column): Place) -> Option<char> {
        self.0.get(floor)?.get(row)?.get(column).copied()
    }

    /// Where `tile` is drawn, in reading order.
    pub fn find(&self, tile: &str) -> impl Iterator<Item = Place> {
        let mut places = Vec::new();
        for (floor, rows) in self.0.iter().enumerate() {
            for (row, cells) in rows.iter().enumerate() {
                places.extend((0..cells.len()).map(|column| (floor, row, column)));
            }
        }
        places.into_iter().filter(move |&place| self.at(place) == tile.chars().next())
    }

    /// Whether the hero can come next to `target` from the start, over floor and over what `is_walked_over`.
    pub fn can_walk_to(&self, target: Place, is_walked_over: impl Fn(Place) -> bool) -> bool {
        let mut reached: Vec<_> = self.find("@").collect();
        let mut next = 0;
        while let Some(&(floor, row, column)) = reached.get(next) {
            next += 1;
            let mut beside = vec![(floor, row + 1, column), (floor, row, column + 1)];
            beside.extend(row.checked_sub(1).map(|row| (floor, row, column)));
            beside.extend(column.checked_sub(1).map(|column| (floor, row, column)));
            match self.at((floor, row, column)) {
                Some('>') => beside.extend(self.find("<").filter(|place| place.0 == floor + 1)),
                Some('<') => beside.extend(self.find(">").filter(|place| place.0 + 1 == floor)),
                _ => {}
            }
            if beside.contains(&target) {
                return true;
            }
            for place in beside {
                let is_floor = self.at(place).is_some_and(|cell| ".@<>".contains(cell));
                if !reached.contains(&place) && (is_floor || is_walked_over(place)) {
                    reached.push(place);
                }
            }
        }
        false
    }
}
