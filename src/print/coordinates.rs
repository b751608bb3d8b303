//! Converts zero-based cells and costs to the values that are printed.

use std::fmt::{self, NumBuffer};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::buffer::{ITEM_BUFFER_SIZE, Item};
use crate::frame::MapFrame;
use crate::maze::{Cell, Length, TotalCost};
use crate::notation::Notation;

/// 10 to the power of the number of decimals that are printed.
const DECIMAL_SCALE: u32 = 100_000_000;

/// The coordinate system of printed cells, and the unit of printed lengths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    /// Integer coordinates, and lengths in cells.
    Cells(Notation),
    /// The `x,y` of cell centers, and lengths, in meters.
    Meters(MapFrame),
}

impl Default for Coordinates {
    fn default() -> Self {
        Self::Cells(Notation::default())
    }
}

impl From<Notation> for Coordinates {
    fn from(notation: Notation) -> Self {
        Self::Cells(notation)
    }
}

impl Coordinates {
    /// Returns meters if there is a `frame`, and otherwise cells in `notation`.
    #[inline]
    pub fn new(notation: Notation, frame: Option<MapFrame>) -> Self {
        frame.map_or(Self::Cells(notation), Self::Meters)
    }

    /// Returns `row,col` or `x,y`.
    pub fn axis_names(self) -> &'static str {
        match self {
            Self::Cells(notation) => notation.axis_names(),
            Self::Meters(_) => "x,y",
        }
    }

    /// Returns the coordinates of `cell`.
    #[inline]
    pub fn convert_cell(self, cell: Cell) -> Point {
        match self {
            Self::Cells(notation) => Point::Cell(notation.show(cell)),
            // Adding 0.0 turns -0.0 into 0.0.
            Self::Meters(frame) => Point::Meters(frame.to_point(cell).map(|meters| {
                (meters * f64::from(DECIMAL_SCALE)).round() / f64::from(DECIMAL_SCALE) + 0.0
            })),
        }
    }

    /// Returns `cost` in this system's unit of length.
    #[inline]
    pub fn convert_cost(self, cost: TotalCost) -> Decimal {
        match self {
            // This avoids 128-bit division for the most common case.
            Self::Cells(_) if let Some(Length { units, roots: 0 }) = cost.to_length() => {
                Decimal { integer: units as u128, fraction: None }
            }
            Self::Cells(_) => {
                let (integer, fraction) = cost.to_decimal_parts();
                Decimal { integer, fraction: (!cost.is_integer()).then_some(fraction) }
            }
            Self::Meters(frame) => {
                let scale = u128::from(DECIMAL_SCALE);
                let scaled = (cost.to_f64() * frame.resolution * scale as f64).round() as u128;
                let fraction = (scaled % scale) as u32;
                Decimal { integer: scaled / scale, fraction: (fraction > 0).then_some(fraction) }
            }
        }
    }

    /// Writes `self.convert_cell(cell)`, several times faster than `write!`.
    #[inline]
    pub(super) fn write_cell(self, out: &mut impl Write, cell: Cell) -> io::Result<()> {
        match self.convert_cell(cell) {
            Point::Cell(cell) => {
                let mut bytes = [0; ITEM_BUFFER_SIZE];
                let length = Item::new(&mut bytes).push_cell(cell).len();
                out.write_all(&bytes[..length])
            }
            point => write!(out, "{point}"),
        }
    }
}

/// A cell in some [`Coordinates`]. It displays as two numbers and a comma, and serializes as an
/// array.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Point {
    /// The result of [`Notation::show`].
    Cell(Cell),
    /// `[x, y]`, rounded to eight decimals.
    Meters([f64; 2]),
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => cell.fmt(formatter),
            Self::Meters([x, y]) => write!(formatter, "{x},{y}"),
        }
    }
}

/// A length in some [`Coordinates`]. It displays as an integer, or else with eight decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub(super) integer: u128,
    /// The eight decimals, or `None` for an integer.
    pub(super) fraction: Option<u32>,
}

impl Decimal {
    /// Returns the value as a float.
    pub fn to_f64(self) -> f64 {
        let scale = f64::from(DECIMAL_SCALE);
        match self.fraction {
            Some(fraction) => (self.integer as f64 * scale + f64::from(fraction)) / scale,
            None => self.integer as f64,
        }
    }

    /// Appends the displayed form to `item`.
    #[inline]
    pub(super) fn push_to(self, item: &mut Item<'_>) {
        match usize::try_from(self.integer) {
            Ok(integer) => item.push_integer(integer),
            Err(_) => item.push_bytes(self.integer.format_into(&mut NumBuffer::new()).as_bytes()),
        };
        if let Some(fraction) = self.fraction.map(|fraction| fraction as usize) {
            item.push_bytes(b".")
                .push_four_digits(fraction / 10_000)
                .push_four_digits(fraction % 10_000);
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fraction {
            Some(fraction) => write!(formatter, "{}.{fraction:08}", self.integer),
            None => self.integer.fmt(formatter),
        }
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.fraction {
            Some(_) => serializer.serialize_f64(self.to_f64()),
            None => serializer.serialize_u128(self.integer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meters_are_rounded_to_eight_decimals() {
        let frame = MapFrame { origin: [-0.075, -10.0], resolution: 0.05, yaw: 0.0, row_count: 4 };
        let meters = Coordinates::Meters(frame);
        assert_eq!(meters.convert_cell(Cell::new(0, 1)).to_string(), "0,-9.825");
        assert_eq!(meters.convert_cost(3.into()).to_string(), "0.15000000");
        assert_eq!(meters.convert_cost(60.into()).to_string(), "3");
        let diagonal = Length { units: 0, roots: 20 };
        assert_eq!(meters.convert_cost(diagonal.into()).to_string(), "1.41421356");
    }
}
