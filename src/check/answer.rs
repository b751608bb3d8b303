//! Parses a text that is one answer and nothing else.
//!
//! ```text
//! answer = no path | number | JSON object | header? path ("total steps:" number)? ("total cost:" number)?
//! header = "Path:" | "row,col" | "x,y" | "YES" number?
//! ```

use serde::Deserialize;
use serde_json::value::RawValue;

use super::keywords::{self, is_any_of, strip_prefix_ignoring_case};
use super::parser::{self, Step};
use crate::maze::Move;

pub(super) const STEP_COUNT_LABEL: &str = "total steps:";
pub(super) const COST_LABEL: &str = "total cost:";

/// The parts of the grading rules that change how text is parsed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub(super) allows_diagonals: bool,
    /// False if a path's length can differ from its step count.
    pub(super) has_unit_costs: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer<'t> {
    NoPath,
    Number(Decimal),
    Path(Path<'t>),
    /// The fields of a JSON object, which must agree. It has at least one field.
    Object {
        fields: Vec<Self>,
        is_solved: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Path<'t> {
    pub(super) steps: Vec<Step<'t>>,
    pub(super) declared_step_count: Option<Decimal>,
    pub(super) declared_cost: Option<Decimal>,
    /// Set by a header that names the axes.
    pub(super) is_xy: Option<bool>,
    /// True if the text ends in `,`, `-` or `->`, as a truncated list does.
    pub(super) is_unterminated: bool,
}

impl Path<'_> {
    /// Returns the total change in row and column of the path's moves, ignoring its cells.
    pub(super) fn compute_displacement(&self) -> (isize, isize) {
        let add_moves = |(row, col): (isize, isize), (direction, count): (Move, usize)| {
            let (row_step, col_step) = direction.offset();
            (
                row.wrapping_add(row_step * count as isize),
                col.wrapping_add(col_step * count as isize),
            )
        };
        self.steps.iter().flat_map(|step| step.moves()).fold((0, 0), add_moves)
    }
}

/// A number as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Decimal {
    value: f64,
    /// Half a unit of the last decimal place, or 0 for an integer.
    tolerance: f64,
}

impl Decimal {
    /// Parses `12`, `4.41` or `**12 steps**`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_markup = |c: char| c.is_whitespace() || "\"*`$".contains(c);
        let text =
            text.trim_start_matches(is_markup).trim_end_matches(|c| is_markup(c) || c == '.');
        let length = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
        let (digits, unit) = text.split_at(length);
        let value: f64 = digits.parse().ok()?;
        let fraction = digits.split_once('.').map_or("", |(_, fraction)| fraction);
        let tolerance =
            if value.fract() == 0.0 { 0.0 } else { 0.5 / 10_f64.powf(fraction.len() as f64) };
        is_any_of(unit.trim_matches([' ', '*']), &["", "step", "steps", "move", "moves"])
            .then_some(Self { value, tolerance })
    }

    /// Returns true if `actual` rounds to this number.
    pub(super) fn matches(self, actual: f64) -> bool {
        (self.value - actual).abs() <= self.tolerance + 4.0 * f64::EPSILON * actual
    }
}

impl<'t> Answer<'t> {
    /// Returns `None` unless all of `text` is an answer.
    pub(super) fn parse(text: &'t str, syntax: Syntax) -> Option<Self> {
        let text = text.trim();
        if text.starts_with('{') && text.contains(':') {
            parse_object(text, syntax)
        } else if keywords::is_no_path_phrase(text) || is_any_of(text, &["row,col", "x,y"]) {
            Some(Self::NoPath)
        } else if let Some(number) = Decimal::parse(text) {
            Some(Self::Number(number))
        } else {
            parse_path(text, syntax).map(Self::Path)
        }
    }

    /// Returns the first field of a JSON object, or any other answer itself.
    pub(super) fn primary_field(&self) -> &Self {
        match self {
            Self::Object { fields, .. } => &fields[0],
            _ => self,
        }
    }

    /// Returns true if every total that the answer declares is `step_count` or `cost`.
    pub(super) fn matches_totals(&self, step_count: usize, cost: f64) -> bool {
        match self {
            Self::NoPath => false,
            Self::Number(number) => number.matches(step_count as f64),
            Self::Path(path) => {
                path.declared_step_count.is_none_or(|declared| declared.matches(step_count as f64))
                    && path.declared_cost.is_none_or(|declared| declared.matches(cost))
            }
            Self::Object { fields, .. } => {
                fields.iter().all(|field| field.matches_totals(step_count, cost))
            }
        }
    }

    /// Returns true for a path without steps that does not declare a step count either.
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Path(path) if path.steps.is_empty() && path.declared_step_count.is_none())
    }
}

fn parse_path(text: &str, syntax: Syntax) -> Option<Path<'_>> {
    let mut path = Path::default();
    let mut body = strip_header(text, &mut path);
    for (label, total) in
        [(COST_LABEL, &mut path.declared_cost), (STEP_COUNT_LABEL, &mut path.declared_step_count)]
    {
        if let Some((before, number)) = split_trailer(body, label) {
            (body, *total) = (before.trim_end(), Some(Decimal::parse(number)?));
        }
    }
    if let Some((before, count)) = split_parenthesized_count(body) {
        (body, path.declared_step_count) = (before, path.declared_step_count.or(Some(count)));
    }
    path.is_unterminated = body.ends_with([',', '-']) || body.ends_with("->");
    path.steps = parser::parse_steps(body, syntax.allows_diagonals)?;
    Some(path)
}

/// Records the header of `text` in `path`, and returns the text after it.
fn strip_header<'t>(text: &'t str, path: &mut Path<'_>) -> &'t str {
    for (header, is_xy) in [("path:", None), ("row,col", Some(false)), ("x,y", Some(true))] {
        if let Some(body) = strip_prefix_ignoring_case(text, header) {
            path.is_xy = is_xy;
            return body;
        }
    }
    let Some(body) = strip_prefix_ignoring_case(text, "yes")
        .filter(|body| body.starts_with(char::is_whitespace))
    else {
        return text;
    };
    let (first_word, rest) =
        body.trim_start().split_once(char::is_whitespace).unwrap_or((body, ""));
    path.declared_step_count = Decimal::parse(first_word);
    if path.declared_step_count.is_some() { rest } else { body }
}

/// Splits a trailing `(4 moves)` off `text`.
fn split_parenthesized_count(text: &str) -> Option<(&str, Decimal)> {
    let inside = text.strip_suffix(')').filter(|inside| inside.ends_with(char::is_alphabetic))?;
    let (before, count) = inside.rsplit_once('(')?;
    Some((before.trim_end(), Decimal::parse(count)?))
}

/// Splits `text` around a `label` that ends at its last colon.
fn split_trailer<'t>(text: &'t str, label: &str) -> Option<(&'t str, &'t str)> {
    let label_start = (text.rfind(':')? + 1).checked_sub(label.len())?;
    let (before, trailer) = text.split_at_checked(label_start)?;
    Some((before, strip_prefix_ignoring_case(trailer, label)?))
}

/// Parses a line of `solve --format json`, or any object with some of its fields.
fn parse_object(text: &str, syntax: Syntax) -> Option<Answer<'_>> {
    #[derive(Deserialize)]
    struct Solution<'a> {
        #[serde(alias = "solvable")]
        solved: Option<bool>,
        #[serde(borrow)]
        moves: Option<&'a RawValue>,
        #[serde(alias = "answer")]
        path: Option<&'a RawValue>,
        steps: Option<&'a RawValue>,
        length: Option<&'a RawValue>,
    }
    let solution: Solution<'_> = serde_json::from_str(text).ok()?;
    let length = solution.length.filter(|_| syntax.has_unit_costs);
    let mut fields = Vec::new();
    for value in [solution.path, solution.moves, solution.steps, length].into_iter().flatten() {
        let is_nested = value.get().starts_with('{');
        fields.push(if is_nested { None } else { Answer::parse(value.get(), syntax) }?);
    }
    if solution.solved == Some(false) {
        // An unsolved result often has `"path": []` and `"steps": 0`.
        fields.retain(|field| {
            !field.is_empty() && !matches!(field, Answer::Number(number) if number.matches(0.0))
        });
        fields.push(Answer::NoPath);
    }
    let is_solved = solution.solved == Some(true);
    (!fields.is_empty()).then_some(Answer::Object { fields, is_solved })
}
