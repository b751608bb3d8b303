//! What `inspect` shows about one maze. The text and the JSON have the same facts.

use std::io::{self, Write};

use maze_bfs::Cell;
use maze_bfs::image::{ImageError, ImageReport};
use maze_bfs::parse::{
    Coordinates, EndpointRule, Error, ErrorKind, MapError, Note, Options, Reading, Setting,
    SkippedLine, SymbolUse, escape_control_characters,
};
use serde::Serialize;

/// The text lists at most this many starts, goals and symbols. The JSON lists all.
const MAX_LISTED_CELLS: usize = 8;
const MAX_LISTED_SYMBOLS: usize = 64;
/// The text shows this many characters of a skipped line.
const MAX_EXCERPT_LENGTH: usize = 60;

#[derive(Default, Serialize)]
pub(super) struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    maze: Option<MazeReport>,
    /// Details of a map, such as its layers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<(&'static str, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<ImageReport>,
    /// The possible interpretations of a rejected input.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<Candidate>,
}

#[derive(Serialize)]
struct MazeReport {
    format: String,
    rows: usize,
    cols: usize,
    has_rooms: bool,
    /// The other layout flags without their dashes, such as `delimiter`, and their values.
    #[serde(serialize_with = "serialize_map")]
    layout: Vec<(&'static str, String)>,
    skipped_lines: Vec<SkippedLine>,
    symbols: Vec<SymbolUse>,
    start: Option<EndpointReport>,
    goal: Option<EndpointReport>,
    notes: Vec<String>,
    flags: Option<String>,
}

#[derive(Serialize)]
struct EndpointReport {
    cells: Vec<Coordinates>,
    rule: String,
}

#[derive(Serialize)]
struct Candidate {
    flags: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    assumption: Option<String>,
    solved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
}

impl Report {
    pub(super) fn from_reading(reading: &Reading, options: &Options) -> Self {
        let image = reading
            .source_image
            .as_ref()
            .map(|image| image.report().clone())
            .filter(|_| reading.frame.is_none());
        let interpretation = reading.interpretation.as_deref().cloned().unwrap_or_default();
        let mut format = if image.is_some() { "picture" } else { "map" }.to_owned();
        let mut layout = Vec::new();
        for setting in &interpretation.layout {
            match setting.to_flag() {
                ("--from", Some(name)) => format = name,
                (flag, value) => {
                    layout.push((flag.trim_start_matches('-'), value.unwrap_or_default()))
                }
            }
        }
        let to_coordinates = |cell: Cell| match reading.frame {
            Some(frame) => Coordinates::Point(frame.to_point(cell)),
            None => Coordinates::Cell(options.notation.show(cell)),
        };
        let report_endpoints = |rule: EndpointRule, cells: &mut dyn Iterator<Item = Cell>| {
            let cells = cells.map(to_coordinates).collect();
            (rule != EndpointRule::NotRequired)
                .then(|| EndpointReport { cells, rule: rule.to_string() })
        };
        let is_endpoint_note =
            |note: &Note| matches!(note, Note::Endpoints { .. } | Note::Endpoint { .. });
        let grid = reading.maze.grid();
        let maze = MazeReport {
            format,
            rows: grid.rows(),
            cols: grid.cols(),
            has_rooms: grid.has_rooms(),
            layout,
            skipped_lines: interpretation.skipped_lines,
            symbols: interpretation.symbols,
            start: report_endpoints(reading.start_rule, &mut reading.maze.starts()),
            goal: report_endpoints(reading.goal_rule, &mut reading.maze.goals()),
            notes: reading
                .notes
                .iter()
                .filter(|note| !is_endpoint_note(note))
                .map(Note::to_string)
                .collect(),
            flags: format_flags(reading, options),
        };
        Self { maze: Some(maze), facts: reading.facts.clone(), image, ..Self::default() }
    }

    pub(super) fn from_error(error: &Error) -> Self {
        let mut report = Self { error: Some(error.to_string()), ..Self::default() };
        report.candidates.extend(error.suggestions().iter().map(|suggestion| Candidate {
            flags: join_settings(&suggestion.settings),
            assumption: Some(suggestion.assumption.clone()),
            solved: suggestion.step_count.is_some(),
            steps: suggestion.step_count,
        }));
        match error.kind() {
            ErrorKind::Map(MapError::LayerRequired { facts, .. }) => report.facts.clone_from(facts),
            ErrorKind::Image(ImageError::Ambiguous(ambiguity)) => {
                report.image = Some(ambiguity.report.clone());
                report.candidates.extend(ambiguity.suggestions.iter().map(|suggestion| {
                    Candidate {
                        flags: suggestion.to_string(),
                        assumption: None,
                        solved: true,
                        steps: None,
                    }
                }));
            }
            _ => {}
        }
        report
    }

    /// Writes one labeled line per fact. The error itself goes to stderr.
    pub(super) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut lines = self.maze.as_ref().map(MazeReport::list_lines).unwrap_or_default();
        lines.extend(self.facts.iter().cloned());
        if let Some(image) = &self.image {
            lines.push(("method", image.method.to_string()));
            lines.push(("walls", image.polarity.to_string()));
            lines.push(("corridor", format!("{} pixels wide", image.corridor_width)));
            if !image.candidates.is_empty() {
                lines.push(("openings", join_cells(&image.candidates)));
            }
        }
        for Candidate { flags, assumption, solved, steps } in &self.candidates {
            let result = match steps {
                Some(step_count) => format!("{step_count} steps"),
                None => if *solved { "has a path" } else { "no path" }.into(),
            };
            let assumption =
                assumption.as_ref().map(|text| format!("{text}; ")).unwrap_or_default();
            lines.push(("candidate", format!("{flags}  ({assumption}{result})")));
        }
        let label_width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        for (label, value) in lines {
            writeln!(out, "{label:label_width$}  {}", escape_control_characters(&value))?;
        }
        Ok(())
    }
}

impl MazeReport {
    fn list_lines(&self) -> Vec<(&'static str, String)> {
        let unit = if self.has_rooms { "rooms" } else { "cells" };
        let size = format!("{}x{} {unit} (rows x columns)", self.rows, self.cols);
        let mut lines = vec![("format", self.format.clone()), ("size", size)];
        lines.extend(self.layout.iter().cloned());
        for SkippedLine { line, role, text, .. } in &self.skipped_lines {
            let excerpt: String = text.trim().chars().take(MAX_EXCERPT_LENGTH).collect();
            lines.push(("skipped", format!("line {line} ({role}): {excerpt}")));
        }
        lines.extend(
            self.symbols
                .iter()
                .take(MAX_LISTED_SYMBOLS)
                .map(|symbol| ("symbol", format_symbol(symbol))),
        );
        if let Some(omitted_count @ 1..) = self.symbols.len().checked_sub(MAX_LISTED_SYMBOLS) {
            lines.push(("symbol", format!("and {omitted_count} more")));
        }
        for (label, endpoints) in [("start", &self.start), ("goal", &self.goal)] {
            let value = endpoints
                .as_ref()
                .map(|EndpointReport { cells, rule }| format!("{} ({rule})", join_cells(cells)));
            lines.push((label, value.unwrap_or_else(|| "none".into())));
        }
        lines.extend(self.notes.iter().map(|note| ("note", note.clone())));
        lines.extend(self.flags.iter().map(|flags| ("flags", flags.clone())));
        lines
    }
}

/// The flags that reproduce `reading` under `--strict`, or `None` if its input is not text.
pub(super) fn format_flags(reading: &Reading, options: &Options) -> Option<String> {
    let mut flags = vec![join_settings(&reading.to_settings(options)?)];
    flags.extend(options.notation.xy.then(|| "--xy".into()));
    flags.extend(options.notation.one_based.then(|| "--one-based".into()));
    flags.extend(options.radius.map(|radius| format!("--radius {radius}")));
    Some(flags.join(" "))
}

fn format_symbol(SymbolUse { symbol, count, role, weight, is_group, .. }: &SymbolUse) -> String {
    let name = if *is_group { symbol.clone() } else { format!("`{symbol}`") };
    let cost = weight.map(|weight| format!(", cost {weight}")).unwrap_or_default();
    format!("{name:5} {role:5} {count} cell{}{cost}", if *count == 1 { "" } else { "s" })
}

fn join_settings(settings: &[Setting]) -> String {
    settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
}

fn join_cells(cells: &[impl ToString]) -> String {
    let mut listed: Vec<String> =
        cells.iter().take(MAX_LISTED_CELLS).map(ToString::to_string).collect();
    match cells.len().checked_sub(MAX_LISTED_CELLS) {
        _ if cells.is_empty() => listed.push("none".into()),
        Some(omitted_count @ 1..) => listed.push(format!("and {omitted_count} more")),
        _ => {}
    }
    listed.join(" ")
}

fn serialize_map<S: serde::Serializer>(
    entries: &[(&'static str, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}
