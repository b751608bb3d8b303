//! Finds the name and the center of each object, from the map, its templates and its tilesets.

use std::collections::HashMap;
use std::path::Path;

use super::GID_MASK;
use super::document::{Document, ObjectNode, Tileset};
use super::projection::Projection;
use crate::parse::Error;
use crate::parse::formats::maps::MapError;
use crate::parse::formats::maps::files::{read_referenced_file, read_text};
use crate::parse::formats::maps::level::Object;
use crate::parse::formats::maps::names::check_name_length;

/// The most bytes in a template or a tileset.
const MAX_FILE_LENGTH: u64 = 1 << 26;

/// Reads each template and tileset at most once, and only if an object needs it.
pub(super) struct ObjectResolver<'a> {
    directory: Option<&'a Path>,
    projection: Projection,
    /// The map's tilesets, in ascending order of `firstgid`.
    tilesets: &'a [Tileset],
    /// By path relative to `directory`. An error is kept as its message.
    template_cache: HashMap<String, Result<Template, String>>,
    tileset_cache: HashMap<String, Result<Tileset, String>>,
    /// See [`Level`](crate::parse::formats::maps::level::Level).
    pub(super) unknown_name_reason: Option<String>,
}

#[derive(Clone, Default)]
struct Template {
    object: ObjectNode,
    /// Its `source` is relative to the map's directory.
    tileset: Option<Tileset>,
}

impl<'a> ObjectResolver<'a> {
    pub(super) fn new(
        directory: Option<&'a Path>,
        projection: Projection,
        tilesets: &'a [Tileset],
    ) -> Self {
        let (template_cache, tileset_cache) = Default::default();
        Self {
            directory,
            projection,
            tilesets,
            template_cache,
            tileset_cache,
            unknown_name_reason: None,
        }
    }

    /// Returns `None` for an object that no name or class can select. `offset` is the sum of the
    /// offsets of its layer and groups, in screen pixels.
    pub(super) fn resolve_object(&mut self, node: &ObjectNode, offset: [f64; 2]) -> Option<Object> {
        let template = node
            .template
            .as_ref()
            .map_or_else(|| Ok(Template::default()), |path| self.load_template(path));
        let inherited = template.as_ref().ok().map(|template| &template.object);
        // Tiled treats an empty name or class as absent.
        let find_text = |candidates: &[Option<&String>]| {
            candidates
                .iter()
                .flatten()
                .find(|text| !text.is_empty())
                .map_or_else(String::new, |text| text.to_string())
        };
        let name =
            find_text(&[node.name.as_ref(), inherited.and_then(|object| object.name.as_ref())]);
        let class = find_text(&[
            node.kind.as_ref(),
            node.class.as_ref(),
            inherited.and_then(|object| object.kind.as_ref().or(object.class.as_ref())),
        ]);
        if let Err(reason) = &template
            && name.is_empty()
        {
            self.unknown_name_reason.get_or_insert_with(|| reason.clone());
        }
        if name.is_empty() && class.is_empty() {
            return None;
        }
        let position = template.and_then(|template| self.compute_center(node, &template, offset));
        Some(Object { name, class, position })
    }

    /// The center of the object, in map pixels.
    fn compute_center(
        &mut self,
        node: &ObjectNode,
        template: &Template,
        offset: [f64; 2],
    ) -> Result<[f64; 2], String> {
        let inherited = &template.object;
        let width = node.width.or(inherited.width).unwrap_or(0.0);
        let height = node.height.or(inherited.height).unwrap_or(0.0);
        let tileset = match (node.gid, inherited.gid) {
            (Some(gid @ 1..), _) => Some(self.find_tileset(gid)),
            (_, Some(1..)) => Some(template.tileset.clone().unwrap_or_default()),
            _ => None,
        };
        // The center relative to the object's `x,y`, on the screen and before the rotation.
        let [x, y] = match tileset {
            Some(tileset) => {
                let tileset = self.load_tileset(tileset)?;
                self.compute_tile_center(&tileset, width, height)
            }
            None => {
                let polygon_center = node.polygon_center.or(inherited.polygon_center);
                self.projection.to_screen(polygon_center.unwrap_or([width / 2.0, height / 2.0]))
            }
        };
        let (sin, cos) = node.rotation.or(inherited.rotation).unwrap_or(0.0).to_radians().sin_cos();
        let [dx, dy] =
            self.projection.to_map([offset[0] + x * cos - y * sin, offset[1] + x * sin + y * cos]);
        Ok([node.x + dx, node.y + dy])
    }

    /// The center of a tile object relative to its `x,y`. A size of 0 stands for the tile's size.
    fn compute_tile_center(&self, tileset: &Tileset, width: f64, height: f64) -> [f64; 2] {
        let [map_tile_width, map_tile_height] = self.projection.tile_size;
        let width = if width > 0.0 { width } else { tileset.tilewidth.unwrap_or(map_tile_width) };
        let height =
            if height > 0.0 { height } else { tileset.tileheight.unwrap_or(map_tile_height) };
        let alignment =
            tileset.objectalignment.as_deref().filter(|&alignment| alignment != "unspecified");
        let alignment = alignment.unwrap_or(self.projection.default_alignment);
        let get_sign = |positive: &str, negative: &str| {
            f64::from(alignment.contains(positive)) - f64::from(alignment.contains(negative))
        };
        [get_sign("left", "right") * width / 2.0, get_sign("top", "bottom") * height / 2.0]
    }

    fn find_tileset(&self, gid: u32) -> Tileset {
        let count = self.tilesets.partition_point(|tileset| tileset.firstgid <= gid & GID_MASK);
        self.tilesets[..count].last().cloned().unwrap_or_default()
    }

    /// Reads an external tileset. One that does not exist has the default alignment.
    fn load_tileset(&mut self, tileset: Tileset) -> Result<Tileset, String> {
        let Some(source) = tileset.source.clone() else { return Ok(tileset) };
        if !self.directory.is_some_and(|directory| directory.join(&source).exists()) {
            return Ok(tileset);
        }
        let read = |source: &String| {
            read_tileset(self.directory, source).map_err(|error| error.to_string())
        };
        self.tileset_cache.entry(source).or_insert_with_key(read).clone()
    }

    fn load_template(&mut self, path: &str) -> Result<Template, String> {
        let read =
            |path: &String| read_template(self.directory, path).map_err(|error| error.to_string());
        self.template_cache.entry(path.into()).or_insert_with_key(read).clone()
    }
}

pub(super) fn read_tileset(directory: Option<&Path>, path: &str) -> Result<Tileset, Error> {
    read_referenced_file(directory, path, |file| Tileset::parse(&read_text(file, MAX_FILE_LENGTH)?))
}

fn read_template(directory: Option<&Path>, path: &str) -> Result<Template, Error> {
    read_referenced_file(directory, path, |file| {
        let text = read_text(file, MAX_FILE_LENGTH)?;
        let mut document = Document::parse(&text)?;
        let object =
            document.object.ok_or_else(|| MapError::from_syntax("template", "it has no object"))?;
        [&object.name, &object.kind, &object.class]
            .into_iter()
            .flatten()
            .try_for_each(|name| check_name_length(name))?;
        let mut tileset = document.tileset.or(document.tilesets.pop());
        if let Some(source) = tileset.as_mut().and_then(|tileset| tileset.source.as_mut()) {
            *source =
                Path::new(path).with_file_name("").join(&*source).to_string_lossy().into_owned();
        }
        Ok(Template { object, tileset })
    })
}

/// The tileset file of the template at `path`, if it has one.
pub(super) fn find_template_tileset(directory: &Path, path: &str) -> Option<String> {
    read_template(Some(directory), path).ok()?.tileset?.source
}
