//! Prints a path as move letters.

use std::io::{self, Write};

use super::buffer::write_items;
use super::path::NO_PATH;
use crate::maze::Route;

const MOVES_PER_BYTE: usize = 4;
const MOVES_PER_WORD: usize = 32;
/// The packed words that one write covers.
const WORDS_PER_CHUNK: usize = 8;

/// The letters of the four moves in each byte of [`Route::packed_moves`].
pub(super) type LetterTable = [[u8; MOVES_PER_BYTE]; 256];

static MOVE_LETTERS: LetterTable = create_letter_table(*b"RLUD");

/// `letters` are for right, left, up and down.
pub(super) const fn create_letter_table(letters: [u8; 4]) -> LetterTable {
    let mut table = [[0; MOVES_PER_BYTE]; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] =
            [letters[byte % 4], letters[byte / 4 % 4], letters[byte / 16 % 4], letters[byte / 64]];
        byte += 1;
    }
    table
}

/// Writes one line such as `RDR`. The moves are separated by spaces, as in `R DR D`, if
/// `allows_diagonals` is set or one of them is diagonal.
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_moves(
    out: &mut impl Write,
    route: Option<&Route>,
    allows_diagonals: bool,
) -> io::Result<()> {
    let Some(route) = route else { return out.write_all(NO_PATH) };
    write_move_names(out, route, allows_diagonals)?;
    out.write_all(b"\n")
}

/// Like [`write_moves`], without the newline.
pub(super) fn write_move_names(
    out: &mut impl Write,
    route: &Route,
    allows_diagonals: bool,
) -> io::Result<()> {
    if !allows_diagonals && !route.has_diagonals() {
        return write_letters(out, route, &MOVE_LETTERS);
    }
    write_items(out, route.moves().enumerate(), |item, (index, direction)| {
        item.push_truncated(b" ", usize::from(index > 0)).push_bytes(direction.name().as_bytes());
    })
}

/// Writes one letter for each move of `route`, which must have no diagonal move.
pub(super) fn write_letters(
    out: &mut impl Write,
    route: &Route,
    table: &LetterTable,
) -> io::Result<()> {
    let mut remaining_count = route.steps();
    let mut letters = [[[0; MOVES_PER_BYTE]; size_of::<u64>()]; WORDS_PER_CHUNK];
    for words in route.packed_moves().chunks(WORDS_PER_CHUNK) {
        for (word_letters, word) in letters.iter_mut().zip(words) {
            *word_letters = word.to_le_bytes().map(|byte| table[usize::from(byte)]);
        }
        let count = remaining_count.min(WORDS_PER_CHUNK * MOVES_PER_WORD);
        out.write_all(&letters.as_flattened().as_flattened()[..count])?;
        remaining_count -= count;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::{Cell, Move};

    #[test]
    fn letters_match_the_move_names_at_every_length() {
        for step_count in 0..600_usize {
            let moves = (0..step_count).map(|index| Move::STRAIGHT[index * index / 7 % 4]);
            let expected: String = moves.clone().map(Move::name).chain(["\n"]).collect();
            let route = Route::from_moves(Cell::new(600, 600), moves).unwrap();
            let mut out = Vec::new();
            write_moves(&mut out, Some(&route), false).unwrap();
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }
}
