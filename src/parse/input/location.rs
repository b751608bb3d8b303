//! A position in a text, with an excerpt for error messages.

use std::ops::Range;

use super::Line;
use super::decode::{decode_characters, to_visible};

/// The most characters that an excerpt has before, in and after the offending text.
const CONTEXT_LENGTH: usize = 24;

/// A position in the input, with a short excerpt that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The text around the position.
    pub excerpt: String,
    /// The offending bytes of `excerpt`.
    pub span: Range<usize>,
}

impl Location {
    /// The location of `span`, which counts the characters of `line`.
    pub(crate) fn new(line: Line<'_>, span: Range<usize>) -> Self {
        // A long row need not be decoded after the excerpt, nor where it is ASCII before it.
        let line = Line {
            text: &line.text[..line.text.len().min(8 * (span.start + 4 * CONTEXT_LENGTH))],
            ..line
        };
        let skipped_count = span.start.saturating_sub(2 * CONTEXT_LENGTH).min(line.text.len());
        let skipped = &line.text[..skipped_count];
        if skipped_count > 0 && skipped.is_ascii() && !skipped.contains(&b'\n') {
            return Self::new(
                line.offset_by(skipped_count),
                span.start - skipped_count..span.end - skipped_count,
            );
        }
        let (mut number, mut column, mut line_start) = (line.number, line.column + span.start, 0);
        // A bracketed row may span several lines.
        for (index, character) in decode_characters(line.text).take(span.start).enumerate() {
            if character == '\n' {
                (number, column, line_start) = (number + 1, span.start - index, index + 1);
            }
        }
        let excerpt_start = span.start.saturating_sub(CONTEXT_LENGTH).max(line_start);
        let characters = decode_characters(line.text)
            .skip(excerpt_start)
            .take_while(|&character| character != '\n');
        let mut visible = characters
            .map(|character| if character == '\t' { ' ' } else { to_visible(character) })
            .fuse();

        let mut excerpt = String::from(if excerpt_start > line_start { "…" } else { "" });
        excerpt.extend(visible.by_ref().take(span.start - excerpt_start));
        let span_start = excerpt.len();
        excerpt.extend(visible.by_ref().take(span.len().min(CONTEXT_LENGTH)));
        let span = span_start..excerpt.len();
        excerpt.extend(visible.by_ref().take(CONTEXT_LENGTH));
        excerpt.extend(visible.next().map(|_| '…'));
        Self { line: number, column, excerpt, span }
    }

    /// The location of a blank, which needs no excerpt.
    pub(crate) fn blank(line: usize, column: usize) -> Self {
        Self { line, column, excerpt: " ".into(), span: 0..1 }
    }

    pub(crate) fn from_line(line: Line<'_>) -> Self {
        Self::new(line, 0..line.text.len())
    }
}
