//! Rasterizes an SVG without its text, embedded images, filters and markers. No other file is opened.

mod budget;
mod paint;

use std::io::Read;

use image::RgbImage;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, roxmltree};

use super::raster::remove_alpha;
use super::{MAX_DRAWING_PIXEL_COUNT, check_size};
use crate::image::indexed::Provenance;
use crate::image::{ImageError, SvgError};
use crate::maze::{OutOfMemory, allocate_zeroed};

const MAX_BYTE_COUNT: u64 = 16 << 20;
/// The long side in pixels, unless thin lines need more.
const DEFAULT_LONG_SIDE: f32 = 1600.0;
/// The minimum width in pixels of a line. An antialiased line of this width has a solid center.
const MIN_LINE_WIDTH: f32 = 1.5;

pub(super) fn rasterize(
    input: impl Read,
    max_pixel_count: u64,
) -> Result<(RgbImage, Provenance), ImageError> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTE_COUNT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTE_COUNT {
        return Err(SvgError::TooLarge { max_byte_count: MAX_BYTE_COUNT }.into());
    }
    let text = str::from_utf8(&bytes).map_err(ImageError::from_decoder)?;
    budget::check_entities(text)?;
    let document = parse_xml(text)?;
    budget::check_references(&document)?;
    paint::check_paints(&document)?;
    // An SVG of cells from `convert` or `generate` states its column count.
    let cell_col_count: Option<f32> =
        document.root_element().attribute("data-cols").and_then(|count| count.parse().ok());
    let tree = match remove_markers(&document) {
        Some(text) => build_tree(&parse_xml(&text)?)?,
        None => build_tree(&document)?,
    };

    let size = tree.size();
    let scale = cell_col_count.map_or_else(|| select_scale(&tree), |count| count / size.width());
    let [width, height] = [size.width(), size.height()].map(|side| (side * scale).round() as u32);
    let pixel_count = u64::from(width) * u64::from(height);
    if pixel_count > MAX_DRAWING_PIXEL_COUNT {
        let max_pixel_count = MAX_DRAWING_PIXEL_COUNT;
        return Err(SvgError::LineTooThin { pixel_count, max_pixel_count }.into());
    }
    check_size((width, height), max_pixel_count)?;
    budget::check_rendering(&tree, scale, pixel_count)?;

    let pixmap_size = resvg::tiny_skia::IntSize::from_wh(width, height).ok_or(ImageError::Empty)?;
    let samples = allocate_zeroed(4 * pixel_count as usize)?;
    let mut pixmap = Pixmap::from_vec(samples, pixmap_size).ok_or(OutOfMemory)?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let provenance =
        if cell_col_count.is_some() { Provenance::Native } else { Provenance::Unknown };
    Ok((remove_alpha((width, height), pixmap.data())?, provenance))
}

fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, ImageError> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(ImageError::from_decoder)
}

/// Returns the text of `document` without its `marker` elements, or `None` if it has none. They draw
/// arrowheads and not walls, and nested ones expand exponentially.
fn remove_markers(document: &roxmltree::Document<'_>) -> Option<String> {
    let markers = document.descendants().filter(|node| node.tag_name().name() == "marker");
    let mut ranges: Vec<_> = markers.map(|marker| marker.range()).collect();
    ranges.sort_unstable_by_key(|range| range.start);
    let (text, mut remaining, mut offset) = (document.input_text(), String::new(), 0);
    for range in &ranges {
        remaining.push_str(text.get(offset..range.start).unwrap_or_default());
        offset = offset.max(range.end);
    }
    (!ranges.is_empty()).then(|| remaining + &text[offset..])
}

fn build_tree(document: &roxmltree::Document<'_>) -> Result<usvg::Tree, ImageError> {
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    // Shadows and blurs are expensive, and do not define walls.
    let style_sheet = Some("* { filter: none !important }".into());
    let options = usvg::Options { style_sheet, ..Default::default() };
    usvg::Tree::from_xmltree(document, &options, &usvg::Resolvers { image_href })
        .map_err(ImageError::from_decoder)
}

/// Returns the pixels per SVG unit at which no line of `tree` vanishes.
fn select_scale(tree: &usvg::Tree) -> f32 {
    let mut lines = LineSummary { min_width: f32::INFINITY, has_strokes: false, is_aligned: true };
    lines.add_group(tree.root());
    if lines.has_strokes && lines.is_aligned {
        return 1.0;
    }
    let long_side = tree.size().width().max(tree.size().height());
    (DEFAULT_LONG_SIDE / long_side).max(MIN_LINE_WIDTH / lines.min_width)
}

struct LineSummary {
    /// The width of the thinnest stroke or elongated filled shape.
    min_width: f32,
    has_strokes: bool,
    /// Whether every stroke has `crispEdges` and an integer width, so that scale 1 is exact.
    is_aligned: bool,
}

impl LineSummary {
    fn add_group(&mut self, group: &usvg::Group) {
        for node in group.children() {
            match node {
                usvg::Node::Group(group) => self.add_group(group),
                usvg::Node::Path(path) if path.is_visible() => self.add_path(path),
                _ => {}
            }
        }
    }

    fn add_path(&mut self, path: &usvg::Path) {
        if let Some(stroke) = path.stroke() {
            let (x_scale, y_scale) = path.abs_transform().get_scale();
            let width = stroke.width().get() * x_scale.min(y_scale);
            self.min_width = self.min_width.min(width);
            self.has_strokes = true;
            self.is_aligned &= !path.rendering_mode().use_shape_antialiasing()
                && (width - width.round().max(1.0)).abs() < 0.01;
        } else if let Some(bounds) = path.fill().and(path.abs_bounding_box()) {
            let short_side = bounds.width().min(bounds.height());
            if short_side > 0.0 && 4.0 * short_side < bounds.width().max(bounds.height()) {
                self.min_width = self.min_width.min(short_side);
                self.is_aligned &= short_side >= 1.0;
            }
        }
    }
}
