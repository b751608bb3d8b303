//! The names of moves, and the phrases that mean "no path".

use crate::maze::Move;
use crate::parse::position::parse_integer_prefix;

/// In the order of [`Move::STRAIGHT`].
const DIRECTION_WORDS: [[&str; 2]; 4] =
    [["right", "east"], ["left", "west"], ["up", "north"], ["down", "south"]];

/// Each set is in the order of [`Move::EIGHT`].
const ARROW_SETS: [&str; 3] = ["→←↑↓↘↖↗↙", "➡⬅⬆⬇", "><^v"];

/// A set of one-letter moves. An answer uses only one, so that prose rarely parses by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LetterSet {
    /// `R`, `L`, `U` and `D`.
    Screen,
    /// `E`, `W`, `N` and `S`.
    Compass,
}

/// Parses a word such as `right` or `East` or, if `allows_diagonals`, `down-right` or `southeast`.
pub(super) fn parse_direction_word(word: &str, allows_diagonals: bool) -> Option<Move> {
    let parse_compound = |first_length: usize| {
        let (first, second) = word.split_at_checked(first_length)?;
        let first = parse_straight_word(first)?;
        let second = parse_straight_word(second.trim_start_matches(['-', '_']))?;
        combine_moves(first, second).or_else(|| combine_moves(second, first))
    };
    match parse_straight_word(word) {
        None if allows_diagonals => ("up".len()..="south".len()).find_map(parse_compound),
        step => step,
    }
}

fn parse_straight_word(word: &str) -> Option<Move> {
    let index = DIRECTION_WORDS.iter().position(|names| is_any_of(word, names))?;
    Some(Move::STRAIGHT[index])
}

/// Returns the diagonal move, or `None` if `vertical` or `horizontal` is on the other axis.
pub(super) fn combine_moves(vertical: Move, horizontal: Move) -> Option<Move> {
    Move::from_offset((vertical.offset().0, horizontal.offset().1))
        .filter(|step| step.is_diagonal())
}

#[inline]
pub(super) fn parse_letter(letter: u8) -> Option<(Move, LetterSet)> {
    Some(match letter.to_ascii_uppercase() {
        b'R' => (Move::Right, LetterSet::Screen),
        b'L' => (Move::Left, LetterSet::Screen),
        b'U' => (Move::Up, LetterSet::Screen),
        b'D' => (Move::Down, LetterSet::Screen),
        b'E' => (Move::Right, LetterSet::Compass),
        b'W' => (Move::Left, LetterSet::Compass),
        b'N' => (Move::Up, LetterSet::Compass),
        b'S' => (Move::Down, LetterSet::Compass),
        _ => return None,
    })
}

pub(super) fn parse_arrow(glyph: char) -> Option<Move> {
    let index = ARROW_SETS.iter().find_map(|set| set.chars().position(|arrow| arrow == glyph))?;
    Some(Move::EIGHT[index])
}

/// Returns true if the whole of `text` states that there is no path.
pub(super) fn is_no_path_phrase(text: &str) -> bool {
    const MAX_LENGTH: usize = 128;
    const IGNORED_WORDS: &[&str] = &[
        "there",
        "is",
        "was",
        "valid",
        "possible",
        "such",
        "exists",
        "found",
        "from",
        "to",
        "between",
        "and",
        "in",
        "the",
        "this",
        "given",
        "specified",
        "start",
        "origin",
        "entrance",
        "goal",
        "target",
        "exit",
        "end",
        "destination",
        "maze",
        "grid",
    ];

    let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'`*.!".contains(c));
    if text.len() > MAX_LENGTH || !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-') {
        return false;
    }
    let mut words = text.split([' ', '_']).filter(|word| !is_any_of(word, IGNORED_WORDS));
    match [words.next(), words.next(), words.next()] {
        [Some(word), None, _] => {
            is_any_of(word, &["no", "-1", "infeasible", "impossible", "unreachable", "unsolvable"])
        }
        [Some(first), Some(noun), None] => {
            is_any_of(first, &["no"]) && is_any_of(noun, &["path", "solution", "route"])
        }
        _ => false,
    }
}

/// Returns true if `text` has a word such as `left`, or a run of letters such as `DDR`.
pub(super) fn mentions_move(text: &str) -> bool {
    let is_letter_run =
        |word: &str| word.len() > 1 && word.bytes().all(|byte| b"RLUD".contains(&byte));
    split_words(text).any(|word| is_letter_run(word) || parse_direction_word(word, true).is_some())
}

/// Splits a line such as `Step 2: up` or `2. up` into its number and its nonempty text.
pub(super) fn split_list_item(line: &str) -> Option<(isize, &str)> {
    let (number, rest) = parse_integer_prefix(
        strip_prefix_ignoring_case(line, "step").unwrap_or(line).trim_start(),
    )?;
    let text = rest.strip_prefix(['.', ':', ')'])?.trim();
    (!text.is_empty()).then_some((number, text))
}

/// Returns the runs of letters in `text`. `isn't` gives `isn` and `t`.
pub(super) fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Returns true if any word of `text` is one of `keywords`.
pub(super) fn has_word(text: &str, keywords: &[&str]) -> bool {
    split_words(text).any(|word| is_any_of(word, keywords))
}

/// Returns true if `word` is one of `keywords`, in any letter case.
#[inline]
pub(super) fn is_any_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

#[inline]
pub(super) fn strip_prefix_ignoring_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
