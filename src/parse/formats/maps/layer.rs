//! A tile layer, and the reader that joins its chunks into rows.

use std::cmp::Reverse;

use super::chunk::{Chunk, ChunkReader, DataError, Rectangle, TileData};
use super::names::QualifiedName;

/// A chunk of up to this many tiles is decoded at once, since a decompressor needs more memory.
const MAX_BUFFERED_TILES: u64 = 1 << 14;

/// A Tiled tile layer or an LDtk IntGrid layer. The value 0 is an empty cell.
#[derive(Debug)]
pub(super) struct Layer<'a> {
    pub(super) name: QualifiedName,
    /// The extent of the grid. It contains every chunk.
    pub(super) bounds: Rectangle,
    pub(super) chunks: Vec<Chunk<'a>>,
    /// The width and height of a tile, in pixels.
    pub(super) tile_size: [f64; 2],
    /// The position of tile 0,0, in pixels.
    pub(super) offset: [f64; 2],
    /// The bits of a stored value that identify the tile.
    pub(super) value_mask: u32,
    pub(super) value_names: Vec<(&'a str, f64)>,
}

impl Layer<'_> {
    /// Whether each cell of `other` is mostly over the same cell of this layer.
    pub(super) fn is_aligned_with(&self, other: &Self) -> bool {
        let is_near = |axis: usize| {
            (self.offset[axis] - other.offset[axis]).abs() <= self.tile_size[axis] / 2.0
        };
        self.bounds == other.bounds && self.tile_size == other.tile_size && is_near(0) && is_near(1)
    }
}

/// Reads the rows of a layer from top to bottom.
pub(super) struct LayerReader<'a> {
    layer: &'a Layer<'a>,
    y: i64,
    /// The chunks below `y`, with the topmost last.
    pending: Vec<&'a Chunk<'a>>,
    /// The chunks that intersect `y`, from left to right.
    active: Vec<(&'a Chunk<'a>, RowSource<'a>)>,
}

enum RowSource<'a> {
    Buffered(Vec<u32>),
    Streamed(Box<ChunkReader<'a>>),
}

impl<'a> LayerReader<'a> {
    pub(super) fn new(layer: &'a Layer<'a>) -> Self {
        let mut pending: Vec<_> =
            layer.chunks.iter().filter(|chunk| chunk.bounds.area() > 0).collect();
        pending.sort_by_key(|chunk| Reverse(chunk.bounds.y));
        Self { layer, y: layer.bounds.y, pending, active: Vec::new() }
    }

    /// Reads the next row into `row`, which is as wide as the layer.
    pub(super) fn read_row(&mut self, row: &mut [u32]) -> Result<(), DataError<'a>> {
        self.update_active_chunks()?;
        let mut filled_length = 0;
        for (Chunk { bounds, .. }, source) in &mut self.active {
            let column = (bounds.x - self.layer.bounds.x) as usize;
            row[filled_length..column].fill(0);
            filled_length = column + bounds.width;
            let tiles = &mut row[column..filled_length];
            match source {
                RowSource::Streamed(reader) => reader.read_tiles(tiles)?,
                RowSource::Buffered(values) => {
                    let start = (self.y - bounds.y) as usize * bounds.width;
                    tiles.copy_from_slice(&values[start..start + bounds.width]);
                }
            }
        }
        row[filled_length..].fill(0);
        row.iter_mut().for_each(|tile| *tile &= self.layer.value_mask);
        self.y += 1;
        Ok(())
    }

    fn update_active_chunks(&mut self) -> Result<(), DataError<'a>> {
        self.active.retain(|(chunk, _)| chunk.bounds.bottom() > self.y);
        let mut entering = Vec::new();
        while let Some(chunk) = self.pending.pop_if(|chunk| chunk.bounds.y == self.y) {
            entering.push(chunk);
        }
        if entering.is_empty() {
            return Ok(());
        }
        // Overlaps are rejected before decoding, so that the layer's size bounds the work.
        check_overlaps(
            self.active.iter().map(|(chunk, _)| *chunk).chain(entering.iter().copied()).collect(),
        )?;
        for chunk in entering {
            self.active.push((chunk, open_chunk(chunk)?));
        }
        self.active.sort_by_key(|(chunk, _)| chunk.bounds.x);
        Ok(())
    }
}

/// Checks `chunks` that all intersect one row.
fn check_overlaps<'a>(mut chunks: Vec<&'a Chunk<'a>>) -> Result<(), DataError<'a>> {
    chunks.sort_by_key(|chunk| chunk.bounds.x);
    match chunks.array_windows().find(|[left, right]| left.bounds.right() > right.bounds.x) {
        Some([_, chunk]) => {
            let Rectangle { x, y, .. } = chunk.bounds;
            Err(chunk.create_error(format!("the chunk at x={x}, y={y} overlaps another")))
        }
        None => Ok(()),
    }
}

fn open_chunk<'a>(chunk: &'a Chunk<'a>) -> Result<RowSource<'a>, DataError<'a>> {
    let mut reader = ChunkReader::new(chunk)?;
    if chunk.bounds.area() > MAX_BUFFERED_TILES || matches!(chunk.data, TileData::Values(_)) {
        return Ok(RowSource::Streamed(Box::new(reader)));
    }
    let mut values = vec![0; chunk.bounds.area() as usize];
    reader.read_tiles(&mut values)?;
    Ok(RowSource::Buffered(values))
}
