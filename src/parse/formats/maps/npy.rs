//! NumPy's `.npy` files: a header that is a Python dict literal, then the raw values.

use std::io::{self, Read};

use super::MapError;
use super::grid::{Conventions, GridBuilder, Number, Role, Shape, list_marker_symbols};
use crate::maze::Grid;
use crate::parse::endpoints::Fallback;
use crate::parse::{Error, Note, Options, ParsedGrid};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself loads no header above 10,000 bytes by default.
const MAX_HEADER_LENGTH: usize = 1 << 16;
/// The size of one read, in bytes: few system calls, and still within the L2 cache.
const BLOCK_LENGTH: usize = 1 << 17;
/// The start and the goal, as in laby.txt.
const MARKERS: [&str; 2] = ["5", "8"];

const CONVENTIONS: Conventions<'static> = Conventions {
    roles: &[(0.0, Role::Open), (1.0, Role::Wall)],
    has_fixed_roles: false,
    fallback: None,
    value_names: &[("False", 0.0), ("True", 1.0), ("false", 0.0), ("true", 1.0)],
};

struct Header {
    /// The `descr` entry: a byte order, a kind and a size, as in `<f8`.
    dtype: String,
    shape: Shape,
}

pub(super) fn read(mut input: impl Read, options: &Options) -> Result<ParsedGrid, Error> {
    let header = read_header(&mut input)?;
    let default_markers = select_default_markers(options);
    let marker_symbols = list_marker_symbols(options).chain(default_markers.into_iter().flatten());
    let mut builder = GridBuilder::new(header.shape, &CONVENTIONS, marker_symbols, options)?;
    read_values(&mut input, &header, &mut builder)?;

    let mut parsed = builder.finish()?;
    let [starts, goals] = default_markers.map(|marker| {
        let found = parsed.hints.named.iter().find(|(symbol, _)| Some(symbol.as_str()) == marker);
        found.map(|(_, cells)| cells.clone()).unwrap_or_default()
    });
    let is_unmarked = starts.is_empty() && goals.is_empty();
    (parsed.hints.starts, parsed.hints.goals) = (starts, goals);
    if options.numeric_weights {
        parsed.hints.fallback = Fallback::Corners;
    } else if is_unmarked && !has_legend_flags(options) && !options.strict {
        parsed.notes.push(Note::Legend { wall: "1".into(), floor: "0".into() });
        if may_be_inverted(&parsed.grid) {
            let reason = "0 fills the border, so it may be the wall; add --wall 1 if 1 is the wall, else --wall 0";
            parsed.hints.fallback = Fallback::None(reason);
        }
    }
    parsed.facts.insert(0, ("dtype", header.dtype));
    Ok(parsed)
}

fn has_legend_flags(options: &Options) -> bool {
    !options.walls.is_empty() || !options.opens.is_empty()
}

/// Each of [`MARKERS`], unless the options give its value another meaning.
fn select_default_markers(options: &Options) -> [Option<&'static str>; 2] {
    let is_fully_specified = has_legend_flags(options) && options.overrides_endpoints();
    let is_named = |marker: &str| {
        let symbols = options.walls.iter().chain(&options.opens).map(String::as_str);
        let weighted = options.symbol_weights.iter().map(|(symbol, _)| symbol.as_str());
        let all = symbols.chain(weighted).chain(list_marker_symbols(options));
        let mut ranges = all.filter_map(|symbol| CONVENTIONS.parse_symbol(symbol));
        ranges.any(|range| marker.parse().is_ok_and(|value| range.contains(value)))
    };
    MARKERS.map(|marker| {
        (!options.numeric_weights && !is_fully_specified && !is_named(marker)).then_some(marker)
    })
}

/// Whether `grid` would have an outer wall, with at most two openings, if 0 were the wall.
fn may_be_inverted(grid: &Grid) -> bool {
    let open = grid.open_tiles();
    let border_wall_count = open.border_cells().filter(|&cell| !open.get(cell)).count();
    grid.rows().min(grid.cols()) > 2
        && border_wall_count <= 2
        && open.count_ones() < grid.cell_count()
}

fn read_header(input: &mut impl Read) -> Result<Header, Error> {
    let create_error = |message: &str| MapError::from_syntax(".npy header", message);
    let mut read_bytes = |length: usize| {
        let mut bytes = Vec::new();
        input.take(length as u64).read_to_end(&mut bytes)?;
        if bytes.len() == length {
            Ok(bytes)
        } else {
            Err(Error::from(create_error("it is truncated")))
        }
    };
    let length_field = match read_bytes(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, _]) => read_bytes(2)?,
        Some([2 | 3, _]) => read_bytes(4)?,
        Some(version) => {
            return Err(MapError::from_field("version", version[0], "1, 2 or 3").into());
        }
        None => return Err(create_error("it does not start with \\x93NUMPY").into()),
    };
    let length = length_field.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > MAX_HEADER_LENGTH {
        return Err(MapError::from_field("HEADER_LEN", length, "at most 65536").into());
    }
    Ok(parse_header(&String::from_utf8_lossy(&read_bytes(length)?))?)
}

/// Parses a dict literal such as `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`.
fn parse_header(text: &str) -> Result<Header, MapError> {
    let text: String = text.replace('"', "'").split_whitespace().collect();
    let create_error =
        |key: &str| MapError::from_syntax(".npy header", format!("no valid `{key}` in {text}"));
    let find_value = |key: &str| text.split_once(&format!("'{key}':")).map(|(_, rest)| rest);
    let find_enclosed = |key: &str, open: char, close: char| {
        Some(find_value(key)?.strip_prefix(open)?.split_once(close)?.0)
    };

    if let Some(fields) = find_enclosed("descr", '[', ']') {
        return Err(MapError::UnsupportedDtype { dtype: format!("[{fields}]") });
    }
    let dtype = find_enclosed("descr", '\'', '\'').ok_or_else(|| create_error("descr"))?.into();
    let is_column_major = match find_value("fortran_order") {
        Some(value) if value.starts_with("True") => true,
        Some(value) if value.starts_with("False") => false,
        _ => return Err(create_error("fortran_order")),
    };
    let lengths = find_enclosed("shape", '(', ')').ok_or_else(|| create_error("shape"))?;
    // Python 2 wrote long integers with the suffix L.
    let lengths = lengths.split_terminator(',').map(|length| length.trim_end_matches('L').parse());
    let shape: Vec<usize> = lengths.collect::<Result<_, _>>().map_err(|_| create_error("shape"))?;
    match shape[..] {
        [row_count, column_count] => {
            Ok(Header { dtype, shape: Shape { row_count, column_count, is_column_major } })
        }
        _ if dtype.ends_with('O') => Err(MapError::UnsupportedDtype { dtype }),
        _ => Err(MapError::UnsupportedShape { shape }),
    }
}

fn read_values(
    input: &mut dyn Read,
    header: &Header,
    builder: &mut GridBuilder<'_>,
) -> Result<(), Error> {
    match header.dtype.trim_start_matches(['<', '>', '|', '=']) {
        "b1" | "?" => read_rows(input, header, |row: &mut [u8]| {
            // NumPy reads every non-zero byte as True.
            row.iter_mut().for_each(|byte| *byte = (*byte).min(1));
            builder.push_row(&[&&*row])
        }),
        "f2" => read_rows(input, header, |row: &mut [u16]| {
            let widened: Vec<f32> = row.iter().copied().map(widen_f16).collect();
            builder.push_row(&[&widened.as_slice()])
        }),
        "u1" => read_numbers::<u8>(input, header, builder),
        "u2" => read_numbers::<u16>(input, header, builder),
        "u4" => read_numbers::<u32>(input, header, builder),
        "u8" => read_numbers::<u64>(input, header, builder),
        "i1" => read_numbers::<i8>(input, header, builder),
        "i2" => read_numbers::<i16>(input, header, builder),
        "i4" => read_numbers::<i32>(input, header, builder),
        "i8" => read_numbers::<i64>(input, header, builder),
        "f4" => read_numbers::<f32>(input, header, builder),
        "f8" => read_numbers::<f64>(input, header, builder),
        _ => Err(MapError::UnsupportedDtype { dtype: header.dtype.clone() }.into()),
    }
}

fn read_numbers<T: Number>(
    input: &mut dyn Read,
    header: &Header,
    builder: &mut GridBuilder<'_>,
) -> Result<(), Error> {
    read_rows(input, header, |row: &mut [T]| builder.push_row(&[&&*row]))
}

/// Calls `on_row` with each stored row, in this CPU's byte order.
fn read_rows<T: Number>(
    input: &mut dyn Read,
    header: &Header,
    mut on_row: impl FnMut(&mut [T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let Shape { row_count: rows, column_count: cols, .. } = header.shape;
    let foreign_byte_order = if cfg!(target_endian = "little") { '>' } else { '<' };
    let row_length = header.shape.row_length();
    let mut remaining_row_count = if header.shape.is_column_major { cols } else { rows };
    let block_row_count =
        (BLOCK_LENGTH / size_of::<T>() / row_length).clamp(1, remaining_row_count);
    let mut buffer = vec![T::zeroed(); block_row_count * row_length];
    while remaining_row_count > 0 {
        let row_count = block_row_count.min(remaining_row_count);
        let block = &mut buffer[..row_count * row_length];
        input.read_exact(bytemuck::cast_slice_mut(block)).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::from(MapError::TruncatedArray { rows, cols }),
            _ => error.into(),
        })?;
        if header.dtype.starts_with(foreign_byte_order) {
            block.iter_mut().for_each(|value| *value = value.swap_bytes());
        }
        block.chunks_mut(row_length).try_for_each(&mut on_row)?;
        remaining_row_count -= row_count;
    }
    if input.read(&mut [0])? > 0 {
        return Err(MapError::TrailingData { rows, cols }.into());
    }
    Ok(())
}

/// Converts the bits of an IEEE 754 half-precision number.
fn widen_f16(bits: u16) -> f32 {
    const EXPONENT_MASK: u16 = 0x7c00;
    /// 2^112, where 112 is the difference between the exponent biases of f32 and f16.
    const EXPONENT_SCALE: f32 = (1_u128 << 112) as f32;
    let shifted = u32::from(bits & 0x8000) << 16 | u32::from(bits & 0x7fff) << 13;
    if bits & EXPONENT_MASK == EXPONENT_MASK {
        f32::from_bits(shifted | f32::INFINITY.to_bits())
    } else {
        f32::from_bits(shifted) * EXPONENT_SCALE
    }
}
