//! Tells a row that sums up the others from a pair. Run as a query, it would be a result too many.

use anyhow::{Result, bail};
use landmark_common::Vec3;

use super::Row;
use super::number::{is_number, shown};

/// What spreadsheets call such a row, in lower case and without blanks.
const TOTALS: &str = "total totals grandtotal subtotal sum summe gesamt gesamtergebnis ergebnis \
                      somme totale totaal suma summa soma razem celkem toplam итог итого 合計 合计 总计 합계";
/// These could also describe a pair, so they count only in the last row.
const AVERAGES: &str = "average avg mean mittelwert moyenne promedio";

const REMEDY: &str = "remove the row, so that each row is a start and an end";

pub(super) fn check_label(row: &Row, is_last: bool) -> Result<()> {
    let is_label = |cell: &&String| {
        let word = cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let is_in = |words: &str| words.split(' ').any(|known| known == word);
        is_in(TOTALS) || (is_last && is_in(AVERAGES))
    };
    match row.cells.iter().filter(|cell| cell.contains(char::is_alphabetic)).find(is_label) {
        Some(label) => bail!("`{}` marks a row of totals, not a pair; {REMEDY}", shown(label)),
        None => Ok(()),
    }
}

/// Finds a total under any label or none. Three rows such as 1, 2 and 3 add up by chance, so in a
/// short table the last row must also look unlike the `first`.
pub(super) fn check_sums(
    last: &Row,
    first: &Row,
    pair: [Vec3; 2],
    above: &[[Vec3; 2]],
) -> Result<()> {
    const LONG_TABLE: usize = 4;
    let look = |row: &Row| Vec::from_iter(row.cells.iter().map(|c| (c.is_empty(), is_number(c))));
    let stands_out = above.len() >= LONG_TABLE || (above.len() >= 2 && look(last) != look(first));
    let adds_up = |end: usize| {
        let sum = above.iter().map(|pair| pair[end].as_dvec3()).reduce(|a, b| a + b);
        let sum = sum.unwrap_or_default().as_vec3();
        // A sheet rounds what it shows.
        pair[end].abs_diff_eq(sum, 1e-3 * sum.abs().max_element())
    };
    if stands_out && adds_up(0) && adds_up(1) && !above.contains(&pair) {
        bail!("each number is the total of those above it, so this is not a pair; {REMEDY}");
    }
    Ok(())
}
