//! Parses Tiled's XML files: maps (`.tmx`), templates (`.tx`) and tilesets (`.tsx`).
//!
//! A DTD is skipped, and the entities that it declares are never expanded.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::document::{ChunkNode, Document, LayerNode, ObjectNode, Tileset, compute_center};
use crate::parse::Error;
use crate::parse::formats::maps::MapError;
use crate::parse::formats::maps::json::StoredTiles;

/// The deepest nesting of groups. It bounds the recursion.
const MAX_GROUP_DEPTH: usize = 64;

pub(super) fn parse(text: &str) -> Result<Document<'_>, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser { reader, event_offset: 0 };
    parser.parse_document().map_err(|error| error.at_offset(text, parser.event_offset))
}

fn create_error(message: impl std::fmt::Display) -> MapError {
    MapError::from_syntax("Tiled XML", message)
}

struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    fn name(&self) -> &str {
        self.0.name().0
    }

    /// Parses the attribute `key`, if the element has it.
    fn get_optional<T: FromStr>(&self, key: &str) -> Result<Option<T>, MapError> {
        let Some(attribute) = self.0.try_get_attribute(key).map_err(create_error)? else {
            return Ok(None);
        };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(create_error)?;
        let create_value_error =
            |_| create_error(format!("<{}> has the invalid {key} `{value}`", self.name()));
        value.parse().map(Some).map_err(create_value_error)
    }

    fn get_or_default<T: FromStr + Default>(&self, key: &str) -> Result<T, MapError> {
        self.get_optional(key).map(Option::unwrap_or_default)
    }
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    /// Where the latest event starts in the text.
    event_offset: usize,
}

impl<'a> Parser<'a> {
    fn read_event(&mut self) -> Result<Event<'a>, MapError> {
        self.event_offset = self.reader.buffer_position() as usize;
        match self.reader.read_event().map_err(create_error)? {
            Event::Eof => Err(create_error("the file ends within an element; it may be truncated")),
            event => Ok(event),
        }
    }

    /// The next child of the current element, or `None` after that element's end tag. The caller
    /// must then read the child to its end.
    fn read_child(&mut self) -> Result<Option<Element<'a>>, MapError> {
        loop {
            match self.read_event()? {
                Event::Start(start) => return Ok(Some(Element(start))),
                Event::End(_) => return Ok(None),
                _ => {}
            }
        }
    }

    /// Reads to the end of the current element.
    fn skip_children(&mut self) -> Result<(), MapError> {
        let mut depth = 1_usize;
        while depth > 0 {
            depth = if self.read_child()?.is_some() { depth + 1 } else { depth - 1 };
        }
        Ok(())
    }

    fn parse_document(&mut self) -> Result<Document<'a>, MapError> {
        let root = self.read_child()?.ok_or_else(|| create_error("there is no root element"))?;
        if root.name() == "tileset" {
            return Ok(Document {
                tilesets: vec![self.parse_tileset(&root)?],
                ..Document::default()
            });
        }
        let mut document = Document {
            orientation: root.get_or_default("orientation")?,
            width: root.get_or_default("width")?,
            height: root.get_or_default("height")?,
            tilewidth: root.get_or_default("tilewidth")?,
            tileheight: root.get_or_default("tileheight")?,
            infinite: root.get_or_default::<u8>("infinite")? != 0,
            skewx: root.get_or_default("skewx")?,
            skewy: root.get_or_default("skewy")?,
            ..Document::default()
        };
        while let Some(child) = self.read_child()? {
            match child.name() {
                "tileset" => document.tilesets.push(self.parse_tileset(&child)?),
                "object" => document.object = Some(self.parse_object(&child)?),
                _ => document.layers.extend(self.parse_layer(&child, 0)?),
            }
        }
        self.check_end_of_file()?;
        Ok(document)
    }

    /// Rejects a second root element, as in two concatenated maps.
    fn check_end_of_file(&mut self) -> Result<(), MapError> {
        loop {
            self.event_offset = self.reader.buffer_position() as usize;
            match self.reader.read_event().map_err(create_error)? {
                Event::Eof => return Ok(()),
                Event::Start(_) => {
                    return Err(create_error(
                        "there is a second root element; pass each map as its own file",
                    ));
                }
                _ => {}
            }
        }
    }

    fn parse_tileset(&mut self, element: &Element<'_>) -> Result<Tileset, MapError> {
        let mut tileset = Tileset {
            firstgid: element.get_or_default("firstgid")?,
            source: element.get_optional("source")?,
            objectalignment: element.get_optional("objectalignment")?,
            tilewidth: element.get_optional("tilewidth")?,
            tileheight: element.get_optional("tileheight")?,
            image: None,
        };
        while let Some(child) = self.read_child()? {
            if child.name() == "image" {
                tileset.image = child.get_optional("source")?;
            }
            self.skip_children()?;
        }
        Ok(tileset)
    }

    /// Skips `element` and returns `None` if it is not a layer. `depth` counts the enclosing groups.
    fn parse_layer(
        &mut self,
        element: &Element<'_>,
        depth: usize,
    ) -> Result<Option<LayerNode<'a>>, MapError> {
        if !matches!(element.name(), "layer" | "objectgroup" | "imagelayer" | "group") {
            return self.skip_children().map(|()| None);
        }
        if depth > MAX_GROUP_DEPTH {
            return Err(create_error(format!(
                "groups are nested more than {MAX_GROUP_DEPTH} deep"
            )));
        }
        let mut layer = LayerNode {
            name: element.get_or_default("name")?,
            offsetx: element.get_or_default("offsetx")?,
            offsety: element.get_or_default("offsety")?,
            ..LayerNode::default()
        };
        if element.name() == "layer" {
            (layer.width, layer.height) =
                (element.get_or_default("width")?, element.get_or_default("height")?);
        }
        while let Some(child) = self.read_child()? {
            match child.name() {
                "data" => {
                    layer.encoding = child.get_optional("encoding")?;
                    layer.compression = child.get_optional("compression")?;
                    layer.data = Some(self.parse_data(Some(&mut layer.chunks))?);
                }
                "object" => layer.objects.push(self.parse_object(&child)?),
                "image" => {
                    layer.image = child.get_optional("source")?;
                    self.skip_children()?;
                }
                _ => layer.layers.extend(self.parse_layer(&child, depth + 1)?),
            }
        }
        Ok(Some(layer))
    }

    /// Parses the content of `<data>`, or of a `<chunk>`, for which `chunks` is `None`.
    fn parse_data(
        &mut self,
        mut chunks: Option<&mut Option<Vec<ChunkNode<'a>>>>,
    ) -> Result<StoredTiles<'a>, MapError> {
        let mut text = Cow::Borrowed("");
        let mut gids = Vec::new();
        loop {
            match self.read_event()? {
                Event::Text(part) => append_text(&mut text, part.into_inner()),
                Event::CData(part) => append_text(&mut text, part.into_inner()),
                Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                    Ok(Some(character)) => text.to_mut().push(character),
                    _ => {
                        return Err(create_error(format!(
                            "layer data has the entity `&{};`",
                            &*reference
                        )));
                    }
                },
                Event::Start(start) => match (Element(start), &mut chunks) {
                    (child, Some(chunks)) if child.name() == "chunk" => {
                        chunks.get_or_insert_default().push(self.parse_chunk(&child)?);
                    }
                    (child, _) => {
                        if child.name() == "tile" {
                            gids.push(child.get_or_default("gid")?);
                        }
                        self.skip_children()?;
                    }
                },
                Event::End(_) if gids.is_empty() => return Ok(StoredTiles::Text(text)),
                Event::End(_) => return Ok(StoredTiles::Values(gids)),
                _ => {}
            }
        }
    }

    fn parse_chunk(&mut self, element: &Element<'_>) -> Result<ChunkNode<'a>, MapError> {
        Ok(ChunkNode {
            x: element.get_or_default("x")?,
            y: element.get_or_default("y")?,
            width: element.get_or_default("width")?,
            height: element.get_or_default("height")?,
            data: self.parse_data(None)?,
        })
    }

    fn parse_object(&mut self, element: &Element<'_>) -> Result<ObjectNode, MapError> {
        let mut object = ObjectNode {
            name: element.get_optional("name")?,
            kind: element.get_optional("type")?,
            class: element.get_optional("class")?,
            x: element.get_or_default("x")?,
            y: element.get_or_default("y")?,
            width: element.get_optional("width")?,
            height: element.get_optional("height")?,
            rotation: element.get_optional("rotation")?,
            gid: element.get_optional("gid")?,
            template: element.get_optional("template")?,
            polygon_center: None,
        };
        while let Some(child) = self.read_child()? {
            if child.name() == "polygon" {
                object.polygon_center =
                    compute_center(&parse_points(&child.get_or_default::<String>("points")?)?);
            }
            self.skip_children()?;
        }
        Ok(object)
    }
}

/// Borrows `part` if only whitespace precedes it, so that a large layer is not copied.
fn append_text<'a>(text: &mut Cow<'a, str>, part: Cow<'a, str>) {
    if text.trim_ascii_end().is_empty() {
        *text = part;
    } else {
        text.to_mut().push_str(&part);
    }
}

/// Parses a list such as `0,0 16,-8.5`.
fn parse_points(text: &str) -> Result<Vec<[f64; 2]>, MapError> {
    let parse_point = |point: &str| {
        let (x, y) = point.split_once(',')?;
        Some([x.parse().ok()?, y.parse().ok()?])
    };
    let create_point_error =
        |point: &str| create_error(format!("`{point}` in `points` is not x,y"));
    text.split_whitespace()
        .map(|point| parse_point(point).ok_or_else(|| create_point_error(point)))
        .collect()
}
