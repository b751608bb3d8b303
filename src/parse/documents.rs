//! Identifies an input by its content, and divides it into documents that any thread can parse.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::chunks::{TextChunk, TextChunker, measure_json_lines};
use super::detect::records::contains_records;
use super::detect::rooms::is_maz;
use super::detect::text::Extent;
use super::formats::record::RecordSplitter;
use super::input::FileReader;
use super::{Error, ErrorKind, Format, LineReader, Options, OwnedLine};

/// The wall masks of the first room of a `.maz` file, which has walls on its south and west.
const MAZ_FIRST_BYTES: std::ops::RangeInclusive<u8> = 12..=15;
const MAX_MAZ_LENGTH: u64 = 1024;

type Input<'a> = Box<dyn Read + Send + 'a>;

/// The documents of one input. Each is returned as soon as it is complete.
pub struct DocumentReader<'a> {
    state: State<'a>,
    file: Option<Arc<File>>,
    path: Option<PathBuf>,
    options: Options,
}

enum State<'a> {
    Unopened(Input<'a>),
    Text(LineReader<'a>, TextChunker),
    Records(RecordSplitter<'a>),
    Finished,
}

/// One unit of work for a [`MazeReader`](super::MazeReader): some whole mazes or records, or all
/// that remains of an input.
pub struct Document<'a>(pub(super) Content<'a>);

pub(super) enum Content<'a> {
    Text(OwnedLine, Extent),
    TextStream(LineReader<'a>, Extent),
    Record(OwnedLine),
    JsonLines(OwnedLine),
    Maz(Vec<u8>),
    #[cfg(feature = "pictures")]
    Image(crate::image::Encoding, Input<'a>),
    #[cfg(feature = "maps")]
    Map(Format, Input<'a>, Option<PathBuf>),
}

impl Document<'_> {
    /// The size of a document that is in memory. `None` for a stream.
    pub fn byte_count(&self) -> Option<usize> {
        match &self.0 {
            Content::Text(text, _) | Content::Record(text) | Content::JsonLines(text) => {
                Some(text.text.len())
            }
            _ => None,
        }
    }
}

impl<'a> DocumentReader<'a> {
    /// If `input` is the whole of a `file`, a large grid is read on all cores.
    pub fn new(input: impl Read + Send + 'a, file: Option<Arc<File>>, options: &Options) -> Self {
        Self { state: State::Unopened(Box::new(input)), file, path: None, options: options.clone() }
    }

    /// Sets the input's path. Without one, the files that a map names are not opened.
    pub fn with_path(self, path: &Path) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Whether there is another document, and reading it will not block. `None` before the first
    /// document and after the last.
    pub fn is_ready(&self) -> Option<bool> {
        match &self.state {
            State::Records(records) => {
                Some(records.is_ready() || records.is_json_lines() && self.is_regular_file())
            }
            State::Text(_, chunker) => Some(!chunker.may_block),
            State::Unopened(_) | State::Finished => None,
        }
    }

    fn is_regular_file(&self) -> bool {
        self.file.is_some()
    }

    /// Identifies `input`. Returns it as one document, or sets the state in which it is divided.
    fn open(&mut self, mut input: Input<'a>) -> Result<Option<Content<'a>>, Error> {
        self.file.take_if(|file| !file.metadata().is_ok_and(|metadata| metadata.is_file()));
        let options = &self.options;
        let may_be = |format: Format| {
            options.format.map_or(!options.strict, |specified| specified == format)
        };
        #[cfg(feature = "maps")]
        {
            let (format, prefix) = super::formats::maps::detect_map(&mut input, options)?;
            let format = format.filter(|&format| may_be(format));
            super::formats::maps::check_options(format, options)?;
            input = Box::new(Cursor::new(prefix).chain(input));
            if let Some(format) = format {
                options.reject_layout("a map")?;
                return Ok(Some(Content::Map(format, input, self.path.take())));
            }
        }
        // Text gets no second read here, which might block until a later line arrives.
        let mut prefix = Vec::new();
        input.by_ref().take(1).read_to_end(&mut prefix)?;
        if prefix.first().is_some_and(|first| MAZ_FIRST_BYTES.contains(first))
            && may_be(Format::Micromouse)
        {
            input.by_ref().take(MAX_MAZ_LENGTH).read_to_end(&mut prefix)?;
            if is_maz(&prefix) {
                options.reject_layout("a .maz file")?;
                return Ok(Some(Content::Maz(prefix)));
            }
        }
        #[cfg(feature = "pictures")]
        if may_be(Format::Picture) {
            if let Some(encoding) = crate::image::detect_encoding(&mut input, &mut prefix)? {
                options.reject_layout("an image")?;
                return Ok(Some(Content::Image(
                    encoding,
                    Box::new(Cursor::new(prefix).chain(input)),
                )));
            } else if options.format.is_some() {
                return Err(crate::image::ImageError::UnknownFormat.into());
            }
        }

        let mut lines = LineReader::new(Cursor::new(prefix).chain(input));
        lines.set_file(self.file.clone().map(FileReader::new));
        let is_records = options.format == Some(Format::Records)
            || may_be(Format::Records) && lines.look_ahead(contains_records)?;
        if !is_records && options.maze_key.is_some() {
            return Err(ErrorKind::UnsupportedSetting {
                flag: "--maze-key",
                format: "text that is not JSON records",
            }
            .into());
        }
        self.state = if is_records {
            State::Records(RecordSplitter::new(lines))
        } else {
            let can_split = options.allows_dialect_reuse()
                && options.format.is_none_or(|format| format == Format::Grid)
                && !names_markers(options);
            State::Text(
                lines,
                TextChunker { can_split, may_block: !self.is_regular_file(), is_first: true },
            )
        };
        Ok(None)
    }

    fn read_next(&mut self) -> Result<Option<Content<'a>>, Error> {
        match std::mem::replace(&mut self.state, State::Finished) {
            State::Finished => Ok(None),
            State::Unopened(input) => {
                self.open(input)?.map_or_else(|| self.read_next(), |content| Ok(Some(content)))
            }
            State::Text(mut lines, mut chunker) => {
                let is_first = chunker.is_first;
                let get_extent =
                    |is_last: bool| if is_first && is_last { Extent::Whole } else { Extent::Part };
                let TextChunk::Buffered { text, is_last } = chunker.read_chunk(&mut lines)? else {
                    return Ok(Some(Content::TextStream(lines, get_extent(true))));
                };
                if !lines.is_exhausted() {
                    self.state = State::Text(lines, TextChunker { is_first: false, ..chunker });
                }
                let has_maze = is_first || !text.text.trim_ascii().is_empty();
                Ok(has_maze.then_some(Content::Text(text, get_extent(is_last))))
            }
            State::Records(mut records) => {
                let content = read_records(&mut records);
                self.state = State::Records(records);
                content
            }
        }
    }
}

/// Returns true if `options` may make a conventional marker a wall or a floor.
fn names_markers(options: &Options) -> bool {
    options
        .walls
        .iter()
        .chain(&options.opens)
        .any(|symbol| !["0", "1", "#", ".", " "].contains(&symbol.as_str()))
}

/// Returns the one-line records that have arrived, or else the next record.
fn read_records(records: &mut RecordSplitter<'_>) -> Result<Option<Content<'static>>, Error> {
    if let Some(lines) = records.get_json_lines() {
        if memchr::memchr2(b'\n', b'\r', lines.buffered()).is_none() {
            lines.fill_buffer().map_err(|error| lines.recover(error))?;
        }
        let length = measure_json_lines(lines.buffered());
        if length > 0 {
            return Ok(Some(Content::JsonLines(lines.take_lines(length)?)));
        }
    }
    records.next_record().map(|line| Ok(Content::Record(line?.try_to_owned()?))).transpose()
}

impl<'a> Iterator for DocumentReader<'a> {
    type Item = Result<Document<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_next().map(|content| content.map(Document)).transpose()
    }
}

impl fmt::Debug for DocumentReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DocumentReader").field("path", &self.path).finish_non_exhaustive()
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("byte_count", &self.byte_count()).finish_non_exhaustive()
    }
}
