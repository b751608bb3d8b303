//! Formats millions of short items, such as the cells of a path, with fixed-size copies and no
//! bounds check for each number.

use std::fmt::NumBuffer;
use std::io::{self, Write};

use crate::maze::Cell;

/// The maximum length of an item.
const MAX_ITEM_LENGTH: usize = 64;
/// Leaves space for a fixed-size copy that begins at any offset within an item.
pub(super) const ITEM_BUFFER_SIZE: usize = 2 * MAX_ITEM_LENGTH;
const MAX_BUFFER_SIZE: usize = 64 << 10;
const TYPICAL_ITEM_LENGTH: usize = 8;

/// The decimal digits of each integer below 10,000 in bytes 0 to 3, and their count in byte 4.
static DIGIT_TABLE: [u64; 10_000] = {
    let mut table = [0; 10_000];
    let mut value = 0;
    while value < table.len() {
        let leading_digits = if value < 10 { 0 } else { table[value / 10] };
        let last_digit = b'0' as u64 + value as u64 % 10;
        table[value] = leading_digits + (last_digit << (8 * (leading_digits >> 32))) + (1 << 32);
        value += 1;
    }
    table
};

/// The text of one item, of at most [`MAX_ITEM_LENGTH`] bytes.
pub(super) struct Item<'a> {
    bytes: &'a mut [u8; ITEM_BUFFER_SIZE],
    length: usize,
}

impl<'a> Item<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a mut [u8; ITEM_BUFFER_SIZE]) -> Self {
        Self { bytes, length: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(super) fn push_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.push_truncated(bytes, bytes.len())
    }

    /// Appends the first `length` of `bytes`. It copies all of them, which takes a few instructions
    /// if their count is a constant.
    #[inline(always)]
    pub(super) fn push_truncated(&mut self, bytes: &[u8], length: usize) -> &mut Self {
        // The remainder lets the compiler remove the bounds check.
        self.bytes[self.length % MAX_ITEM_LENGTH..][..bytes.len()].copy_from_slice(bytes);
        self.length += length;
        self
    }

    #[inline(always)]
    pub(super) fn push_integer(&mut self, value: usize) -> &mut Self {
        match value {
            0..10_000 => self.push_up_to_four_digits(value),
            10_000..100_000_000 => {
                self.push_up_to_four_digits(value / 10_000).push_four_digits(value % 10_000)
            }
            _ => self.push_bytes(value.format_into(&mut NumBuffer::new()).as_bytes()),
        }
    }

    /// Appends `row,col`.
    #[inline(always)]
    pub(super) fn push_cell(&mut self, cell: Cell) -> &mut Self {
        self.push_integer(cell.row).push_bytes(b",").push_integer(cell.col)
    }

    #[inline(always)]
    fn push_up_to_four_digits(&mut self, value: usize) -> &mut Self {
        let entry = DIGIT_TABLE[value];
        self.push_truncated(&(entry as u32).to_le_bytes(), (entry >> 32) as usize)
    }

    /// Appends `value`, which is below 10,000, with leading zeros.
    #[inline(always)]
    pub(super) fn push_four_digits(&mut self, value: usize) -> &mut Self {
        let entry = DIGIT_TABLE[value];
        let right_aligned = (entry << (32 - 8 * (entry >> 32))) as u32;
        self.push_bytes(&(right_aligned | u32::from_le_bytes(*b"0000")).to_le_bytes())
    }
}

/// A buffered writer of [`Item`]s. The caller must [`flush`](Self::flush) it.
pub(super) struct FormatBuffer<'a, W> {
    out: &'a mut W,
    bytes: Vec<u8>,
    length: usize,
}

impl<'a, W: Write> FormatBuffer<'a, W> {
    /// `expected_item_count` determines only the buffer's size.
    pub(super) fn new(out: &'a mut W, expected_item_count: usize) -> Self {
        let size = expected_item_count.saturating_mul(TYPICAL_ITEM_LENGTH).min(MAX_BUFFER_SIZE);
        Self { out, bytes: vec![0; size + ITEM_BUFFER_SIZE], length: 0 }
    }

    #[inline(always)]
    pub(super) fn write_item(&mut self, format_item: impl FnOnce(&mut Item<'_>)) -> io::Result<()> {
        loop {
            if let Some(bytes) = self.bytes[self.length..].first_chunk_mut() {
                let mut item = Item::new(bytes);
                format_item(&mut item);
                self.length += item.length;
                return Ok(());
            }
            self.flush()?;
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.bytes[..std::mem::take(&mut self.length)])
    }
}

/// Writes each of `values` as `format_item` formats it.
#[inline(always)]
pub(super) fn write_items<T>(
    out: &mut impl Write,
    values: impl Iterator<Item = T>,
    mut format_item: impl FnMut(&mut Item<'_>, T),
) -> io::Result<()> {
    let (min_count, max_count) = values.size_hint();
    let mut buffer = FormatBuffer::new(out, max_count.unwrap_or(min_count));
    for value in values {
        buffer.write_item(|item| format_item(item, value))?;
    }
    buffer.flush()
}

#[cfg(test)]
mod tests {
    use super::write_items;

    #[test]
    fn integers_match_the_standard_formatter() {
        let boundaries =
            (0..=usize::MAX.ilog10()).flat_map(|n| [10_usize.pow(n) - 1, 10_usize.pow(n)]);
        let values: Vec<usize> =
            (0..30_000).chain(boundaries).chain([10_203_040, 90_000_009, usize::MAX]).collect();
        let mut out = Vec::new();
        write_items(&mut out, values.iter(), |item, &value| {
            item.push_integer(value).push_bytes(b",");
        })
        .unwrap();
        let expected: String = values.iter().map(|value| format!("{value},")).collect();
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}
