//! Recognizes line art, and measures the lattice of its posts from its first lines.

use std::ops::Range;

use crate::maze::gcd;
use crate::parse::formats::rooms::line_art::{Lattice, PostLines};
use crate::parse::formats::rooms::strokes::{decode_strokes, is_box_glyph};
use crate::parse::formats::rooms::{RoomError, SymbolCodes, underscores};
use crate::parse::preview::LinePreview;
use crate::parse::{Error, ErrorKind, LineReader, Location, Options, normalize_text};

/// How much of a box drawing is sampled.
const SAMPLE_LINE_COUNT: usize = 64;
const SAMPLE_WIDTH: usize = 1024;

/// Returns true if `options` make any of `symbols` a wall or floor, so that it is a cell.
pub(super) fn has_legend_for(options: &Options, symbols: &str) -> bool {
    let mut legend = options.walls.iter().chain(&options.opens);
    legend.any(|symbol| symbol.len() == 1 && symbols.contains(symbol.as_str()))
}

/// A line of box glyphs, or a line of posts and walls whose vertical strokes are on a lattice. A
/// line of rooms above such a line matches too, so that a missing top wall is an error.
pub(super) fn matches_line_art(previews: &[LinePreview], options: &Options) -> bool {
    if has_legend_for(options, "+o-|") {
        return false;
    }
    let first_line = previews[0].text.trim();
    if !first_line.is_ascii() {
        // A rule of one repeated glyph underlines a title.
        let is_rule = first_line.chars().all(|glyph| first_line.starts_with(glyph));
        return is_mostly(first_line, is_box_glyph) && !is_rule;
    }
    let is_room_line = first_line.starts_with('|') && first_line.ends_with('|');
    let post_line = previews.get(usize::from(is_room_line));
    post_line.is_some_and(|preview| is_post_line(preview.text.trim())) && has_lattice(previews)
}

fn is_mostly(text: &str, predicate: impl Fn(char) -> bool) -> bool {
    2 * text.chars().filter(|&character| predicate(character)).count() > text.chars().count()
}

fn is_post_line(text: &str) -> bool {
    let Some(post @ ('+' | 'o')) = text.chars().next() else { return false };
    text.contains('-')
        && is_mostly(text, |character| [post, '-', ' '].contains(&character))
        && !text.contains(['#', '%', '*', ','])
}

/// Returns true if, for some spacing, at most one line in eight has a `+` or `|` between two posts.
/// Those lines are then errors. With more of them, each character of the drawing is a cell.
fn has_lattice(previews: &[LinePreview]) -> bool {
    let indent = previews[0].text.len() - previews[0].text.trim_start().len();
    let get_line_spacing = |preview: &LinePreview| {
        let characters = preview.text.chars().skip(indent).enumerate();
        let columns = characters.filter(|&(_, character)| matches!(character, '+' | '|'));
        columns.map(|(column, _)| column).fold(0, gcd)
    };
    let line_spacings: Vec<usize> = previews.iter().map(get_line_spacing).collect();
    let max_misfit_count = previews.len().div_ceil(8);
    let fits = |spacing: usize| {
        let misfits = line_spacings.iter().filter(|other| !other.is_multiple_of(spacing));
        spacing > 1 && misfits.count() <= max_misfit_count
    };
    line_spacings.iter().copied().chain([2]).any(fits)
}

/// Measures the lattice of the line art that begins on the next line.
pub(super) fn measure_line_art(lines: &mut LineReader<'_>) -> Result<Lattice, Error> {
    let line = lines.next_line()?.ok_or(ErrorKind::Empty)?;
    let (location, is_box_drawing) =
        (Location::from_line(line), normalize_text(line.text).contains(is_box_glyph));
    let mut strokes = Vec::new();
    decode_strokes(line, true, &mut SymbolCodes::default(), &mut strokes)?;
    let top_wall = strokes.trim_ascii();
    let (indent, width) = (strokes.len() - top_wall.len(), top_wall.len().saturating_sub(1));
    let (spacing, post_lines) = if is_box_drawing {
        measure_box_drawing(lines, top_wall, indent)?
    } else {
        (measure_top_wall(top_wall).unwrap_or(0), PostLines::Visible)
    };
    if spacing < 2 || width < spacing {
        return Err(RoomError::NoTopWall.at(location));
    }
    Ok(Lattice { indent, spacing, col_count: width / spacing, post_lines })
}

/// Returns the smallest distance between two posts of an ASCII `top_wall`, which shows every post.
fn measure_top_wall(top_wall: &[u8]) -> Option<usize> {
    let [post @ (b'+' | b'o'), interior @ .., last] = top_wall else { return None };
    let spans = interior.split(|stroke| stroke == post);
    spans.map(|span| span.len() + 1).min().filter(|_| last == post)
}

/// Measures the spacing from `top_wall` and the lines below it, since any post may be blank.
fn measure_box_drawing(
    lines: &mut LineReader<'_>,
    top_wall: &[u8],
    indent: usize,
) -> Result<(usize, PostLines), Error> {
    let (mut codes, mut strokes) = (SymbolCodes::default(), Vec::new());
    let mut sample = vec![top_wall.iter().copied().take(SAMPLE_WIDTH).collect::<Vec<u8>>()];
    while sample.len() < SAMPLE_LINE_COUNT
        && let Some(line) = lines.next_line()?.filter(|line| !line.text.is_ascii())
    {
        decode_strokes(line, false, &mut codes, &mut strokes)?;
        sample.push(strokes.iter().copied().skip(indent).take(SAMPLE_WIDTH).collect());
    }

    let width = top_wall.len().saturating_sub(1);
    let columns = sample.iter().flat_map(|strokes| strokes.iter().enumerate());
    let post_columns = columns.filter(|(_, stroke)| b"|+'".contains(stroke));
    let max_spacing = post_columns.map(|(column, _)| column).fold(width, gcd);
    let fits = |spacing: &usize| {
        let is_whole_wall = |span: &[u8]| {
            let span = &span[..spacing - 1];
            !span.contains(&b'-') || span.iter().all(|&stroke| stroke == b'-')
        };
        let mut spans = sample[1..]
            .iter()
            .flat_map(|strokes| strokes.get(1..).unwrap_or_default().chunks_exact(*spacing));
        max_spacing.is_multiple_of(*spacing) && spans.all(is_whole_wall)
    };
    // A maze with few walls fits several lattices. 4 is the usual spacing; otherwise the widest wins,
    // except that an even width with no inner post is not one wide room.
    let has_wide_rooms = max_spacing < width || width % 2 == 1;
    let wide_spacings = (3..=max_spacing.min(SAMPLE_WIDTH)).rev().filter(|_| has_wide_rooms);
    let spacing = [4].into_iter().chain(wide_spacings).find(fits).unwrap_or(2);

    let mut odd_lines = sample.iter().skip(1).step_by(2);
    let has_only_post_lines =
        odd_lines.any(|strokes| strokes.iter().any(|stroke| b"-+'".contains(stroke)));
    Ok((spacing, if has_only_post_lines { PostLines::All } else { PostLines::Alternate }))
}

/// Measures the columns of the underscore maze that begins on the next line. An opening may hide a
/// side wall in one row, but not in all of the first eight.
pub(super) fn measure_underscores(lines: &mut LineReader<'_>) -> Result<Range<usize>, Error> {
    let (mut first_column, mut last_column) = (usize::MAX, 0);
    for _ in 0..8 {
        let Some(line) = lines.next_line()? else { break };
        let text = normalize_text(line.text);
        if !underscores::is_room_row(&text) {
            break;
        }
        for (column, _) in text.chars().enumerate().filter(|&(_, character)| character == '|') {
            (first_column, last_column) = (first_column.min(column), last_column.max(column));
        }
    }
    match last_column.saturating_sub(first_column) / 2 {
        0 => Err(RoomError::NoBottomWall.at(None)),
        col_count => Ok(first_column..first_column + 2 * col_count + 1),
    }
}
