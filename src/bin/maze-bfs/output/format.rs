//! The values of `--format`. Each command supports a subset.

use std::fmt;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum OutputFormat {
    Text,
    Steps,
    Length,
    Moves,
    Csv,
    Waypoints,
    Json,
    Flags,
    Laby,
    Ascii,
    LineArt,
    Box,
    Hex,
    Npy,
    Picture,
    Png,
    #[value(alias = "jpg")]
    Jpeg,
    Svg,
    Gif,
}

/// Extensions that other programs take as a promise about the content, besides those that the
/// `image` crate knows. Any other extension, such as `.txt` or `.out`, gets the default format.
const RESERVED_EXTENSIONS: &[&str] = &[
    "7z", "avi", "bz2", "csv", "docx", "eps", "gz", "h5", "heic", "htm", "html", "json", "jxl",
    "ldtk", "mat", "mov", "mp4", "npy", "npz", "ods", "parquet", "pdf", "pkl", "ps", "psd", "svg",
    "svgz", "tar", "tgz", "tmj", "tmx", "toml", "tsv", "webm", "xls", "xlsx", "xml", "xz", "yaml",
    "yml", "zip", "zst",
];

impl OutputFormat {
    /// Returns a clap value parser that accepts only the `supported` formats.
    pub(crate) fn create_parser(supported: &[Self]) -> impl TypedValueParser<Value = Self> + use<> {
        PossibleValuesParser::new(supported.iter().filter_map(Self::to_possible_value))
            .try_map(|name| Self::from_str(&name, false))
    }

    /// Returns the `supported` format that `extension` names, or `None` if it implies no format.
    /// Fails if it implies a format that is not supported.
    pub(crate) fn from_extension(extension: &str, supported: &[Self]) -> Result<Option<Self>> {
        let extension = extension.to_lowercase();
        let name = if matches!(&*extension, "jsonl" | "ndjson") { "json" } else { &extension };
        let format = Self::from_str(name, false).ok().filter(|format| supported.contains(format));
        let is_reserved = RESERVED_EXTENSIONS.contains(&name)
            || image::ImageFormat::from_extension(name).is_some();
        ensure!(
            format.is_some() || !is_reserved,
            "this command cannot write a .{extension} file; choose another extension, or pass --format"
        );
        Ok(format)
    }

    /// Returns true if the output is not text, and must not go to a terminal.
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Gif | Self::Npy)
    }

    pub(crate) fn is_image(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Svg | Self::Gif)
    }

    /// Returns true if a file in this format holds only one result.
    pub(crate) fn has_single_result(self) -> bool {
        self.is_image() || self == Self::Npy
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
