//! Tiled maps, in XML (`.tmx`) or JSON (`.tmj`).

mod document;
mod objects;
mod projection;
mod tmx;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::MapError;
use super::chunk::{Chunk, Rectangle, TileData};
use super::json::StoredTiles;
use super::layer::Layer;
use super::level::Level;
use super::names::QualifiedName;
use crate::parse::Error;
use document::{Document, LayerNode};
use objects::{ObjectResolver, find_template_tileset, read_tileset};
use projection::Projection;

/// Clears the four flip and rotation flags of a global tile ID.
const GID_MASK: u32 = 0x0fff_ffff;

/// Parses the map in `text`, without decoding its layers.
pub(super) fn parse<'a>(text: &'a str, directory: Option<&Path>) -> Result<Level<'a>, Error> {
    let mut map = Document::parse(text)?;
    if map.layers.is_empty() {
        return Err(MapError::NothingToSelect { kind: "layer" }.into());
    }
    let projection = Projection::new(&map)?;
    map.tilesets.sort_by_key(|tileset| tileset.firstgid);
    let mut resolver = ObjectResolver::new(directory, projection, &map.tilesets);
    let mut level = Level {
        source: text,
        name: None,
        layers: Vec::new(),
        objects: Vec::new(),
        unknown_name_reason: None,
    };

    for FlatLayer { name, offset, mut node } in flatten_groups(map.layers)? {
        level.objects.extend(
            node.objects.iter().filter_map(|object| resolver.resolve_object(object, offset)),
        );
        if node.data.is_some() || node.chunks.is_some() {
            level.layers.push(Layer {
                chunks: convert_chunks(&mut node, map.infinite, [map.width, map.height])?,
                name,
                bounds: Rectangle::default(),
                tile_size: projection.tile_size,
                offset: projection.to_map(offset),
                value_mask: GID_MASK,
                value_names: Vec::new(),
            });
        }
    }
    level.unknown_name_reason = resolver.unknown_name_reason;

    // The declared size does not bound an infinite map, so the grid is the extent of all chunks.
    let chunk_bounds =
        level.layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.bounds);
    let declared_bounds = Rectangle::new(0, 0, map.width, map.height);
    let bounds = chunk_bounds.clone().reduce(Rectangle::union).unwrap_or(declared_bounds);
    bounds.check_sparsity(chunk_bounds.map(Rectangle::area).fold(0, u64::saturating_add))?;
    level.layers.iter_mut().for_each(|layer| layer.bounds = bounds);
    Ok(level)
}

/// A layer, with the names and offsets of its groups applied.
struct FlatLayer<'a> {
    name: QualifiedName,
    /// In screen pixels.
    offset: [f64; 2],
    node: LayerNode<'a>,
}

/// Lists `nodes` and their descendants in drawing order.
fn flatten_groups(nodes: Vec<LayerNode<'_>>) -> Result<Vec<FlatLayer<'_>>, MapError> {
    fn append_layers<'a>(
        nodes: Vec<LayerNode<'a>>,
        group_path: &str,
        [x, y]: [f64; 2],
        layers: &mut Vec<FlatLayer<'a>>,
    ) -> Result<(), MapError> {
        for mut node in nodes {
            let name = QualifiedName::new(group_path, &node.name)?;
            let offset = [x + node.offsetx, y + node.offsety];
            append_layers(std::mem::take(&mut node.layers), &name.path, offset, layers)?;
            layers.push(FlatLayer { name, offset, node });
        }
        Ok(())
    }
    let mut layers = Vec::new();
    append_layers(nodes, "", [0.0; 2], &mut layers)?;
    Ok(layers)
}

/// The chunks of a tile layer. A layer of a finite map is one chunk, by default of `map_size`.
fn convert_chunks<'a>(
    node: &mut LayerNode<'a>,
    is_infinite: bool,
    map_size: [u32; 2],
) -> Result<Vec<Chunk<'a>>, MapError> {
    let (chunks, data) = (node.chunks.take(), node.data.take());
    let convert_data = |data: StoredTiles<'a>| match (data, node.encoding.as_deref()) {
        (StoredTiles::Values(gids), _) => Ok(TileData::Values(gids)),
        (StoredTiles::Text(text), None | Some("csv")) => Ok(TileData::Csv(text)),
        (StoredTiles::Text(text), Some("base64")) => {
            Ok(TileData::Base64 { text, compression: node.compression.clone().unwrap_or_default() })
        }
        (_, encoding) => {
            Err(MapError::from_field("encoding", encoding.unwrap_or_default(), "csv or base64"))
        }
    };
    match (chunks, data) {
        // An empty layer of an infinite map has no chunks.
        (None, Some(StoredTiles::Text(text))) if is_infinite && text.trim_start().is_empty() => {
            Ok(Vec::new())
        }
        (None, Some(data)) => {
            let [width, height] = if node.width > 0 { [node.width, node.height] } else { map_size };
            Ok(vec![Chunk {
                bounds: Rectangle::new(0, 0, width, height),
                data: convert_data(data)?,
            }])
        }
        (chunks, _) => {
            let convert_chunk = |chunk: document::ChunkNode<'a>| {
                let bounds = Rectangle::new(chunk.x, chunk.y, chunk.width, chunk.height);
                Ok(Chunk { bounds, data: convert_data(chunk.data)? })
            };
            chunks.into_iter().flatten().map(convert_chunk).collect()
        }
    }
}

/// The templates, tilesets and images that the map in `text` depends on.
pub(super) fn list_referenced_files(text: &str, directory: &Path) -> Result<Vec<PathBuf>, Error> {
    let map = Document::parse(text)?;
    let layers = flatten_groups(map.layers)?;
    let objects = layers.iter().flat_map(|layer| &layer.node.objects);
    let templates: BTreeSet<&String> =
        objects.filter_map(|object| object.template.as_ref()).collect();
    let mut tilesets: BTreeSet<String> =
        map.tilesets.iter().filter_map(|tileset| tileset.source.clone()).collect();
    tilesets.extend(templates.iter().filter_map(|path| find_template_tileset(directory, path)));

    let layer_images = layers.iter().filter_map(|layer| layer.node.image.as_ref());
    let embedded_images = map.tilesets.iter().filter_map(|tileset| tileset.image.as_ref());
    let names = templates.into_iter().chain(&tilesets).chain(layer_images).chain(embedded_images);
    let mut paths: Vec<PathBuf> = names.map(|name| directory.join(name)).collect();
    for source in &tilesets {
        let image = read_tileset(Some(directory), source).ok().and_then(|tileset| tileset.image);
        paths.extend(image.map(|image| directory.join(source).with_file_name("").join(image)));
    }
    Ok(paths)
}
