//! Numbers as spreadsheets show them: either decimal mark, and perhaps marks between thousands.

/// What a file's cells, taken together, say about its decimal mark.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    comma_is_decimal: bool,
    point_is_decimal: bool,
}

/// How a file uses the point, or the comma.
#[derive(Default)]
struct Use {
    is_seen: bool,
    /// A number such as `2.5` or `0.125` shows that it is a decimal mark.
    is_decimal: bool,
}

impl Notation {
    pub(super) fn of<'a>(cells: impl Iterator<Item = &'a String>, separator: u8) -> Self {
        let (mut comma, mut point) = (Use::default(), Use::default());
        for reading in cells.filter(|cell| cell.contains([',', '.'])).filter_map(|cell| read(cell))
        {
            let mark = if reading.mark == Some(',') { &mut comma } else { &mut point };
            mark.is_seen = true;
            mark.is_decimal |= !reading.could_be_thousands;
        }
        if comma.is_decimal || point.is_decimal {
            return Self {
                comma_is_decimal: !point.is_decimal,
                point_is_decimal: !comma.is_decimal,
            };
        }
        // Semicolons are what spreadsheets switch to where the comma is the decimal mark.
        let has_semicolons = separator == b';';
        Self {
            comma_is_decimal: has_semicolons && !point.is_seen,
            point_is_decimal: !has_semicolons && !comma.is_seen,
        }
    }

    /// The cell's value, or the end of a sentence that says why it has none.
    pub(super) fn parse(self, cell: &str) -> Result<f32, String> {
        let Some(Reading { value, mark, could_be_thousands }) = read(cell) else {
            return Err(match cell {
                "" => "is empty; give all six numbers".into(),
                _ if cell.contains(char::REPLACEMENT_CHARACTER) => {
                    format!(
                        "is `{}`, which is not UTF-8; save the file as CSV in UTF-8",
                        shown(cell)
                    )
                }
                _ => format!("is `{}`, not a number; write it like -12.5", shown(cell)),
            });
        };
        let settled = if mark == Some(',') { self.comma_is_decimal } else { self.point_is_decimal };
        if could_be_thousands && !settled {
            return Err(format!(
                "is `{}`, which could be a fraction or thousands; save the numbers without \
                 thousands separators, and with one kind of decimal mark",
                shown(cell)
            ));
        }
        if !value.is_finite() {
            return Err(format!("is `{}`; a coordinate must be a finite number", shown(cell)));
        }
        Ok(value)
    }
}

/// The start of a cell, for a message.
pub(super) fn shown(cell: &str) -> String {
    cell.chars().take(40).collect::<String>().escape_debug().to_string()
}

pub(super) fn is_number(cell: &str) -> bool {
    read(cell).is_some()
}

/// A number, or what is left of one after a formula or an encoding has gone wrong.
pub(super) fn is_meant_as_number(cell: &str) -> bool {
    is_number(cell.trim_matches(char::REPLACEMENT_CHARACTER)) || is_sheet_error(cell)
}

/// `#N/A`, `#DIV/0!` or `####`, in any language: a number that went wrong, and no comment.
pub(super) fn is_sheet_error(cell: &str) -> bool {
    let is_code = |c: char| c.is_uppercase() || "#/0!?_¡¿".contains(c);
    cell.len() > 2 && cell.starts_with('#') && cell.chars().all(is_code)
}

struct Reading {
    value: f32,
    /// The mark that was taken as decimal.
    mark: Option<char>,
    /// As in `1,234`.
    could_be_thousands: bool,
}

fn read(cell: &str) -> Option<Reading> {
    let cell = match cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(negative) => format!("-{negative}"),
        None => cell.replace(['\u{2212}', '\u{2013}'], "-"),
    };
    let mark = cell.chars().rfind(|c| matches!(c, ',' | '.'));
    let (whole, fraction) = mark.and_then(|mark| cell.rsplit_once(mark)).unwrap_or((&cell, ""));
    // The blank or the apostrophe of an 8-bit encoding arrives as U+FFFD.
    let grouping =
        |c: char| Some(c) != mark && (c.is_whitespace() || ",.'\u{2019}\u{FFFD}".contains(c));
    let whole =
        if is_grouped(whole, grouping) { whole.replace(grouping, "") } else { whole.into() };
    let plain = if mark.is_some() { format!("{whole}.{fraction}") } else { whole };
    let could_be_thousands = is_grouped(&cell, |c| Some(c) == mark);
    Some(Reading { value: fast_float2::parse(plain).ok()?, mark, could_be_thousands })
}

/// Whether the marks split the digits into thousands, as in `-12,345,678`.
fn is_grouped(number: &str, is_mark: impl Fn(char) -> bool + Copy) -> bool {
    let digits = |group: &str| group.bytes().all(|b| b.is_ascii_digit());
    let Some((first, rest)) = number.trim_start_matches(['-', '+']).split_once(is_mark) else {
        return false;
    };
    (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && rest.split(is_mark).all(|group| group.len() == 3 && digits(group))
}
