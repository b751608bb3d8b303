//! What every text reader is given.

use fearless_simd::Level;

use super::symbol_table::SymbolTable;
use crate::parse::{Delimiter, ErrorKind, Options};

pub(crate) struct ReadContext<'a> {
    pub(crate) options: &'a Options,
    /// The symbols that `options` name.
    pub(crate) table: SymbolTable,
    pub(crate) level: Level,
    /// Whether the next maze is the first of its input, to which [`Options::skip_lines`] applies.
    pub(crate) is_first_maze: bool,
}

impl<'a> ReadContext<'a> {
    pub(crate) fn new(options: &'a Options, level: Level) -> Result<Self, ErrorKind> {
        if options.cell_width.is_some()
            && options.delimiter.is_some_and(|delimiter| delimiter != Delimiter::None)
        {
            return Err(ErrorKind::UnsupportedSetting {
                flag: "--cell-width",
                format: "cells with a delimiter",
            });
        }
        Ok(Self { options, table: SymbolTable::new(options)?, level, is_first_maze: true })
    }

    /// Returns true if the options make every line from the first row on a row, unless it is blank.
    pub(crate) fn states_all_rows(&self) -> bool {
        self.options.strict || self.options.skip_footer.is_some()
    }
}
