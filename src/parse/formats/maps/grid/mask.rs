//! Operations on the cells of one row, at one bit a cell.

use crate::maze::set_bit_indices;

/// Sets the first `bit_count` bits of `mask`, which has just enough words for them.
pub(super) fn fill_mask(mask: &mut [u64], bit_count: usize) {
    mask.fill(u64::MAX);
    mask[mask.len() - 1] >>= mask.len() * 64 - bit_count;
}

pub(super) fn is_empty_mask(mask: &[u64]) -> bool {
    mask.iter().fold(0, |union, word| union | word) == 0
}

pub(super) fn unite_mask(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other_word)| *word |= other_word);
}

pub(super) fn intersect_mask(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other_word)| *word &= other_word);
}

pub(super) fn subtract_mask(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other_word)| *word &= !other_word);
}

pub(super) fn find_first_bit(words: impl Iterator<Item = u64>) -> Option<usize> {
    let (word_index, word) = words.enumerate().find(|&(_, word)| word != 0)?;
    Some(word_index * 64 + word.trailing_zeros() as usize)
}

pub(super) fn iterate_bits(mask: &[u64]) -> impl Iterator<Item = usize> {
    let words = mask.iter().enumerate();
    words
        .flat_map(|(word_index, &word)| set_bit_indices(word).map(move |bit| word_index * 64 + bit))
}
