//! The destination of results: stdout, a device, or a file that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use same_file::Handle;

use super::broken_pipe;
use super::replacement_file::ReplacementFile;
use crate::{progress, terminal};

/// Paths that name an open descriptor or a Windows device, even if they resolve to a regular file.
const DEVICE_PREFIXES: [&str; 5] = ["/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/", r"\\.\"];

/// What is printed besides errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verbosity {
    ResultsAndNotes,
    /// `--quiet` with `-o`.
    ResultsOnly,
    /// `--quiet` without `-o`.
    Silent,
}

/// An unbuffered output. Dropping it without [`Self::commit`] leaves a file of `-o` unchanged.
pub(crate) struct Output {
    destination: Destination,
    is_terminal: bool,
    verbosity: Verbosity,
}

enum Destination {
    Stdout(File),
    /// A device or named pipe, which is written directly.
    Device(File),
    File(ReplacementFile),
}

impl Output {
    pub(crate) fn from_stdout(is_quiet: bool) -> Result<Self> {
        // `io::Stdout` scans all output for newlines, and ignores EBADF.
        let descriptor = cfg_select! {
            windows => std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned(),
            _ => std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned(),
        };
        let file = File::from(descriptor.context("cannot write the output")?);
        let verbosity = if is_quiet { Verbosity::Silent } else { Verbosity::ResultsAndNotes };
        Ok(Self {
            is_terminal: file.is_terminal(),
            destination: Destination::Stdout(file),
            verbosity,
        })
    }

    pub(crate) fn from_path(path: &Path, is_quiet: bool) -> io::Result<Self> {
        let verbosity = if is_quiet { Verbosity::ResultsOnly } else { Verbosity::ResultsAndNotes };
        let path = std::path::absolute(path)?;
        let is_device = fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file())
            || DEVICE_PREFIXES.iter().any(|prefix| path.to_string_lossy().starts_with(prefix));
        let (is_terminal, destination) = if is_device {
            let file = File::options().append(true).open(path)?;
            (file.is_terminal(), Destination::Device(file))
        } else {
            (false, Destination::File(ReplacementFile::create(path)?))
        };
        Ok(Self { destination, is_terminal, verbosity })
    }

    pub(crate) fn verbosity(&self) -> Verbosity {
        self.verbosity
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.verbosity != Verbosity::ResultsAndNotes
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Returns true for a terminal whose cursor can be moved with escape sequences.
    pub(crate) fn supports_cursor_movement(&self) -> bool {
        self.is_terminal && !terminal::is_dumb()
    }

    pub(crate) fn uses_color(&self) -> bool {
        match self.destination {
            Destination::Stdout(_) => terminal::stdout_uses_color(),
            _ => terminal::is_color_always(),
        }
    }

    /// Returns true if results and messages are read together, so that their order matters.
    pub(super) fn is_merged_with_stderr(&self) -> bool {
        let (Destination::Stdout(file) | Destination::Device(file)) = &self.destination else {
            return false;
        };
        let handles = (file.try_clone().and_then(Handle::from_file), Handle::stderr());
        self.is_terminal || matches!(handles, (Ok(output), Ok(stderr)) if output == stderr)
    }

    pub(crate) fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            // The progress bar would overwrite the results.
            progress::finish();
        }
        let result = match &mut self.destination {
            // A Windows console needs UTF-16, and a mode change to interpret escape sequences.
            Destination::Stdout(_) if cfg!(windows) && self.is_terminal => {
                let mut console = anstream::AutoStream::always(io::stdout());
                console.write_all(bytes).and_then(|()| console.flush())
            }
            Destination::Stdout(file) | Destination::Device(file) => file.write_all(bytes),
            Destination::File(file) => file.write_all(bytes),
        };
        result.inspect_err(broken_pipe::record_write_error)
    }

    /// Replaces the file of `-o` with what was written.
    pub(crate) fn commit(self) -> Result<()> {
        match self.destination {
            Destination::File(file) => file.commit(),
            Destination::Stdout(_) | Destination::Device(_) => Ok(()),
        }
    }
}
