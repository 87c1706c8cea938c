//! Which column holds which coordinate: by the header's names where it has them, else by position.

use super::Row;

pub(super) struct Columns {
    /// Where the start's x, y and z are, then the end's.
    pub(super) places: [usize; 6],
    /// The most cells that a row may have.
    pub(super) width: usize,
    /// How many columns at the left must be empty, since no header says what they hold.
    pub(super) margin: usize,
}

const START_WORDS: [&str; 9] = ["start", "s", "from", "src", "source", "origin", "begin", "a", "0"];
const END_WORDS: [&str; 11] =
    ["end", "e", "to", "dst", "dest", "destination", "goal", "g", "target", "b", "2"];

impl Columns {
    pub(super) fn find(heading: &[Row], first: &Row) -> Self {
        heading.iter().rev().find_map(|row| Self::named(&row.cells)).unwrap_or_else(|| {
            // A table need not start in the sheet's first column.
            let blank = first.cells.iter().take_while(|cell| cell.is_empty()).count();
            let margin = blank.min(first.cells.len().saturating_sub(6));
            Self { places: std::array::from_fn(|i| margin + i), width: margin + 6, margin }
        })
    }

    /// A header that names each axis twice. Where the names do not tell which of the two is the
    /// start, it is the left one.
    fn named(names: &[String]) -> Option<Self> {
        let meanings: Vec<_> = names.iter().map(|name| meaning(name)).collect();
        let mut places = [0; 6];
        for axis in 0..3 {
            let is_axis = |(place, meaning): (usize, &Option<(usize, i8)>)| {
                meaning.filter(|m| m.0 == axis).map(|(_, rank)| (rank, place))
            };
            let mut found: Vec<_> = meanings.iter().enumerate().filter_map(is_axis).collect();
            found.sort_unstable();
            let [(_, start), (_, end)] = found[..] else { return None };
            (places[axis], places[axis + 3]) = (start, end);
        }
        Some(Self { places, width: names.len(), margin: 0 })
    }
}

/// The axis in a name such as `sx`, `Start X (m)` or `x2`, and -1 for a start, 1 for an end, else 0.
fn meaning(name: &str) -> Option<(usize, i8)> {
    let name = name.split(['(', '[']).next()?.to_lowercase();
    let name: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let mut readings = ['x', 'y', 'z'].into_iter().enumerate().filter_map(|(axis, letter)| {
        let rest = name.strip_suffix(letter).or_else(|| name.strip_prefix(letter))?;
        let rest = rest.replace("position", "").replace("point", "").replace("pos", "");
        match rest.as_str() {
            "" | "1" => Some((axis, 0)),
            word if START_WORDS.contains(&word) => Some((axis, -1)),
            word if END_WORDS.contains(&word) => Some((axis, 1)),
            _ => None,
        }
    });
    readings.next_back()
}
