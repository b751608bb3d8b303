//! The `-o` option.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::output::format::OutputFormat;

#[derive(clap::Args)]
pub(crate) struct OutputArgs {
    /// Write to FILE; its extension implies --format
    ///
    /// The file is replaced only when the output is complete, and never if it is also an input.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// `None` for stdout.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// Returns the `requested` format, else that of the extension, else the first `supported` one.
    pub(crate) fn resolve_format(
        &self,
        requested: Option<OutputFormat>,
        supported: &[OutputFormat],
    ) -> Result<OutputFormat> {
        let format = match (requested, self.path().and_then(Path::extension)) {
            (None, Some(extension)) => {
                OutputFormat::from_extension(&extension.to_string_lossy(), supported)?
            }
            _ => requested,
        };
        Ok(format.unwrap_or(supported[0]))
    }
}
