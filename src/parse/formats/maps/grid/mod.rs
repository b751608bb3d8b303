//! The step that every map format shares: rows of numbers become walls, costs and markers.

mod costs;
mod histogram;
mod legend;
mod mask;
mod row;

pub(super) use legend::{Conventions, Role};
pub(super) use row::{Number, Row};

use super::MapError;
use crate::maze::{Bitmap, Cell, CellSet, Grid, OutOfMemory};
use crate::parse::number_range::NumberRange;
use crate::parse::{Error, ErrorKind, Options, ParsedGrid};
use costs::CostMatrix;
use histogram::Histogram;
use legend::{ALL_NUMBERS, Legend, RuleSource};
use mask::{
    fill_mask, find_first_bit, intersect_mask, is_empty_mask, iterate_bits, subtract_mask,
    unite_mask,
};

/// The values that `--weights` accepts as costs.
const VALID_COSTS: NumberRange = NumberRange { min: f64::MIN_POSITIVE, max: 1e18 };

/// The size of a grid, and the order in which its values are stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) row_count: usize,
    pub(super) column_count: usize,
    pub(super) is_column_major: bool,
}

impl Shape {
    pub(super) fn from_rows(row_count: usize, column_count: usize) -> Self {
        Self { row_count, column_count, is_column_major: false }
    }

    /// The number of values in one stored row, which is a column if the order is column-major.
    pub(super) fn row_length(self) -> usize {
        if self.is_column_major { self.row_count } else { self.column_count }
    }
}

/// The symbols and object names that `options` give for endpoints and items.
pub(super) fn list_marker_symbols(options: &Options) -> impl Iterator<Item = &str> {
    options.endpoint_symbols().chain(options.item.as_deref())
}

/// Builds a grid one row at a time, so that memory grows with the data and not the declared size.
pub(super) struct GridBuilder<'a> {
    options: &'a Options,
    shape: Shape,
    legend: Legend,
    /// For each rule of `legend`, the first cell that it matched, and the value there.
    first_matches: Vec<Option<(Cell, f64)>>,
    markers: Vec<Marker>,
    open: Bitmap,
    costs: Option<CostMatrix>,
    histogram: Option<Histogram>,
    /// Whether a cell of the current row is a marker or has a weight, as a marker may.
    may_have_markers: bool,
    /// Buffers for the current row. Each `Vec<u64>` has one bit a cell.
    row_costs: Vec<f64>,
    walls: Vec<u64>,
    unclassified: Vec<u64>,
    matches: Vec<u64>,
}

/// A symbol that names endpoints or items, and the cells that hold it.
struct Marker {
    symbol: String,
    range: NumberRange,
    cells: CellSet,
}

impl<'a> GridBuilder<'a> {
    /// Those of `marker_symbols` that name a value become the `named` hints of the result.
    pub(super) fn new<'symbol>(
        shape: Shape,
        conventions: &Conventions<'_>,
        marker_symbols: impl IntoIterator<Item = &'symbol str>,
        options: &'a Options,
    ) -> Result<Self, Error> {
        if shape.row_count == 0 || shape.column_count == 0 {
            return Err(ErrorKind::Empty.into());
        }
        options.check_size(shape.row_count, shape.column_count)?;
        let create_marker = |symbol: &str| {
            let range = conventions.parse_symbol(symbol)?;
            Some(Marker { symbol: symbol.into(), range, cells: CellSet::default() })
        };
        let markers: Vec<Marker> = marker_symbols.into_iter().filter_map(create_marker).collect();
        let marker_ranges: Vec<NumberRange> = markers.iter().map(|marker| marker.range).collect();
        let legend = Legend::new(conventions, &marker_ranges, options)?;
        let has_costs = options.numeric_weights || !options.symbol_weights.is_empty();
        let create_costs = || {
            if options.numeric_weights {
                CostMatrix::default()
            } else {
                CostMatrix::with_palette(options.symbol_weights.iter().map(|&(_, weight)| weight))
            }
        };
        let mask = vec![0; shape.row_length().div_ceil(64)];
        Ok(Self {
            options,
            shape,
            first_matches: vec![None; legend.rules.len()],
            legend,
            markers,
            open: Bitmap::new(0, shape.row_length())?,
            costs: has_costs.then(create_costs),
            histogram: options.describe.then(Histogram::default),
            row_costs: vec![1.0; if has_costs { shape.row_length() } else { 0 }],
            may_have_markers: false,
            walls: mask.clone(),
            unclassified: mask.clone(),
            matches: mask,
        })
    }

    /// Appends one row from each of `layers`, bottom layer first. A cell is a wall if it is one in
    /// any layer, and the top layer that gives it a cost decides that.
    pub(super) fn push_row(&mut self, layers: &[&dyn Row]) -> Result<(), Error> {
        self.walls.fill(0);
        match layers.last() {
            Some(top) if self.options.numeric_weights => top.copy_values(&mut self.row_costs),
            _ => self.row_costs.fill(1.0),
        }
        self.may_have_markers = false;
        for (index, &row) in layers.iter().enumerate() {
            if let Some(histogram) = &mut self.histogram {
                histogram.begin_row(index, self.shape.row_length());
                row.copy_values(&mut histogram.values);
            }
            self.classify(row, index + 1 == layers.len())?;
        }
        if self.may_have_markers {
            self.collect_markers(layers)?;
        }
        if let Some(costs) = &mut self.costs {
            set_costs(&mut self.row_costs, &self.walls, 1.0);
            costs.push_row(&self.row_costs)?;
        }
        let open = self.open.push_row()?;
        fill_mask(open, self.shape.row_length());
        subtract_mask(open, &self.walls);
        Ok(())
    }

    fn collect_markers(&mut self, layers: &[&dyn Row]) -> Result<(), OutOfMemory> {
        for marker in &mut self.markers {
            fill_mask(&mut self.unclassified, self.shape.row_length());
            for row in layers {
                row.match_range(marker.range, &mut self.matches);
                subtract_mask(&mut self.unclassified, &self.matches);
            }
            fill_mask(&mut self.matches, self.shape.row_length());
            subtract_mask(&mut self.matches, &self.unclassified);
            for (word_index, &word) in
                self.matches.iter().enumerate().filter(|(_, word)| **word != 0)
            {
                marker.cells.push_word(self.open.rows(), word_index, word)?;
            }
        }
        Ok(())
    }

    /// Applies each rule to the cells of `row` that no earlier rule matched.
    fn classify(&mut self, row: &dyn Row, is_top_layer: bool) -> Result<(), MapError> {
        fill_mask(&mut self.unclassified, self.shape.row_length());
        for rule_index in 0..self.legend.rules.len() {
            let rule = &self.legend.rules[rule_index];
            let is_flag = matches!(rule.source, RuleSource::Flag { .. });
            if !is_flag && is_empty_mask(&self.unclassified) {
                continue;
            }
            row.match_range(rule.range, &mut self.matches);
            if self.first_matches[rule_index].is_none() {
                // A flag takes effect even where an earlier rule overrides it, as a weight does.
                let candidates = self.matches.iter().zip(&self.unclassified);
                let words = candidates.map(
                    |(&matches, &unclassified)| {
                        if is_flag { matches } else { matches & unclassified }
                    },
                );
                let index = find_first_bit(words).filter(|&index| index < self.shape.row_length());
                self.first_matches[rule_index] = index.map(|index| self.describe_cell(row, index));
            }
            intersect_mask(&mut self.matches, &self.unclassified);
            subtract_mask(&mut self.unclassified, &self.matches);
            if let Some(histogram) = &mut self.histogram {
                histogram.count_cells(iterate_bits(&self.matches), rule.role);
            }
            if matches!(rule.role, Role::Marker | Role::Weighted(_)) {
                self.may_have_markers |= !is_empty_mask(&self.matches);
            }
            let has_numeric_weights = self.options.numeric_weights;
            match rule.role {
                Role::Wall => unite_mask(&mut self.walls, &self.matches),
                Role::Weighted(weight) if let Some(costs) = &self.costs => {
                    set_costs(&mut self.row_costs, &self.matches, costs.encode_weight(weight))
                }
                Role::Marker if has_numeric_weights => {
                    set_costs(&mut self.row_costs, &self.matches, 1.0)
                }
                Role::Open if has_numeric_weights && is_top_layer => self.check_costs(row)?,
                _ => {}
            }
        }
        self.classify_nan(row)
    }

    /// Checks that the cells in `self.matches` have valid costs, unless a lower layer is a wall.
    fn check_costs(&self, row: &dyn Row) -> Result<(), MapError> {
        let mut valid = vec![0; self.matches.len()];
        self.row_costs.as_slice().match_range(VALID_COSTS, &mut valid);
        unite_mask(&mut valid, &self.walls);
        let invalid = self.matches.iter().zip(&valid).map(|(matches, valid)| matches & !valid);
        match find_first_bit(invalid).map(|index| self.describe_cell(row, index)) {
            Some((cell, value)) => Err(MapError::InvalidCost { value, cell }),
            None => Ok(()),
        }
    }

    /// Makes walls of the cells that no rule matched, which is allowed only for NaN.
    fn classify_nan(&mut self, row: &dyn Row) -> Result<(), MapError> {
        let Some(first_index) = find_first_bit(self.unclassified.iter().copied()) else {
            return Ok(());
        };
        row.match_range(ALL_NUMBERS, &mut self.matches);
        intersect_mask(&mut self.matches, &self.unclassified);
        if let Some(index) = find_first_bit(self.matches.iter().copied()) {
            let (cell, value) = self.describe_cell(row, index);
            return Err(MapError::UnknownValue { value, cell });
        }
        if !self.legend.is_nan_wall {
            return Err(MapError::NotANumber { cell: self.describe_cell(row, first_index).0 });
        }
        if let Some(histogram) = &mut self.histogram {
            histogram.count_cells(iterate_bits(&self.unclassified), Role::Wall);
        }
        unite_mask(&mut self.walls, &self.unclassified);
        Ok(())
    }

    /// The cell at `index` of the current row, in the notation of the options, and its value.
    fn describe_cell(&self, row: &dyn Row, index: usize) -> (Cell, f64) {
        let stored = Cell::new(self.open.rows(), index);
        let cell = if self.shape.is_column_major { transpose_cell(stored) } else { stored };
        (self.options.notation.show(cell), row.get_value(index))
    }

    /// A number that matched nothing may be a typo for a value that got its role by the fallback.
    fn check_flags(&self) -> Result<(), MapError> {
        // With `--weights`, a flag for values that are no costs only prevents an error.
        let may_be_typo =
            |range: NumberRange| !self.options.numeric_weights || range.overlaps(VALID_COSTS);
        let mut rules = self.legend.rules.iter().zip(&self.first_matches);
        let unmatched_flag = rules.clone().find_map(|(rule, first_match)| match &rule.source {
            RuleSource::Flag { text: flag, is_number: true }
                if first_match.is_none() && may_be_typo(rule.range) =>
            {
                Some(flag)
            }
            _ => None,
        });
        let fallback = rules.rfind(|(rule, _)| rule.source == RuleSource::Fallback);
        match (unmatched_flag, fallback) {
            (Some(flag), Some((_, &Some((cell, value))))) => {
                Err(MapError::UnmatchedFlag { flag: flag.clone(), value, cell })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<ParsedGrid, Error> {
        self.check_flags()?;
        if self.shape.is_column_major {
            self.open = self.open.transposed()?;
            self.costs =
                self.costs.map(|costs| costs.transposed(self.shape.row_length())).transpose()?;
            for marker in &mut self.markers {
                marker.cells =
                    CellSet::from_cells(marker.cells.iter().map(transpose_cell).collect())?;
            }
        }
        let mut grid = Grid::from_cells(self.open);
        if let Some(costs) = self.costs {
            grid.set_weights(costs.into_weights()).expect("every row has one cost for each cell");
        }
        let mut parsed = ParsedGrid::new(grid);
        parsed.facts.extend(self.histogram.iter().flat_map(Histogram::list_facts));
        let found_markers = self.markers.into_iter().filter(|marker| !marker.cells.is_empty());
        parsed.hints.named = found_markers.map(|marker| (marker.symbol, marker.cells)).collect();
        Ok(parsed)
    }
}

fn transpose_cell(cell: Cell) -> Cell {
    Cell::new(cell.col, cell.row)
}

fn set_costs(costs: &mut [f64], mask: &[u64], cost: f64) {
    iterate_bits(mask).for_each(|index| costs[index] = cost);
}
