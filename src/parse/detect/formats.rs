//! Chooses the format of the next maze, and reads it with the lines around it.

use fearless_simd::Level;

use super::layout::{detect_layout, has_bracketed_cells};
use super::rooms::{ROOM_FORMATS, RoomFormat};
use super::sections::{GridRows, Section, read_grid_section};
use crate::parse::endpoints::Fallback;
use crate::parse::formats::{literal, moving_ai};
use crate::parse::grid::{GridBuilder, ReadContext};
use crate::parse::preview::{LineKind, LinePreview};
use crate::parse::{Delimiter, Error, ErrorKind, Format, Line, LineReader, Options, ParsedGrid};

/// The number of rows of a literal that its layout is detected from.
const LITERAL_SAMPLE_SIZE: usize = 8;

/// A format that its first line identifies. Any other text is a grid.
#[derive(Clone, Copy)]
enum Candidate {
    MovingAi,
    Rooms(RoomFormat),
    Literal,
}

/// What the reader of a format returns.
pub(super) enum Body {
    /// Cells whose symbols have no roles yet.
    Cells(Box<GridRows>),
    Rooms(Box<ParsedGrid>, Format),
}

impl Candidate {
    fn format(self) -> Format {
        match self {
            Self::MovingAi => Format::MovingAi,
            Self::Rooms(rooms) => rooms.format,
            Self::Literal => Format::Literal,
        }
    }

    fn matches(
        self,
        previews: &[LinePreview],
        lines: &mut LineReader<'_>,
        context: &ReadContext<'_>,
    ) -> bool {
        let (first, options) = (&previews[0], context.options);
        match self {
            Self::MovingAi => moving_ai::is_header(first),
            // Options that describe cells say that there are no rooms.
            Self::Rooms(_) if options.format.is_none() && options.find_cell_flag().is_some() => {
                false
            }
            Self::Rooms(rooms) => (rooms.matches_header)(previews, lines, context),
            Self::Literal => {
                literal::is_opening_line(first, &context.table) && !has_bracketed_cells(&first.text)
            }
        }
    }
}

/// Returns the format that begins in `previews`, and the index of its first line.
fn find_format(
    previews: &[LinePreview],
    lines: &mut LineReader<'_>,
    context: &ReadContext<'_>,
) -> Option<(Candidate, usize)> {
    let specified = context.options.format;
    // Micromouse mazes are also distributed as line art.
    let is_allowed = |format: Format| {
        specified.is_none_or(|specified| {
            specified == format || (specified, format) == (Format::Micromouse, Format::LineArt)
        })
    };
    let candidates = || {
        let all = [Candidate::MovingAi]
            .into_iter()
            .chain(ROOM_FORMATS.map(Candidate::Rooms))
            .chain([Candidate::Literal]);
        all.filter(|candidate| is_allowed(candidate.format()))
    };
    // Only titles and numbers may be above a format.
    let first_row = previews.iter().position(|line| line.kind == LineKind::Mixed);
    let found = (0..first_row.map_or(previews.len(), |row| row + 1)).find_map(|index| {
        Some((
            candidates().find(|candidate| candidate.matches(&previews[index..], lines, context))?,
            index,
        ))
    });
    let first_content = previews.iter().position(|line| !line.is_blank_or_text());
    found.or_else(|| candidates().rfind(|_| specified.is_some()).zip(first_content))
}

/// Returns true if `text` begins a format other than a grid.
pub(super) fn has_format_header(text: Line<'_>, options: &Options, level: Level) -> bool {
    let Ok(context) = ReadContext::new(options, level) else { return false };
    let mut lines = LineReader::from_text(text);
    let previews = LinePreview::read_ahead(&mut lines, &context);
    previews.is_ok_and(|previews| find_format(&previews, &mut lines, &context).is_some())
}

/// Reads the next maze. Unless it `detects_format`, that is a grid.
pub(super) fn read_section(
    lines: &mut LineReader<'_>,
    context: &ReadContext<'_>,
    detects_format: bool,
) -> Result<Section<Body>, Error> {
    let mut header = LinePreview::read_ahead(lines, context)?;
    let Some((candidate, index)) =
        detects_format.then(|| find_format(&header, lines, context)).flatten()
    else {
        let Section { line, body, header, footer, is_last } =
            read_grid_section(header, lines, context)?;
        return Ok(Section {
            line,
            body: body.map(|rows| Body::Cells(Box::new(rows))),
            header,
            footer,
            is_last,
        });
    };
    let previews = header.split_off(index);
    let line = previews[0].number;
    lines.skip_to(line)?;
    let mut footer = Vec::new();
    let body = match candidate {
        Candidate::Rooms(rooms) => {
            Body::Rooms(Box::new((rooms.read)(lines, context)?), rooms.format)
        }
        Candidate::Literal => Body::Cells(Box::new(read_literal(lines, context, &mut footer)?)),
        Candidate::MovingAi => {
            let rows = GridRows::new(
                moving_ai::read(&previews, lines, context)?,
                Format::MovingAi,
                [line; 2],
            );
            Body::Cells(Box::new(GridRows {
                fallback: Fallback::None("a Moving AI map has no markers"),
                ..rows
            }))
        }
    };

    let following = LinePreview::read_ahead(lines, context)?;
    let has_next = find_format(&following, lines, context).is_some();
    let is_last = match following.iter().find(|line| line.kind == LineKind::Mixed) {
        Some(row) if !has_next => return Err(ErrorKind::RowOutsideMaze.at(row.location())),
        // A stated format matches any line.
        row => row.is_none() && (!has_next || context.options.format.is_some()),
    };
    footer.extend(following.into_iter().filter(|_| is_last));
    Ok(Section { line, body: Ok(body), header, footer, is_last })
}

fn read_literal(
    lines: &mut LineReader<'_>,
    context: &ReadContext<'_>,
    footer: &mut Vec<LinePreview>,
) -> Result<GridRows, Error> {
    let (table, line, mut sample) = (&context.table, lines.line_number() + 1, Vec::new());
    let mut add_to_sample = |row: Line<'_>| {
        sample.push(LinePreview::new(row, table));
        Ok(())
    };
    lines.look_ahead(|lines| {
        literal::read_rows(lines, table, LITERAL_SAMPLE_SIZE, &mut add_to_sample)
    })?;
    let mut layout = detect_layout(&sample.iter().collect::<Vec<_>>(), context);
    layout.is_enclosed = true;

    let mut builder = GridBuilder::new(layout, None, context);
    let mut push_row =
        |row: Line<'_>| if builder.try_push_row(row)? { Ok(()) } else { builder.push_row(row) };
    let surroundings = literal::read_rows(lines, table, usize::MAX, &mut push_row)?;
    footer.extend(surroundings.footer.iter().map(|line| LinePreview::new(line.line(), table)));
    let mut rows = GridRows::new(builder.finish()?, Format::Literal, [line; 2]);
    let size = (rows.text_grid.symbols.row_count(), rows.text_grid.symbols.col_count());
    // C fills the missing cells with zeros, which moves the corners and the border.
    if surroundings.declared_size.is_some_and(|declared| declared != size)
        && !layout.has_blank_cells
        && layout.delimiter != Delimiter::None
    {
        rows.fallback =
            Fallback::None("no markers, and the array is smaller than its declared size");
    }
    Ok(rows)
}
