//! A scene file's bytes in; its document out, or the line, the column and the cause of a refusal.
//!
//! The `toml` crate decides what is read. This module only puts its refusals in a designer's words.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use landmark_common::decode_text;
use serde::Deserialize;

use super::document::{Document, VERSION};
use crate::{Result, SceneError};

pub(super) const BACKSLASH_ADVICE: &str = "between double quotes a backslash starts an escape, so write a path with `/` or in single quotes";

pub(super) struct Text<'a> {
    pub(super) path: &'a Path,
    bytes: &'a [u8],
    text: Cow<'a, str>,
}

impl<'a> Text<'a> {
    pub(super) fn new(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { path, bytes, text: decode_text(bytes) }
    }

    pub(super) fn parse(&self) -> Result<Document> {
        if let Some(offset) = self.text.trim_end_matches('\0').find('\0') {
            let cause = "this is a NUL byte, so the file may be UTF-32, or UTF-16 without a byte \
                         order mark; save it as UTF-8";
            return Err(self.refusal(offset, cause));
        }
        // A name that has lost a letter would be a different name.
        if let Some(offset) = self.text.find(char::REPLACEMENT_CHARACTER)
            && str::from_utf8(self.bytes).is_err()
        {
            return Err(self.refusal(offset, "this character is not UTF-8; save the file as UTF-8"));
        }
        let toml = toml::Deserializer::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            match self.advice(span.clone()) {
                Some(advice) => self.refusal(span.start, format!("{}; {advice}", cause(&error))),
                None => self.refusal(span.start, cause(&error)),
            }
        })?;
        let document = Document::deserialize(toml)
            .map_err(|error| self.refusal(error.span().unwrap_or_default().start, cause(&error)))?;
        match &document.version {
            Some(version) if !(1..=VERSION).contains(version.get_ref()) => {
                let problem =
                    format!("it is {version}, but only 1 to {VERSION} can be read; upgrade");
                Err(self.at(version.span().start, SceneError::invalid("version", problem)))
            }
            _ => Ok(document),
        }
    }

    /// An error on the line that holds `offset`.
    pub(super) fn at(&self, offset: usize, error: SceneError) -> SceneError {
        error.in_file(self.path, Some(1 + self.before(offset).matches('\n').count()))
    }

    /// An error at the line and the column of `offset`.
    pub(super) fn refusal(&self, offset: usize, cause: impl Display) -> SceneError {
        let column = 1 + self.line_before(offset).chars().count();
        self.at(offset, SceneError::Syntax(format!("column {column}: {cause}")))
    }

    fn before(&self, offset: usize) -> &str {
        &self.text[..self.text.floor_char_boundary(offset)]
    }

    fn line_before(&self, offset: usize) -> &str {
        self.before(offset).rsplit('\n').next().unwrap_or_default()
    }

    /// What to do about the commonest ways in which the text in `span` is not TOML.
    fn advice(&self, span: Range<usize>) -> Option<String> {
        let (before, after) = self.text.split_at(self.before(span.start).len());
        if before.ends_with('\r') && !after.starts_with('\n') {
            return Some("save the file with LF or CRLF line ends".into());
        }
        if self.line_before(span.end).split_once('"').is_some_and(|(_, rest)| rest.contains('\\')) {
            return Some(BACKSLASH_ADVICE.into());
        }
        // The parser may point at a character, or just past it.
        let previous = before.trim_end_matches('\r').chars().next_back();
        let mut near = after.chars().take(span.len().max(1)).chain(previous);
        let is_plain =
            |c: char| c.is_ascii_graphic() || c.is_alphanumeric() || c.is_ascii_whitespace();
        if let Some(odd) = near.find(|&c| !is_plain(c)) {
            let code = u32::from(odd);
            return Some(format!(
                "{odd:?} (U+{code:04X}) may have been pasted; type a plain quote, blank or minus, \
                 or remove it"
            ));
        }
        (span.is_empty() && (after.starts_with('.') || previous == Some('.')))
            .then(|| "a number has digits on both sides of its point, as in 0.5 and 5.0".into())
    }
}

fn cause(error: &toml::de::Error) -> String {
    let message = error.message().trim().replace('\n', "; ").replace(" field", " key");
    message.replace("expected f32", "expected a number")
}
