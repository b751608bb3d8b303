//! Parses documents into mazes.

use fearless_simd::Level;

use super::detect::records::RecordReader;
use super::detect::text::TextReader;
use super::documents::Content;
use super::formats::record::{Record, RecordSplitter};
use super::{
    Document, DocumentReader, Error, ErrorKind, Format, Line, LineReader, Options, Reading, Setting,
};

/// What distinguishes a maze from the others of its input.
#[derive(Debug, Default)]
pub struct Origin<'a> {
    /// The line on which it begins. `None` if it is the only one, and no record.
    pub line: Option<usize>,
    /// The name of the level, if it is one of several in an LDtk project.
    pub level: Option<&'a str>,
    /// The fields of its JSON record.
    pub record: Record<'a>,
}

/// Parses documents. It reuses the last interpretation of a text, so each thread should keep one.
#[derive(Debug)]
pub struct MazeReader<'a> {
    options: &'a Options,
    text: TextReader,
    records: RecordReader<'a>,
}

impl<'a> MazeReader<'a> {
    /// Creates a reader that applies `options` to every maze.
    pub fn new(options: &'a Options) -> Self {
        Self { options, text: TextReader::new(Level::new()), records: RecordReader::new(options) }
    }

    /// Calls `on_maze` with each maze of `document`, until it returns false.
    pub fn read_each(
        &mut self,
        document: Document<'_>,
        mut on_maze: impl FnMut(Origin<'_>, Result<Reading, Error>) -> bool,
    ) {
        let options = self.options;
        let mut on_text_maze =
            |line, reading| on_maze(Origin { line, ..Origin::default() }, reading);
        match document.0 {
            Content::Text(text, extent) => {
                self.text.read_text(text.line(), extent, options, &mut on_text_maze)
            }
            Content::TextStream(lines, extent) => {
                self.text.read_stream(lines, extent, options, &mut on_text_maze)
            }
            Content::Record(record) => _ = self.read_record(record.line(), &mut on_maze),
            Content::JsonLines(text) => {
                let mut records =
                    RecordSplitter::from_json_lines(LineReader::from_text(text.line()));
                while let Some(record) = records.next_record() {
                    let should_continue = match record {
                        Ok(record) => self.read_record(record, &mut on_maze),
                        Err(error) => on_maze(
                            Origin {
                                line: error.location().map(|it| it.line),
                                ..Origin::default()
                            },
                            Err(error),
                        ),
                    };
                    if !should_continue {
                        break;
                    }
                }
            }
            Content::Maz(bytes) => {
                let reading = super::detect::rooms::read_maz(&bytes, options)
                    .and_then(|parsed| parsed.into_reading(options));
                on_maze(
                    Origin::default(),
                    reading.map(|reading| set_format(reading, Format::Micromouse)),
                );
            }
            #[cfg(feature = "pictures")]
            Content::Image(encoding, input) => {
                _ = on_maze(
                    Origin::default(),
                    super::formats::image::read(encoding, input, options),
                )
            }
            #[cfg(feature = "maps")]
            Content::Map(format, input, path) => {
                use super::formats::maps;
                let directory = path.as_deref().and_then(maps::find_directory);
                maps::read_each(format, input, directory, options, |level, reading| {
                    on_maze(Origin { level, ..Origin::default() }, reading)
                });
            }
        }
    }

    #[inline]
    fn read_record(
        &mut self,
        line: Line<'_>,
        on_maze: &mut impl FnMut(Origin<'_>, Result<Reading, Error>) -> bool,
    ) -> bool {
        let (record, mut reading) =
            self.records.read(line, &mut |value, options| self.text.read_value(value, options));
        if self.options.describe {
            reading = reading.map(|reading| set_format(reading, Format::Records));
        }
        on_maze(Origin { line: Some(line.number), level: None, record }, reading)
    }
}

/// Makes `format` the format in the interpretation of `reading`, if it has one.
fn set_format(mut reading: Reading, format: Format) -> Reading {
    if let Some(interpretation) = &mut reading.interpretation {
        interpretation.layout.retain(|setting| !matches!(setting, Setting::Format(_)));
        interpretation.layout.insert(0, Setting::Format(format));
    }
    reading
}

impl DocumentReader<'_> {
    /// Reads the one maze of the input.
    ///
    /// # Errors
    ///
    /// Fails if the input cannot be read, or does not hold exactly one valid maze.
    pub fn read_single(mut self, options: &Options) -> Result<Reading, Error> {
        let (mut reader, mut readings) = (MazeReader::new(options), Vec::new());
        let mut level_names = Vec::new();
        while readings.len() < 2
            && let Some(document) = self.next()
        {
            match document {
                Ok(document) => reader.read_each(document, |origin, reading| {
                    if let Some(level) = origin.level {
                        level_names.push(level.to_owned());
                        return true;
                    }
                    readings.push(reading);
                    readings.len() < 2
                }),
                Err(error) => readings.push(Err(error)),
            }
        }
        match readings.len() {
            #[cfg(feature = "maps")]
            _ if !level_names.is_empty() => {
                Err(super::MapError::LevelRequired { names: level_names }.into())
            }
            2.. => Err(ErrorKind::SeveralMazes.into()),
            _ => readings.pop().ok_or(ErrorKind::Empty)?,
        }
    }
}
