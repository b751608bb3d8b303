//! What the beginning of a line shows before anything is known about the grid.

use super::conventions::{get_conventional_role, is_wall_or_floor};
use super::grid::{ReadContext, SymbolTable, strip_enclosure};
use super::position::split_fields;
use super::{Error, ErrorKind, Line, LineReader, Location, Role, normalize_text};
use crate::maze::MAX_SIDE;

const MAX_PREVIEW_LENGTH: usize = 1024;
/// The bounds on the lines that [`LinePreview::read_ahead`] examines, apart from blanks and text.
const MIN_PREVIEW_LINES: usize = 3;
const MAX_PREVIEW_LINES: usize = 16;
/// Characters that are no symbol, unless the options name them.
const PUNCTUATION: &[u8] = b" \t\n\x0c,;\"'\x1a";
/// A maze count, a size and two endpoints.
pub(super) const MAX_HEADER_INTEGERS: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    /// Only spaces and delimiters.
    Blank,
    /// At most [`MAX_HEADER_INTEGERS`] integers.
    Integers(Vec<isize>),
    /// A line with a word, a comment or a code fence.
    Text,
    /// Only identifiers such as `P1`, `#2` or `3.`.
    Identifiers,
    /// The names of the columns. Only the rows below can show this.
    ColumnNames,
    /// One symbol, repeated.
    Uniform,
    /// Several symbols.
    Mixed,
}

#[derive(Debug)]
pub(crate) struct LinePreview {
    /// The first [`MAX_PREVIEW_LENGTH`] bytes, normalized, with any side labels blanked.
    pub(crate) text: String,
    pub(crate) number: usize,
    pub(crate) kind: LineKind,
    /// The distinct characters other than [`PUNCTUATION`], with their counts.
    pub(crate) symbols: Vec<(char, usize)>,
    /// The number of pieces between blanks and punctuation.
    pub(crate) field_count: usize,
    pub(crate) char_count: usize,
    /// The number of bytes in the whole line.
    pub(crate) length: usize,
}

impl LinePreview {
    pub(crate) fn new(line: Line<'_>, table: &SymbolTable) -> Self {
        let length = line.text.len();
        let is_char_boundary =
            |&offset: &usize| line.text.get(offset).is_none_or(|byte| byte >> 6 != 0b10);
        let end = (MAX_PREVIEW_LENGTH..MAX_PREVIEW_LENGTH + 4).find(is_char_boundary);
        let (prefix, rest) = line.text.split_at(end.unwrap_or(MAX_PREVIEW_LENGTH).min(length));
        let mut text = normalize_text(prefix).into_owned();
        if !rest.is_empty() && text.trim_start().starts_with(['"', '\'', '(']) {
            // A truncated row keeps the quote or parenthesis that closes it.
            let whole = normalize_text(line.text);
            let inner = strip_enclosure(&whole).and_then(|inner| whole.substr_range(inner));
            text.extend(inner.and_then(|range| whole[range.end..].chars().next()));
        }
        if let Some(labeled) = SideLabels::parse(&text) {
            text = labeled.row;
        }
        let symbols = count_symbols(&text, table);
        let trimmed = text.trim();
        let is_fence = line.is_fence() && trimmed != "~~~" && !table.is_specified('`');
        let kind = if is_fence || has_word(trimmed, table) {
            LineKind::Text
        } else if symbols.is_empty() && rest.iter().all(|byte| PUNCTUATION.contains(byte)) {
            LineKind::Blank
        } else if let Some(integers) = parse_integers(trimmed).filter(|_| rest.is_empty()) {
            LineKind::Integers(integers)
        } else if symbols.len() < 2 {
            LineKind::Uniform
        } else if is_identifier(trimmed)
            || !trimmed.contains('.') && split_fields(trimmed).all(is_identifier)
        {
            LineKind::Identifiers
        } else {
            LineKind::Mixed
        };
        let (field_count, char_count) = (split_fields(trimmed).count(), text.chars().count());
        Self { text, number: line.number, kind, symbols, field_count, char_count, length }
    }

    /// Previews enough of the next lines to show their format and layout, and leaves them unread.
    pub(crate) fn read_ahead(
        lines: &mut LineReader<'_>,
        context: &ReadContext<'_>,
    ) -> Result<Vec<Self>, Error> {
        // Rows that the options describe may look like text.
        let may_rows_be_text = context.options.strict || context.options.find_cell_flag().is_some();

        lines.look_ahead(|lines| {
            let (mut previews, mut line_count, mut byte_count) = (Vec::new(), 0, 0);
            while (line_count < MIN_PREVIEW_LINES
                || line_count < MAX_PREVIEW_LINES && byte_count < 8 * MAX_PREVIEW_LENGTH)
                && let Some(line) = lines.next_line()?
            {
                if memchr::memchr(0, line.text).is_some() {
                    return Err(ErrorKind::Binary.into());
                }
                let preview = Self::new(line, &context.table);
                if !preview.is_blank_or_text() || preview.kind == LineKind::Text && may_rows_be_text
                {
                    (line_count, byte_count) = (line_count + 1, byte_count + preview.length);
                    lines.reset_skipped_line_count();
                }
                previews.push(preview);
            }
            Ok(previews)
        })
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.length <= MAX_PREVIEW_LENGTH
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.kind == LineKind::Blank
    }

    pub(crate) fn is_blank_or_text(&self) -> bool {
        matches!(self.kind, LineKind::Blank | LineKind::Text)
    }

    pub(crate) fn has_symbol(&self, symbol: char) -> bool {
        self.symbols.iter().any(|&(other, _)| other == symbol)
    }

    /// Returns true if the line has more than 2 distinct symbols with no role, as in `10/12/2024`.
    pub(crate) fn has_many_unknown_symbols(&self, table: &SymbolTable) -> bool {
        let unknown = self.symbols.iter().filter(|&&(symbol, _)| !is_wall_or_floor(symbol, table));
        table.fallback_role.is_none() && unknown.count() > 2
    }

    pub(crate) fn integers(&self) -> &[isize] {
        if let LineKind::Integers(integers) = &self.kind { integers } else { &[] }
    }

    pub(crate) fn line(&self) -> Line<'_> {
        Line { text: self.text.as_bytes(), number: self.number, column: 1 }
    }

    pub(crate) fn location(&self) -> Location {
        Location::from_line(self.line())
    }
}

/// A row with a label that points at one of its ends, as in `START-->  # #` or `# #  <--END`.
pub(super) struct SideLabels {
    /// The line, with spaces for the left label and without the right one.
    pub(super) row: String,
    pub(super) left: Option<Role>,
    pub(super) right: Option<Role>,
}

impl SideLabels {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let parse_label = |label: &str| {
            let word = label.trim_matches(['-', '=', ' ']);
            get_conventional_role(word).filter(|role| role.is_marker() && word.len() > 1)
        };
        let left = line
            .split_once('>')
            .and_then(|(label, _)| Some((parse_label(label)?, label.len() + 1)));
        let right =
            line.rsplit_once('<').and_then(|(row, label)| Some((parse_label(label)?, row.len())));
        left.or(right)?;
        let start = left.map_or(0, |(_, length)| length);
        let cells = line.get(start..right.map_or(line.len(), |(_, end)| end))?;
        let row = " ".repeat(start) + cells;
        Some(Self { row, left: left.map(|(role, _)| role), right: right.map(|(role, _)| role) })
    }
}

fn count_symbols(text: &str, table: &SymbolTable) -> Vec<(char, usize)> {
    let (mut symbols, mut is_counted) = (Vec::<(char, usize)>::new(), [false; 128]);
    for character in text.chars() {
        if !character.is_ascii() {
            match symbols.iter_mut().find(|(symbol, _)| *symbol == character) {
                Some((_, count)) => *count += 1,
                None => symbols.push((character, 1)),
            }
        } else if !std::mem::replace(&mut is_counted[character as usize], true)
            && (!PUNCTUATION.contains(&(character as u8))
                || character > ' ' && table.is_specified(character))
        {
            symbols
                .push((character, memchr::memchr_iter(character as u8, text.as_bytes()).count()));
        }
    }
    symbols
}

/// The runs of at least three letters in `text`. Invalid bytes count as letters.
pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let is_letter =
        |character: char| character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER;
    text.split(move |character| !is_letter(character)).filter(|run| run.len() > 2)
}

/// Returns true if `text` is a comment, an assignment such as `n = 5`, or a notebook prompt, or
/// has a word that the options do not name.
pub(crate) fn has_word(text: &str, table: &SymbolTable) -> bool {
    let is_size = |bytes: &[u8; 3]| matches!(bytes, [b'0'..=b'9', b'x', b'1'..=b'9']);
    let is_assignment = |(name, value): (&str, &str)| {
        name.trim().chars().all(char::is_alphabetic) && value.trim().parse().unwrap_or(0_u32) > 1
    };
    if text.starts_with("//") && !table.is_specified('/')
        || text.starts_with("Out[")
        || text.starts_with("# ") && text.as_bytes().array_windows().any(is_size)
        || text.split_once('=').is_some_and(is_assignment)
        || starts_with_size(text)
    {
        return true;
    }
    let letter_count =
        text.bytes().filter(|byte| byte.is_ascii_alphabetic() | !byte.is_ascii()).count();
    let is_hex = || text.bytes().all(|byte| byte < b'A' || byte.is_ascii_hexdigit());
    let is_cell = |run: &str| table.get_role_by_name(run).is_some();
    letter_count > 2
        && !is_hex()
        && !text.trim_start_matches(['[', ' ']).starts_with("np.")
        && split_words(text).any(|run| is_word(run, table))
        && !split_words(text).any(is_cell)
}

fn starts_with_size(text: &str) -> bool {
    parse_size_and_symbols(text).is_some()
}

/// Parses a header such as `10x10* o12`: the size, then wall, floor, path, entry and exit.
pub(super) fn parse_size_and_symbols(text: &str) -> Option<([isize; 2], [char; 5])> {
    let (offset, _) = text.char_indices().nth_back(4).filter(|_| text.len() < 40)?;
    let (first, second) = text[..offset].split_once('x')?;
    let symbols: [char; 5] = text[offset..].chars().collect::<Vec<_>>().try_into().ok()?;
    let are_distinct = (1..5).all(|index| !symbols[..index].contains(&symbols[index]));
    let size = [parse_header_integer(first)?, parse_header_integer(second)?];
    (are_distinct && !symbols[0].is_ascii_digit() && symbols[0] != ' ').then_some((size, symbols))
}

/// Returns true if `run` has three distinct letters that are not wall, floor or stated. Two are
/// enough if they are ideographs, or capitalized like `Row`. The markers of so_long are no word.
fn is_word(run: &str, table: &SymbolTable) -> bool {
    let mut letters: Vec<char> = run.chars().collect();
    letters.sort_unstable();
    letters.dedup();
    letters.retain(|&letter| !is_wall_or_floor(letter, table));
    let weighted_count: usize = letters.iter().map(|letter| letter.len_utf8().min(2)).sum();
    let is_unconventional =
        |letter: &&char| get_conventional_role(letter.encode_utf8(&mut [0; 4])).is_none();
    let is_capitalized =
        run.chars().enumerate().all(|(index, letter)| letter.is_uppercase() == (index == 0));
    weighted_count > 2 && !matches!(letters[..], ['C', 'E', 'P' | 'S'])
        || is_capitalized && letters.iter().filter(is_unconventional).count() > 1
        || run.len() > 2 && get_conventional_role(run).is_some_and(Role::is_marker)
}

fn is_identifier(text: &str) -> bool {
    let number = text.trim_start_matches(char::is_alphabetic).trim_end_matches(['.', ')']);
    let number = number.strip_prefix('#').unwrap_or(number);
    number.len() < text.len().min(3) && number.parse::<u8>().is_ok()
}

fn parse_header_integer(field: &str) -> Option<isize> {
    let field = field.trim();
    let has_no_leading_zero = matches!(field.as_bytes(), [b'0'] | [b'1'..=b'9', ..]);
    field.parse().ok().filter(|&integer| has_no_leading_zero && integer <= MAX_SIDE as isize)
}

fn parse_integers(text: &str) -> Option<Vec<isize>> {
    if let Some((rows, cols)) = text.trim_matches([',', ';', '"']).split_once(['x', 'X', '*']) {
        let size = vec![parse_header_integer(rows)?, parse_header_integer(cols)?];
        return (!size.contains(&0)).then_some(size);
    }
    let fields = split_fields(text).take(MAX_HEADER_INTEGERS + 1);
    let integers: Vec<isize> = fields.map(parse_header_integer).collect::<Option<_>>()?;
    let is_short = matches!(integers.len(), 1..=MAX_HEADER_INTEGERS);
    (is_short && !text.contains('[') && !is_identifier(text)).then_some(integers)
}
