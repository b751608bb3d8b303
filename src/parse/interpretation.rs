//! How a text was read, and the options that read it the same way without detection.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use super::{Endpoint, EndpointRule, Format, Options, Position, Reading};
use crate::maze::{Cell, Weight};

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Nothing: each character is a cell, or each [`Options::cell_width`] characters.
    None,
    /// Any run of spaces and tabs.
    Whitespace,
    /// Exactly one such character. Spaces around it are ignored.
    Char(char),
}

/// Text that names no [`Delimiter`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one character, `space`, `tab` or `none`, found `{0}`")]
pub struct DelimiterError(String);

impl FromStr for Delimiter {
    type Err = DelimiterError;

    fn from_str(text: &str) -> Result<Self, DelimiterError> {
        match text {
            "none" | "" => Ok(Self::None),
            "space" | " " => Ok(Self::Whitespace),
            "tab" | "\\t" => Ok(Self::Char('\t')),
            _ => text.parse().map(Self::Char).map_err(|_| DelimiterError(text.into())),
        }
    }
}

impl fmt::Display for Delimiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Whitespace => f.write_str("space"),
            Self::Char('\t') => f.write_str("tab"),
            Self::Char(character) => character.fmt(f),
        }
    }
}

/// What a symbol means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Role {
    Wall,
    Open,
    Start,
    Goal,
}

impl Role {
    pub(crate) fn is_marker(self) -> bool {
        matches!(self, Self::Start | Self::Goal)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wall => "wall",
            Self::Open => "open",
            Self::Start => "start",
            Self::Goal => "goal",
        })
    }
}

/// One field of [`Options`], with a value. It displays as a command-line flag, quoted for a shell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Setting {
    Format(Format),
    MazeKey(String),
    Delimiter(Delimiter),
    CellWidth(usize),
    SkipLines(usize),
    SkipFooter(usize),
    SkipColumns(usize),
    ColumnCount(usize),
    Wall(String),
    Open(String),
    NumericWeights,
    Weight(String, Weight),
    Start(Endpoint),
    Goal(Endpoint),
}

impl Setting {
    /// Sets this field of `options`, or adds to it if it is a list.
    pub fn apply(&self, options: &mut Options) {
        match self.clone() {
            Self::Format(format) => options.format = Some(format),
            Self::MazeKey(key) => options.maze_key = Some(key),
            Self::Delimiter(delimiter) => options.delimiter = Some(delimiter),
            Self::CellWidth(width) => options.cell_width = NonZeroUsize::new(width),
            Self::SkipLines(count) => options.skip_lines = Some(count),
            Self::SkipFooter(count) => options.skip_footer = Some(count),
            Self::SkipColumns(count) => options.skip_columns = Some(count),
            Self::ColumnCount(count) => options.column_count = NonZeroUsize::new(count),
            Self::Wall(symbol) => options.walls.push(symbol),
            Self::Open(symbol) => options.opens.push(symbol),
            Self::NumericWeights => options.numeric_weights = true,
            Self::Weight(symbol, weight) => options.symbol_weights.push((symbol, weight)),
            Self::Start(endpoint) => options.starts.push(endpoint),
            Self::Goal(endpoint) => options.goals.push(endpoint),
        }
    }

    /// The name of the command-line flag, and its unquoted value if it takes one.
    pub fn to_flag(&self) -> (&'static str, Option<String>) {
        let (name, value): (_, &dyn fmt::Display) = match self {
            Self::Format(format) => ("--from", format),
            Self::MazeKey(key) => ("--maze-key", key),
            Self::Delimiter(delimiter) => ("--delimiter", delimiter),
            Self::CellWidth(width) => ("--cell-width", width),
            Self::SkipLines(count) => ("--skip-lines", count),
            Self::SkipFooter(count) => ("--skip-footer", count),
            Self::SkipColumns(count) => ("--skip-columns", count),
            Self::ColumnCount(count) => ("--columns", count),
            Self::Wall(symbol) => ("--wall", symbol),
            Self::Open(symbol) => ("--open", symbol),
            Self::NumericWeights => return ("--weights", None),
            Self::Weight(symbol, weight) => {
                return ("--weight", Some(format!("{symbol}={weight}")));
            }
            Self::Start(endpoint) => ("--start", endpoint),
            Self::Goal(endpoint) => ("--goal", endpoint),
        };
        (name, Some(value.to_string()))
    }

    /// The position of `cell` in the notation of `options`.
    pub(super) fn to_endpoint(cell: Cell, options: &Options) -> Endpoint {
        let Cell { row, col } = options.notation.show(cell);
        Endpoint::At(Position([row as isize, col as isize]))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_safe =
            |character: char| character.is_alphanumeric() || "-_.,@+:/=%".contains(character);
        match self.to_flag() {
            (name, None) => f.write_str(name),
            (name, Some(value)) if !value.is_empty() && value.chars().all(is_safe) => {
                write!(f, "{name} {value}")
            }
            (name, Some(value)) => write!(f, "{name} '{}'", value.replace('\'', r"'\''")),
        }
    }
}

/// Settings that were tried on a rejected input, and that make it readable.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suggestion {
    /// What to add to the options.
    pub settings: Vec<Setting>,
    /// What the settings assume, as in "`7` is a wall".
    pub assumption: String,
    /// The number of steps in the maze that they give, or `None` if it has no path.
    pub step_count: Option<usize>,
}

/// How the text of one maze was read. See [`Options::describe`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interpretation {
    /// The format, the delimiter, and what was skipped. Defaults are left out.
    pub layout: Vec<Setting>,
    /// The lines around the grid.
    pub skipped_lines: Vec<SkippedLine>,
    /// In order of first occurrence.
    pub symbols: Vec<SymbolUse>,
}

/// A line that is not part of the grid.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkippedLine {
    /// Counted from 1.
    pub line: usize,
    /// What it was read as: `numbers`, `endpoints`, `legend`, `column names` or `text`.
    pub role: &'static str,
    /// Its first kilobyte.
    pub text: String,
}

/// One symbol of a grid.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SymbolUse {
    /// Its canonical spelling, or the name of the group.
    pub symbol: String,
    /// The number of cells that hold it.
    pub count: usize,
    /// What it means.
    pub role: Role,
    /// The cost of entering it, if that is not the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// Whether this stands for many symbols, such as all numeric weights.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_group: bool,
}

impl Reading {
    /// The settings that give this maze under [`Options::strict`]. `options` are those that it was
    /// read with. Returns `None` without an [`interpretation`](Self::interpretation).
    pub fn to_settings(&self, options: &Options) -> Option<Vec<Setting>> {
        let Interpretation { layout, symbols, .. } = self.interpretation.as_deref()?;
        let select_endpoints =
            |role: Role,
             rule: EndpointRule,
             specified: &[Endpoint],
             cells: &mut dyn Iterator<Item = Cell>| {
                let markers = symbols.iter().filter(|symbol| symbol.role == role);
                let markers: Vec<Endpoint> =
                    markers.map(|it| Endpoint::Symbol(it.symbol.clone())).collect();
                match rule {
                    EndpointRule::Options => specified.to_vec(),
                    EndpointRule::NotRequired => Vec::new(),
                    EndpointRule::Markers | EndpointRule::UniqueSymbols if !markers.is_empty() => {
                        markers
                    }
                    _ => cells.map(|cell| Setting::to_endpoint(cell, options)).collect(),
                }
            };
        let starts = select_endpoints(
            Role::Start,
            self.start_rule,
            &options.starts,
            &mut self.maze.starts(),
        );
        let goals =
            select_endpoints(Role::Goal, self.goal_rule, &options.goals, &mut self.maze.goals());

        let is_endpoint =
            |name: &str| starts.iter().chain(&goals).any(|it| it.symbol() == Some(name));
        let (mut walls, mut opens) = (options.walls.clone(), options.opens.clone());
        // If the options name only walls or only floors, that already covers all other symbols.
        let (lists_walls, lists_opens) =
            (opens.is_empty() || !walls.is_empty(), walls.is_empty() || !opens.is_empty());
        for SymbolUse { symbol, role, weight, is_group, .. } in symbols {
            let (names, is_listed) = match role {
                Role::Wall => (&mut walls, lists_walls),
                _ => (&mut opens, lists_opens && weight.is_none() && !is_endpoint(symbol)),
            };
            if is_listed && !is_group && !names.contains(symbol) {
                names.push(symbol.clone());
            }
        }

        let mut settings = layout.clone();
        settings.extend(walls.into_iter().map(Setting::Wall));
        settings.extend(opens.into_iter().map(Setting::Open));
        settings.extend(options.numeric_weights.then_some(Setting::NumericWeights));
        let weights = options.symbol_weights.iter().cloned();
        settings.extend(weights.map(|(symbol, weight)| Setting::Weight(symbol, weight)));
        settings.extend(starts.into_iter().map(Setting::Start));
        settings.extend(goals.into_iter().map(Setting::Goal));
        Some(settings)
    }
}
