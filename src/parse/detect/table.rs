//! The column names and row numbers of a table, as pandas, R and spreadsheets save one.

use crate::parse::grid::SymbolTable;
use crate::parse::position::split_fields;
use crate::parse::preview::{LineKind, LinePreview};

/// The index of the line that may name the columns: the first that is as wide as a row could be,
/// if its fields count up, or are words after an empty corner.
pub(super) fn find_column_names(previews: &[LinePreview]) -> Option<usize> {
    let is_wide = |line: &LinePreview| line.field_count + usize::from(has_empty_corner(line)) > 2;
    let is_prose =
        |line: &LinePreview| line.kind == LineKind::Text && !line.text.starts_with([',', ';']);
    let can_begin_table =
        |line: &LinePreview| line.kind == LineKind::Mixed || is_wide(line) && !is_prose(line);
    let index =
        previews.iter().position(can_begin_table).filter(|&index| is_wide(&previews[index]))?;
    let (line, rows) = (&previews[index], &previews[index + 1..]);
    // A truncated preview may end in the middle of a name.
    let name_count = line.field_count - usize::from(!line.is_complete());
    let names: Vec<&str> = split_fields(&line.text).take(name_count).collect();
    let are_words = names.iter().all(|name| name.starts_with(char::is_alphabetic));
    let is_header = match has_empty_corner(line) {
        true if are_words => has_row_numbers(&rows.iter().take(2).collect::<Vec<_>>()),
        // `0 1 2` is a row if its 2 is the start for a 3.
        false if names == ["0", "1", "2"] => !rows.iter().any(|row| row.has_symbol('3')),
        _ => counts_up(&names),
    };
    is_header.then_some(index)
}

/// Returns true if `header` leaves its first field empty, above the row numbers.
pub(super) fn has_empty_corner(header: &LinePreview) -> bool {
    header.text.starts_with([',', ';', ' ', '\t']) || header.text.starts_with("\"\"")
}

pub(super) fn get_first_fields<'a>(rows: &[&'a LinePreview]) -> Vec<&'a str> {
    rows.iter().map(|row| split_fields(&row.text).next().unwrap_or_default()).collect()
}

/// Returns true if each of `rows` begins with its own number.
pub(super) fn has_row_numbers(rows: &[&LinePreview]) -> bool {
    let fields = get_first_fields(rows);
    fields.iter().all(|field| field.parse::<usize>().is_ok()) && counts_up(&fields)
}

/// Returns true if the options name one of `labels`, which makes them cells. They may well name 0
/// or 1 for the sake of the rows.
pub(super) fn has_specified_label<'a>(
    labels: impl IntoIterator<Item = &'a str>,
    table: &SymbolTable,
) -> bool {
    labels
        .into_iter()
        .any(|label| !["0", "1"].contains(&label) && table.get_role_by_name(label).is_some())
}

/// Returns true if `fields` count up from 0 or 1, like `0,1,2`, `V1,V2` or `A,B,C`.
fn counts_up(fields: &[&str]) -> bool {
    let parse_ordinal = |field: &str| match field.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter % 32)),
        _ => field.trim_start_matches(char::is_alphabetic).parse().ok(),
    };
    (0..2).any(|first| {
        fields.iter().zip(first..).all(|(field, ordinal)| parse_ordinal(field) == Some(ordinal))
    })
}
