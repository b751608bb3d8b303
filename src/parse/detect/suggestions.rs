//! Finds the settings that make a rejected text readable, by reading it again with each candidate.

use crate::bfs;
use crate::maze::{Cell, Weight};
use crate::notation::Notation;
use crate::parse::error::list_symbols;
use crate::parse::grid::SymbolTable;
use crate::parse::preview::{LineKind, LinePreview};
use crate::parse::{
    Delimiter, Endpoint, Error, ErrorKind, Line, LineReader, Options, Position, Reading,
    ResolveError, Role, Setting, Suggestion,
};

const MAX_SUGGESTIONS: usize = 6;
/// The most lines at the top or the bottom of a text that are tried as its header or footer.
const MAX_SKIPPED_LINES: usize = 8;
const MAX_PROPOSED_SYMBOLS: usize = 12;

/// Settings to try, and what they assume.
type Candidate = (Vec<Setting>, String);

/// Returns the candidates with which `read` accepts `text`, which it rejected with `error`.
pub(super) fn find_suggestions(
    text: Line<'_>,
    error: &Error,
    options: &Options,
    read: impl Fn(&Options) -> Result<Reading, Error>,
) -> Vec<Suggestion> {
    let try_all = |candidates: Vec<Candidate>| {
        let (mut suggestions, mut mazes) = (Vec::new(), Vec::new());
        for (settings, assumption) in candidates {
            let mut changed = options.clone();
            settings.iter().for_each(|setting| setting.apply(&mut changed));
            let Ok(Reading { maze, .. }) = read(&changed) else { continue };
            if let Ok(step_count) = bfs::steps(&maze)
                && !mazes.contains(&maze)
                && suggestions.len() < MAX_SUGGESTIONS
            {
                suggestions.push(Suggestion { settings, assumption, step_count });
                mazes.push(maze);
            }
        }
        suggestions
    };
    // If another delimiter explains the unknown symbols, giving them a role would misread the grid.
    let mut suggestions = try_all(propose_delimiters(error, options));
    if suggestions.is_empty() {
        let mut candidates = propose_legends(error, options);
        candidates.extend(propose_skipped_lines(text, error, options));
        suggestions = try_all(candidates);
    }
    // Exchanging wall and floor explains missing endpoints only if it gives a path.
    if matches!(
        error.kind(),
        ErrorKind::Endpoints(ResolveError::NotFound { .. } | ResolveError::OnWall { .. })
    ) {
        suggestions.retain(|suggestion| suggestion.step_count.is_some());
    }
    suggestions
}

fn propose_delimiters(error: &Error, options: &Options) -> Vec<Candidate> {
    let ErrorKind::UnknownSymbols { unknown, .. } = error.kind() else { return Vec::new() };
    let characters = unknown.iter().filter_map(|symbol| symbol.parse::<char>().ok());
    let delimiters = characters.filter(|character| {
        character.is_ascii_punctuation() && options.get_specified_delimiter().is_none()
    });
    let propose = |delimiter| {
        (
            vec![Setting::Delimiter(Delimiter::Char(delimiter))],
            format!("`{delimiter}` separates the cells"),
        )
    };
    delimiters.take(MAX_PROPOSED_SYMBOLS).map(propose).collect()
}

fn propose_wall(symbol: &str) -> Candidate {
    (vec![Setting::Wall(symbol.into())], format!("`{symbol}` is the wall"))
}

fn propose_legends(error: &Error, options: &Options) -> Vec<Candidate> {
    let states_legend = !options.walls.is_empty() || !options.opens.is_empty();
    match error.kind() {
        ErrorKind::UnknownSymbols { unknown, walls, floors }
            if unknown.len() <= MAX_PROPOSED_SYMBOLS =>
        {
            propose_roles(unknown, walls, floors, options)
        }
        ErrorKind::AmbiguousWall { wall, floor } => vec![propose_wall(wall), propose_wall(floor)],
        ErrorKind::AmbiguousMargin => {
            vec![(vec![Setting::Open(" ".into())], "the blank space is floor".into())]
        }
        ErrorKind::AmbiguousColumn => vec![
            (vec![Setting::SkipColumns(1)], "the first column numbers the rows".into()),
            (vec![Setting::SkipColumns(0)], "the first column holds cells".into()),
        ],
        ErrorKind::InvalidWeight(symbol) => {
            let mut candidates =
                vec![(vec![Setting::Wall(symbol.clone())], format!("`{symbol}` is a wall"))];
            let free = (
                vec![Setting::Weight(symbol.clone(), Weight::ZERO)],
                format!("`{symbol}` costs nothing"),
            );
            candidates.extend((symbol == "0").then_some(free));
            candidates
        }
        ErrorKind::ConflictingMarkers { role, symbols } => {
            let propose = |symbol: &String| {
                let endpoint = Endpoint::Symbol(symbol.clone());
                let setting = if *role == Role::Start {
                    Setting::Start(endpoint)
                } else {
                    Setting::Goal(endpoint)
                };
                (setting, format!("`{symbol}` is the {role}"))
            };
            let walls = ["#", "1"].map(|wall| Setting::Wall(wall.into()));
            let with_walls = |(setting, assumption): (Setting, String)| {
                walls.clone().map(|wall| {
                    (vec![setting.clone(), wall], format!("{assumption}, and the other is floor"))
                })
            };
            symbols.iter().map(propose).flat_map(with_walls).collect()
        }
        ErrorKind::Endpoints(ResolveError::SecondStart { first, second }) => {
            let to_endpoint =
                |cell: &Cell| Endpoint::At(Position([cell.row as isize, cell.col as isize]));
            [first, second]
                .map(|cell| {
                    (vec![Setting::Start(to_endpoint(cell))], format!("{cell} is the start"))
                })
                .into()
        }
        ErrorKind::Endpoints(ResolveError::AmbiguousNotation { start, goal, notations }) => {
            let propose = |notation: &Notation| {
                let [start, goal] = [start, goal]
                    .map(|position| Setting::to_endpoint(notation.to_cell(position.0), options));
                (
                    vec![Setting::Start(start), Setting::Goal(goal)],
                    format!("the file counts {notation}"),
                )
            };
            notations.iter().map(propose).collect()
        }
        ErrorKind::Endpoints(ResolveError::NotFound { .. } | ResolveError::OnWall { .. })
            if !states_legend =>
        {
            vec![propose_wall("0")]
        }
        ErrorKind::Rooms(_) if !states_legend => {
            let walls = ["+", "-", "|"].map(|stroke| Setting::Wall(stroke.into()));
            vec![(walls.into(), "each character is a cell".into())]
        }
        _ => Vec::new(),
    }
}

/// Proposes roles for the `unknown` symbols, beside the known `walls` and `floors`.
fn propose_roles(
    unknown: &[String],
    walls: &[String],
    floors: &[String],
    options: &Options,
) -> Vec<Candidate> {
    let name = |create: fn(String) -> Setting,
                lists: &[&[String]],
                specified: &[String]|
     -> Vec<Setting> {
        lists
            .concat()
            .into_iter()
            .filter(|symbol| !specified.contains(symbol))
            .map(create)
            .collect()
    };
    let name_walls = |lists: &[&[String]]| name(Setting::Wall, lists, &options.walls);
    let subject =
        format!("{} {}", list_symbols(unknown), if unknown.len() > 1 { "are" } else { "is" });
    // `--wall` alone makes every other symbol floor, so the known symbols are named again.
    let as_floor = match walls.is_empty() || !options.opens.is_empty() {
        true => name(Setting::Open, &[floors, unknown], &options.opens),
        false => name_walls(&[walls]),
    };
    let mut candidates = vec![
        (name_walls(&[walls, unknown]), format!("{subject} wall")),
        (as_floor, format!("{subject} floor")),
    ];
    let all_named =
        [name_walls(&[walls]), name(Setting::Open, &[floors, unknown], &options.opens)].concat();
    candidates.push((all_named, format!("{subject} floor")));
    if walls.is_empty() && floors.is_empty() && unknown.len() > 1 {
        candidates.clear();
    }
    if options.walls.is_empty() && (walls.is_empty() || floors.is_empty()) {
        candidates.extend(unknown.iter().map(|symbol| propose_wall(symbol)));
    }
    candidates.retain(|(settings, _)| !settings.is_empty());
    candidates
}

/// Proposes that the line of `error` ends a header or begins a footer, if it does not look like a row.
fn propose_skipped_lines(text: Line<'_>, error: &Error, options: &Options) -> Vec<Candidate> {
    let (Some(location), Ok(table), 1) = (error.location(), SymbolTable::new(options), text.number)
    else {
        return Vec::new();
    };
    let (mut lines, mut previews) = (LineReader::from_text(text), Vec::new());
    while let Ok(Some(line)) = lines.next_line() {
        previews.push(LinePreview::new(line, &table));
        lines.reset_skipped_line_count();
    }
    while previews.pop_if(|last| last.text.is_empty()).is_some() {}
    let number = location.line;
    let Some(line) = previews.get(number - 1) else { return Vec::new() };
    let is_ambiguous = matches!(error.kind(), ErrorKind::AmbiguousLine);
    let shares_symbols = |other: &LinePreview| {
        other.number != number && line.symbols.iter().any(|&(symbol, _)| other.has_symbol(symbol))
    };
    let is_unlike_rows = match line.kind {
        LineKind::Text => true,
        LineKind::Integers(_) => matches!(error.kind(), ErrorKind::UnexplainedNumbers(_)),
        _ => !previews.iter().any(shares_symbols),
    };
    let mut candidates = Vec::new();
    if !is_ambiguous && !is_unlike_rows
        || matches!(
            error.kind(),
            ErrorKind::Endpoints(_) | ErrorKind::TextInsideGrid(_) | ErrorKind::AmbiguousMargin
        )
    {
        return candidates;
    }
    let footer_length = previews.len() + 1 - number;
    if number <= MAX_SKIPPED_LINES && number <= footer_length && options.skip_lines.is_none() {
        candidates.push((vec![Setting::SkipLines(number)], format!("line {number} is not a row")));
        candidates
            .extend(is_ambiguous.then(|| {
                (vec![Setting::SkipLines(number - 1)], format!("line {number} is a row"))
            }));
    } else if footer_length <= MAX_SKIPPED_LINES && options.skip_footer.is_none() {
        candidates.push((
            vec![Setting::SkipFooter(footer_length)],
            format!("line {number} is not a row"),
        ));
        candidates.extend(is_ambiguous.then(|| {
            (vec![Setting::SkipFooter(footer_length - 1)], format!("line {number} is a row"))
        }));
    }
    candidates
}
