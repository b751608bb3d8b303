//! Parses tokens into the steps of a path. It matches the whole text or fails.
//!
//! ```text
//! path = (step link?)*
//! step = ordinal? (cell | number number | count? move count?)
//! move = direction | letters
//! ```

use super::keywords::{self, LetterSet};
use super::lexer::{Gap, Lexer, Token};
use crate::maze::Move;
use crate::parse::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step<'t> {
    Cell(Position),
    /// A move and its repeat count.
    Repeat(Move, usize),
    /// One move for each letter.
    Letters(&'t str),
}

impl Step<'_> {
    /// Returns each move with its repeat count. A cell has none.
    pub(super) fn moves(self) -> impl Iterator<Item = (Move, usize)> {
        let (repeat, letters) = match self {
            Self::Cell(_) => (None, ""),
            Self::Repeat(direction, count) => (Some((direction, count)), ""),
            Self::Letters(letters) => (None, letters),
        };
        letters.bytes().filter_map(to_move).map(|direction| (direction, 1)).chain(repeat)
    }
}

/// The move that gets a count which is equally close to two moves, as in `R3D`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TieBreak {
    Previous,
    Next,
}

/// Returns the steps of `text`, or `None` if it is not a path or could be two different paths.
pub(super) fn parse_steps(text: &str, allows_diagonals: bool) -> Option<Vec<Step<'_>>> {
    let parse = |tie_break: TieBreak| {
        let mut parser = Parser::new(text, allows_diagonals, tie_break);
        let is_path = parser.parse_path().is_some() && !parser.usage.is_ambiguous(text);
        (is_path.then_some(parser.steps), parser.usage.has_tied_count)
    };
    match parse(TieBreak::Previous) {
        (steps, false) => steps,
        (steps, true) => steps.xor(parse(TieBreak::Next).0),
    }
}

/// The forms that a path has used so far. Some of them exclude others.
#[derive(Default)]
struct Usage {
    letter_set: Option<LetterSet>,
    last_ordinal: Option<usize>,
    has_link: bool,
    /// A cell, or a direction that is not a letter.
    has_other_than_letters: bool,
    has_tied_count: bool,
    leading_count_total: usize,
    /// How many leading counts were followed by a space and equal to their position: 1, 2, 3.
    ascending_count_total: usize,
}

impl Usage {
    fn is_ambiguous(&self, text: &str) -> bool {
        // `1 R 2 D` could be a numbered list.
        let may_be_list =
            self.leading_count_total > 1 && self.ascending_count_total == self.leading_count_total;
        // Among cells, links or words, `S` and `E` could be the start and the end.
        let may_name_endpoint = || {
            let mut words =
                text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.next() == Some("S") || words.next_back() == Some("E") || text.contains("E(")
        };
        let is_mixed = self.letter_set == Some(LetterSet::Compass)
            && (self.has_link || self.has_other_than_letters);
        may_be_list || is_mixed && may_name_endpoint()
    }
}

/// A repeat count, and the gap between it and its move.
#[derive(Clone, Copy)]
struct Count {
    value: usize,
    gap: Gap,
}

/// The unread tokens, with one of lookahead. A copy backtracks.
#[derive(Clone, Copy)]
struct Cursor<'t> {
    lexer: Lexer<'t>,
    current: Option<(Gap, Token<'t>)>,
}

impl<'t> Cursor<'t> {
    fn advance(&mut self) -> Option<(Gap, Token<'t>)> {
        std::mem::replace(&mut self.current, self.lexer.next())
    }

    /// Consumes the current token if it equals `expected`.
    fn accept(&mut self, expected: Token<'t>) -> bool {
        self.current.is_some_and(|(_, token)| token == expected) && self.advance().is_some()
    }

    /// Consumes what follows a number, and returns the gap to a move there that could take it.
    fn measure_gap_to_move(&mut self) -> Option<Gap> {
        let has_times_sign = self.accept(Token::Times);
        match self.current? {
            (Gap::Punctuation | Gap::LineBreak, _) => None,
            (gap, Token::Direction(_) | Token::Letters(..)) => {
                Some(if has_times_sign { Gap::None } else { gap })
            }
            _ => None,
        }
    }
}

struct Parser<'t> {
    cursor: Cursor<'t>,
    allows_diagonals: bool,
    tie_break: TieBreak,
    usage: Usage,
    steps: Vec<Step<'t>>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, allows_diagonals: bool, tie_break: TieBreak) -> Self {
        let mut lexer = Lexer::new(text, allows_diagonals);
        let cursor = Cursor { current: lexer.next(), lexer };
        Self { cursor, allows_diagonals, tie_break, usage: Usage::default(), steps: Vec::new() }
    }

    fn parse_path(&mut self) -> Option<()> {
        while self.cursor.current.is_some() {
            self.parse_step()?;
            self.usage.has_link |= self.cursor.accept(Token::Link);
        }
        Some(())
    }

    fn parse_step(&mut self) -> Option<()> {
        let (gap, mut token) = self.cursor.advance()?;
        if let Token::Ordinal(ordinal) = token {
            (self.usage.last_ordinal.is_none() || self.is_next_ordinal(ordinal)).then_some(())?;
            self.usage.last_ordinal = Some(ordinal);
            token = self.cursor.advance()?.1;
        }
        match (token, self.cursor.current) {
            (Token::Cell(position), _) => self.push_cell(position, gap),
            (Token::Number(first), Some((Gap::Space, Token::Number(second))))
                if !self.has_moves() =>
            {
                self.cursor.advance();
                self.push_cell(Position([first as isize, second as isize]), gap);
            }
            (Token::Number(value), _) => {
                let gap = self.cursor.measure_gap_to_move()?;
                self.usage.leading_count_total += 1;
                self.usage.ascending_count_total +=
                    usize::from(gap == Gap::Space && value == self.usage.leading_count_total);
                let (_, token) = self.cursor.advance()?;
                self.parse_moves(token, Some(Count { value, gap }))?;
            }
            _ => self.parse_moves(token, None)?,
        }
        Some(())
    }

    fn is_next_ordinal(&self, ordinal: usize) -> bool {
        self.usage.last_ordinal.is_some_and(|last| last + 1 == ordinal)
    }

    fn has_moves(&self) -> bool {
        matches!(self.steps.last(), Some(Step::Repeat(..) | Step::Letters(_)))
    }

    fn push_cell(&mut self, position: Position, gap: Gap) {
        self.usage.has_other_than_letters = true;
        // A list of edges begins each line with the cell that ended the previous one.
        let is_repeated = gap == Gap::LineBreak
            && self.usage.has_link
            && self.steps.last() == Some(&Step::Cell(position));
        if !is_repeated {
            self.steps.push(Step::Cell(position));
        }
    }

    fn parse_moves(&mut self, token: Token<'t>, leading: Option<Count>) -> Option<()> {
        let step = match token {
            Token::Direction(step) => {
                self.usage.has_other_than_letters = true;
                step
            }
            Token::Letters(letters, letter_set) => {
                (*self.usage.letter_set.get_or_insert(letter_set) == letter_set).then_some(())?;
                match self.to_single_move(letters) {
                    Some(step) => step,
                    None => return self.parse_letter_run(letters, leading),
                }
            }
            _ => return None,
        };
        let count = leading.or_else(|| self.parse_trailing_count());
        self.steps.push(Step::Repeat(step, count.map_or(1, |count| count.value)));
        Some(())
    }

    fn to_single_move(&self, letters: &str) -> Option<Move> {
        match *letters.as_bytes() {
            [letter] => to_move(letter),
            [vertical, horizontal] if self.allows_diagonals => {
                keywords::combine_moves(to_move(vertical)?, to_move(horizontal)?)
            }
            _ => None,
        }
    }

    /// Parses a run of several letters. A count repeats only the letter that it touches.
    fn parse_letter_run(&mut self, mut letters: &'t str, leading: Option<Count>) -> Option<()> {
        let trailing = if leading.is_none() { self.parse_trailing_count() } else { None };
        // `1. RD 2. DR` lists whole answers. In `4 RRDD`, `4RRDD` and `RRDD 4`, 4 could be the total.
        let may_be_total = trailing.is_some_and(|count| count.gap != Gap::None)
            || leading.is_some() && self.steps.is_empty() && self.cursor.current.is_none();
        if may_be_total || self.usage.last_ordinal.is_some() {
            return None;
        }
        if let Some(count) = leading {
            self.steps.push(Step::Repeat(to_move(letters.as_bytes()[0])?, count.value));
            letters = &letters[1..];
        }
        let (others, last) = letters.split_at(letters.len() - 1);
        self.steps.push(Step::Letters(others));
        self.steps.push(Step::Repeat(
            to_move(last.as_bytes()[0])?,
            trailing.map_or(1, |count| count.value),
        ));
        Some(())
    }

    /// Consumes a count after a move, unless it is closer to the next move.
    fn parse_trailing_count(&mut self) -> Option<Count> {
        let (Gap::None | Gap::Space, Token::Times | Token::Number(_) | Token::Ordinal(_)) =
            self.cursor.current?
        else {
            return None;
        };
        let mut cursor = self.cursor;
        let has_times_sign = cursor.accept(Token::Times);
        let (gap, token) = cursor.advance()?;
        let gap = if has_times_sign { Gap::None } else { gap };
        let (value, gap_to_next) = match token {
            Token::Number(value) => (value, cursor.measure_gap_to_move()),
            Token::Ordinal(value) if has_times_sign || !self.is_next_ordinal(value) => {
                (value, None)
            }
            _ => return None,
        };
        self.usage.has_tied_count |= gap_to_next == Some(gap);
        if gap_to_next
            .is_some_and(|next| next < gap || next == gap && self.tie_break == TieBreak::Next)
        {
            return None;
        }
        self.cursor = cursor;
        Some(Count { value, gap })
    }
}

fn to_move(letter: u8) -> Option<Move> {
    keywords::parse_letter(letter).map(|(step, _)| step)
}
