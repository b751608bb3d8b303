//! Writes NumPy's `.npy` format: version 1.0, C order, in this CPU's byte order.

use std::io::{self, Write};

/// The header is padded so that the data starts at a multiple of this many bytes.
const DATA_ALIGNMENT: usize = 64;
const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";

/// A number type that an array can hold.
pub trait Element: bytemuck::Pod {
    /// NumPy's character for the kind of number: `u`, `i` or `f`.
    const KIND: char;
}

impl Element for u8 {
    const KIND: char = 'u';
}

impl Element for i32 {
    const KIND: char = 'i';
}

impl Element for i64 {
    const KIND: char = 'i';
}

impl Element for f64 {
    const KIND: char = 'f';
}

/// Writes a 2-D array. `fill_row` is called with each row index in order, and stores that row.
///
/// ```
/// use maze_bfs::print::npy;
///
/// let mut bytes = Vec::new();
/// npy::write_array(&mut bytes, 2, 3, |row, values: &mut [u8]| values.fill(row as u8))?;
/// assert_eq!(bytes[128..], [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// Returns the first error of `out`.
pub fn write_array<T: Element>(
    out: &mut impl Write,
    row_count: usize,
    column_count: usize,
    mut fill_row: impl FnMut(usize, &mut [T]),
) -> io::Result<()> {
    write_header::<T>(out, row_count, column_count)?;
    let mut values = vec![T::zeroed(); column_count];
    for row in 0..row_count {
        fill_row(row, &mut values);
        out.write_all(bytemuck::cast_slice(&values))?;
    }
    Ok(())
}

fn write_header<T: Element>(
    out: &mut impl Write,
    row_count: usize,
    column_count: usize,
) -> io::Result<()> {
    let byte_order = match size_of::<T>() {
        1 => '|',
        _ if cfg!(target_endian = "big") => '>',
        _ => '<',
    };
    let dtype = format!("{byte_order}{}{}", T::KIND, size_of::<T>());
    let dictionary = format!(
        "{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({row_count}, {column_count}), }}"
    );
    let prefix_length = MAGIC_AND_VERSION.len() + size_of::<u16>();
    let data_offset = (prefix_length + dictionary.len() + 1).next_multiple_of(DATA_ALIGNMENT);
    let header_length = data_offset - prefix_length;
    out.write_all(MAGIC_AND_VERSION)?;
    out.write_all(&(header_length as u16).to_le_bytes())?;
    writeln!(out, "{dictionary:width$}", width = header_length - 1)
}
