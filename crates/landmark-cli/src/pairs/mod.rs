//! Start and end points from a CSV file, as spreadsheets and scripts save one.
//!
//! The `csv` crate splits the text. The separator, the decimal mark and the order of the columns are
//! worked out from the file. Where that would be a guess, the row is refused instead.

mod header;
mod number;
mod totals;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use landmark_common::{Vec3, decode_text, lines};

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
    let text = decode_text(bytes);
    let separator = separator(&text);
    let rows: Vec<_> = rows(&text, separator).collect();
    let Some(first) = rows.iter().position(Row::is_data) else {
        if text.contains('\0') {
            bail!(
                "it holds NUL bytes, so it may be UTF-32, or UTF-16 without a byte order mark; save it \
             as CSV in UTF-8"
            );
        }
        bail!("no row holds a pair; give six numbers a row: the start's x, y, z, then the end's");
    };
    let (heading, data) = rows.split_at(first);
    let columns = Columns::find(heading, &data[0]);
    // Files that were joined repeat their heading.
    let data: Vec<_> =
        data.iter().filter(|row| heading.last().is_none_or(|h| h.cells != row.cells)).collect();
    let coordinates = data.iter().flat_map(|row| columns.places.map(|place| row.cells.get(place)));
    let notation = Notation::of(coordinates.flatten(), separator);
    let mut pairs = Vec::with_capacity(data.len());
    for (row, number) in data.iter().zip(1..) {
        let line = || format!("line {}", row.line(&text));
        let is_last = number == data.len();
        totals::check_label(row, is_last).with_context(line)?;
        let pair = row.pair(&columns, notation).with_context(line)?;
        if is_last {
            totals::check_sums(row, data[0], pair, &pairs).with_context(line)?;
        }
        pairs.push(pair);
    }
    Ok(pairs)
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
    /// Where the blank lines before it start in the text.
    offset: usize,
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
        let cells = record.iter().map(bare);
        let cells = cells.filter(|cell| separator != b' ' || !cell.is_empty());
        // A quote that a comment leaves open takes in the rows below, which must not go with it.
        let is_one_line = !record.as_slice().contains(['\n', '\r']);
        let mut cells: Vec<_> = cells
            .take_while(|c| !(c.starts_with('#') && is_one_line) || number::is_sheet_error(c))
            .map(String::from)
            .collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        Row { offset: record.position().map_or(0, |position| position.byte() as usize), cells }
    });
    let is_rule = |cells: &[String]| matches!(cells, [only] if only.bytes().all(|b| b == b'#'));
    rows.filter(move |row| !row.cells.is_empty() && !is_rule(&row.cells))
}

/// A cell without its padding, or the brackets of a point that a program printed as `(1, 2, 3)`.
/// Round ones about a single number stay, since they are an accountant's minus.
fn bare(cell: &str) -> &str {
    let is_padding = |c: char| c.is_whitespace() || "\u{FEFF}\u{200B}\u{1A}\"'[]".contains(c);
    let cell = cell.trim_matches(is_padding);
    if cell.contains('(') && cell.ends_with(')') {
        return cell;
    }
    cell.trim_matches(|c| is_padding(c) || c == '(' || c == ')')
}

impl Row {
    fn line(&self, text: &str) -> usize {
        let row = text.get(self.offset..).unwrap_or_default().trim_start_matches(['\n', '\r']);
        lines(&text[..text.len() - row.len()]).count()
    }

    fn number_count(&self) -> usize {
        self.cells.iter().filter(|cell| number::is_meant_as_number(cell)).count()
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
        if let Some(label) = self.cells[..columns.margin].iter().find(|cell| !cell.is_empty()) {
            bail!(
                "`{}` stands beside the table, so this row may be a total and not a pair; remove \
                 it, or give a header that names the columns (start_x .. end_z)",
                number::shown(label)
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

#[cfg(test)]
mod tests {
    use recast_test_levels::Random;

    use super::*;

    /// A number of tenths or thousandths as a sheet shows it, and its value.
    fn number(random: &mut Random, [decimal, thousands]: [&str; 2]) -> (String, f32) {
        let (sign, high, low) = (["", "-"][random.below(2)], random.below(3), random.below(1000));
        let fraction = ["", ".5", ".125"][random.below(3)];
        let whole = if high > 0 { format!("{high}_{low:03}") } else { low.to_string() };
        let plain = format!("{sign}{whole}{fraction}");
        let value = plain.replace('_', "").parse().unwrap();
        (plain.replace('.', decimal).replace('_', thousands), value)
    }

    #[test]
    fn a_sheet_in_any_dialect_gives_its_numbers_or_is_called_ambiguous() {
        let (random, mut read) = (&mut Random::new(1), 0);
        for _ in 0..1000 {
            let marks = [[".", ""], [",", ""], [".", ","], [",", "."], [",", " "]][random.below(5)];
            let separator = [",", ";", "\t", "|"][random.below(4)];
            let ending = ["\n", "\r\n", "\r"][random.below(3)];
            let mut text = ["", "Routes\n\n", "# \"all\" of them\n"][random.below(3)].to_owned();
            let mut expected = Vec::new();
            for _ in 0..=random.below(4) {
                let (cells, values): (Vec<_>, Vec<_>) =
                    (0..6).map(|_| number(random, marks)).unzip();
                let quote = |cell: &String| match cell.contains(separator) {
                    true => format!("\"{cell}\""),
                    false => cell.clone(),
                };
                text += &(cells.iter().map(quote).collect::<Vec<_>>().join(separator) + "\n");
                expected.push([Vec3::from_slice(&values), Vec3::from_slice(&values[3..])]);
            }
            match parse(text.replace('\n', ending).as_bytes()) {
                Ok(pairs) => {
                    assert_eq!(pairs, expected, "{text}");
                    read += 1;
                }
                Err(error) => {
                    assert!(format!("{error:#}").contains("thousands"), "{error:#}: {text}");
                }
            }
        }
        assert!(read > 500, "{read}");
    }
}
