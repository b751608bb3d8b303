//! The role of each symbol, and the grid that results from it.

use super::builder::TextGrid;
use super::weights::build_weights;
use crate::maze::{CellSet, Grid};
use crate::parse::endpoints::EndpointHints;
use crate::parse::{Error, Options, ParsedGrid, Role};

/// A role for each code of a [`SymbolTable`](super::SymbolTable).
#[derive(Clone, Debug)]
pub(crate) struct Legend([Role; 256]);

impl Legend {
    /// Codes that `roles` does not list are walls.
    pub(crate) fn new(roles: impl IntoIterator<Item = (u8, Role)>) -> Self {
        let mut legend = Self([Role::Wall; 256]);
        roles.into_iter().for_each(|(code, role)| legend.0[usize::from(code)] = role);
        legend
    }

    fn get_role(&self, code: u8) -> Role {
        self.0[usize::from(code)]
    }

    /// Turns symbols into walls, weights and marked cells. The marked cells are added to `hints`.
    pub(crate) fn apply(
        &self,
        mut text_grid: TextGrid,
        mut hints: EndpointHints,
        options: &Options,
    ) -> Result<ParsedGrid, Error> {
        for symbol in &text_grid.symbols.symbols {
            let cells = match self.get_role(symbol.code) {
                Role::Start => {
                    hints.second_start = symbol.locations.get(1).cloned().or(hints.second_start);
                    &mut hints.starts
                }
                Role::Goal => &mut hints.goals,
                Role::Wall | Role::Open => continue,
            };
            *cells = std::mem::take(cells).union(text_grid.get_cells(symbol.code)?)?;
        }
        let mut find_cells = |name: &str| -> Result<CellSet, Error> {
            let code = text_grid.table.intern_option(name)?;
            Ok(text_grid.get_cells(code)?)
        };
        for name in options.endpoint_symbols() {
            let cells = find_cells(name)?;
            hints.named.extend((!cells.is_empty()).then(|| (name.into(), cells)));
        }
        let items = options.item.as_deref().map(find_cells).transpose()?.unwrap_or_default();
        let weights = build_weights(&mut text_grid)?;
        let open = text_grid.symbols.into_mask(|code| self.get_role(code) != Role::Wall);
        let mut grid =
            if text_grid.has_rooms { Grid::from_rooms(open) } else { Grid::from_cells(open) };
        if let Some(weights) = weights {
            grid.set_weights(weights).expect("every row has one weight for each cell");
        }
        Ok(ParsedGrid { hints, items, ..ParsedGrid::new(grid) })
    }
}
