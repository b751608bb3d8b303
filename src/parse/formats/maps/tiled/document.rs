//! The parts of a Tiled map, template or tileset that affect the grid. The field names are those
//! of the JSON format, and [`tmx`] fills the same types from XML.

use serde::{Deserialize, Deserializer};

use super::tmx;
use crate::parse::Error;
use crate::parse::formats::maps::json::{StoredTiles, parse_json};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Document<'a> {
    pub(super) orientation: String,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) infinite: bool,
    pub(super) skewx: f64,
    pub(super) skewy: f64,
    #[serde(borrow)]
    pub(super) layers: Vec<LayerNode<'a>>,
    pub(super) tilesets: Vec<Tileset>,
    /// The object of a template.
    pub(super) object: Option<ObjectNode>,
    /// The tileset of a template's object.
    pub(super) tileset: Option<Tileset>,
}

/// A tile layer, an object layer, an image layer or a group.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct LayerNode<'a> {
    pub(super) name: String,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) encoding: Option<String>,
    pub(super) compression: Option<String>,
    #[serde(borrow)]
    pub(super) data: Option<StoredTiles<'a>>,
    /// Replaces `data` in an infinite map.
    pub(super) chunks: Option<Vec<ChunkNode<'a>>>,
    pub(super) objects: Vec<ObjectNode>,
    pub(super) layers: Vec<LayerNode<'a>>,
    pub(super) image: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ChunkNode<'a> {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    #[serde(borrow)]
    pub(super) data: StoredTiles<'a>,
}

/// A field that is `None` has the value in the object's template, or else the default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ObjectNode {
    pub(super) name: Option<String>,
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    /// The name of `type` in Tiled 1.9.
    pub(super) class: Option<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    /// Clockwise around `x,y`, in degrees.
    pub(super) rotation: Option<f64>,
    pub(super) gid: Option<u32>,
    pub(super) template: Option<String>,
    /// The center of the bounding box of a polygon's points, relative to `x,y`.
    #[serde(rename = "polygon", deserialize_with = "deserialize_center")]
    pub(super) polygon_center: Option<[f64; 2]>,
}

fn deserialize_center<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<[f64; 2]>, D::Error> {
    #[derive(Deserialize)]
    struct Point {
        x: f64,
        y: f64,
    }
    let points = Option::<Vec<Point>>::deserialize(deserializer)?.unwrap_or_default();
    let points: Vec<[f64; 2]> = points.iter().map(|point| [point.x, point.y]).collect();
    Ok(compute_center(&points))
}

/// The center of the bounding box of `points`, if there are any.
pub(super) fn compute_center(points: &[[f64; 2]]) -> Option<[f64; 2]> {
    let compute_midpoint = |axis: usize| {
        let coordinates = points.iter().map(|point| point[axis]);
        Some(coordinates.clone().reduce(f64::min)?.midpoint(coordinates.reduce(f64::max)?))
    };
    Some([compute_midpoint(0)?, compute_midpoint(1)?])
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    /// The file that holds the other fields, unless the tileset is embedded.
    pub(super) source: Option<String>,
    pub(super) objectalignment: Option<String>,
    pub(super) tilewidth: Option<f64>,
    pub(super) tileheight: Option<f64>,
    pub(super) image: Option<String>,
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

impl<'a> Document<'a> {
    /// Parses a map or a template.
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        if is_xml(text) { tmx::parse(text) } else { parse_json("Tiled JSON", text) }
    }
}

impl Tileset {
    /// Parses a tileset's own file.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        if is_xml(text) {
            Ok(tmx::parse(text)?.tilesets.pop().unwrap_or_default())
        } else {
            parse_json("Tiled JSON", text)
        }
    }
}
