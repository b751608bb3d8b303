//! The symbols of a grid, with their counts and the roles that they have so far.

use crate::parse::conventions::get_conventional_role;
use crate::parse::grid::{EMPTY_FIELD, Legend, SymbolTable, TextGrid};
use crate::parse::{Error, ErrorKind, Location, Role, SymbolUse};

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) code: u8,
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) conventional_role: Option<Role>,
    pub(super) role: Option<Role>,
    /// Whether an option or a legend line gave `role`.
    pub(super) is_specified: bool,
    pub(super) location: Option<Location>,
}

impl Entry {
    pub(super) fn is_unique(&self) -> bool {
        self.count == 1
    }
}

/// In order of first occurrence.
#[derive(Clone)]
pub(super) struct Histogram(Vec<Entry>);

impl Histogram {
    /// Only the symbols that the options name have a role at first.
    pub(super) fn new(text_grid: &TextGrid) -> Result<Self, Error> {
        let TextGrid { symbols, table, .. } = text_grid;
        let mut entries = Vec::new();
        for (symbol, count) in
            symbols.symbols.iter().zip(symbols.count_symbols()).filter(|&(_, count)| count > 0)
        {
            let (code, location) = (symbol.code, symbol.locations.first().cloned());
            let (name, role) = (table.get_name(code), table.get_specified_role(code));
            let invalid = match code {
                _ if role.is_some() => None,
                EMPTY_FIELD => Some(ErrorKind::EmptyField),
                ..b' ' | 0x7f => Some(ErrorKind::ControlCharacter(code.into())),
                _ if table.is_invalid_weight(&name) => Some(ErrorKind::InvalidWeight(name.clone())),
                _ => None,
            };
            if let Some(kind) = invalid {
                return Err(kind.at(location));
            }
            let conventional_role = get_conventional_role(&name);
            entries.push(Entry {
                code,
                name,
                count,
                conventional_role,
                role,
                is_specified: role.is_some(),
                location,
            });
        }
        Ok(Self(entries))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.0.iter()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.iter().find(|entry| entry.name == name)
    }

    pub(super) fn iter_unassigned(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.iter().filter(|entry| entry.role.is_none())
    }

    pub(super) fn iter_role(&self, role: Role) -> impl Iterator<Item = &Entry> + Clone {
        self.iter().filter(move |entry| entry.role == Some(role))
    }

    /// Gives the symbol `name` a role, unless it is absent or has one.
    pub(super) fn assign(&mut self, name: &str, role: Role) -> Option<&mut Entry> {
        let entry = self.0.iter_mut().find(|entry| entry.name == name && entry.role.is_none())?;
        entry.role = Some(role);
        Some(entry)
    }

    /// Gives `role` to every symbol without one that `is_selected`.
    pub(super) fn assign_all(&mut self, role: Role, is_selected: impl Fn(&Entry) -> bool) {
        let unassigned =
            self.0.iter_mut().filter(|entry| entry.role.is_none() && is_selected(entry));
        unassigned.for_each(|entry| entry.role = Some(role));
    }

    /// Exchanges the wall and the floor, unless they are stated.
    pub(super) fn invert(&mut self, wall: &str, floor: &str) {
        for entry in &mut self.0 {
            match &entry.name {
                name if name == wall => entry.role = Some(Role::Open),
                name if name == floor => entry.role = Some(Role::Wall),
                _ => {}
            }
        }
    }

    /// A symbol without a role is open.
    pub(super) fn to_legend(&self) -> Legend {
        Legend::new(self.iter().map(|entry| (entry.code, entry.role.unwrap_or(Role::Open))))
    }

    /// The error for the symbols that `is_unknown` selects.
    pub(super) fn create_unknown_error(&self, is_unknown: impl Fn(&Entry) -> bool) -> Error {
        let named = || self.iter().filter(|entry| !SymbolTable::is_shared(entry.code));
        let list_role = |role: Role| {
            let entries = named().filter(|entry| entry.role == Some(role) && !is_unknown(entry));
            entries.map(|entry| entry.name.clone()).collect()
        };
        let unknown = named().filter(|entry| is_unknown(entry));
        let location = unknown.clone().find_map(|entry| entry.location.clone());
        let unknown = unknown.map(|entry| entry.name.clone()).collect();
        ErrorKind::UnknownSymbols {
            unknown,
            walls: list_role(Role::Wall),
            floors: list_role(Role::Open),
        }
        .at(location)
    }

    pub(super) fn list_uses(&self, table: &SymbolTable) -> Vec<SymbolUse> {
        let describe = |entry: &Entry| SymbolUse {
            symbol: entry.name.clone(),
            count: entry.count,
            role: entry.role.unwrap_or(Role::Open),
            weight: table.get_weight(entry.code).map(|weight| weight.get()),
            is_group: SymbolTable::is_shared(entry.code),
        };
        self.iter().map(describe).collect()
    }
}
