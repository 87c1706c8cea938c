//! Start and end points from a CSV file, as spreadsheets and scripts save one.
//!
//! The encoding, the separator, the decimal mark and the order of the columns are worked out from
//! the file. Where that would be a guess, the row is refused instead.

mod header;
mod number;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use landmark_common::{Vec3, decode_text};

use header::Columns;
use number::Notation;

pub(crate) fn read(path: &Path) -> Result<Vec<[Vec3; 2]>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| path.display().to_string())
}

fn parse(bytes: &[u8]) -> Result<Vec<[Vec3; 2]>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        bail!("this is a workbook; save the sheet as CSV");
    }
    let text = decode_text(bytes).replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    let separator = separator(&text);
    let rows: Vec<_> = rows(&text, separator).collect();
    let Some(first) = rows.iter().position(Row::is_data) else {
        bail!("no row holds a pair; give six numbers a row: the start's x, y, z, then the end's");
    };
    let (heading, data) = rows.split_at(first);
    let columns = Columns::find(heading, &data[0]);
    let notation = Notation::of(data.iter().flat_map(|row| &row.cells), separator);
    // Files that were joined repeat their heading.
    let data = data.iter().filter(|row| heading.last().is_none_or(|h| h.cells != row.cells));
    data.map(|row| row.pair(&columns, notation).with_context(|| format!("line {}", row.line)))
        .collect()
}

/// The separator that cuts the most numbers out of the first lines. A tie goes to the earlier one:
/// where semicolons do as well as commas, the commas are decimal marks.
fn separator(text: &str) -> u8 {
    let score = |separator| {
        let rows = rows(text, separator).take(50).map(|row| row.number_count());
        rows.map(|numbers| numbers.min(6)).sum::<usize>()
    };
    [b' ', b',', b'|', b'\t', b';'].into_iter().max_by_key(|&s| score(s)).unwrap_or(b',')
}

struct Row {
    line: u64,
    /// Trimmed, and without the empty ones at the end.
    cells: Vec<String>,
}

/// The rows that are neither blank nor comments.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).flexible(true).delimiter(separator);
    // Text in memory, with rows of any length, has no faults that the reader could report.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let rows = records.map(move |record| {
        let padding = |c: char| c.is_whitespace() || "\u{FEFF}\u{200B}\u{1A}\"'()[]".contains(c);
        let cells = record.iter().map(|cell| cell.trim_matches(padding));
        let cells = cells.filter(|cell| separator != b' ' || !cell.is_empty());
        let mut cells: Vec<_> = cells
            .take_while(|c| !c.starts_with('#') || number::is_sheet_error(c))
            .map(String::from)
            .collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        // A record's position is that of the blank lines before it.
        let (line, byte) = record.position().map_or((0, 0), |p| (p.line(), p.byte() as usize));
        let blanks = text.bytes().skip(byte).take_while(|&b| b == b'\n').count();
        Row { line: line + blanks as u64, cells }
    });
    let is_rule = |cells: &[String]| matches!(cells, [only] if only.bytes().all(|b| b == b'#'));
    rows.filter(move |row| !row.cells.is_empty() && !is_rule(&row.cells))
}

impl Row {
    fn number_count(&self) -> usize {
        self.cells
            .iter()
            .filter(|cell| number::is_number(cell) || number::is_sheet_error(cell))
            .count()
    }

    /// A title may hold a number or two. A row with more, or with nothing else, is meant as a pair,
    /// and if it is a faulty one it must be reported and not skipped.
    fn is_data(&self) -> bool {
        self.number_count() >= self.cells.len().clamp(2, 3)
    }

    fn pair(&self, columns: &Columns, notation: Notation) -> Result<[Vec3; 2]> {
        let count = self.cells.len();
        if count > columns.width || columns.places.iter().any(|&place| place >= count) {
            bail!(
                "expected {} values but found {count}; a row holds the start's x, y, z and then \
                 the end's, or a header names those columns (start_x .. end_z)",
                columns.width
            );
        }
        let mut numbers = [0.0; 6];
        for (number, place) in numbers.iter_mut().zip(columns.places) {
            let value = notation.parse(&self.cells[place]);
            *number = value.map_err(|problem| anyhow!("column {} {problem}", place + 1))?;
        }
        Ok([Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..])])
    }
}
