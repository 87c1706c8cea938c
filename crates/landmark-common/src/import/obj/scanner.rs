//! Splits OBJ text into words and numbers, in one pass and without copying.
//!
//! Lines are counted only when a message needs one, so the scanner keeps nothing but an offset.

use alloc::string::String;

use crate::MeshError;
use crate::text::parse_number;

/// Whether a byte separates words. Control bytes count: DOS ends a file with one.
fn is_separator(byte: u8) -> bool {
    byte <= b' '
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn ends_word(byte: u8) -> bool {
    is_separator(byte) || byte == b'#' || byte == b'\\'
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The byte `ahead` of the cursor. The text's end reads as a line end.
    #[inline]
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.offset + ahead).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        self.offset += length;
    }

    /// Moves to the first word of the next line that has one. False at the end of the text.
    #[inline]
    pub(super) fn next_record(&mut self) -> bool {
        self.offset += self.rest().iter().take_while(|&&byte| is_separator(byte)).count();
        self.offset < self.text.len()
    }

    /// Takes a keyword of one letter, in either case, if it is next.
    #[inline]
    pub(super) fn take_keyword(&mut self, letter: u8) -> bool {
        let found = self.peek(0).to_ascii_lowercase() == letter && ends_word(self.peek(1));
        self.offset += usize::from(found);
        found
    }

    #[inline]
    pub(super) fn skip_line(&mut self) {
        let rest = self.rest();
        self.offset += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// Moves to the end of a record that is not read, over the lines that continue it.
    #[inline]
    pub(super) fn skip_record(&mut self) {
        loop {
            let (start, rest) = (self.offset, self.rest());
            self.skip_line();
            let line = rest.get(..self.offset - start).unwrap_or_default().trim_ascii_end();
            let Some(before) = line.strip_suffix(b"\\") else { return };
            let mut next = Self { offset: start + before.len(), ..*self };
            // A comment ends with its line.
            if before.contains(&b'#') || !next.take_continuation() {
                return;
            }
            // A backslash that ends a word may belong to it: a Windows folder, or the second byte
            // of a character in Shift JIS. Then it must not swallow a vertex or a face.
            let ends_word = before.last().is_some_and(|&byte| !is_separator(byte));
            let offset = next.offset;
            if ends_word && next.starts_geometry() {
                return;
            }
            self.offset = offset;
        }
    }

    /// Whether the line at the cursor is a `v` or an `f` that is followed by a number.
    #[cold]
    fn starts_geometry(mut self) -> bool {
        self.next_word()
            && (self.take_keyword(b'v') || self.take_keyword(b'f'))
            && self.next_word()
            && matches!(self.peek(0), b'0'..=b'9' | b'-' | b'+' | b'.')
    }

    /// Moves to the record's next word, over continued lines. False at its end or its comment.
    #[inline]
    pub(super) fn next_word(&mut self) -> bool {
        self.offset += usize::from(self.peek(0) == b' ');
        loop {
            match self.peek(0) {
                b'\n' | b'\r' | b'#' => return false,
                b'\\' if self.take_continuation() => {}
                byte if is_separator(byte) => self.offset += 1,
                _ => return true,
            }
        }
    }

    /// Steps over a backslash and the line end that it cancels.
    #[cold]
    fn take_continuation(&mut self) -> bool {
        let mut ahead = 1;
        while matches!(self.peek(ahead), b' ' | b'\t') {
            ahead += 1;
        }
        if !is_line_end(self.peek(ahead)) {
            return false;
        }
        // A file converted to CRLF twice ends its lines with CR CR LF.
        let returns = (ahead..).take_while(|&i| self.peek(i) == b'\r').count();
        ahead += if self.peek(ahead + returns) == b'\n' { returns + 1 } else { 1 };
        self.offset = self.text.len().min(self.offset + ahead);
        true
    }

    /// The word at the cursor.
    pub(super) fn word(&self) -> &'a str {
        let rest = self.text.get(self.offset..).unwrap_or_default();
        // Older Microsoft runtimes print NaN as `1.#QNAN`, which must not read as 1 and a comment.
        let ends = |pair: &[u8]| ends_word(pair[1]) && pair != b".#";
        let length = rest.as_bytes().windows(2).position(ends).map_or(rest.len(), |i| i + 1);
        rest.get(..length).unwrap_or_default()
    }

    /// Takes the word at the cursor if it is a number, rounded as `strtof` would.
    #[inline]
    pub(super) fn number(&mut self) -> Option<f32> {
        let (value, length) = match fast_float2::parse_partial(self.rest()) {
            Ok((value, length)) if is_separator(self.peek(length)) => (value, length),
            _ => (parse_number(self.word())?, self.word().len()),
        };
        self.offset += length;
        Some(value)
    }

    /// Takes the word at the cursor if it is a face's corner: `7`, `-1`, `7/2`, `7//3` or `7/2/3`.
    /// Returns the first number.
    #[inline]
    pub(super) fn corner(&mut self) -> Option<i64> {
        const MOST_DIGITS: usize = 18;
        let sign = self.peek(0);
        let first = usize::from(sign == b'-' || sign == b'+');
        let (mut end, mut value) = (first, 0_i64);
        while let digit @ 0..=9 = self.peek(end).wrapping_sub(b'0') {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit));
            end += 1;
        }
        if !(1..=MOST_DIGITS).contains(&(end - first)) {
            return None;
        }
        if self.peek(end) == b'/' {
            while !ends_word(self.peek(end)) {
                end += 1;
            }
        } else if !ends_word(self.peek(end)) {
            return None;
        }
        self.offset += end;
        Some(if sign == b'-' { -value } else { value })
    }

    /// An error on the line that holds `offset`.
    #[cold]
    pub(super) fn error_at(&self, offset: usize, detail: String) -> MeshError {
        let before = self.text.get(..offset).unwrap_or(self.text);
        MeshError::Syntax { line: crate::text::lines(before).count(), detail }
    }

    /// An error on the cursor's line.
    pub(super) fn error(&self, detail: String) -> MeshError {
        self.error_at(self.offset, detail)
    }
}
