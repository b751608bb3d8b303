//! Turns endpoints into cells, and validates those against the walls.

use super::EndpointKind::{self, Goal, Start};
use super::{Coordinates, Endpoint, EndpointHints, ResolveError, Side};
use crate::maze::{Cell, CellSet, Grid, OutOfMemory};
use crate::parse::{ErrorKind, Note, Options};

pub(super) struct Locator<'a> {
    grid: &'a Grid,
    hints: &'a EndpointHints,
    options: &'a Options,
    /// A note for each endpoint that was moved off a wall.
    pub(super) notes: Vec<Note>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(grid: &'a Grid, hints: &'a EndpointHints, options: &'a Options) -> Self {
        Self { grid, hints, options, notes: Vec::new() }
    }

    /// Returns the valid cells of `endpoints`, except for goals that are sides: those depend on
    /// the starts, and [`Self::locate_goal_sides`] returns them.
    #[inline]
    pub(super) fn locate(
        &mut self,
        kind: EndpointKind,
        endpoints: &[Endpoint],
    ) -> Result<CellSet, ErrorKind> {
        match endpoints {
            [] => Ok(CellSet::default()),
            [Endpoint::At(position)]
                if let cell = position.in_grid(self.grid, self.options.notation)
                    && self.hints.frame.is_none()
                    && self.grid.is_open(cell) =>
            {
                Ok(CellSet::from_cell(cell))
            }
            _ => self.locate_each(kind, endpoints),
        }
    }

    #[inline(never)]
    fn locate_each(
        &mut self,
        kind: EndpointKind,
        endpoints: &[Endpoint],
    ) -> Result<CellSet, ErrorKind> {
        let (mut cells, mut named_cells) = (Vec::new(), CellSet::default());
        for endpoint in endpoints {
            match endpoint {
                Endpoint::At(position) if self.hints.frame.is_some() => {
                    self.add_point(kind, position.0.map(|value| value as f64), &mut cells)?;
                }
                Endpoint::At(position) => {
                    let cell = position.in_grid(self.grid, self.options.notation);
                    self.add_cell(kind, cell, self.to_coordinates(cell), &mut cells)?;
                }
                Endpoint::Point(point) => self.add_point(kind, *point, &mut cells)?,
                Endpoint::Symbol(name) => {
                    named_cells = named_cells.union(self.locate_name(kind, name)?)?;
                }
                Endpoint::Side(side) if self.has_name(side.name()) => {
                    named_cells = named_cells.union(self.locate_name(kind, side.name())?)?;
                }
                Endpoint::Side(side) if kind == Start => cells.extend(self.get_open_cells(*side)),
                Endpoint::Side(_) => {}
            }
        }
        Ok(named_cells.union(CellSet::from_cells(cells)?)?)
    }

    /// Returns the open cells on the sides among the goals of the options, except for `starts`.
    pub(super) fn locate_goal_sides(&self, starts: &CellSet) -> Result<CellSet, OutOfMemory> {
        let mut cells = Vec::new();
        for goal in &self.options.goals {
            if let Endpoint::Side(side) = goal
                && !self.has_name(side.name())
            {
                cells.extend(self.get_open_cells(*side).filter(|&cell| !starts.contains(cell)));
            }
        }
        CellSet::from_cells(cells)
    }

    /// Returns the valid ones of `cells`, or the error of the first if none is valid.
    pub(super) fn validate(
        &mut self,
        kind: EndpointKind,
        cells: CellSet,
    ) -> Result<CellSet, ErrorKind> {
        if cells.iter().all(|cell| self.grid.is_open(cell)) {
            return Ok(cells);
        }
        let (mut valid_cells, mut first_error) = (Vec::new(), None);
        for cell in cells.iter() {
            let added = self.add_cell(kind, cell, self.to_coordinates(cell), &mut valid_cells);
            first_error = first_error.or(added.err());
        }
        match first_error {
            Some(error) if valid_cells.is_empty() => Err(error.into()),
            _ => Ok(CellSet::from_cells(valid_cells)?),
        }
    }

    pub(super) fn retain_open(&self, cells: CellSet) -> Result<CellSet, OutOfMemory> {
        CellSet::from_sorted_cells(cells.iter().filter(|&cell| self.grid.is_open(cell)))
    }

    /// Returns the first open cell of `marked`, or else of the grid.
    pub(super) fn find_any_start(&self, marked: &CellSet) -> Result<CellSet, ResolveError> {
        let tiles = self.grid.open_tiles();
        let open_tiles = (0..tiles.rows())
            .flat_map(|row| tiles.columns_in_row(row).map(move |col| Cell::new(row, col)));
        let mut candidates =
            marked.iter().chain(open_tiles.map(|tile| self.grid.tile_to_cell(tile)));
        let start = candidates.find(|&cell| self.grid.is_open(cell));
        start.map(CellSet::from_cell).ok_or(ResolveError::NoOpenCell)
    }

    fn has_name(&self, name: &str) -> bool {
        self.hints.named.iter().any(|(other_name, _)| other_name == name)
    }

    fn locate_name(&mut self, kind: EndpointKind, name: &str) -> Result<CellSet, ErrorKind> {
        let mut cells = CellSet::default();
        for (_, named_cells) in self.hints.named.iter().filter(|(other, _)| other == name) {
            cells = cells.union(named_cells.clone())?;
        }
        if !cells.is_empty() {
            return self.validate(kind, cells);
        }
        if !self.hints.lists_all_names {
            return Err(ErrorKind::SymbolNotFound(name.into()));
        }
        let mut names: Vec<String> =
            self.hints.named.iter().map(|(name, _)| name.clone()).collect();
        names.sort_unstable();
        names.dedup();
        Err(ResolveError::UnknownObject { name: name.into(), names }.into())
    }

    fn add_point(
        &mut self,
        kind: EndpointKind,
        point: [f64; 2],
        cells: &mut Vec<Cell>,
    ) -> Result<(), ResolveError> {
        let frame = self.hints.frame.ok_or(ResolveError::Fractional { kind, point })?;
        self.add_cell(kind, frame.to_cell(point), Coordinates::Point(point), cells)
    }

    /// Adds `cell` to `cells`, or the open cells that replace it. Messages call it `position`.
    fn add_cell(
        &mut self,
        kind: EndpointKind,
        cell: Cell,
        position: Coordinates,
        cells: &mut Vec<Cell>,
    ) -> Result<(), ResolveError> {
        let Err(error) = ResolveError::check_open(self.grid, kind, cell, position) else {
            cells.push(cell);
            return Ok(());
        };
        if !self.grid.contains(cell) {
            return Err(error);
        }
        let mut replacements = if kind == Start && self.options.start_may_be_wall {
            find_nearest_open_cells(self.grid, cell, usize::MAX)
        } else {
            let mut nearest = find_nearest_open_cells(self.grid, cell, self.hints.snap_radius);
            nearest.truncate(1);
            nearest
        };
        match replacements[..] {
            [] if kind == Goal && self.options.goals_may_be_walls => cells.push(cell),
            [] => return Err(error),
            _ => {
                let to = replacements.iter().map(|&cell| self.to_coordinates(cell)).collect();
                self.notes.push(Note::Moved { from: position, to });
                cells.append(&mut replacements);
            }
        }
        Ok(())
    }

    fn to_coordinates(&self, cell: Cell) -> Coordinates {
        match self.hints.frame {
            Some(frame) => Coordinates::Point(frame.to_point(cell)),
            None => Coordinates::Cell(self.options.notation.show(cell)),
        }
    }

    /// The open cells on `side`. A corner may occur twice.
    fn get_open_cells(&self, side: Side) -> impl Iterator<Item = Cell> + use<'a> {
        let grid = self.grid;
        let (rows, cols) = (grid.rows(), grid.cols());
        let edges = [
            (Side::Top, 0..1, 0..cols),
            (Side::Bottom, rows - 1..rows, 0..cols),
            (Side::Left, 0..rows, 0..1),
            (Side::Right, 0..rows, cols - 1..cols),
        ];
        edges
            .into_iter()
            .filter(move |(edge, ..)| side == Side::Border || side == *edge)
            .flat_map(|(_, rows, cols)| {
                rows.flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
            })
            .filter(|&cell| grid.is_open(cell))
    }
}

/// Returns the open cells at the smallest Euclidean distance from `origin`, in row-major order. They
/// are at most `max_offset` rows and columns away.
fn find_nearest_open_cells(grid: &Grid, origin: Cell, max_offset: usize) -> Vec<Cell> {
    let (mut nearest, mut min_squared_distance) = (Vec::new(), u64::MAX);
    for row_offset in 0..=max_offset.min(grid.rows()) {
        for col_offset in 0..=max_offset.min(grid.cols()) {
            let squared_distance = (row_offset as u64).pow(2) + (col_offset as u64).pow(2);
            if squared_distance > min_squared_distance {
                break;
            }
            let rows = [origin.row.wrapping_sub(row_offset), origin.row + row_offset];
            let cols = [origin.col.wrapping_sub(col_offset), origin.col + col_offset];
            let candidates = rows.into_iter().flat_map(|row| cols.map(|col| Cell::new(row, col)));
            for cell in candidates.filter(|&cell| grid.is_open(cell)) {
                if squared_distance < min_squared_distance {
                    nearest.clear();
                    min_squared_distance = squared_distance;
                }
                nearest.push(cell);
            }
        }
    }
    nearest.sort_unstable();
    nearest.dedup();
    nearest
}
