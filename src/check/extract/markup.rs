//! Strips the Markdown and LaTeX around the text of a response.

pub(super) fn is_markup(character: char) -> bool {
    character.is_whitespace() || matches!(character, '*' | '_' | '#' | '$')
}

/// Removes markup, periods and a closing math delimiter from the end of `text`.
pub(super) fn trim_end(text: &str) -> &str {
    let text = text.trim_end_matches(|c| is_markup(c) || c == '.');
    text.strip_suffix("\\]")
        .or(text.strip_suffix("\\)"))
        .map_or(text, |text| text.trim_end_matches(is_markup))
}

/// Returns true if `text` has nothing but markup, periods and code fences.
pub(super) fn is_blank(text: &str) -> bool {
    trim_end(text.trim_matches(|c| is_markup(c) || c == '`')).is_empty()
}

/// Returns the last line of `text` that has more than markup, without its markup.
pub(super) fn get_last_line(text: &str) -> &str {
    let text = trim_end(text);
    text[text.rfind('\n').unwrap_or(0)..].trim_start_matches(is_markup)
}
