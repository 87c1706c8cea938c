//! Results and messages, for a terminal that may go away, and the files that commands write.

mod content;
mod file;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;

pub(crate) use content::Content;
pub(crate) use file::{OutputFile, Replacing};

/// Set when `--output` is standard output, which then holds that data and nothing else.
static STDOUT_HOLDS_DATA: AtomicBool = AtomicBool::new(false);

/// Prints a result.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let console: &mut dyn Write = match STDOUT_HOLDS_DATA.load(Ordering::Relaxed) {
        true => &mut io::stderr().lock(),
        false => &mut io::stdout().lock(),
    };
    let mut console = Pipe(console);
    writeln!(console, "{text}").and_then(|()| console.flush()).context("cannot print the result")
}

/// A reader that has gone, such as `head`, wanted no more and is no error.
struct Pipe<W>(W);

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| unless_closed(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(unless_closed)
    }
}

fn unless_closed(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
}

/// Prints a command's result, as JSON or for people.
pub(crate) fn report(result: &(impl Display + Serialize), json: bool) -> Result<()> {
    if json { print(serde_json::to_string(result)?) } else { print(result) }
}

/// A count with its noun, such as "1 tile" or "12 tiles".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Milliseconds, to the microsecond.
pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub(crate) fn note(text: impl Display) {
    tell("note", text);
}

pub(crate) fn warn(text: impl Display) {
    tell("warning", text);
}

/// If standard error is closed, there is nobody left to tell.
pub(crate) fn tell(kind: &str, text: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {text}");
}

/// The ending of a file's name, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
