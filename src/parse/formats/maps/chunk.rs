//! Decodes a rectangle of tiles, row by row, from any encoding that Tiled or LDtk writes.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use base64::engine::general_purpose::PAD_INDIFFERENT;
use base64::read::DecoderReader;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::MapError;
use super::numbers::NumberReader;

/// The most cells of a grid that may be empty because no chunk covers them.
const MAX_IMPLICIT_TILES: u64 = 1 << 28;

/// A rectangle in a map's own tile coordinates, which may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rectangle {
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Rectangle {
    pub(super) fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x: x.into(), y: y.into(), width: width as usize, height: height as usize }
    }

    pub(super) fn area(self) -> u64 {
        (self.width as u64).saturating_mul(self.height as u64)
    }

    /// The x just past the last column.
    pub(super) fn right(self) -> i64 {
        self.x + self.width as i64
    }

    /// The y just past the last row.
    pub(super) fn bottom(self) -> i64 {
        self.y + self.height as i64
    }

    /// Checks that `tile_count` stored tiles justify a grid of this size.
    pub(super) fn check_sparsity(self, tile_count: u64) -> Result<(), MapError> {
        if self.area() > tile_count.saturating_add(MAX_IMPLICIT_TILES) {
            return Err(MapError::SparseChunks { tile_count, rows: self.height, cols: self.width });
        }
        Ok(())
    }

    /// The bounding box of both.
    pub(super) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let to_length = |difference: i64| usize::try_from(difference).unwrap_or(usize::MAX);
        let width = to_length(self.right().max(other.right()) - x);
        let height = to_length(self.bottom().max(other.bottom()) - y);
        Self { x, y, width, height }
    }
}

/// Tiles in row-major order, not yet decoded.
#[derive(Debug)]
pub(super) struct Chunk<'a> {
    pub(super) bounds: Rectangle,
    pub(super) data: TileData<'a>,
}

#[derive(Debug)]
pub(super) enum TileData<'a> {
    Values(Vec<u32>),
    /// Decimal numbers, separated by commas.
    Csv(Cow<'a, str>),
    /// Little-endian `u32` values. `compression` is empty, `zlib`, `gzip` or `zstd`.
    Base64 {
        text: Cow<'a, str>,
        compression: String,
    },
}

/// What is wrong with a chunk's data.
#[derive(Debug)]
pub(super) struct DataError<'a> {
    pub(super) message: String,
    /// The offending text, or else all of the data's.
    pub(super) text: Option<&'a str>,
}

/// Decodes only as many tiles as are requested, so the declared size bounds the decompression.
pub(super) struct ChunkReader<'a> {
    chunk: &'a Chunk<'a>,
    decoder: Decoder<'a>,
    tile_count: u64,
}

enum Decoder<'a> {
    Values(&'a [u32]),
    Csv(NumberReader<'a>, &'a str),
    Bytes(Box<dyn Read + 'a>),
}

impl<'a> ChunkReader<'a> {
    pub(super) fn new(chunk: &'a Chunk<'a>) -> Result<Self, DataError<'a>> {
        let decoder = match &chunk.data {
            TileData::Values(values) => Decoder::Values(values),
            TileData::Csv(text) => Decoder::Csv(NumberReader::new(text), text),
            TileData::Base64 { text, compression } => {
                let bytes = decompress(decode_base64(text), compression);
                Decoder::Bytes(bytes.map_err(|error| chunk.create_error(error.to_string()))?)
            }
        };
        Ok(Self { chunk, decoder, tile_count: 0 })
    }

    /// Fills `tiles`. After the chunk's last tile, also checks that its data ends there.
    pub(super) fn read_tiles(&mut self, tiles: &mut [u32]) -> Result<(), DataError<'a>> {
        let Rectangle { width, height, .. } = self.chunk.bounds;
        let count = self.decode(tiles)?;
        self.tile_count += count as u64;
        let found = if count < tiles.len() {
            self.tile_count.to_string()
        } else if self.tile_count == self.chunk.bounds.area() && self.decode(&mut [0])? > 0 {
            "more".into()
        } else {
            return Ok(());
        };
        let expected = self.chunk.bounds.area();
        let message = format!(
            "width {width} and height {height} need {expected} tiles, but there are {found}"
        );
        Err(self.chunk.create_error(message))
    }

    /// Returns the number of tiles decoded, which is less than `tiles.len()` only at the end.
    fn decode(&mut self, tiles: &mut [u32]) -> Result<usize, DataError<'a>> {
        match &mut self.decoder {
            Decoder::Values(values) => {
                let count = tiles.len().min(values.len());
                tiles[..count].copy_from_slice(&values[..count]);
                *values = &values[count..];
                Ok(count)
            }
            Decoder::Csv(reader, text) => reader.read(tiles).map_err(|range| {
                let field = &text[range];
                let excerpt = &field[..field.floor_char_boundary(24)];
                let message = format!("`{excerpt}` is not an integer from 0 to {}", u32::MAX);
                DataError { message, text: Some(field) }
            }),
            Decoder::Bytes(reader) => {
                let length = fill_buffer(reader, bytemuck::cast_slice_mut(tiles))
                    .map_err(|error| self.chunk.create_error(error.to_string()))?;
                if length % size_of::<u32>() != 0 {
                    return Err(self.chunk.create_error("it ends within a 4-byte tile".into()));
                }
                tiles.iter_mut().for_each(|tile| *tile = u32::from_le(*tile));
                Ok(length / size_of::<u32>())
            }
        }
    }
}

impl Chunk<'_> {
    pub(super) fn create_error(&self, message: String) -> DataError<'_> {
        let text = match &self.data {
            TileData::Values(_) => None,
            TileData::Csv(text) | TileData::Base64 { text, .. } => Some(text.trim_start()),
        };
        DataError { message, text }
    }
}

/// Reads until `buffer` is full or `reader` ends, and returns the number of bytes.
fn fill_buffer(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut length = 0;
    while length < buffer.len() {
        match reader.read(&mut buffer[length..])? {
            0 => break,
            count => length += count,
        }
    }
    Ok(length)
}

fn decode_base64(text: &str) -> impl Read {
    cfg_select! {
        any(target_arch = "x86_64", target_arch = "aarch64") => {
            use base64::engine::Simd;
            static ENGINE: std::sync::LazyLock<Simd> = std::sync::LazyLock::new(|| Simd::standard(PAD_INDIFFERENT));
            let engine = &*ENGINE;
        }
        _ => {
            static ENGINE: base64::engine::GeneralPurpose = base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, PAD_INDIFFERENT);
            let engine = &ENGINE;
        }
    }
    let mut symbols = Cow::Borrowed(text.trim_ascii().as_bytes());
    // Tiled writes one line, but other tools wrap it.
    if memchr::memchr2(b'\n', b' ', &symbols).is_some() {
        symbols.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    DecoderReader::new(Cursor::new(symbols), engine)
}

fn decompress<'a>(input: impl Read + 'a, compression: &str) -> io::Result<Box<dyn Read + 'a>> {
    Ok(match compression {
        "" => Box::new(input),
        "zlib" => Box::new(ZlibDecoder::new(input)),
        "gzip" => Box::new(GzDecoder::new(input)),
        "zstd" => Box::new(ZstdDecoder(StreamingDecoder::new(input).map_err(io::Error::other)?)),
        _ => {
            return Err(io::Error::other(format!(
                "the compression `{compression:.24}` is not zlib, gzip or zstd"
            )));
        }
    })
}

/// Verifies the frame's checksum at the end of the data, which `ruzstd` leaves to its caller.
struct ZstdDecoder<R: Read>(StreamingDecoder<R, FrameDecoder>);

impl<R: Read> Read for ZstdDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let frame = &self.0.decoder;
        if count == 0
            && let Some(checksum) = frame.get_checksum_from_data()
            && Some(checksum) != frame.get_calculated_checksum()
        {
            return Err(io::Error::other("the zstd checksum does not match"));
        }
        Ok(count)
    }
}
