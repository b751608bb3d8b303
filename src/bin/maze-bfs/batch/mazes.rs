//! Runs a command on each maze of its inputs.

use anyhow::{Context, Result};
use maze_bfs::parse::{self, Document, DocumentReader, MazeReader, Options, Origin, Reading};
use serde_json::value::{RawValue, to_raw_value};

use super::{CHUNK_SIZE, JobSource, run_batch, run_batch_with_state};
use crate::exit_status::ExitStatus;
use crate::input::Input;
use crate::message;
use crate::output::label::{Label, Placeholder};
use crate::output::{Output, ResultWriter};

/// How a command reads its mazes, and what it prints for one that fails.
pub(crate) struct MazeRunner<'a> {
    pub(crate) options: Options,
    pub(crate) placeholder: Placeholder,
    /// The record keys that a JSON result repeats, besides `id`.
    pub(crate) passthrough_keys: &'a [String],
    /// Whether an input with several mazes is an error.
    pub(crate) single_maze_only: bool,
}

/// One maze of a batch.
#[derive(Clone, Copy)]
pub(crate) struct MazeItem<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) label: Label<'a>,
    pub(crate) origin: &'a Origin<'a>,
}

impl MazeRunner<'_> {
    /// Reads the only maze of `input`, and prints its notes unless `is_quiet`.
    pub(crate) fn read_single_maze(&self, input: &Input, is_quiet: bool) -> Result<Reading> {
        let reading = self
            .parse_single_maze(input)
            .map_err(|cause| input.add_context(cause, None, &self.options))?;
        if !is_quiet && !reading.notes.is_empty() {
            message::print_note(format_notes(&reading, Label::new(input)));
        }
        Ok(reading)
    }

    /// Calls `on_maze` with each maze of `inputs`, on all cores.
    pub(crate) fn run(
        &self,
        inputs: &[Input],
        output: Output,
        on_maze: impl Fn(MazeItem<'_>, &mut ResultWriter<'_>) -> Result<()> + Sync,
    ) -> Result<ExitStatus> {
        self.run_with_error_callback(inputs, output, |_| (), on_maze)
    }

    /// Like [`Self::run`], and calls `on_error` for each maze that fails to be read or processed.
    pub(crate) fn run_with_error_callback(
        &self,
        inputs: &[Input],
        output: Output,
        on_error: impl Fn(&Origin<'_>) + Sync,
        on_maze: impl Fn(MazeItem<'_>, &mut ResultWriter<'_>) -> Result<()> + Sync,
    ) -> Result<ExitStatus> {
        let run_item = |input: &Input,
                        origin: &Origin<'_>,
                        reading: Result<Reading, parse::Error>,
                        out: &mut ResultWriter<'_>| {
            let level_json = origin.level.and_then(|level| to_raw_value(level).ok());
            let mut passthrough_fields = self.get_passthrough_fields(origin);
            passthrough_fields.extend(level_json.as_deref().map(|level| ("level", level)));
            let label = Label {
                input,
                line: origin.line,
                level: origin.level,
                passthrough_fields: &passthrough_fields,
                shows_file_name: inputs.len() > 1,
            };
            let result = match reading {
                Ok(ref reading) => {
                    if !reading.notes.is_empty() && !out.is_quiet() {
                        out.write_note(format_notes(reading, label));
                    }
                    on_maze(MazeItem { reading, label, origin }, out)
                        .with_context(|| label.format_location())
                }
                Err(cause) => Err(input.add_origin_context(cause, origin, &self.options)),
            };
            if result.is_err() {
                on_error(origin);
            }
            self.finish_item(result, label, out);
        };

        if self.single_maze_only && inputs.len() == 1 {
            return run_batch(vec![&inputs[0]].into_iter(), output, |input, out| {
                run_item(input, &Origin::default(), self.parse_single_maze(input), out);
            });
        }
        let documents = Documents { inputs: inputs.iter(), current: None, options: &self.options };
        let create_reader = || MazeReader::new(&self.options);
        run_batch_with_state(documents, output, create_reader, |reader, (input, document), out| {
            match document {
                Ok(document) => reader.read_each(document, |origin, reading| {
                    let should_continue = out.begin_item();
                    if should_continue {
                        run_item(input, &origin, reading, out);
                    }
                    should_continue
                }),
                Err(error) => {
                    let line = error.location().map(|location| location.line);
                    run_item(input, &Origin { line, ..Origin::default() }, Err(error), out);
                }
            }
        })
    }

    fn parse_single_maze(&self, input: &Input) -> Result<Reading, parse::Error> {
        input.open_documents(&self.options)?.read_single(&self.options)
    }

    /// Returns an empty list, without allocating, unless results are JSON.
    fn get_passthrough_fields<'a>(&'a self, origin: &Origin<'a>) -> Vec<(&'a str, &'a RawValue)> {
        if self.placeholder != Placeholder::Json {
            return Vec::new();
        }
        let other_keys =
            self.passthrough_keys.iter().map(String::as_str).filter(|&key| key != "id");
        let keys = ["id"].into_iter().chain(other_keys);
        keys.filter_map(|key| Some((key, origin.record.get(key)?))).collect()
    }

    /// Ends an item. If the only maze of a run fails, stdout stays empty except in JSON.
    #[inline]
    fn finish_item(&self, result: Result<()>, label: Label<'_>, out: &mut ResultWriter<'_>) {
        if let Err(error) = &result
            && out.is_first_item()
            && !label.shows_file_name
            && self.placeholder != Placeholder::Json
        {
            let mut placeholder = Vec::new();
            // Writing to a `Vec` cannot fail.
            let _ = label.write_placeholder(&mut placeholder, self.placeholder, error);
            out.write_if_followed(placeholder);
            out.finish_item(result);
        } else {
            label.finish_item(result, self.placeholder, out);
        }
    }
}

/// Formats what was inferred about a maze as one line.
fn format_notes(reading: &Reading, label: Label<'_>) -> String {
    let notes: Vec<String> = reading.notes.iter().map(ToString::to_string).collect();
    format!("{}: {}", label.format_location(), notes.join("; "))
}

/// The unparsed documents of all inputs, in order.
struct Documents<'a> {
    inputs: std::slice::Iter<'a, Input>,
    current: Option<(&'a Input, DocumentReader<'static>)>,
    options: &'a Options,
}

impl<'a> Iterator for Documents<'a> {
    type Item = (&'a Input, Result<Document<'static>, parse::Error>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((input, documents)) = &mut self.current
                && let Some(document) = documents.next()
            {
                return Some((input, document));
            }
            self.current = None;
            let input = self.inputs.next()?;
            match input.open_documents(self.options) {
                Ok(documents) => self.current = Some((input, documents)),
                Err(error) => return Some((input, Err(error))),
            }
        }
    }
}

impl JobSource for Documents<'_> {
    fn is_ready(&self) -> bool {
        let is_current_ready =
            self.current.as_ref().and_then(|(_, documents)| documents.is_ready());
        is_current_ready.unwrap_or(self.inputs.len() > 0)
    }

    fn estimate_work(&self, (_, document): &Self::Item) -> usize {
        let byte_count = document.as_ref().ok().and_then(Document::byte_count);
        byte_count.map_or(CHUNK_SIZE, |byte_count| byte_count + 256)
    }
}
