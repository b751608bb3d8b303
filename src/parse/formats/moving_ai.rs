//! Maps from the Moving AI pathfinding benchmarks.
//!
//! ```text
//! type octile
//! height 2
//! width 3
//! map
//! ..@
//! T..
//! ```

use crate::parse::grid::{GridBuilder, Layout, ReadContext, TextGrid};
use crate::parse::preview::LinePreview;
use crate::parse::{Delimiter, Error, ErrorKind, LineReader, Location, Role};

const TERRAIN: [(&[u8], Role); 2] = [(b".GS", Role::Open), (b"@OTW", Role::Wall)];

pub(crate) fn is_header(line: &LinePreview) -> bool {
    get_value(line, "type") == Some("octile")
}

fn get_value<'a>(line: &'a LinePreview, key: &str) -> Option<&'a str> {
    Some(line.text.trim().strip_prefix(key)?.trim())
}

/// Reads the map whose header is at the front of `previews`, and that ends the input.
pub(crate) fn read(
    previews: &[LinePreview],
    lines: &mut LineReader<'_>,
    context: &ReadContext<'_>,
) -> Result<TextGrid, Error> {
    let find_line = |key: &'static str| {
        let line = previews.iter().find(|line| get_value(line, key).is_some());
        line.ok_or_else(|| ErrorKind::InvalidMapHeader { key }.at(previews[0].location()))
    };
    let parse_side = |key: &'static str| {
        let line = find_line(key)?;
        let side = get_value(line, key)
            .and_then(|value| value.parse().ok())
            .filter(|&side: &usize| side > 0);
        side.ok_or_else(|| ErrorKind::InvalidMapHeader { key }.at(line.location()))
    };
    let (height, width, height_location) =
        (parse_side("height")?, parse_side("width")?, find_line("height")?.location());
    context.options.check_size(height, width).map_err(|kind| kind.at(height_location.clone()))?;
    lines.skip_to(find_line("map")?.number + 1)?;

    let mut context = ReadContext { table: context.table.clone(), ..*context };
    context.table.assume_roles(&TERRAIN);
    let mut builder =
        GridBuilder::new(Layout::new(Delimiter::None, context.options), Some(width), &context);
    let mut row_count = 0;
    while let Some(line) = lines.next_line()? {
        if line.is_blank() || line.is_fence() {
            continue;
        } else if row_count == height {
            return Err(ErrorKind::TooManyMapRows { height }.at(Location::from_line(line)));
        } else if !builder.try_push_row(line)? {
            builder.push_row(line)?;
        }
        row_count += 1;
        lines.reset_skipped_line_count();
    }
    if row_count < height {
        return Err(ErrorKind::TooFewMapRows { height, row_count }.at(height_location));
    }
    builder.finish()
}
