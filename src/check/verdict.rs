//! The result of grading, as text and as JSON.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::maze::{Cell, TotalCost};
use crate::notation::Notation;

/// The grade of an answer. It displays as one line that begins with its [name](Self::name).
///
/// `steps` counts the answer's moves, and `shortest` those of a shortest path. The lengths are total
/// costs, and are set only with diagonal moves, weights or turn costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Verdict {
    /// A shortest path, or a correct `no path`, for which `steps` is `None`.
    Optimal {
        steps: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        length: Option<TotalCost>,
    },
    /// A path to a goal, but not a shortest one.
    Longer {
        steps: usize,
        shortest: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        length: Option<TotalCost>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shortest_length: Option<TotalCost>,
    },
    /// The first error is at move number `step`, counted from 1, which leads to `cell`. That cell
    /// is in the grader's notation.
    Invalid {
        reason: InvalidReason,
        #[serde(rename = "move")]
        step: usize,
        cell: Cell,
        shortest: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shortest_length: Option<TotalCost>,
        /// A notation in which the answer is a path to a goal.
        #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_notation")]
        valid_as: Option<Notation>,
        /// Whether `valid_as` holds only if the two coordinates of each endpoint are swapped too.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        swaps_endpoints: bool,
    },
    /// No final answer could be extracted.
    Unreadable { reason: UnreadableReason },
}

fn serialize_notation<S: Serializer>(
    notation: &Option<Notation>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    notation.map(|notation| notation.to_string()).serialize(serializer)
}

/// Why an answer is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum InvalidReason {
    /// A move hits a wall, and the wall budget is spent.
    #[serde(rename = "wall")]
    Wall,
    /// A diagonal move passes closer to a wall than the rules allow.
    #[serde(rename = "corner")]
    Corner,
    /// A move leaves the grid.
    #[serde(rename = "off the grid")]
    OffGrid,
    /// A cell is not adjacent to the previous one.
    #[serde(rename = "jump")]
    Jump,
    /// The last cell is not a goal.
    #[serde(rename = "stops short")]
    StopsShort,
    /// The answer is `no path`.
    #[serde(rename = "a path exists")]
    PathExists,
    /// The declared step count or cost is not that of the answer's own path.
    #[serde(rename = "wrong total")]
    WrongTotal,
    /// The answer is a number, and not that of the shortest path.
    #[serde(rename = "wrong count")]
    WrongCount,
    /// The moves and the cells of the answer describe different paths.
    #[serde(rename = "contradiction")]
    Contradiction,
}

/// Why an answer is unreadable. It serializes as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UnreadableReason {
    /// There is no text.
    Empty,
    /// The response ends inside a list, a sentence, a code block or its reasoning.
    Truncated,
    /// The answer is a bare number, and the rules do not accept one.
    CountOnly,
    /// The last line may be only a part of a path.
    Fragment,
    /// The response rejects its last answer, or gives a different one too.
    Hedged,
    /// The response has no moves, cells or `no path` where an answer may be.
    NoAnswer,
}

impl UnreadableReason {
    /// Returns the `reason` of the JSON output, such as `cut off`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Truncated => "cut off",
            Self::CountOnly => "only a count",
            Self::Fragment => "unclear start",
            Self::Hedged => "hedged",
            Self::NoAnswer => "no answer",
        }
    }
}

impl Serialize for UnreadableReason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl fmt::Display for UnreadableReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Empty => "there is no answer",
            Self::Truncated => "it is cut off in the middle of a list",
            Self::CountOnly => "a number without a path",
            Self::Fragment => "the last line may be only the end of a path",
            Self::Hedged => "it rejects its last answer, or gives another too",
            Self::NoAnswer => "not moves, cells or `no path`",
        })
    }
}

impl Verdict {
    /// Returns `optimal`, `longer`, `invalid` or `unreadable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal { .. } => "optimal",
            Self::Longer { .. } => "longer",
            Self::Invalid { .. } => "invalid",
            Self::Unreadable { .. } => "unreadable",
        }
    }
}

/// Displays as `1 step` or `2 steps`.
fn format_steps(count: usize) -> impl fmt::Display {
    fmt::from_fn(move |formatter| {
        write!(formatter, "{count} step{}", if count == 1 { "" } else { "s" })
    })
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.name())?;
        match *self {
            Self::Optimal { steps: None, .. } => f.write_str("no path"),
            Self::Optimal { steps: Some(steps), length: None } => format_steps(steps).fmt(f),
            Self::Optimal { steps: Some(steps), length: Some(length) } => {
                write!(f, "{}, length {length}", format_steps(steps))
            }
            Self::Longer { length: Some(length), shortest_length: Some(shortest), .. } => {
                write!(f, "length {length}, but the shortest path has {shortest}")
            }
            Self::Longer { steps, shortest, .. } => {
                write!(f, "{}, but the shortest path has {shortest}", format_steps(steps))
            }
            Self::Unreadable { reason } => reason.fmt(f),
            Self::Invalid {
                reason,
                step,
                cell,
                shortest,
                shortest_length,
                valid_as,
                swaps_endpoints,
            } => {
                let (steps, shortest_steps) =
                    (format_steps(step), format_steps(shortest.unwrap_or(0)));
                match reason {
                    InvalidReason::Wall => write!(f, "move {step} to {cell} hits a wall"),
                    InvalidReason::Corner => write!(f, "move {step} to {cell} cuts a corner"),
                    InvalidReason::OffGrid => write!(f, "move {step} to {cell} goes off the grid"),
                    InvalidReason::Jump => write!(f, "move {step} to {cell} is a jump"),
                    InvalidReason::StopsShort => {
                        write!(f, "stops short of a goal, at {cell} after {steps}")
                    }
                    InvalidReason::PathExists => write!(f, "a path exists, of {shortest_steps}"),
                    InvalidReason::WrongTotal => {
                        write!(f, "wrong total, since the path has {steps}")
                    }
                    InvalidReason::WrongCount if let Some(length) = shortest_length => {
                        write!(f, "wrong count, since the shortest path has length {length}")
                    }
                    InvalidReason::WrongCount if shortest.is_none() => {
                        f.write_str("wrong count, since there is no path")
                    }
                    InvalidReason::WrongCount => {
                        write!(f, "wrong count, since the shortest path has {shortest_steps}")
                    }
                    InvalidReason::Contradiction => {
                        write!(f, "its moves and cells disagree, at {cell} after {steps}")
                    }
                }?;
                let condition = if swaps_endpoints {
                    ", with the axes of the endpoints swapped too"
                } else {
                    ""
                };
                valid_as.map_or(Ok(()), |notation| {
                    write!(f, " (it would be valid as {notation}{condition})")
                })
            }
        }
    }
}
