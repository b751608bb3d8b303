//! Splits the text of a path into tokens.

use super::keywords::{self, LetterSet, is_any_of};
use crate::maze::Move;
use crate::parse::Position;
use crate::parse::position::parse_integer_prefix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    Cell(Position),
    /// A word such as `right`, or an arrow.
    Direction(Move),
    /// A run of one-letter moves in one letter case, such as `RRD`.
    Letters(&'t str, LetterSet),
    Number(usize),
    /// A number that ends in `.`, `:` or `)`, as in a numbered list.
    Ordinal(usize),
    /// `x`, `×` or `*` beside a number.
    Times,
    /// `->` or similar, between two steps.
    Link,
    /// Any other text, or a bracket without its partner.
    Invalid,
}

/// What separates a token from the previous one, from the tightest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Punctuation,
    LineBreak,
}

/// An iterator over tokens, each with the gap before it. A copy looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'t> {
    rest: &'t str,
    allows_diagonals: bool,
    /// Among words or cells, `→` and `>` are links. Otherwise they are moves.
    arrows_are_links: bool,
    bracket_depth: usize,
    previous: Option<Token<'t>>,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str, allows_diagonals: bool) -> Self {
        let bytes = text.as_bytes();
        let is_word_letter = |byte: u8| byte.is_ascii_alphabetic() && !matches!(byte, b'v' | b'x');
        let arrows_are_links = bytes.first().is_some_and(|&byte| is_word_letter(byte))
            || bytes.array_windows().any(|&[first, second]| {
                is_word_letter(second)
                    || first.is_ascii_digit() && matches!(second, b',' | b')' | b']')
            });
        Self { rest: text, allows_diagonals, arrows_are_links, bracket_depth: 0, previous: None }
    }

    /// Consumes the separators before the next token.
    fn skip_gap(&mut self) -> Gap {
        let (mut gap, mut has_period) = (Gap::None, false);
        while let Some(first) = self.rest.chars().next() {
            let is_line_start = gap == Gap::LineBreak || self.previous.is_none();
            let (kind, length) = match first {
                '\n' => (Gap::LineBreak, 1),
                ',' | ';' | '"' | '\'' | '`' | '•' | '$' => (Gap::Punctuation, first.len_utf8()),
                '(' | '[' if self.is_at_cell() => break,
                '(' | '[' | '{' => {
                    self.bracket_depth += 1;
                    (Gap::Punctuation, 1)
                }
                ')' | ']' | '}' if self.bracket_depth > 0 => {
                    self.bracket_depth -= 1;
                    (Gap::Punctuation, 1)
                }
                // A second period is an ellipsis, or a row of a grid.
                '.' if self.previous.is_some() && !std::mem::replace(&mut has_period, true) => {
                    (Gap::Punctuation, 1)
                }
                '-' if is_line_start && self.rest.starts_with("- ") => (Gap::Space, 2),
                '*' if self.rest.starts_with("**") => (Gap::Space, 2),
                '*' if !self.is_at_times_sign(gap) => (Gap::Space, 1),
                // The delimiters of a model's special tokens, as in `<|up|>`.
                '<' | '|' if self.rest.starts_with("<|") || self.rest.starts_with("|>") => {
                    (Gap::Punctuation, 2)
                }
                '\\' if self.rest.starts_with("\\text") => (Gap::Space, "\\text".len()),
                '\\' if self.rest.starts_with("\\,") || self.rest.starts_with("\\ ") => {
                    (Gap::Space, 2)
                }
                // The variation selector that follows an emoji arrow.
                '\u{fe0f}' => (Gap::None, first.len_utf8()),
                'A'..='Z' | 'a'..='z' => match self.peek_word() {
                    word if is_any_of(word, &["move", "go", "then", "and"]) => {
                        (Gap::Punctuation, word.len())
                    }
                    word if is_any_of(word, &["to", "the", "step", "steps", "time", "times"]) => {
                        (Gap::Space, word.len())
                    }
                    _ => break,
                },
                _ if first.is_whitespace() => (Gap::Space, first.len_utf8()),
                _ => break,
            };
            gap = gap.max(kind);
            self.rest = &self.rest[length..];
        }
        gap
    }

    fn is_at_cell(&self) -> bool {
        Position::parse_prefix(self.rest).is_some()
    }

    /// Returns true at an `x`, `×` or `*` that follows or precedes a number.
    fn is_at_times_sign(&self, gap: Gap) -> bool {
        let Some(after) = self.rest.strip_prefix(['x', '×', '*']) else { return false };
        // Unlike Markdown emphasis, a `*` that multiplies has the same spacing on both sides.
        let is_emphasis =
            self.rest.starts_with('*') && (gap == Gap::Space) != after.starts_with(' ');
        let is_before_number =
            after.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit());
        let is_after_number = matches!(self.previous, Some(Token::Number(_)));
        self.previous.is_some()
            && gap <= Gap::Space
            && !is_emphasis
            && (is_before_number || is_after_number)
    }

    fn peek_word(&self) -> &'t str {
        &self.rest[..count_letters(self.rest)]
    }

    /// Returns the token at the front, and the text after it.
    fn lex_token(&self, gap: Gap) -> Option<(Token<'t>, &'t str)> {
        let first = self.rest.chars().next()?;
        // The dash in `0,0-0,1` is a link, not a sign.
        let is_dash_link = first == '-'
            && gap <= Gap::Space
            && self.previous.is_some_and(|token| token != Token::Link);
        if matches!(first, '(' | '[' | '0'..='9' | '-')
            && !is_dash_link
            && let Some((position, rest)) = Position::parse_prefix(self.rest)
        {
            return Some((Token::Cell(position), rest));
        }
        let after_first = &self.rest[first.len_utf8()..];
        match first {
            '0'..='9' => self.lex_number(),
            _ if self.is_at_times_sign(gap) => Some((Token::Times, after_first)),
            '\\' => Some((
                Token::Link,
                after_first.strip_prefix("rightarrow").or(after_first.strip_prefix("to"))?,
            )),
            '<' if self.arrows_are_links => Some((
                Token::Link,
                after_first.strip_prefix("-->").or(after_first.strip_prefix("->"))?,
            )),
            '-' | '=' | '>' | '→' | '⟶' | '⇒' if self.arrows_are_links => {
                let head = self.rest.trim_start_matches(['-', '=']);
                Some((Token::Link, head.strip_prefix(['>', '→', '⟶', '⇒']).unwrap_or(head)))
            }
            _ if self.arrows_are_links => self.lex_direction_word().or_else(|| self.lex_letters()),
            _ => Some((Token::Direction(keywords::parse_arrow(first)?), after_first)),
        }
    }

    fn lex_number(&self) -> Option<(Token<'t>, &'t str)> {
        let (value, rest) = parse_integer_prefix(self.rest)?;
        let terminators: &[char] =
            if self.bracket_depth == 0 { &['.', ':', ')'] } else { &['.', ':'] };
        Some(match rest.strip_prefix(terminators) {
            Some(rest) => (Token::Ordinal(value.unsigned_abs()), rest),
            None => (Token::Number(value.unsigned_abs()), rest),
        })
    }

    fn lex_direction_word(&self) -> Option<(Token<'t>, &'t str)> {
        let word_length = count_letters(self.rest);
        let second_word =
            self.rest[word_length..].strip_prefix(['-', '_']).filter(|_| self.allows_diagonals);
        let compound_length = second_word.map(|rest| word_length + 1 + count_letters(rest));
        compound_length.into_iter().chain([word_length]).find_map(|length| {
            let (word, rest) = self.rest.split_at(length);
            Some((
                Token::Direction(keywords::parse_direction_word(word, self.allows_diagonals)?),
                rest,
            ))
        })
    }

    /// Lexes a run of one [`LetterSet`] in one letter case, which a name such as Lulu is not.
    fn lex_letters(&self) -> Option<(Token<'t>, &'t str)> {
        let word = self.peek_word();
        let is_before_digit = self.rest[word.len()..].starts_with(|c: char| c.is_ascii_digit());
        let run = word.strip_suffix('x').filter(|_| is_before_digit).unwrap_or(word);
        let classify =
            |letter: u8| Some((keywords::parse_letter(letter)?.1, letter.is_ascii_uppercase()));
        let class @ (letter_set, _) = classify(*run.as_bytes().first()?)?;
        let is_uniform = run.bytes().all(|letter| classify(letter) == Some(class));
        is_uniform.then(|| (Token::Letters(run, letter_set), &self.rest[run.len()..]))
    }
}

impl<'t> Iterator for Lexer<'t> {
    type Item = (Gap, Token<'t>);

    fn next(&mut self) -> Option<Self::Item> {
        let gap = self.skip_gap();
        if self.rest.is_empty() && self.bracket_depth == 0 {
            return None;
        }
        let (token, rest) = self.lex_token(gap).unwrap_or((Token::Invalid, ""));
        if token == Token::Invalid {
            self.bracket_depth = 0;
        }
        (self.previous, self.rest) = (Some(token), rest);
        Some((gap, token))
    }
}

fn count_letters(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_alphabetic).count()
}
