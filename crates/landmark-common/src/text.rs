//! Text files as editors, shells and spreadsheets save them: bytes in, UTF-8 out.

use alloc::borrow::Cow;
use alloc::string::String;

/// Decodes UTF-8, or UTF-16 that starts with a byte order mark, and drops the mark.
///
/// Sound UTF-8 is borrowed. Other bytes become U+FFFD, so the ASCII in an 8-bit encoding survives.
/// UTF-16 without a mark and UTF-32 come out full of NUL characters.
///
/// ```
/// assert_eq!(landmark_common::decode_text(b"\xFF\xFEv\0 \01\0"), "v 1");
/// assert_eq!(landmark_common::decode_text(b"o Stra\xDFe"), "o Stra\u{FFFD}e");
/// ```
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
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
    fast_float2::parse(word).or_else(|_| fast_float2::parse(word.replacen(',', ".", 1))).ok()
}

/// The start of a word, short and printable enough for a message.
pub(crate) fn excerpt(word: &str) -> String {
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    word.chars().take(40).map(printable).collect()
}

/// The lines of a text, whether they end in LF, CRLF or CR. An empty last line counts. These are
/// the lines that the readers' errors count.
///
/// ```
/// let lines: Vec<_> = landmark_common::lines("a\r\nb\rc\n").collect();
/// assert_eq!(lines, ["a", "b", "c", ""]);
/// ```
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split('\n');
    let last = pieces.next_back();
    pieces.map(|line| line.trim_end_matches('\r')).chain(last).flat_map(|line| line.split('\r'))
}
