//! The punctuation of array literals, in the languages that people paste them from.

use memchr::{memchr, memchr2, memchr3};

use crate::parse::grid::SymbolTable;
use crate::parse::preview::has_word;

/// An array opens within this many bytes of the start of its line.
const MAX_OPENING_OFFSET: usize = 4096;

pub(super) fn is_opening_bracket(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(')
}

pub(super) fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#', ..] | [b'/', b'/' | b'*', ..])
}

/// Returns true if the `text` after a bracket begins like `5 0; 1 8]`: several cells and a semicolon.
pub(super) fn is_matrix(text: &[u8]) -> bool {
    let end = memchr2(b';', b']', text).filter(|&end| text[end] == b';');
    end.map(|end| text[..end].trim_ascii()).is_some_and(|row| {
        matches!(row, [b'0'..=b'9' | b'-', ..]) && memchr3(b' ', b'\t', b',', row).is_some()
    })
}

/// The length of any `vec!`, `&` or `new int[]` that `text` has before a bracket.
pub(super) fn measure_prefix(text: &[u8]) -> usize {
    match text {
        [b'v', b'e', b'c', b'!', b'[', ..] => 4,
        [b'&', b'[', ..] => 1,
        [b'n', b'e', b'w', b' ', ..] => {
            memchr(b'{', text).filter(|&brace| text[..brace].contains(&b']')).unwrap_or(0)
        }
        _ => 0,
    }
}

/// The length of any `array(` or `np.array(` at the front of `text`.
pub(super) fn measure_array_call(text: &[u8]) -> usize {
    let calls: [&[u8]; 2] = [b"array(", b"np.array("];
    calls.iter().find(|call| text.starts_with(call)).map_or(0, |call| call.len())
}

/// The end of a Rust type such as `: [[u8; 3]; 2] =`, whose brackets hold no rows.
fn find_type_end(line: &[u8]) -> Option<usize> {
    let (colon, equals) = (memchr(b':', line)?, memchr(b'=', line)?);
    let is_type =
        !line[..colon].contains(&b'[') && line.get(colon..equals)?.trim_ascii().ends_with(b"]");
    is_type.then_some(equals)
}

/// The offset at which a literal opens on `line`, if one does.
pub(super) fn find_opening(line: &[u8], table: &SymbolTable) -> Option<usize> {
    let line = &line[..line.len().min(MAX_OPENING_OFFSET)];
    memchr3(b'[', b'{', b'(', line).filter(|_| !is_comment(line.trim_ascii_start()))?;
    (find_type_end(line).unwrap_or(0)..line.len()).find(|&offset| {
        let bracket = line[offset];
        if !is_opening_bracket(bracket) || table.is_specified(bracket.into()) {
            return false;
        }
        let (before, after) = (line[..offset].trim_ascii(), line[offset + 1..].trim_ascii());
        let holds_rows =
            after.first().is_none_or(|&next| is_opening_bracket(next) || b"\"'".contains(&next))
                || measure_prefix(after) + measure_array_call(after) > 0
                || is_comment(after) && !before.is_empty();
        match before.last() {
            None if holds_rows => true,
            // One row, unless it is a heading like `[Level 1]` or a size like `(5, 5)`.
            None => {
                bracket != b'('
                    && !after.starts_with(b"]")
                    && !has_word(&String::from_utf8_lossy(after), table)
            }
            Some(b'=') => holds_rows && !after.starts_with(b"\"\"\"") || is_matrix(after),
            Some(last) => holds_rows && bracket != b'(' && b"(]!&:".contains(last),
        }
    })
}

/// The size in a C declaration such as `int maze[4][3] =`.
pub(super) fn parse_declared_size(line: &[u8]) -> Option<(usize, usize)> {
    let declaration = str::from_utf8(&line[..memchr(b'=', line)?]).ok()?.trim_end();
    let (rest, cols) = declaration.strip_suffix(']')?.rsplit_once("][")?;
    Some((rest.rsplit_once('[')?.1.trim().parse().ok()?, cols.trim().parse().ok()?))
}

/// The offset of a row's closing bracket. A cell such as `np.int64(5)` closes its own parenthesis.
pub(super) fn find_row_end(text: &[u8]) -> Option<usize> {
    let mut previous_end = 0;
    memchr::memchr3_iter(b']', b'}', b')', text).find(|&end| {
        text[end] != b')'
            || memchr(b'(', &text[std::mem::replace(&mut previous_end, end)..end]).is_none()
    })
}

/// Decodes JSON escapes, such as the `\u2588` that Python writes for `█`.
pub(super) fn unescape(text: &[u8]) -> Option<String> {
    let text =
        str::from_utf8(text).ok()?.replace("\\n", "").replace('"', "\\\"").replace('\n', "\\n");
    serde_json::from_str(&format!("\"{text}\"")).ok()
}
