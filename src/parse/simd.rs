//! The parser's inner loops, 64 bytes at a time, on the best instructions that the CPU has.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

/// The symbols that a bitmap stores as 0 and as 1, if they are known.
pub(crate) type SymbolPair = [Option<u8>; 2];

/// A row of one-byte cells at the front of `buffer`. Bytes after the row may be loaded, which is
/// faster than padding, but are ignored.
#[derive(Clone, Copy)]
pub(crate) struct ByteRow<'a> {
    pub(crate) buffer: &'a [u8],
    pub(crate) cell_count: usize,
    /// The one byte between each two cells.
    pub(crate) delimiter: Option<u8>,
}

/// What up to 64 consecutive cells hold, at one bit a cell.
#[derive(Clone, Copy)]
pub(crate) struct CellMasks {
    /// The cells that hold the second symbol of the pair.
    pub(crate) ones: u64,
    /// The cells that hold neither symbol of the pair.
    pub(crate) others: u64,
    pub(crate) has_wrong_delimiter: bool,
}

/// Compares cells `64 * word_index..` of `row` with `pair`.
#[inline(always)]
pub(crate) fn match_cells<S: Simd>(
    simd: S,
    row: ByteRow<'_>,
    word_index: usize,
    [zero, one]: SymbolPair,
) -> CellMasks {
    let remaining_count = row.cell_count - 64 * word_index;
    let in_row = u64::MAX >> (64 - remaining_count.min(64));
    let (cells, wrong_delimiters) = match row.delimiter {
        None => (load_block(simd, row.buffer, 64 * word_index, 0), 0),
        Some(delimiter) => {
            let (cells, mismatches) = load_delimited(simd, row.buffer, 128 * word_index, delimiter);
            // No delimiter follows the last cell.
            (cells, mismatches & if remaining_count > 64 { in_row } else { in_row >> 1 })
        }
    };
    let zeros = if let Some(zero) = zero { cells.simd_eq(zero).to_bitmask() } else { 0 };
    let ones = if let Some(one) = one { cells.simd_eq(one).to_bitmask() } else { 0 };
    CellMasks {
        ones: ones & in_row,
        others: !(zeros | ones) & in_row,
        has_wrong_delimiter: wrong_delimiters != 0,
    }
}

/// Sets the bit in `words` of each cell that holds the second symbol of `pair`, and clears the
/// others. Returns true if `row` has only those two symbols and its delimiters.
#[inline(always)]
pub(crate) fn pack_row<S: Simd>(
    simd: S,
    row: ByteRow<'_>,
    pair: SymbolPair,
    words: &mut [u64],
) -> bool {
    let Some(last_index) = row.cell_count.div_ceil(64).checked_sub(1) else { return true };
    let full_words = &mut words[..last_index];
    let are_full_words_valid = match row.delimiter {
        None => pack_full_words::<S, 64>(simd, row.buffer, None, pair, full_words),
        Some(delimiter) => {
            pack_full_words::<S, 128>(simd, row.buffer, Some(delimiter), pair, full_words)
        }
    };
    let masks = match_cells(simd, row, last_index, pair);
    words[last_index] = masks.ones;
    are_full_words_valid && masks.others == 0 && !masks.has_wrong_delimiter
}

/// Packs the words that another cell follows. Blocks of a constant size need no bounds checks or masks.
#[inline(always)]
fn pack_full_words<S: Simd, const BLOCK_SIZE: usize>(
    simd: S,
    bytes: &[u8],
    delimiter: Option<u8>,
    pair: SymbolPair,
    words: &mut [u64],
) -> bool {
    let blocks = bytes.as_chunks::<BLOCK_SIZE>().0;
    let mut is_valid = blocks.len() >= words.len();
    for (word, block) in words.iter_mut().zip(blocks) {
        let masks =
            match_cells(simd, ByteRow { buffer: block, cell_count: 65, delimiter }, 0, pair);
        *word = masks.ones;
        is_valid &= (masks.others == 0) & !masks.has_wrong_delimiter;
    }
    is_valid
}

/// If `text` is graphic one-byte symbols with one `delimiter` between each two, copies the symbols
/// to the front of `output` and returns true. `output` must hold `text.len() / 2 + 65` bytes.
#[inline]
pub(crate) fn strip_delimiters(
    level: Level,
    text: &[u8],
    delimiter: u8,
    output: &mut [u8],
) -> bool {
    let cell_count = text.len().div_ceil(2);
    let blocks = &mut output.as_chunks_mut::<64>().0[..cell_count.div_ceil(64)];
    let mut invalid_cells = 0;
    dispatch!(level, simd => for (index, block) in blocks.iter_mut().enumerate() {
        let (cells, mismatches) = load_delimited(simd, text, 128 * index, delimiter);
        cells.store_array(block);
        let blanks = (cells.simd_le(b' ') | cells.simd_eq(delimiter)).to_bitmask();
        invalid_cells |= match cell_count - 64 * index {
            65.. => blanks | mismatches,
            remaining_count => (blanks | mismatches << 1) << (64 - remaining_count),
        };
    });
    text.len() % 2 == 1 && invalid_cells == 0
}

/// Copies `text` to the front of `output` without spaces and tabs, and with `-1` as the one byte
/// `minus_one`. Returns the length, and whether blanks separated all remaining bytes.
/// `output` must hold `text.len() + 64` bytes.
#[inline]
pub(crate) fn remove_blanks(
    level: Level,
    text: &[u8],
    minus_one: u8,
    output: &mut [u8],
) -> (usize, bool) {
    let (mut length, mut adjacent_symbols) = (0, 0);
    let (mut symbol_carry, mut sign_carry) = (0, 0);
    dispatch!(level, simd => for offset in (0..text.len()).step_by(64) {
        let block = load_block(simd, text, offset, b' ');
        let symbols = !(block.simd_eq(b' ') | block.simd_eq(b'\t')).to_bitmask();
        let next_is_one = block.simd_eq(b'1').to_bitmask() >> 1
            | u64::from(text.get(offset + 64) == Some(&b'1')) << 63;
        let signs = block.simd_eq(b'-').to_bitmask() & next_is_one;
        let negative_ones = signs << 1 | sign_carry;
        adjacent_symbols |= symbols & (symbols << 1 | symbol_carry) & !negative_ones;
        (symbol_carry, sign_carry) = (symbols >> 63, signs >> 63);

        let replaced =
            mask8x64::from_bitmask(simd, negative_ones).select(u8x64::splat(simd, minus_one), block);
        length += store_compressed(simd, replaced, symbols & !signs, &mut output[length..]);
    });
    (length, adjacent_symbols == 0)
}

/// If `text` has only ASCII and the three-byte characters in `glyphs`, copies it to the front of
/// `output` with each of those replaced by its one-byte code, and returns the length.
/// `output` must hold `text.len() + 64` bytes.
#[inline]
pub(crate) fn replace_glyphs(
    level: Level,
    text: &[u8],
    glyphs: &[([u8; 3], u8)],
    output: &mut [u8],
) -> Option<usize> {
    let (mut length, mut unknown_bytes, mut previous_leads) = (0, 0, 0);
    dispatch!(level, simd => for offset in (0..text.len()).step_by(64) {
        let first = load_block(simd, text, offset, b' ');
        let second = load_block(simd, text, offset + 1, b' ');
        let third = load_block(simd, text, offset + 2, b' ');
        let (mut replaced, mut leads) = (first, 0);
        for &(bytes, code) in glyphs {
            let is_glyph = first.simd_eq(bytes[0]) & second.simd_eq(bytes[1]) & third.simd_eq(bytes[2]);
            replaced = is_glyph.select(u8x64::splat(simd, code), replaced);
            leads |= is_glyph.to_bitmask();
        }
        let continuations: u64 = leads << 1 | leads << 2 | previous_leads >> 63 | previous_leads >> 62;
        unknown_bytes |= first.simd_ge(0x80).to_bitmask() & !(leads | continuations);
        previous_leads = leads;
        let in_text = u64::MAX >> (64 - (text.len() - offset).min(64));
        length += store_compressed(simd, replaced, in_text & !continuations, &mut output[length..]);
    });
    (unknown_bytes == 0).then_some(length)
}

/// Loads 64 bytes from `offset`, with `filler` past the end of `bytes`.
#[inline(always)]
fn load_block<S: Simd>(simd: S, bytes: &[u8], offset: usize, filler: u8) -> u8x64<S> {
    let rest = bytes.get(offset..).unwrap_or_default();
    if let Some(block) = rest.first_chunk() {
        return u8x64::load_array_ref(simd, block);
    }
    std::hint::cold_path();
    let mut block = [filler; 64];
    block[..rest.len()].copy_from_slice(rest);
    u8x64::load_array(simd, block)
}

/// Loads the 64 even bytes from `offset`, and a mask of those that `delimiter` does not follow.
#[inline(always)]
fn load_delimited<S: Simd>(simd: S, bytes: &[u8], offset: usize, delimiter: u8) -> (u8x64<S>, u64) {
    let low = load_block(simd, bytes, offset, 0);
    let high = load_block(simd, bytes, offset + 64, 0);
    let (cells, delimiters) = low.deinterleave(high);
    (cells, delimiters.simd_ne(delimiter).to_bitmask())
}

/// Stores the bytes of `block` that `mask` selects at the front of `output`, and returns their count.
#[inline(always)]
fn store_compressed<S: Simd>(simd: S, block: u8x64<S>, mask: u64, output: &mut [u8]) -> usize {
    block.compress(mask8x64::from_bitmask(simd, mask)).store_slice(&mut output[..64]);
    mask.count_ones() as usize
}

/// Grows `buffer` to hold `length` bytes and the overrun of one vector store.
pub(crate) fn reserve_output(buffer: &mut Vec<u8>, length: usize) -> &mut [u8] {
    if buffer.len() <= length + 64 {
        buffer.resize(length + 65, 0);
    }
    buffer
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{create_seeded_config, list_cpu_levels};

    proptest! {
        #![proptest_config(create_seeded_config(400))]

        #[test]
        fn delimiter_kernels_match_naive_code(
            text in "( ?(-1|[01-]) ){0,150}[01,]|([01] ){0,150}[01]",
            level in prop::sample::select(list_cpu_levels()),
        ) {
            let (bytes, mut output) = (text.as_bytes(), vec![0; text.len() + 65]);
            let cells: Vec<u8> = bytes.iter().copied().step_by(2).collect();
            let has_delimiters = bytes.iter().skip(1).step_by(2).all(|&byte| byte == b' ');

            let alternates = bytes.len() % 2 == 1 && has_delimiters && !cells.contains(&b' ');
            prop_assert_eq!(strip_delimiters(level, bytes, b' ', &mut output), alternates);
            prop_assert!(!alternates || output.starts_with(&cells));

            let merged = text.replace("-1", "m");
            let (length, is_separated) = remove_blanks(level, bytes, b'm', &mut output);
            prop_assert_eq!(&output[..length], merged.replace(' ', "").into_bytes());
            prop_assert_eq!(is_separated, merged.split(' ').all(|field| field.len() < 2));

            let row = ByteRow { buffer: bytes, cell_count: cells.len(), delimiter: Some(b' ') };
            let mut words = vec![0; cells.len().div_ceil(64)];
            let is_valid = dispatch!(level, simd => pack_row(simd, row, [Some(b'0'), Some(b'1')], &mut words));
            let is_binary = cells.iter().all(|cell| b"01".contains(cell));
            prop_assert!(bytes.len() % 2 == 0 || is_valid == (has_delimiters && is_binary));
            for index in 0..64 * words.len() {
                prop_assert_eq!(words[index / 64] >> (index % 64) & 1 == 1, cells.get(index) == Some(&b'1'));
            }
        }

        #[test]
        fn glyph_kernel_matches_naive_code(
            text in "[ S█░]{0,150}[▓é]?█{0,40}",
            level in prop::sample::select(list_cpu_levels()),
        ) {
            let mut output = vec![0; text.len() + 64];
            let glyphs = [([0xe2, 0x96, 0x88], b'#'), ([0xe2, 0x96, 0x91], b'.')];
            let length = replace_glyphs(level, text.as_bytes(), &glyphs, &mut output);
            let replaced = text.replace('█', "#").replace('░', ".");
            let expected = replaced.is_ascii().then_some(replaced.as_bytes());
            prop_assert_eq!(length.map(|length| &output[..length]), expected);
        }
    }
}
