//! Rejects paints that the renderer would silently drop, because walls would vanish with them.

use std::collections::HashSet;

use resvg::usvg::roxmltree::Document;
use simplecss::DeclarationTokenizer;
use svgtypes::Paint;

use crate::image::SvgError;

const PAINT_PROPERTIES: [&str; 4] = ["fill", "stroke", "color", "stop-color"];
/// Elements that are not drawn, so their paints do not matter.
const TEXT_ELEMENTS: [&str; 4] = ["text", "tspan", "flowRoot", "flowPara"];

pub(super) fn check_paints(document: &Document<'_>) -> Result<(), SvgError> {
    let ids: HashSet<&str> =
        document.descendants().filter_map(|node| node.attribute("id")).collect();
    for node in document.descendants() {
        if TEXT_ELEMENTS.contains(&node.tag_name().name()) {
            continue;
        }
        for attribute in node.attributes() {
            check_paint(attribute.name(), attribute.value(), &ids)?;
        }
        check_declarations(node.attribute("style").unwrap_or_default(), &ids)?;
        if node.tag_name().name() == "style" {
            let rules = node.text().unwrap_or_default().split('}');
            for (_, block) in rules.filter_map(|rule| rule.rsplit_once('{')) {
                check_declarations(block, &ids)?;
            }
        }
    }
    Ok(())
}

/// The renderer's CSS parser stops at the first declaration that it cannot parse, such as a custom
/// property, so a later paint is also an error.
fn check_declarations(block: &str, ids: &HashSet<&str>) -> Result<(), SvgError> {
    let mut parsed_names = HashSet::new();
    for declaration in DeclarationTokenizer::from(block) {
        check_paint(declaration.name, declaration.value, ids)?;
        parsed_names.insert(declaration.name);
    }
    let is_dropped = |(name, _): &(&str, &str)| {
        PAINT_PROPERTIES.contains(&name.trim()) && !parsed_names.contains(name.trim())
    };
    match block.split(';').filter_map(|text| text.split_once(':')).find(is_dropped) {
        Some(_) => Err(create_error(block.trim())),
        None => Ok(()),
    }
}

fn check_paint(name: &str, value: &str, ids: &HashSet<&str>) -> Result<(), SvgError> {
    if !PAINT_PROPERTIES.contains(&name) || value.is_empty() {
        return Ok(());
    }
    match Paint::from_str(value) {
        Ok(Paint::FuncIRI(id, None)) if !ids.contains(id) => {}
        Ok(_) => return Ok(()),
        Err(_) => {}
    }
    Err(create_error(&format!("{name}: {value}")))
}

fn create_error(declaration: &str) -> SvgError {
    SvgError::UnresolvedPaint(declaration.chars().take(80).collect())
}
