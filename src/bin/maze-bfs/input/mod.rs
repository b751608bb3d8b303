//! Input files and stdin.

mod endpoint_hints;
mod image_hints;
mod read_hints;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use maze_bfs::parse::{self, DocumentReader, Options, Origin};
use same_file::Handle;

use crate::progress::CountingReader;

#[derive(Clone)]
pub(crate) struct Input {
    /// `None` for stdin.
    path: Option<PathBuf>,
    source: String,
}

/// An input that could not be read. It displays as `file:line:column: problem; hint`.
#[derive(Debug, thiserror::Error)]
#[error("{prefix}{cause}{hint}")]
pub(crate) struct InputError {
    prefix: String,
    pub(crate) cause: parse::Error,
    hint: String,
}

impl Input {
    /// The path `-` is stdin.
    pub(crate) fn new(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self {
            path: (path.as_os_str() != "-").then(|| path.into()),
            source: path.to_string_lossy().into(),
        }
    }

    /// Returns an input for each of `paths`, or stdin if there are none.
    pub(crate) fn from_paths(paths: &[PathBuf]) -> Result<Vec<Self>> {
        if !paths.is_empty() {
            return Ok(paths.iter().map(Self::new).collect());
        }
        ensure!(
            !io::stdin().is_terminal(),
            "no maze given; name a file, as in `maze-bfs solve laby.txt`, or pipe one in (see --help)"
        );
        Ok(vec![Self::new("-")])
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path.is_none()
    }

    /// The name in results: the path as it was typed, or `-`.
    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// The name in messages.
    pub(crate) fn display_name(&self) -> &str {
        if self.is_stdin() { "<stdin>" } else { &self.source }
    }

    /// The size in bytes. `None` unless the path names a regular file.
    pub(crate) fn file_size(&self) -> Option<u64> {
        let metadata = fs::metadata(self.path.as_ref()?).ok()?;
        metadata.is_file().then_some(metadata.len())
    }

    /// Returns true if this input is the regular file `other` under any name, or is a map that
    /// names that file.
    pub(crate) fn reads_file(&self, other: &Handle) -> bool {
        let is_other = |handle: io::Result<Handle>| handle.is_ok_and(|handle| handle == *other);
        // Opening a named pipe would block, or make its writer fail.
        let names_other = |path: &PathBuf| path.is_file() && is_other(Handle::from_path(path));
        match &self.path {
            None => is_other(Handle::stdin()),
            Some(path) => {
                names_other(path) || parse::list_referenced_files(path).iter().any(names_other)
            }
        }
    }

    pub(crate) fn open(&self) -> Result<impl Read + Send + use<>, parse::Error> {
        Ok(create_reader(self.open_file()?))
    }

    pub(crate) fn open_documents(
        &self,
        options: &Options,
    ) -> Result<DocumentReader<'static>, parse::Error> {
        let file = self.open_file()?;
        let documents = DocumentReader::new(create_reader(file.clone()), file, options);
        Ok(match &self.path {
            Some(path) => documents.with_path(path),
            None => documents,
        })
    }

    fn open_file(&self) -> io::Result<Option<Arc<File>>> {
        self.path.as_ref().map(|path| File::open(path).map(Arc::new)).transpose()
    }

    /// Adds this input's name and a hint to `cause`, and `line` if `cause` has no location.
    #[cold]
    pub(crate) fn add_context(
        &self,
        cause: parse::Error,
        line: Option<usize>,
        options: &Options,
    ) -> anyhow::Error {
        self.add_origin_context(cause, &Origin { line, ..Origin::default() }, options)
    }

    /// Like [`Self::add_context`], with the line or the level of `origin`.
    #[cold]
    pub(crate) fn add_origin_context(
        &self,
        cause: parse::Error,
        origin: &Origin<'_>,
        options: &Options,
    ) -> anyhow::Error {
        if self.path.as_ref().is_some_and(|path| path.is_dir()) {
            let directory = self.source.trim_end_matches('/');
            return anyhow!(
                "{directory}: is a directory; name the files in it, as in `{directory}/*`"
            );
        }
        let name = self.display_name();
        let prefix = match (cause.location(), origin.line) {
            (Some(_), _) => format!("{name}:"),
            (None, Some(line)) => format!("{name}:{line}: "),
            (None, None) if let Some(level) = origin.level => {
                format!("{name}:{}: ", parse::escape_control_characters(level))
            }
            (None, None) => format!("{name}: "),
        };
        let hint = read_hints::get_hint(&cause, options).map(|hint| format!("; {hint}"));
        InputError { prefix, cause, hint: hint.unwrap_or_default() }.into()
    }
}

/// Returns a reader of `file`, or of stdin for `None`.
fn create_reader(file: Option<Arc<File>>) -> impl Read + Send {
    let reader: Box<dyn Read + Send> = match file {
        Some(file) => Box::new(file),
        None => {
            // A larger pipe buffer lets the writer run ahead. The call fails unless stdin is a pipe.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), 1 << 20);
            Box::new(io::stdin())
        }
    };
    CountingReader(reader)
}
