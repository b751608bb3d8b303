//! LDtk projects (`.ldtk`) and their separate levels (`.ldtkl`).

use std::path::Path;

use serde::Deserialize;

use super::MapError;
use super::chunk::{Chunk, Rectangle, TileData};
use super::files::read_referenced_file;
use super::json::{StoredTiles, parse_json, read_map_text};
use super::layer::Layer;
use super::level::{Level, Object};
use super::names::{QualifiedName, find_by_name, list_unique_names};
use crate::parse::{Error, Options};

const FORMAT_NAME: &str = "LDtk file";

/// A project, a world or a level: a project has worlds or levels, and a level has layers.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node<'a> {
    identifier: String,
    defs: Definitions,
    #[serde(borrow)]
    worlds: Vec<Node<'a>>,
    levels: Vec<Node<'a>>,
    layer_instances: Option<Vec<LayerInstance<'a>>>,
    external_rel_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<TilesetDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    /// Absent before LDtk 0.8.0, where the index gives the value.
    value: Option<u32>,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TilesetDefinition {
    rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerInstance<'a> {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    column_count: u32,
    #[serde(rename = "__cHei")]
    row_count: u32,
    #[serde(rename = "__gridSize")]
    grid_size: std::num::NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(borrow)]
    int_grid_csv: Option<StoredTiles<'a>>,
    /// The non-empty cells, in files from before LDtk 0.8.0.
    int_grid: Option<Vec<SparseCell>>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SparseCell {
    /// The row-major index of the cell.
    coord_id: u32,
    /// One less than the value in `intGridCsv`.
    v: u32,
}

#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "__identifier")]
    identifier: String,
    /// `[x, y]` in the grid of the entity's own layer.
    #[serde(rename = "__grid")]
    cell: [f64; 2],
    /// The pivot, in pixels.
    px: Option<[f64; 2]>,
}

pub(super) struct Project<'a> {
    text: &'a str,
    directory: Option<&'a Path>,
    definitions: Definitions,
    levels: Vec<(QualifiedName, Node<'a>)>,
}

impl<'a> Project<'a> {
    pub(super) fn parse(text: &'a str, directory: Option<&'a Path>) -> Result<Self, Error> {
        let mut root: Node<'a> = parse_json(FORMAT_NAME, text)?;
        let definitions = std::mem::take(&mut root.defs);
        let mut levels = Vec::new();
        let mut add_levels = |world_name: &str, nodes: Vec<Node<'a>>| -> Result<(), MapError> {
            for node in nodes {
                levels.push((QualifiedName::new(world_name, &node.identifier)?, node));
            }
            Ok(())
        };
        if root.layer_instances.is_some() {
            add_levels("", vec![root])?;
        } else {
            add_levels("", root.levels)?;
            root.worlds
                .into_iter()
                .try_for_each(|world| add_levels(&world.identifier, world.levels))?;
        }
        Ok(Self { text, directory, definitions, levels })
    }

    /// The index and the unique name of the level that the options select, or else of every level.
    pub(super) fn select_levels(
        &self,
        options: &Options,
    ) -> Result<Vec<(usize, String)>, MapError> {
        let names: Vec<&QualifiedName> = self.levels.iter().map(|(name, _)| name).collect();
        let mut levels: Vec<_> = list_unique_names(&names).into_iter().enumerate().collect();
        match &options.level {
            Some(name) => Ok(vec![levels.swap_remove(find_by_name("level", &names, name)?)]),
            None if levels.is_empty() => Err(MapError::NothingToSelect { kind: "level" }),
            None => Ok(levels),
        }
    }

    /// Calls `read` with the level at `index`, from its own file if it has one.
    pub(super) fn read_level<T>(
        &self,
        index: usize,
        read: impl FnOnce(&Level<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (_, node) = &self.levels[index];
        match &node.external_rel_path {
            Some(path) if node.layer_instances.is_none() => {
                let text = read_referenced_file(self.directory, path, read_map_text)?;
                let add_path = |error: Error| match error.location() {
                    Some(_) => {
                        MapError::ReferencedFile { path: path.into(), cause: Box::new(error) }
                            .into()
                    }
                    None => error,
                };
                let node: Node<'_> = parse_json(FORMAT_NAME, &text).map_err(add_path)?;
                read(&self.convert_level(&text, &node)?).map_err(add_path)
            }
            _ => read(&self.convert_level(self.text, node)?),
        }
    }

    /// The separate level files and the tileset images, relative to the project's directory.
    pub(super) fn list_file_names(&self) -> impl Iterator<Item = &String> {
        let levels = self.levels.iter().filter_map(|(_, node)| node.external_rel_path.as_ref());
        levels
            .chain(self.definitions.tilesets.iter().filter_map(|tileset| tileset.rel_path.as_ref()))
    }

    fn convert_level<'b>(
        &'b self,
        source: &'b str,
        node: &'b Node<'b>,
    ) -> Result<Level<'b>, MapError> {
        let mut level = Level {
            source,
            name: Some(&node.identifier),
            layers: Vec::new(),
            objects: Vec::new(),
            unknown_name_reason: None,
        };
        // LDtk lists the top layer first.
        for instance in node.layer_instances.iter().flatten().rev() {
            level.objects.extend(
                instance.entity_instances.iter().map(|entity| convert_entity(entity, instance)),
            );
            if instance.kind == "IntGrid" {
                level.layers.push(Layer {
                    name: QualifiedName::new("", &instance.identifier)?,
                    bounds: Rectangle::new(0, 0, instance.column_count, instance.row_count),
                    chunks: convert_cells(instance)?,
                    tile_size: [instance.grid_size.get().into(); 2],
                    offset: [instance.offset_x, instance.offset_y],
                    value_mask: u32::MAX,
                    value_names: self.list_value_names(&instance.identifier),
                });
            }
        }
        Ok(level)
    }

    fn list_value_names(&self, layer_name: &str) -> Vec<(&str, f64)> {
        let layer = self.definitions.layers.iter().find(|layer| layer.identifier == layer_name);
        let values = layer.into_iter().flat_map(|layer| layer.int_grid_values.iter().zip(1..));
        values
            .filter_map(|(value, ordinal)| {
                Some((value.identifier.as_deref()?, value.value.unwrap_or(ordinal).into()))
            })
            .collect()
    }
}

fn convert_cells<'a>(instance: &'a LayerInstance<'a>) -> Result<Vec<Chunk<'a>>, MapError> {
    let bounds = Rectangle::new(0, 0, instance.column_count, instance.row_count);
    let create_error = |message: String| MapError::InvalidLayerData {
        layer: instance.identifier.clone(),
        message,
    };
    if let Some(tiles) = &instance.int_grid_csv {
        let data = match tiles {
            StoredTiles::Text(text) => TileData::Csv(text.as_ref().into()),
            StoredTiles::Values(values) => TileData::Values(values.clone()),
        };
        return Ok(vec![Chunk { bounds, data }]);
    }
    let cells = instance
        .int_grid
        .as_ref()
        .ok_or_else(|| create_error("there is no `intGridCsv`".into()))?;
    bounds.check_sparsity(cells.len() as u64)?;
    let convert_cell = |&SparseCell { coord_id, v }: &SparseCell| {
        if u64::from(coord_id) >= bounds.area() {
            return Err(create_error(format!("the `coordId` {coord_id} is outside the layer")));
        }
        let (x, y) = (coord_id % instance.column_count, coord_id / instance.column_count);
        let bounds = Rectangle { x: x.into(), y: y.into(), width: 1, height: 1 };
        Ok(Chunk { bounds, data: TileData::Values(vec![v.saturating_add(1)]) })
    };
    cells.iter().map(convert_cell).collect()
}

/// The position is the pixel of the entity's cell that is nearest to its pivot. That is in the same
/// cell of a layer with the same grid, and in the right one of a layer with a finer grid.
fn convert_entity(entity: &Entity, layer: &LayerInstance<'_>) -> Object {
    let cell_size = f64::from(layer.grid_size.get());
    let position = [(0, layer.offset_x), (1, layer.offset_y)].map(|(axis, offset)| {
        let first_pixel = entity.cell[axis] * cell_size;
        let pivot = entity.px.map_or(first_pixel, |px| px[axis]);
        offset + pivot.max(first_pixel).min(first_pixel + cell_size - 1.0)
    });
    Object { name: entity.identifier.clone(), class: String::new(), position: Ok(position) }
}
