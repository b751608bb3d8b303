//! Decodes a line of box drawing into the strokes of ASCII line art, at one byte per character.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::SymbolCodes;
use super::builder::load_padded;
use crate::parse::{Error, Line, Location, normalize_text};

const HORIZONTAL_GLYPHS: &str = "─━═┄┅┈┉╌╍╼╾";
const VERTICAL_GLYPHS: &str = "│┃║┆┇┊┋╎╏╽╿";
const POSTS_WITHOUT_DOWN_ARM: &str = "└┕┖┗┘┙┚┛┴┵┶┷┸┹┺┻╘╙╚╛╜╝╧╨╩╰╯╴╵╶╸╹╺";
const RIGHT_ARROWS: &str = "→⇨⇒➡►▶";
const LEFT_ARROWS: &str = "←⇦⇐⬅◄◀";
const UP_ARROWS: &str = "↑⇧⇑⬆▲";
const DOWN_ARROWS: &str = "↓⇩⇓⬇▼";

/// Maps an ASCII character to itself, and 128 plus the index of a box glyph to its stroke.
static STROKES: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let to_stroke = |glyph: char| match glyph {
        _ if HORIZONTAL_GLYPHS.contains(glyph) => b'-',
        _ if VERTICAL_GLYPHS.contains(glyph) => b'|',
        _ if POSTS_WITHOUT_DOWN_ARM.contains(glyph) => b'\'',
        _ => b'+',
    };
    let mut strokes = (0..128).chain(('─'..='╿').map(to_stroke));
    std::array::from_fn(|_| strokes.next().unwrap_or_default())
});

pub(crate) fn is_box_glyph(character: char) -> bool {
    ('─'..='╿').contains(&character)
}

/// Replaces `strokes` with a byte for each character of `line`, without trailing whitespace: `-`,
/// `|`, `+` for a post, `'` for a post with no down arm, or the code of a symbol. An arrow becomes
/// `S` if it points into the maze, and `E` otherwise.
pub(crate) fn decode_strokes(
    line: Line<'_>,
    is_top_wall: bool,
    codes: &mut SymbolCodes,
    strokes: &mut Vec<u8>,
) -> Result<(), Error> {
    let stroke_table = &*STROKES;
    strokes.clear();
    strokes.try_reserve(line.text.len() + 64)?;
    if line.text.is_ascii() {
        strokes.extend(line.text);
    } else if decode_box_glyphs(Level::new(), line.text, strokes) {
        strokes.iter_mut().for_each(|byte| *byte = stroke_table[usize::from(*byte)]);
    } else {
        strokes.clear();
        for character in normalize_text(line.text).chars() {
            let stroke = if character.is_ascii() {
                character as u8
            } else if is_box_glyph(character) {
                stroke_table[128 + character as usize % 128]
            } else {
                match decode_arrow(character, is_top_wall, strokes.trim_ascii_end().is_empty()) {
                    Some(marker) => marker,
                    None => codes
                        .encode(character)
                        .map_err(|error| error.at(Location::from_line(line)))?,
                }
            };
            strokes.push(stroke);
        }
    }
    while strokes.pop_if(|last| matches!(last, b' ' | b'\t' | 0x1a)).is_some() {}
    Ok(())
}

/// Returns the marker for `character`, if it is an arrow.
fn decode_arrow(character: char, is_top_wall: bool, is_left_wall: bool) -> Option<u8> {
    let points_inward = match character {
        _ if RIGHT_ARROWS.contains(character) => is_left_wall,
        _ if LEFT_ARROWS.contains(character) => !is_left_wall,
        _ if DOWN_ARROWS.contains(character) => is_top_wall,
        _ if UP_ARROWS.contains(character) => !is_top_wall,
        _ => return None,
    };
    Some(if points_inward { b'S' } else { b'E' })
}

/// Writes each character of `text` to `indices` as its index in [`STROKES`]. Returns false if `text`
/// has anything but ASCII and box glyphs.
///
/// In UTF-8, a box glyph is E2, then 94 or 95, then a byte with the low 6 bits of its index.
fn decode_box_glyphs(level: Level, text: &[u8], indices: &mut Vec<u8>) -> bool {
    indices.resize(text.len() + 64, 0);
    // A glyph may begin in the previous block.
    let (mut length, mut invalid, mut previous_firsts, mut previous_highs) = (0, 0, 0, 0);
    dispatch!(level, simd => for offset in (0..=text.len()).step_by(64) {
        let block = load_padded(simd, &text[offset..], b' ');
        let firsts = block.simd_eq(0xe2).to_bitmask();
        let seconds = firsts << 1 | previous_firsts >> 63;
        let thirds = firsts << 2 | previous_firsts >> 62;
        let (lows, highs) = (block.simd_eq(0x94).to_bitmask(), block.simd_eq(0x95).to_bitmask());
        let (non_ascii, leads) = (block.simd_ge(0x80).to_bitmask(), block.simd_ge(0xc0).to_bitmask());
        invalid |= non_ascii ^ (firsts | seconds | thirds) | seconds & !(lows | highs) | thirds & leads;

        let is_high = mask8x64::from_bitmask(simd, thirds & (highs << 1 | previous_highs >> 63));
        let last_bytes = !(firsts | seconds);
        let decoded = is_high.select(block | u8x64::splat(simd, 0x40), block);
        let compressed = decoded.compress(mask8x64::from_bitmask(simd, last_bytes));
        compressed.store_slice(&mut indices[length..length + 64]);
        length += last_bytes.count_ones() as usize;
        (previous_firsts, previous_highs) = (firsts, highs);
    });
    let padding_length = 64 - text.len() % 64;
    indices.truncate(length.saturating_sub(padding_length));
    invalid == 0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{decode_box_glyphs, is_box_glyph};
    use crate::testing::{create_seeded_config, list_cpu_levels};

    proptest! {
        #![proptest_config(create_seeded_config(256))]

        #[test]
        fn simd_decoding_matches_decoding_by_character(
            text in "[ S─-╿]{0,150}[→█é]?[ ─-╿]{0,40}",
            level in prop::sample::select(list_cpu_levels()),
        ) {
            let to_index = |character: char| match character {
                _ if is_box_glyph(character) => Some(character as u8 | 0x80),
                _ => character.is_ascii().then_some(character as u8),
            };
            let expected: Option<Vec<u8>> = text.chars().map(to_index).collect();
            let mut indices = Vec::new();
            let is_valid = decode_box_glyphs(level, text.as_bytes(), &mut indices);
            prop_assert_eq!(is_valid.then_some(indices), expected);
        }
    }
}
