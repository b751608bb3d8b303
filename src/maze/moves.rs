//! The eight moves, and the order in which a search tries them.

use std::str::FromStr;

/// One step to an adjacent cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// To the next column.
    Right,
    /// To the previous column.
    Left,
    /// To the previous row.
    Up,
    /// To the next row.
    Down,
    /// To the next row and column.
    DownRight,
    /// To the previous row and column.
    UpLeft,
    /// To the previous row and the next column.
    UpRight,
    /// To the next row and the previous column.
    DownLeft,
}

/// Each move's clockwise angle from `Right` in multiples of 45°, indexed by discriminant.
const CLOCKWISE_POSITIONS: [usize; 8] = [0, 4, 6, 2, 1, 5, 7, 3];

impl Move {
    /// The four moves along a row or column, indexed by discriminant.
    pub const STRAIGHT: [Self; 4] = [Self::Right, Self::Left, Self::Up, Self::Down];

    /// Every move, indexed by discriminant.
    pub const EIGHT: [Self; 8] = {
        use Move::*;
        [Right, Left, Up, Down, DownRight, UpLeft, UpRight, DownLeft]
    };

    /// `R`, `L`, `U` or `D`, or two of them such as `DR`.
    #[inline]
    pub fn name(self) -> &'static str {
        ["R", "L", "U", "D", "DR", "UL", "UR", "DL"][self as usize]
    }

    /// Whether it changes both the row and the column.
    #[inline]
    pub fn is_diagonal(self) -> bool {
        self as usize >= 4
    }

    /// Parses `R`, `L`, `U` or `D` in either letter case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        "RLUD".find(letter.to_ascii_uppercase()).map(|index| Self::STRAIGHT[index])
    }

    /// The change in row and column.
    #[inline]
    pub(crate) fn offset(self) -> (isize, isize) {
        const OFFSETS: [(isize, isize); 8] =
            [(0, 1), (0, -1), (-1, 0), (1, 0), (1, 1), (-1, -1), (-1, 1), (1, -1)];
        OFFSETS[self as usize]
    }

    #[inline(always)]
    pub(crate) fn from_offset((row_offset, col_offset): (isize, isize)) -> Option<Self> {
        const BY_OFFSET: [[usize; 3]; 3] = [[5, 2, 6], [1, 8, 0], [7, 3, 4]];
        let index = BY_OFFSET
            .get(row_offset.wrapping_add(1) as usize)?
            .get(col_offset.wrapping_add(1) as usize)?;
        Self::EIGHT.get(*index).copied()
    }

    /// Returns the horizontal and vertical components of a diagonal move.
    #[inline(always)]
    pub(crate) fn components(self) -> [Self; 2] {
        use Move::*;
        [[Right, Down], [Left, Up], [Right, Up], [Left, Down]][self as usize % 4]
    }

    /// Returns the sum of two perpendicular straight moves.
    #[inline(always)]
    pub(crate) fn combined_with(self, other: Self) -> Self {
        Self::from_offset((self.offset().0 + other.offset().0, self.offset().1 + other.offset().1))
            .unwrap_or(self)
    }

    /// The change of index for each straight move, in a flat array whose rows are `width` long.
    pub(crate) fn flat_offsets(width: usize) -> [isize; 4] {
        Self::STRAIGHT
            .map(Self::offset)
            .map(|(row_offset, col_offset)| row_offset * width as isize + col_offset)
    }

    #[inline]
    pub(crate) fn transposed(self) -> Self {
        Self::EIGHT[[3, 2, 1, 0, 4, 5, 7, 6][self as usize]]
    }

    /// The angle between the two directions in multiples of 45°, from 0 to 4.
    #[inline]
    pub(crate) fn angle_to(self, other: Self) -> usize {
        let angle =
            CLOCKWISE_POSITIONS[self as usize].abs_diff(CLOCKWISE_POSITIONS[other as usize]);
        angle.min(8 - angle)
    }

    /// The direction after a clockwise turn by `angle` times 45°.
    #[inline]
    pub(crate) fn rotated(self, angle: usize) -> Self {
        use Move::*;
        const CLOCKWISE: [Move; 8] = [Right, DownRight, Down, DownLeft, Left, UpLeft, Up, UpRight];
        CLOCKWISE[(CLOCKWISE_POSITIONS[self as usize] + angle) % 8]
    }

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self::EIGHT[self as usize ^ 1]
    }
}

/// The order in which a search tries moves. It decides between equally short paths.
///
/// ```
/// use maze_bfs::{Move, Order};
///
/// let order: Order = "DRUL".parse()?;
/// assert_eq!(order.moves()[0], Move::Down);
/// # Ok::<(), maze_bfs::OrderError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order([Move; 4]);

impl Order {
    /// The four moves, the preferred one first.
    pub fn moves(self) -> [Move; 4] {
        self.0
    }

    /// Returns the equivalent order for the transposed grid.
    pub(crate) fn transposed(self) -> Self {
        Self(self.0.map(|step| Move::STRAIGHT[3 - step as usize]))
    }

    /// How many moves are preferred to `step`.
    pub(crate) fn rank(self, step: Move) -> usize {
        self.0.iter().take_while(|&&other| other != step).count()
    }
}

impl Default for Order {
    /// Right, left, up, down.
    fn default() -> Self {
        Self(Move::STRAIGHT)
    }
}

/// The error for text that is not a permutation of `RLUD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use each of R, L, U and D once, as in DRUL")]
pub struct OrderError;

impl FromStr for Order {
    type Err = OrderError;

    fn from_str(letters: &str) -> Result<Self, OrderError> {
        let moves: Option<Vec<Move>> = letters.chars().map(Move::from_letter).collect();
        let moves: [Move; 4] = moves.and_then(|moves| moves.try_into().ok()).ok_or(OrderError)?;
        Move::STRAIGHT
            .iter()
            .all(|step| moves.contains(step))
            .then_some(Self(moves))
            .ok_or(OrderError)
    }
}
