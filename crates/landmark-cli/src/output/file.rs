//! A place to write to, which is checked before the work starts and replaced whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use same_file::is_same_file;
use soft_canonicalize::soft_canonicalize;

use super::{Content, Pipe, STDOUT_HOLDS_DATA};

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Replacing {
    /// Replace the output even if it is a file of another kind, such as a model
    #[arg(long)]
    pub(crate) force: bool,
}

pub(crate) struct OutputFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(PartialEq)]
enum Sink {
    File,
    Stdout,
    /// A device, a pipe or a descriptor that the shell has opened. It is added to, never replaced.
    Stream,
}

impl OutputFile {
    /// Fails now, not after a long bake, if `content` cannot go there, or would take the place of
    /// one of `inputs` or of a file of another kind.
    pub(crate) fn new(
        path: &Path,
        content: Content,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        Replacing { force }: Replacing,
    ) -> Result<Self> {
        let output = Self { path: path.into(), sink: Sink::of(path) };
        let checked = output.check(content, inputs, force);
        checked.with_context(|| format!("cannot write {}", path.display()))?;
        STDOUT_HOLDS_DATA.fetch_or(output.sink == Sink::Stdout, Ordering::Relaxed);
        Ok(output)
    }

    fn check(
        &self,
        content: Content,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        force: bool,
    ) -> Result<()> {
        let path = &self.path;
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            bail!("it is a folder; give --output the name of a file");
        }
        // Comparing opens both, which for a pipe would wait.
        let is_output =
            |input: &Path| input.is_file() && is_same_file(input, path).unwrap_or(false);
        if path.is_file() && inputs.into_iter().any(|input| is_output(input.as_ref())) {
            bail!("it is also an input; give --output another name");
        }
        if self.sink != Sink::File {
            return Ok(());
        }
        if !force {
            Self::check_kind(path, content)?;
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            bail!("there is no folder {}; create it first", folder.display());
        }
        // A draft that is given up shows whether the folder takes one, and leaves nothing behind.
        let mut is_open = false;
        let trial = waymark::files::write_with(path, |_| {
            is_open = true;
            Err::<(), _>(io::Error::other("a trial"))
        });
        if is_open { Ok(()) } else { Ok(trial?) }
    }

    /// Fails if the file holds something that `content` must not replace unasked.
    pub(crate) fn check_kind(path: &Path, content: Content) -> Result<()> {
        let Some(old) = Content::of(&soft_canonicalize(path)?)? else { return Ok(()) };
        let old_kind = old.description();
        ensure!(content.may_replace(old), "it is {old_kind}; give another name, or --force");
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|file| Ok(file.write_all(bytes)?))
    }

    /// Writes as `fill` goes, so the content need not fit in memory.
    pub(crate) fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        let buffered = |sink: &mut dyn Write| {
            let mut sink = BufWriter::with_capacity(1 << 16, Pipe(sink));
            let filled = fill(&mut sink)?;
            sink.flush()?;
            Ok(filled)
        };
        let written: Result<T> = match self.sink {
            Sink::File => waymark::files::write_with(&self.path, buffered),
            Sink::Stdout => buffered(&mut io::stdout().lock()),
            Sink::Stream => match File::options().append(true).open(&self.path) {
                Ok(mut stream) => buffered(&mut stream),
                Err(error) => Err(error.into()),
            },
        };
        written.map_err(|error| match error.is::<io::Error>() {
            true => error.context(format!("cannot write {}", self.path.display())),
            false => error,
        })
    }
}

impl Sink {
    fn of(path: &Path) -> Self {
        let names_descriptor =
            ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
        if is_stdout(path) {
            Self::Stdout
        } else if names_descriptor || (path.exists() && !path.is_file()) {
            Self::Stream
        } else {
            Self::File
        }
    }
}

/// By any name: `/dev/stdout`, `/dev/fd/1`, or the file to which the shell has redirected it.
#[cfg(unix)]
fn is_stdout(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    identity(path).is_some_and(|output| identity("/dev/stdout".as_ref()) == Some(output))
}

#[cfg(not(unix))]
fn is_stdout(path: &Path) -> bool {
    use same_file::Handle;

    Handle::stdout().is_ok_and(|stdout| Handle::from_path(path).is_ok_and(|file| file == stdout))
}
