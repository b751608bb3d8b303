//! Parses the decimal tile values of a CSV layer or a JSON array.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use crate::maze::set_bit_indices;

/// Numbers of up to this many digits are parsed with vector instructions.
const MAX_VECTOR_DIGITS: usize = 4;
/// The bytes before a block that are loaded with it.
const LOOKBEHIND: usize = MAX_VECTOR_DIGITS - 1;
const WINDOW_LENGTH: usize = LOOKBEHIND + 64;
/// The most numbers that end in one block.
const MAX_BLOCK_COUNT: usize = 32;

/// Reads `u32` values that are separated by commas and whitespace.
pub(super) struct NumberReader<'a> {
    text: &'a [u8],
    /// Never inside a number.
    offset: usize,
}

impl<'a> NumberReader<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0 }
    }

    /// Fills `output`, and returns the count, which is less than its length only at the end of the
    /// text. The error is the byte range of a field that is not a `u32`.
    pub(super) fn read(&mut self, output: &mut [u32]) -> Result<usize, Range<usize>> {
        let mut count = 0;
        while count < output.len()
            && let Some(value) = self.read_field()?
        {
            output[count] = value;
            count += 1;
            if output.len() - count >= MAX_BLOCK_COUNT {
                count +=
                    dispatch!(Level::new(), simd => self.read_blocks(simd, &mut output[count..]));
            }
        }
        Ok(count)
    }

    fn read_field(&mut self) -> Result<Option<u32>, Range<usize>> {
        let is_separator = |byte: &&u8| **byte == b',' || byte.is_ascii_whitespace();
        let start = self.offset + self.text[self.offset..].iter().take_while(is_separator).count();
        self.offset =
            start + self.text[start..].iter().take_while(|byte| !is_separator(byte)).count();
        if start == self.offset {
            return Ok(None);
        }
        parse_field(&self.text[start..self.offset]).map(Some).ok_or(start..self.offset)
    }

    /// The fast path, 64 bytes at a time. It stops near the end of the text or of `output`, and
    /// before anything that is invalid.
    #[inline(always)]
    fn read_blocks<S: Simd>(&mut self, simd: S, output: &mut [u32]) -> usize {
        let mut count = 0;
        while let Some(window_start) = self.offset.checked_sub(LOOKBEHIND)
            && let Some(window) = self.text[window_start..].first_chunk::<WINDOW_LENGTH>()
            && let Some(values) = output[count..].first_chunk_mut::<MAX_BLOCK_COUNT>()
            && let Some((length, value_count)) = parse_block(simd, window, values)
        {
            self.offset += length;
            count += value_count;
        }
        count
    }
}

fn parse_field(field: &[u8]) -> Option<u32> {
    str::from_utf8(field).ok()?.parse().ok()
}

/// Parses the numbers that end in the last 64 bytes of `window`. Returns the number of bytes
/// consumed, which is never 0, and the number of values.
#[inline(always)]
fn parse_block<S: Simd>(
    simd: S,
    window: &[u8; WINDOW_LENGTH],
    values: &mut [u32; MAX_BLOCK_COUNT],
) -> Option<(usize, usize)> {
    let text = &window[LOOKBEHIND..];
    let block = u8x64::from_slice(simd, text);
    let digits = (block - b'0').simd_le(9).to_bitmask();
    let blanks =
        block.simd_eq(b' ') | block.simd_eq(b'\t') | block.simd_eq(b'\n') | block.simd_eq(b'\r');
    let separators = (block.simd_eq(b',') | blanks).to_bitmask();
    if digits | separators != u64::MAX || separators == 0 {
        return None;
    }
    // A number that reaches the end of the block is left for the next one.
    let length = 64 - digits.leading_ones() as usize;
    let digits = digits & u64::MAX >> (64 - length);
    let last_digits = digits & !(digits >> 1);
    let count = last_digits.count_ones() as usize;

    // Each mask has the digits that end a run of at least that many.
    let two_digits = digits & digits << 1;
    let three_digits = digits & two_digits << 1;
    let four_digits = digits & three_digits << 1;
    if digits & four_digits << 1 != 0 {
        let bounds = set_bit_indices(digits & !(digits << 1)).zip(set_bit_indices(last_digits));
        for (value, (first, last)) in values.iter_mut().zip(bounds) {
            *value = parse_field(&text[first..=last])?;
        }
        return Some((length, count));
    }
    // At the last digit of a number, `low` is that number modulo 100, and `high` is its hundreds.
    let selected = mask8x64::from_bitmask(simd, last_digits);
    let low = (block - b'0' + load_digits(simd, window, 1, two_digits) * 10).compress(selected);
    let mut high = u8x64::splat(simd, 0);
    if three_digits != 0 {
        let thousands = load_digits(simd, window, 3, four_digits);
        high = (load_digits(simd, window, 2, three_digits) + thousands * 10).compress(selected);
    }
    for ((value, &low), &high) in values.iter_mut().zip(low.as_slice()).zip(high.as_slice()) {
        *value = u32::from(u16::from(high) * 100 + u16::from(low));
    }
    Some((length, count))
}

/// For each byte of the block, the value of the digit `distance` bytes before it, or 0 outside `mask`.
#[inline(always)]
fn load_digits<S: Simd>(
    simd: S,
    window: &[u8; WINDOW_LENGTH],
    distance: usize,
    mask: u64,
) -> u8x64<S> {
    let digits = u8x64::from_slice(simd, &window[LOOKBEHIND - distance..][..64]) - b'0';
    mask8x64::from_bitmask(simd, mask).select(digits, u8x64::splat(simd, 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::NumberReader;

    proptest! {
        #![proptest_config(crate::testing::create_seeded_config(200))]

        #[test]
        fn agrees_with_splitting_the_text(
            max_value in prop::sample::select(vec![9, 99, 1000, 10_000, 10_500, u32::MAX]),
            fields in prop::collection::vec((any::<u32>(), prop::sample::select(vec![",", ",", ",", ", ", ",\r\n\t"])), 0..400),
            invalid_field in prop::option::of((0..400_usize, prop::sample::select(vec!["-1", "1.5", "4294967296", "é"]))),
        ) {
            let mut tokens: Vec<String> = fields.iter().map(|(value, _)| (value % max_value).to_string()).collect();
            if let Some((index, token)) = invalid_field.filter(|(index, _)| *index < tokens.len()) {
                tokens[index] = token.into();
            }
            let text: String = tokens.iter().zip(&fields).map(|(token, (_, separator))| format!("{token}{separator}")).collect();
            let expected: Result<Vec<u32>, &str> = tokens.iter().map(|token| token.parse().or(Err(token.as_str()))).collect();

            let mut output = vec![0; 500];
            let (first_half, second_half) = output.split_at_mut(150);
            let mut reader = NumberReader::new(&text);
            let count = reader.read(first_half).and_then(|count| Ok(count + reader.read(second_half)?));
            prop_assert_eq!(count.map(|count| output[..count].to_vec()).map_err(|range| &text[range]), expected);
        }
    }
}
