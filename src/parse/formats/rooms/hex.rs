//! One hex digit per room, which is its wall mask. The entry, the exit and a path may follow.
//!
//! ```text
//! D53
//! D56
//!
//! 0,0
//! 0,1
//! EESWW
//! ```

use super::{ParsedRooms, RoomError, RoomGridBuilder};
use crate::notation::Notation;
use crate::parse::{
    EndpointRule, Error, Line, LineReader, Location, Options, ParsedGrid, Position, normalize_text,
};

/// The notation of the entry and the exit.
pub(crate) const NOTATION: Notation = Notation { xy: true, one_based: false };

/// The value of an ASCII hex digit. Letters have bit 6 set.
#[inline]
pub(crate) fn to_wall_mask(digit: u8) -> u8 {
    digit % 16 + 9 * (digit >> 6)
}

/// Reads the entry, the exit and the path below the rows into `parsed`. The path is its answer.
pub(crate) fn read_footer(
    lines: &mut LineReader<'_>,
    parsed: &mut ParsedGrid,
) -> Result<(), Error> {
    let Some(start) = read_next(lines, parse_position)? else { return Ok(()) };
    let Some(goal) = read_next(lines, parse_position)? else {
        return Err(RoomError::UnexpectedText { expected: "an exit after this entry" }.at(start.1));
    };
    parsed.hints.declared_starts.push(start);
    parsed.hints.declared_goals.push(goal);
    parsed.hints.declared_notation = Some(NOTATION);
    parsed.hints.rule = EndpointRule::Format;
    parsed.answer = read_next(lines, |line| {
        let path = normalize_text(line.text).trim().to_ascii_uppercase();
        path.bytes().all(|letter| b"NESW".contains(&letter)).then_some(path)
    })?;
    Ok(())
}

pub(crate) fn read_rows(
    lines: &mut LineReader<'_>,
    options: &Options,
) -> Result<ParsedRooms, Error> {
    let (mut builder, mut masks, mut col_count) = (RoomGridBuilder::new(options), Vec::new(), None);
    while let Some(line) = lines.next_line()? {
        if line.is_blank() || line.is_fence() || parse_position(line).is_some() {
            lines.unread_line();
            break;
        }
        let text = normalize_text(line.text);
        let (digits, indent) = (text.trim(), text.len() - text.trim_start().len());
        let locate = |col: usize| Some(Location::new(line, indent + col..indent + col + 1));
        // A fold has no early exit, so it vectorizes.
        if !digits.bytes().fold(true, |all, byte| all & byte.is_ascii_hexdigit()) {
            let col = digits.bytes().take_while(u8::is_ascii_hexdigit).count();
            return Err(RoomError::UnexpectedText { expected: "a hex digit" }.at(locate(col)));
        }
        let (found, expected) = (digits.len(), *col_count.get_or_insert(digits.len()));
        if found != expected {
            return Err(RoomError::RowLength { found, expected }.at(locate(found.min(expected))));
        }
        masks.clear();
        masks.extend(digits.bytes().map(to_wall_mask));
        builder.push_masks(&masks, locate)?;
        lines.reset_skipped_line_count();
    }
    Ok(builder.finish())
}

fn parse_position(line: Line<'_>) -> Option<(Position, Location)> {
    let position = normalize_text(&line.text[..line.text.len().min(256)]).parse().ok()?;
    Some((position, Location::from_line(line)))
}

/// Parses the next nonblank line, or leaves it unread if `parse` rejects it.
fn read_next<T>(
    lines: &mut LineReader<'_>,
    parse: impl Fn(Line<'_>) -> Option<T>,
) -> Result<Option<T>, Error> {
    while let Some(line) = lines.next_line()? {
        if !line.is_blank() && !line.is_fence() {
            let value = parse(line);
            if value.is_none() {
                lines.unread_line();
            }
            return Ok(value);
        }
    }
    Ok(None)
}
