//! Estimates the work that an SVG needs at each stage, and rejects it before doing too much.

use std::collections::HashMap;

use resvg::usvg::roxmltree::{self, Document, NodeId};
use resvg::usvg::{self, Paint};

use crate::image::SvgError;

/// The maximum size of a document after its entities or `use` elements are expanded.
const MAX_EXPANDED_BYTE_COUNT: usize = 32 << 20;
/// Beyond this size, `use` elements may multiply the size of a file by at most 16.
const BASE_EXPANDED_BYTE_COUNT: usize = 4 << 20;
/// What each element adds to that size, besides its attributes.
const ELEMENT_BYTE_COUNT: usize = 32;
const MAX_NESTING_DEPTH: usize = 256;
const MAX_SELECTOR_MATCH_COUNT: usize = 1 << 26;

/// Rendering cost is measured in filled pixels. The limit is this, plus a cost per canvas pixel.
const BASE_RENDERING_BUDGET: f64 = 4e8;
const RENDERING_BUDGET_PER_PIXEL: f64 = 32.0;
/// The cost of each pixel of a layer, mask or pattern tile, which is allocated and composited.
const LAYER_PIXEL_COST: f64 = 8.0;
/// The cost of each pixel along an outline.
const OUTLINE_PIXEL_COST: f64 = 16.0;
const DASH_COST: f64 = 1000.0;

/// Each entity reference may expand to the longest entity, with 255 nested references in it.
pub(super) fn check_entities(text: &str) -> Result<(), SvgError> {
    let declarations = text.split("<!ENTITY").skip(1);
    let values = declarations.filter_map(|rest| {
        let quoted = &rest[rest.find(['"', '\''])?..];
        quoted[1..].split(&quoted[..1]).next()
    });
    let (max_length, is_nested) = values.fold((0, false), |(max_length, is_nested), value| {
        (value.len().max(max_length), is_nested || value.contains('&'))
    });
    let expansion = if is_nested { 256 * max_length } else { max_length };
    if expansion.saturating_mul(text.matches('&').count()) > MAX_EXPANDED_BYTE_COUNT {
        return Err(SvgError::TooComplex("entities"));
    }
    Ok(())
}

pub(super) fn check_references(document: &Document<'_>) -> Result<(), SvgError> {
    let style_sheets = document.descendants().filter(|node| node.tag_name().name() == "style");
    let selector_count: usize = style_sheets
        .filter_map(|node| node.text())
        .map(|css| css.matches([',', '{']).count())
        .sum();
    let mut expander = Expander {
        targets: document
            .descendants()
            .filter_map(|node| Some((node.attribute("id")?, node)))
            .collect(),
        sizes: HashMap::new(),
        max_size: MAX_EXPANDED_BYTE_COUNT
            .min(BASE_EXPANDED_BYTE_COUNT + 16 * document.input_text().len()),
    };
    let byte_count = expander.measure_element(document.root_element(), 0)?;
    if selector_count.saturating_mul(byte_count / ELEMENT_BYTE_COUNT) > MAX_SELECTOR_MATCH_COUNT {
        return Err(SvgError::TooComplex("style rules"));
    }
    Ok(())
}

struct Expander<'a, 'input> {
    targets: HashMap<&'a str, roxmltree::Node<'a, 'input>>,
    /// The expanded size of each referenced element that has been measured.
    sizes: HashMap<NodeId, usize>,
    max_size: usize,
}

impl Expander<'_, '_> {
    /// Returns the size of `element` after each reference is replaced by its target.
    fn measure_element(
        &mut self,
        element: roxmltree::Node<'_, '_>,
        depth: usize,
    ) -> Result<usize, SvgError> {
        if depth > MAX_NESTING_DEPTH {
            return Err(SvgError::TooComplex("nested elements"));
        }
        let mut size = ELEMENT_BYTE_COUNT;
        for attribute in element.attributes() {
            size += attribute.value().len();
            let id =
                attribute.value().trim().strip_prefix('#').filter(|_| attribute.name() == "href");
            if let Some(&target) = id.and_then(|id| self.targets.get(id)) {
                let target_size = match self.sizes.get(&target.id()) {
                    Some(&target_size) => target_size,
                    None => self.measure_element(target, depth + 1)?,
                };
                self.sizes.insert(target.id(), target_size);
                size += target_size;
            }
        }
        for child in element.children().filter(roxmltree::Node::is_element) {
            size = size.saturating_add(self.measure_element(child, depth + 1)?);
        }
        if size > self.max_size {
            return Err(SvgError::TooComplex("`use` elements"));
        }
        Ok(size)
    }
}

/// Checks the cost of rendering `tree` at `scale` on a canvas of `pixel_count` pixels.
pub(super) fn check_rendering(
    tree: &usvg::Tree,
    scale: f32,
    pixel_count: u64,
) -> Result<(), SvgError> {
    if !tree.filters().is_empty() {
        return Err(SvgError::TooComplex("filters"));
    }
    let canvas_area = pixel_count as f64;
    let remaining = BASE_RENDERING_BUDGET + RENDERING_BUDGET_PER_PIXEL * canvas_area;
    RenderingBudget { remaining, canvas_area }.charge_group(tree.root(), f64::from(scale))
}

struct RenderingBudget {
    remaining: f64,
    canvas_area: f64,
}

fn get_max_scale(transform: usvg::Transform) -> f64 {
    let (x_scale, y_scale) = transform.get_scale();
    f64::from(x_scale.max(y_scale))
}

fn measure_area(width: f32, height: f32, scale: f64) -> f64 {
    f64::from(width) * f64::from(height) * scale * scale
}

impl RenderingBudget {
    /// Every charge includes a fixed cost, which bounds the time that the estimate itself takes.
    fn charge(&mut self, cost: f64, feature: &'static str) -> Result<(), SvgError> {
        self.remaining -= cost + 100.0;
        if self.remaining >= 0.0 { Ok(()) } else { Err(SvgError::TooComplex(feature)) }
    }

    fn charge_group(&mut self, group: &usvg::Group, parent_scale: f64) -> Result<(), SvgError> {
        let scale = parent_scale * get_max_scale(group.transform());
        let bounds = group.layer_bounding_box().filter(|_| group.should_isolate());
        let area =
            bounds.map_or(0.0, |bounds| measure_area(bounds.width(), bounds.height(), scale));
        // The renderer clips a layer to 5 times the canvas in each direction.
        let layer_cost = LAYER_PIXEL_COST * area.min(25.0 * self.canvas_area);
        self.charge(layer_cost, "layers")?;
        let clip_paths =
            std::iter::successors(group.clip_path(), |clip_path| clip_path.clip_path());
        let masks = std::iter::successors(group.mask(), |mask| mask.mask());
        for root in clip_paths.map(usvg::ClipPath::root).chain(masks.map(usvg::Mask::root)) {
            self.charge(layer_cost, "masks")?;
            self.charge_group(root, scale)?;
        }
        group.children().iter().try_for_each(|node| match node {
            usvg::Node::Group(child) => self.charge_group(child, scale),
            usvg::Node::Path(path) => self.charge_path(path, scale),
            _ => Ok(()),
        })
    }

    fn charge_path(&mut self, path: &usvg::Path, scale: f64) -> Result<(), SvgError> {
        let length = measure_length(path);
        let Some(bounds) = path.bounding_box() else { return Ok(()) };
        let mut area = 0.0;
        if let Some(fill) = path.fill() {
            area += measure_area(bounds.width(), bounds.height(), scale).min(self.canvas_area);
            self.charge_paint(fill.paint(), scale)?;
        }
        if let Some(stroke) = path.stroke() {
            let width = f64::from(stroke.width().get());
            area += ((length + width) * width * scale * scale).min(self.canvas_area);
            self.charge_paint(stroke.paint(), scale)?;
            if let Some(dashes) = stroke.dasharray() {
                let mean_length = f64::from(dashes.iter().sum::<f32>()) / dashes.len() as f64;
                let dash_cost = DASH_COST + OUTLINE_PIXEL_COST * width * scale;
                self.charge(length / mean_length * dash_cost, "dashes")?;
            }
        }
        self.charge(area + OUTLINE_PIXEL_COST * length * scale, "shapes")
    }

    fn charge_paint(&mut self, paint: &Paint, scale: f64) -> Result<(), SvgError> {
        let Paint::Pattern(pattern) = paint else { return Ok(()) };
        let scale = scale * get_max_scale(pattern.transform());
        let tile_area = measure_area(pattern.rect().width(), pattern.rect().height(), scale);
        self.charge(LAYER_PIXEL_COST * tile_area, "patterns")?;
        self.charge_group(pattern.root(), scale)
    }
}

/// Returns the length of the control polygon of `path`, which bounds the length of its curves.
fn measure_length(path: &usvg::Path) -> f64 {
    use resvg::tiny_skia::{PathSegment, Point};
    let (mut length, mut position) = (0.0, Point::zero());
    for segment in path.data().segments() {
        let points: &[Point] = match segment {
            PathSegment::MoveTo(point) => {
                position = point;
                &[]
            }
            PathSegment::LineTo(point) => &[point],
            PathSegment::QuadTo(control, point) => &[control, point],
            PathSegment::CubicTo(first, second, point) => &[first, second, point],
            PathSegment::Close => &[],
        };
        for &point in points {
            length += f64::from(std::mem::replace(&mut position, point).distance(point));
        }
    }
    length
}
