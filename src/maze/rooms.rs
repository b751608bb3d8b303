//! Converts a grid of cells to a maze of rooms with thin walls.

use std::borrow::Cow;

use super::{Bitmap, Cell, CellSet, EVEN_COLUMNS, Grid, Maze, Move, OutOfMemory};

/// Why a grid of cells cannot be converted to rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NoRooms {
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("this grid has no rooms: they need a wall wherever an even row meets an even column")]
    OpenPost,
    #[error("an endpoint is between two rooms, and not in one")]
    EndpointBetweenRooms,
    #[error("this grid has weights, and a maze of rooms has none")]
    Weights,
}

impl Maze {
    /// Converts a grid that has a wall wherever an even row meets an even column. An endpoint in the
    /// outer wall moves to the adjacent room.
    ///
    /// ```
    /// let cells: maze_bfs::Maze = "#####\n#S.E#\n#####".parse()?;
    /// assert_eq!(cells.to_rooms()?.solve()?.unwrap().steps(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If such a cell is open, or an endpoint is between two rooms.
    pub fn to_rooms(&self) -> Result<Cow<'_, Self>, NoRooms> {
        let cells = self.grid().open_tiles();
        if self.grid().has_rooms() {
            return Ok(Cow::Borrowed(self));
        }
        if self.grid().weights().is_some() {
            return Err(NoRooms::Weights);
        }
        // A grid of an even size may have a second wall below or on the right.
        let [rows, cols] = [cells.rows(), cells.cols()].map(|count| count.saturating_sub(1) | 1);
        let has_closed_posts = |row: usize| {
            cells.row_span(row).is_none_or(|open| row < rows && open.end <= cols)
                && (row % 2 == 1 || cells.row(row).iter().all(|word| word & EVEN_COLUMNS == 0))
        };
        if rows.min(cols) < 3 || !(0..cells.rows()).all(has_closed_posts) {
            return Err(NoRooms::OpenPost);
        }
        let mut tiles = Bitmap::new(rows, cols)?;
        let stride = tiles.stride();
        (0..rows).for_each(|row| tiles.row_mut(row).copy_from_slice(&cells.row(row)[..stride]));
        // A wall cell at the position of a room becomes a room with four walls.
        for row in (1..rows).step_by(2) {
            let words = cells.row(row).iter().enumerate();
            let filled = words.flat_map(|(index, word)| {
                super::set_bit_indices(!word & !EVEN_COLUMNS).map(move |bit| 64 * index + bit)
            });
            for room in filled.take_while(|&col| col < cols).map(|col| Cell::new(row, col)) {
                tiles.set(room, true);
                Move::STRAIGHT.into_iter().for_each(|side| tiles.set(room.neighbor(side), false));
            }
        }
        let to_room = |endpoint: Cell| {
            let tile = Cell::new(endpoint.row.clamp(1, rows - 2), endpoint.col.clamp(1, cols - 2));
            (tile.row & tile.col & 1 == 1 && cells.get(tile))
                .then(|| Cell::new(tile.row / 2, tile.col / 2))
                .ok_or(NoRooms::EndpointBetweenRooms)
        };
        let goals: Vec<Cell> = self.goals().map(to_room).collect::<Result<_, _>>()?;
        let starts: Vec<Cell> = if goals.is_empty() {
            vec![Cell::default()]
        } else {
            self.starts().map(to_room).collect::<Result<_, _>>()?
        };
        Ok(Cow::Owned(Self::from_endpoint_sets(
            Grid::from_rooms(tiles),
            CellSet::from_cells(starts)?,
            CellSet::from_cells(goals)?,
        )))
    }
}
