//! What Tiled and LDtk have in common: tile layers, and objects that may be endpoints.

use std::collections::BTreeMap;

use super::MapError;
use super::chunk::DataError;
use super::grid::{Conventions, GridBuilder, Role, Row, Shape, list_marker_symbols};
use super::layer::{Layer, LayerReader};
use super::names::{QualifiedName, find_by_name, list_unique_names};
use crate::maze::{Cell, CellSet};
use crate::parse::endpoints::Fallback;
use crate::parse::{Error, Note, Options, ParsedGrid};

/// A label and a value, for [`Reading::facts`](crate::parse::Reading::facts).
type Fact = (&'static str, String);

/// A Tiled map, or one level of an LDtk project.
#[derive(Debug)]
pub(super) struct Level<'a> {
    /// The text that the layers borrow from, for the locations in errors.
    pub(super) source: &'a str,
    pub(super) name: Option<&'a str>,
    /// The bottom layer is first.
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) objects: Vec<Object>,
    /// Set if an object's name is unknown because its template could not be read: the reason.
    pub(super) unknown_name_reason: Option<String>,
}

/// A Tiled object or an LDtk entity.
#[derive(Debug)]
pub(super) struct Object {
    pub(super) name: String,
    /// Selects the object if no object has the requested name.
    pub(super) class: String,
    /// In pixels. The error says why the position is unknown.
    pub(super) position: Result<[f64; 2], String>,
}

impl<'a> Level<'a> {
    fn get_layer_names(&self) -> Vec<&QualifiedName> {
        self.layers.iter().map(|layer| &layer.name).collect()
    }

    /// The layers that the options select, bottom first. There is at least one.
    fn select_layers(&self, options: &Options) -> Result<Vec<&Layer<'a>>, MapError> {
        let (kind, names) = ("layer", self.get_layer_names());
        let mut indices: Vec<usize> = match (&options.layers[..], names.len()) {
            (_, 0) => return Err(MapError::NothingToSelect { kind }),
            ([], 1) => vec![0],
            ([], _) => {
                return Err(MapError::LayerRequired {
                    names: list_unique_names(&names),
                    facts: self.list_facts(&[], options),
                });
            }
            (requested, _) => requested
                .iter()
                .map(|name| find_by_name(kind, &names, name))
                .collect::<Result<_, _>>()?,
        };
        indices.sort_unstable();
        indices.dedup();
        let layers: Vec<&Layer<'a>> = indices.iter().map(|&index| &self.layers[index]).collect();
        if let Some(other) = layers.iter().find(|other| !layers[0].is_aligned_with(other)) {
            let [first, second] = [layers[0], other].map(|layer| layer.name.path.clone());
            return Err(MapError::MisalignedLayers { first, second });
        }
        Ok(layers)
    }

    /// The objects that each name or class selects.
    fn group_objects(&self) -> BTreeMap<&str, Vec<&Object>> {
        let mut by_name: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
        let mut groups: BTreeMap<&str, Vec<&Object>> = BTreeMap::new();
        for object in &self.objects {
            by_name.entry(&object.name).or_default().push(object);
            groups.entry(&object.class).or_default().push(object);
        }
        groups.extend(by_name);
        groups.remove("");
        groups
    }

    pub(super) fn read_grid(&self, options: &Options) -> Result<ParsedGrid, Error> {
        let layers = self.select_layers(options)?;
        let object_groups = self.group_objects();
        let value_names: Vec<_> =
            layers.iter().flat_map(|layer| layer.value_names.iter().copied()).collect();
        let conventions = Conventions {
            roles: &[(0.0, Role::Open)],
            has_fixed_roles: false,
            fallback: Some(Role::Wall),
            value_names: &value_names,
        };
        let bounds = layers[0].bounds;
        let tile_markers =
            list_marker_symbols(options).filter(|symbol| !object_groups.contains_key(symbol));
        let shape = Shape::from_rows(bounds.height, bounds.width);
        let mut builder = GridBuilder::new(shape, &conventions, tile_markers, options)?;
        self.read_rows(&layers, |rows| {
            let slices: Vec<&[u32]> = rows.iter().map(Vec::as_slice).collect();
            let rows: Vec<&dyn Row> = slices.iter().map(|slice| slice as &dyn Row).collect();
            builder.push_row(&rows)
        })?;

        let mut parsed = builder.finish()?;
        self.check_unknown_names(&conventions, options)?;
        for (name, objects) in object_groups {
            match objects.iter().map(|object| locate_object(name, object, layers[0])).collect() {
                Ok(cells) => parsed.hints.named.push((name.into(), CellSet::from_cells(cells)?)),
                Err(error) if list_marker_symbols(options).any(|symbol| symbol == name) => {
                    return Err(error.into());
                }
                Err(_) => {}
            }
        }
        parsed.hints.lists_all_names = true;
        parsed.hints.fallback = Fallback::None("the map marks no endpoints");
        if (bounds.x, bounds.y) != (0, 0) {
            parsed.notes.push(Note::MapOrigin { x: bounds.x, y: bounds.y });
        }
        if options.describe {
            parsed.facts.splice(..0, self.list_facts(&layers, options));
        }
        Ok(parsed)
    }

    /// Describes each layer and each object name. Cells are those of the first `selected` layer.
    fn list_facts(&self, selected: &[&Layer<'a>], options: &Options) -> Vec<Fact> {
        /// The most cells that are listed for one name.
        const MAX_LISTED_CELLS: usize = 8;
        let mut facts = Vec::from_iter(self.name.map(|name| ("level", name.to_owned())));
        for (layer, name) in self.layers.iter().zip(list_unique_names(&self.get_layer_names())) {
            let is_selected = selected.iter().any(|other| std::ptr::eq(*other, layer));
            let suffix = if is_selected { ", selected" } else { "" };
            facts.push((
                "layer",
                format!("{name} ({}x{}{suffix})", layer.bounds.height, layer.bounds.width),
            ));
        }
        let value_names = selected.iter().flat_map(|layer| &layer.value_names);
        facts.extend(value_names.map(|(name, value)| ("value name", format!("{name} is {value}"))));
        let layer = selected.first().copied().unwrap_or(&self.layers[0]);
        for (name, objects) in self.group_objects() {
            let format_cell = |object: &&Object| match locate_object(name, object, layer) {
                Ok(cell) => options.notation.show(cell).to_string(),
                Err(_) => "(no cell)".into(),
            };
            let mut cells: Vec<String> =
                objects.iter().take(MAX_LISTED_CELLS).map(format_cell).collect();
            if objects.len() > MAX_LISTED_CELLS {
                cells.push(format!("and {} more", objects.len() - MAX_LISTED_CELLS));
            }
            facts.push(("object", format!("{name} at {}", cells.join(" "))));
        }
        facts
    }

    /// An object whose name is unknown could have any name that the options request.
    fn check_unknown_names(
        &self,
        conventions: &Conventions<'_>,
        options: &Options,
    ) -> Result<(), MapError> {
        let requested_name =
            list_marker_symbols(options).find(|symbol| conventions.parse_symbol(symbol).is_none());
        match (requested_name, &self.unknown_name_reason) {
            (Some(name), Some(reason)) => {
                Err(MapError::UnresolvedObject { name: name.into(), reason: reason.clone() })
            }
            _ => Ok(()),
        }
    }

    /// Calls `on_rows` with each row of all `layers`, whose size the caller has checked. A value is
    /// 0 only if the cell is empty in every layer.
    fn read_rows(
        &self,
        layers: &[&Layer<'a>],
        mut on_rows: impl FnMut(&[Vec<u32>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut readers: Vec<_> = layers.iter().map(|layer| LayerReader::new(layer)).collect();
        let mut rows = vec![vec![0; layers[0].bounds.width]; layers.len()];
        for _ in 0..layers[0].bounds.height {
            for ((reader, row), layer) in readers.iter_mut().zip(&mut rows).zip(layers) {
                reader.read_row(row).map_err(|error| self.locate_error(layer, error))?;
            }
            fill_empty_tiles(rows.iter_mut());
            fill_empty_tiles(rows.iter_mut().rev());
            on_rows(&rows)?;
        }
        Ok(())
    }

    fn locate_error(&self, layer: &Layer<'_>, DataError { message, text }: DataError<'_>) -> Error {
        let error = MapError::InvalidLayerData { layer: layer.name.path.clone(), message };
        match text.and_then(|text| self.source.substr_range(text)) {
            Some(range) => error.at_offset(self.source, range.start),
            None => error.into(),
        }
    }
}

/// Replaces each 0 in `rows` by the tile of the previous row, so that an empty tile has no role.
fn fill_empty_tiles<'a>(rows: impl Iterator<Item = &'a mut Vec<u32>>) {
    rows.reduce(|previous, row| {
        for (tile, &previous_tile) in row.iter_mut().zip(previous.iter()) {
            *tile = if *tile == 0 { previous_tile } else { *tile };
        }
        row
    });
}

/// The cell of `layer` under `object`, which was selected by `name`.
fn locate_object(name: &str, object: &Object, layer: &Layer<'_>) -> Result<Cell, MapError> {
    /// Absorbs the rounding errors of a rotation, for a center on the edge between two tiles.
    const TOLERANCE: f64 = 1e-9;
    let position = object.position.as_ref().map_err(|reason| MapError::UnresolvedObject {
        name: name.into(),
        reason: reason.clone(),
    })?;
    let [x, y] = [0, 1].map(|axis| {
        ((position[axis] - layer.offset[axis]) / layer.tile_size[axis] + TOLERANCE).floor()
    });
    let (row, col) = (y - layer.bounds.y as f64, x - layer.bounds.x as f64);
    let (rows, cols) = (layer.bounds.height, layer.bounds.width);
    if (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col) {
        Ok(Cell::new(row as usize, col as usize))
    } else {
        Err(MapError::ObjectOutside { name: name.into(), rows, cols })
    }
}
