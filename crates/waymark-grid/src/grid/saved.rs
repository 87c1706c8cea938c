//! Grids through serde. The saved form has a version and holds only what cannot be derived, and
//! loading goes through the constructors' checks.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Cell, Grid, Kind, Open, Storage, Walled, cell_count};
use crate::Mesh;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedGrid {
    version: u32,
    kind: String,
    size: [usize; 3],
    /// Absent from a full grid.
    cells: Option<SavedCells>,
}

#[derive(Serialize, Deserialize)]
struct SavedCells {
    cuts_corners: bool,
    /// A `.` or a `#` for each index.
    walls: String,
    /// One for each index, or none.
    weights: Vec<f32>,
}

impl SavedGrid {
    fn of<K: Kind, S>(grid: &Grid<K, S>, cells: Option<SavedCells>) -> Self {
        Self { version: VERSION, kind: K::NAME.into(), size: grid.shape.size, cells }
    }

    fn read<'de, K: Kind, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Self::deserialize(deserializer)?;
        let (version, kind, depth) = (saved.version, &saved.kind, saved.size[2]);
        if version != VERSION {
            let problem = format_args!("grid version {version}; this library reads {VERSION}");
            return Err(Error::custom(problem));
        }
        if kind != K::NAME || (depth > 1 && !K::HAS_LAYERS) {
            let wanted = K::NAME;
            let problem = format_args!("a {kind} grid of depth {depth} is not a {wanted} grid");
            return Err(Error::custom(problem));
        }
        Ok(saved)
    }
}

impl<K: Kind> Serialize for Grid<K, Open> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedGrid::of(self, None).serialize(serializer)
    }
}

impl<K: Kind> Serialize for Grid<K, Walled> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = SavedCells {
            cuts_corners: self.cuts_corners(),
            walls: (0..self.len()).map(|i| if self.is_open(i) { '.' } else { '#' }).collect(),
            weights: self.cells.weights().into(),
        };
        SavedGrid::of(self, Some(cells)).serialize(serializer)
    }
}

impl<'de, K: Kind> Deserialize<'de> for Grid<K, Open> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match SavedGrid::read::<K, D>(deserializer)? {
            SavedGrid { size, cells: None, .. } => Self::of_size(size).map_err(Error::custom),
            _ => Err(Error::custom("the saved grid is compact; load it as that")),
        }
    }
}

impl<'de, K: Kind> Deserialize<'de> for Grid<K, Walled> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedGrid { size, cells, .. } = SavedGrid::read::<K, D>(deserializer)?;
        let SavedCells { cuts_corners, walls, weights } =
            cells.ok_or_else(|| Error::custom("the saved grid is full; load it as that"))?;
        let len = cell_count(size).map_err(Error::custom)?;
        if walls.len() != len || walls.contains(|symbol| !matches!(symbol, '.' | '#')) {
            return Err(Error::custom(format_args!("`walls` must be {len} of `.` and `#`")));
        }
        if ![0, len].contains(&weights.len()) {
            return Err(Error::custom(format_args!("`weights` must have {len} entries or none")));
        }
        let (mut walls, mut weights) = (walls.bytes(), weights.into_iter());
        let next = |_| match (walls.next(), weights.next()) {
            (Some(b'.'), weight) => weight.map_or(Cell::Floor, Cell::Weighted),
            _ => Cell::Wall,
        };
        let grid = Self::build(size, next).map_err(Error::custom)?;
        Ok(if cuts_corners { grid.with_corner_cutting(true) } else { grid })
    }
}
