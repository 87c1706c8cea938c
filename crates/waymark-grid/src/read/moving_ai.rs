//! The `.map` files of the Moving AI benchmarks (Sturtevant, 2012): a header, then rows.

use super::rows::{Legend, Line, lines};
use crate::grid::Kind;
use crate::{Cell, Compact2D, Grid, GridError, Result, Walled};

const LEGEND: Legend = Legend {
    cell: |symbol| match symbol.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Some(Cell::Floor),
        '@' | 'O' | 'T' | 'W' => Some(Cell::Wall),
        _ => None,
    },
    description: "`.`, `G` or `S` for floor, and `@`, `O`, `T` or `W` for wall",
};

impl Compact2D {
    /// Reads a Moving AI `.map`. Ground and swamp are floor; trees, water and the void are wall.
    pub fn from_moving_ai(text: &str) -> Result<Self> {
        read(&lines(text)?)
    }
}

pub(super) fn is_header(line: &Line<'_>) -> bool {
    ["type", "height", "width"].into_iter().any(|key| value(line, key).is_some())
}

pub(super) fn read<K: Kind>(lines: &[Line<'_>]) -> Result<Grid<K, Walled>> {
    let (header, rest) = lines.split_at(lines.iter().take_while(|line| is_header(line)).count());
    let (marker, rows) = rest.split_first().ok_or(GridError::Empty)?;
    if !marker.text.eq_ignore_ascii_case("map") {
        return Err(marker.fault("expected `type octile`, `height N`, `width N` or `map`"));
    }
    let extent = |key: &str| {
        let found = header.iter().find_map(|line| Some((line, value(line, key)?)));
        let (line, number) =
            found.ok_or_else(|| marker.fault(format_args!("`{key} N` must come before `map`")))?;
        number.parse().map_err(|_| line.fault(format_args!("the {key} must be a whole number")))
    };
    let (width, height): (usize, usize) = (extent("width")?, extent("height")?);
    rows.iter().try_for_each(|&row| LEGEND.check(row, width))?;
    if rows.len() != height {
        let problem = format_args!("{} rows follow, but the header says {height}", rows.len());
        return Err(marker.fault(problem));
    }
    LEGEND.grid([width, height, 1], rows)
}

fn value<'a>(line: &Line<'a>, key: &str) -> Option<&'a str> {
    let (word, rest) = line.text.split_once(char::is_whitespace)?;
    word.eq_ignore_ascii_case(key).then(|| rest.trim_start())
}
