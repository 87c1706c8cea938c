//! Files that are written whole or not at all, and a terminal that may go away.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempfile::NamedTempFile;

/// Prints a result. A reader that has gone, such as `head`, wanted no more and is no error.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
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

/// A place that has been found fit to write to.
pub(crate) struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
}

impl OutputFile {
    /// Fails now, not after a long bake, if the file cannot be written or is one of `inputs`.
    pub(crate) fn new<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let output = Self { name: path.into(), target };
        let (name, folder) = (path.display(), output.folder());
        if path.is_dir() || name.to_string().ends_with(std::path::is_separator) {
            bail!("cannot write {name}: it is a folder; give --output the name of a file");
        }
        if output.is_stream() {
            return Ok(output);
        }
        if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|i| i == output.target))
        {
            bail!("cannot write {name}: it is also an input; give --output another name");
        }
        if !folder.is_dir() {
            bail!("cannot write {name}: there is no folder {}; create it first", folder.display());
        }
        output.draft().with_context(|| format!("cannot write {name}"))?;
        Ok(output)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.name
    }

    /// Writes a draft beside the file, then renames it over the file.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        let written = if self.is_stream() { self.stream(bytes) } else { self.replace(bytes) };
        written.with_context(|| format!("cannot write {}", self.name.display()))
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut draft = self.draft()?;
        draft.as_file_mut().write_all(bytes)?;
        if let Ok(old) = fs::metadata(&self.target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&self.target)?;
        Ok(())
    }

    fn stream(&self, bytes: &[u8]) -> io::Result<()> {
        match File::options().append(true).open(&self.name)?.write_all(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }

    /// A device or a pipe, such as `/dev/stdout`, must be written to and never replaced.
    fn is_stream(&self) -> bool {
        self.name == Path::new("/dev/stdout")
            || fs::metadata(&self.name).is_ok_and(|m| !m.is_file())
    }

    /// Opened like any new file, so that it gets the usual permissions and not a secret's.
    fn draft(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new()
            .prefix(".landmark-")
            .make_in(self.folder(), |p| File::create_new(p))
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}
