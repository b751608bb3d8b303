//! What the lines around a maze state: a maze count, a size, endpoints and a legend.

use crate::parse::endpoints::EndpointHints;
use crate::parse::labels::{classify_label, parse_labels};
use crate::parse::preview::{LineKind, LinePreview, parse_size_and_symbols};
use crate::parse::{EndpointKind, Error, ErrorKind, Options, Role, SkippedLine};

const WALL_WORDS: [&str; 8] =
    ["wall", "walls", "blocked", "block", "obstacle", "obstacles", "barrier", "closed"];
const FLOOR_WORDS: [&str; 10] = [
    "open", "floor", "path", "paths", "free", "empty", "passage", "corridor", "walkable",
    "passable",
];

/// The lines above and below one maze.
pub(super) struct Annotations<'a> {
    pub(super) header: &'a [LinePreview],
    pub(super) footer: &'a [LinePreview],
}

/// Returns true if `line` declares endpoints or the roles of symbols.
pub(super) fn is_declaration(line: &LinePreview) -> bool {
    line.kind == LineKind::Text
        && (parse_labels(&line.text).position_count() > 0 || !parse_legend(&line.text).is_empty())
}

fn list_integers(lines: &[LinePreview]) -> Vec<isize> {
    let get_integers = |line: &LinePreview| match parse_size_and_symbols(&line.text) {
        Some((size, _)) => size.to_vec(),
        None => line.integers().to_vec(),
    };
    lines.iter().flat_map(get_integers).collect()
}

/// The number of integers in `lines`, with two for each labeled position.
pub(super) fn count_integers(lines: &[LinePreview]) -> usize {
    let text = lines.iter().filter(|line| line.kind == LineKind::Text);
    list_integers(lines).len()
        + 2 * text.map(|line| parse_labels(&line.text).position_count()).sum::<usize>()
}

fn find_first_integers(lines: &[LinePreview]) -> Option<&LinePreview> {
    lines.iter().find(|line| !list_integers(std::slice::from_ref(line)).is_empty())
}

/// Parses entries such as `1 = open`, `E: entrance` or `wall: '#'`, between commas or semicolons.
fn parse_legend(text: &str) -> Vec<(String, Role)> {
    if let Some((_, [wall, floor, _, start, goal])) = parse_size_and_symbols(text) {
        let roles =
            [(wall, Role::Wall), (floor, Role::Open), (start, Role::Start), (goal, Role::Goal)];
        return roles.map(|(symbol, role)| (symbol.to_string(), role)).into();
    }
    let parse_role = |words: &str| {
        let words = words.trim().to_lowercase();
        let word = words.split_whitespace().find(|word| !["a", "an", "the"].contains(word))?;
        let word = word.trim_matches(|character: char| !character.is_alphabetic());
        match classify_label(word) {
            _ if WALL_WORDS.contains(&word) => Some(Role::Wall),
            _ if FLOOR_WORDS.contains(&word) => Some(Role::Open),
            kind => {
                kind.map(|kind| if kind == EndpointKind::Start { Role::Start } else { Role::Goal })
            }
        }
    };
    let parse_symbol = |field: &str| {
        let unquoted =
            ['\'', '"', '`'].iter().find_map(|&quote| field.strip_circumfix(quote, quote));
        let symbol = unquoted.unwrap_or(field);
        (symbol.chars().count() == 1 || symbol == "-1").then(|| symbol.to_owned())
    };
    let parse_entry = |entry: &str| {
        let separators = ["=", ":", "->", " - ", " is ", " means ", " represents ", " for "];
        let splits = separators.into_iter().flat_map(|separator| entry.rsplit_once(separator));
        splits.into_iter().find_map(|(left, right)| {
            let symbol_first =
                || Some((parse_symbol(left.split_whitespace().last()?)?, parse_role(right)?));
            let role_first = || {
                Some((parse_symbol(right.trim())?, parse_role(left.split_whitespace().last()?)?))
            };
            symbol_first().or_else(role_first)
        })
    };
    // In `start: 1,2` the 1 is a coordinate.
    let has_positions = parse_labels(text).position_count() > 0;
    let entries =
        text.split([',', ';']).flat_map(|entry| entry.split(" and ")).filter_map(parse_entry);
    entries.filter(|(_, role)| !(has_positions && role.is_marker())).collect()
}

impl Annotations<'_> {
    fn iter_text(&self) -> impl Iterator<Item = &LinePreview> {
        self.header.iter().chain(self.footer).filter(|line| line.kind == LineKind::Text)
    }

    /// The roles that legend lines give symbols.
    pub(super) fn list_roles(&self) -> Vec<(String, Role)> {
        self.iter_text().flat_map(|line| parse_legend(&line.text)).collect()
    }

    pub(super) fn list_skipped_lines(&self) -> Vec<SkippedLine> {
        let describe = |line: &LinePreview| {
            let role = match line.kind {
                LineKind::Integers(_) => "numbers",
                LineKind::ColumnNames => "column names",
                _ if !parse_legend(&line.text).is_empty() => "legend",
                _ if is_declaration(line) => "endpoints",
                _ => "text",
            };
            SkippedLine { line: line.number, role, text: line.text.clone() }
        };
        self.header
            .iter()
            .chain(self.footer)
            .filter(|line| !line.is_blank())
            .map(describe)
            .collect()
    }

    /// Checks the integers against the `size` of the grid, and adds declared endpoints to `hints`.
    /// Returns the number of mazes that the first line declares, if `is_count` accepts it.
    pub(super) fn apply(
        &self,
        size: (usize, usize),
        hints: &mut EndpointHints,
        is_count: impl Fn(isize) -> bool,
        options: &Options,
    ) -> Result<Option<usize>, Error> {
        for line in self.iter_text().filter(|line| {
            parse_legend(&line.text).is_empty() || parse_labels(&line.text).position_count() > 0
        }) {
            hints.declare_line(&line.text, &line.location());
        }
        let maze_count = self.apply_header(size, hints, is_count, options)?;
        self.apply_footer(hints, options)?;
        Ok(maze_count)
    }

    /// The header may hold a maze count, and then a size and four coordinates in either order.
    fn apply_header(
        &self,
        (rows, cols): (usize, usize),
        hints: &mut EndpointHints,
        is_count: impl Fn(isize) -> bool,
        options: &Options,
    ) -> Result<Option<usize>, Error> {
        let Some(first_line) = find_first_integers(self.header) else { return Ok(None) };
        let integers = list_integers(self.header);
        let (height, width) = (rows as isize, cols as isize);
        let is_size = |size: &[isize]| {
            [&[][..], &[height], &[height, width], &[width, height]].contains(&size)
        };
        let has_count = matches!(first_line.integers(), &[count] if is_count(count));
        for count_length in 0..=usize::from(has_count) {
            let rest = &integers[count_length..];
            let size_first = rest.split_last_chunk().map(|(size, coordinates)| (coordinates, size));
            let mut orders = size_first.into_iter().chain(rest.split_first_chunk::<4>());
            // Four integers that begin with the size are the size and two others.
            let coordinates = orders.find(|(coordinates, size)| {
                is_size(size) && !(size.is_empty() && is_size(&coordinates[..2]))
            });
            if let Some((&coordinates, _)) = coordinates {
                hints.declare_numbers(coordinates, &first_line.location());
            }
            if is_size(rest) || coordinates.is_some() {
                return Ok((count_length > 0).then_some(integers[0] as usize));
            }
        }
        // Stated endpoints make the integers needless, but a size whose height alone is wrong means
        // that rows are missing.
        let is_truncated =
            first_line.integers() == integers && integers.len() == 2 && integers.contains(&width);
        let kind = match integers.len() {
            _ if options.overrides_endpoints() && !is_truncated => return Ok(None),
            ..=2 => ErrorKind::WrongSize { declared: integers, rows, cols },
            _ => ErrorKind::UnexplainedNumbers(integers),
        };
        Err(kind.at(first_line.location()))
    }

    /// The footer may hold four coordinates, and then zeros that end a list of mazes with sizes.
    fn apply_footer(&self, hints: &mut EndpointHints, options: &Options) -> Result<(), Error> {
        let Some(first_line) = find_first_integers(self.footer) else { return Ok(()) };
        let integers = list_integers(self.footer);
        let is_terminator = |rest: &[isize]| {
            rest.iter().all(|&integer| integer == 0 && count_integers(self.header) > 0)
        };
        match integers.split_first_chunk() {
            Some((&coordinates, rest))
                if hints.declared_starts.is_empty() && is_terminator(rest) =>
            {
                hints.declare_numbers(coordinates, &first_line.location());
                Ok(())
            }
            _ if options.overrides_endpoints() || is_terminator(&integers) => Ok(()),
            _ => Err(ErrorKind::UnexplainedNumbers(integers).at(first_line.location())),
        }
    }
}
