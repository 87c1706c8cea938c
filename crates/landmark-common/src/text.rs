//! Text files as editors, shells and spreadsheets save them: bytes in, UTF-8 out.

use alloc::borrow::Cow;
use alloc::string::String;

/// Decodes a text file without being told its encoding, and drops its byte order mark.
///
/// UTF-8 is borrowed. UTF-16 and UTF-32 are recognised by their mark or by their zero bytes. Bytes
/// that are not valid UTF-8 are read as Latin-1, which keeps all ASCII intact in any 8-bit encoding.
///
/// ```
/// assert_eq!(landmark_common::decode_text(b"\xFF\xFEv\0 \01\0"), "v 1");
/// ```
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes).into(),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes).into(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        [1..=127, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes).into(),
        [0, 1..=127, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = core::str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text.into()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit))
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    units.map(|c| char::from_u32(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Replaces the blanks and minus signs that arrive by copy and paste with their ASCII twins.
pub(crate) fn plain_punctuation(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |c: char| match c {
        '\u{2212}' | '\u{2013}' => Some('-'),
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' => None,
        '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if !c.is_ascii() && c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect::<String>().into()
}

/// Reads a whole word as a number, with a point or a comma before its fraction.
pub(crate) fn parse_number(word: &str) -> Option<f32> {
    let word = word.strip_suffix(',').unwrap_or(word);
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

/// The start of a word, short and printable enough for a message.
pub(crate) fn excerpt(word: &str) -> String {
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    word.chars().take(40).map(printable).collect()
}

/// The lines of a text, whether they end in LF, CRLF or CR. An empty last line counts.
/// For our own crates only.
#[doc(hidden)]
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split('\n');
    let last = pieces.next_back();
    pieces.map(|line| line.trim_end_matches('\r')).chain(last).flat_map(|line| line.split('\r'))
}
