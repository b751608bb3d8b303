//! Endpoints that a line of text declares, as in `start: 0,0` or `from (0, 0) to (3, 4)`.

use super::{EndpointKind, Position};

const START_LABELS: [&str; 10] =
    ["start", "source", "src", "entry", "entrance", "from", "begin", "origin", "initial", "init"];
const GOAL_LABELS: [&str; 10] =
    ["goal", "end", "exit", "target", "finish", "destination", "dest", "dst", "to", "final"];
/// The maximum number of bytes between a label and its position. ` position is ` fits.
const MAX_LABEL_DISTANCE: usize = 18;

/// What one line says about the endpoints.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Labels {
    pub(super) starts: Vec<Position>,
    pub(super) goals: Vec<Position>,
    /// Whether the line has a label whose value is no position, or a position without a label.
    pub(super) has_unexplained: bool,
}

impl Labels {
    pub(super) fn position_count(&self) -> usize {
        self.starts.len() + self.goals.len()
    }
}

/// The last label before the text that is being parsed.
#[derive(Clone, Copy)]
struct Label {
    kind: EndpointKind,
    /// The offset after it, or after its last position.
    end: usize,
    /// Whether a number after it that is no position is unexplained.
    needs_position: bool,
}

/// Returns the endpoint that `word` names in any case, also as a plural or with `ing`.
pub(super) fn classify_label(word: &str) -> Option<EndpointKind> {
    let matches = |label: &&str| {
        word.split_at_checked(label.len()).is_some_and(|(stem, suffix)| {
            let suffixes = ["", "s", "ing", "ning", "pos", "point", "position", "cell", "node"];
            stem.eq_ignore_ascii_case(label) && contains_word(&suffixes, suffix)
        })
    };
    if START_LABELS.iter().any(matches) {
        Some(EndpointKind::Start)
    } else {
        GOAL_LABELS.iter().any(matches).then_some(EndpointKind::Goal)
    }
}

/// Returns true if `words` has `word` in any case.
pub(super) fn contains_word(words: &[&str], word: &str) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// Returns the first word of `text`, which ends before a non-letter or a camel-case hump.
fn get_first_word(text: &str) -> &str {
    let mut follows_lowercase = false;
    let end = text.find(|character: char| {
        let is_hump = follows_lowercase && character.is_uppercase();
        follows_lowercase = character.is_lowercase();
        is_hump || !character.is_alphabetic()
    });
    &text[..end.unwrap_or(text.len())]
}

/// Splits a key such as `start_pos` or `isWall` into its words.
pub(super) fn split_words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = &text[text.find(char::is_alphabetic)?..];
        let word;
        (word, text) = text.split_at(get_first_word(text).len());
        Some(word)
    })
}

/// Finds the labeled positions in one line of `text`. A label applies to each position that follows
/// closely, so `goal: (2,2) or (0,1)` declares two goals.
pub(super) fn parse_labels(text: &str) -> Labels {
    let text = text.replace('{', "(").replace('}', ")");
    let mut labels = Labels::default();
    let mut label: Option<Label> = None;
    let mut offset = 0;
    while let Some(character) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let near_label = label.filter(|label| offset - label.end <= MAX_LABEL_DISTANCE);
        if character.is_alphabetic() {
            let word = get_first_word(rest);
            offset += word.len();
            if let Some(kind) = classify_label(word) {
                let is_preposition = contains_word(&["from", "to"], word);
                label = Some(Label { kind, end: offset, needs_position: !is_preposition });
            }
        } else if let Some((position, length)) = parse_position(rest, near_label.is_some()) {
            offset += length;
            match near_label.map(|label| label.kind) {
                Some(EndpointKind::Start) => labels.starts.push(position),
                Some(EndpointKind::Goal) => labels.goals.push(position),
                None => labels.has_unexplained |= !is_grouped_number(&rest[..length]),
            }
            label = near_label.map(|label| Label { end: offset, needs_position: false, ..label });
        } else if character.is_ascii_digit() {
            labels.has_unexplained |= near_label.is_some_and(|label| label.needs_position);
            label = None;
            offset += rest.bytes().take_while(u8::is_ascii_digit).count();
        } else {
            offset += character.len_utf8();
        }
    }
    labels
}

/// Returns true for a number with a thousands separator, such as `1,000`.
fn is_grouped_number(text: &str) -> bool {
    text.split_once(',').is_some_and(|(_, group)| {
        group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Parses the position that `text` begins with, and returns its length too. If it `is_labeled` and
/// ends the line, a space may separate its numbers.
fn parse_position(text: &str, is_labeled: bool) -> Option<(Position, usize)> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "([".contains(first)) {
        return None;
    }
    if let Some((position, rest)) = Position::parse_prefix(text) {
        return Some((position, text.len() - rest.len()));
    }
    let spaced = (is_labeled && text.len() < 64).then(|| format!("({text})").parse().ok())??;
    Some((spaced, text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_to_tuple(text: &str) -> (Vec<[isize; 2]>, Vec<[isize; 2]>, bool) {
        let Labels { starts, goals, has_unexplained } = parse_labels(text);
        let to_arrays =
            |positions: Vec<Position>| positions.iter().map(|position| position.0).collect();
        (to_arrays(starts), to_arrays(goals), has_unexplained)
    }

    #[test]
    fn a_label_applies_to_the_positions_after_it() {
        assert_eq!(parse_to_tuple("Starting position is {1, 2}"), (vec![[1, 2]], vec![], false));
        assert_eq!(parse_to_tuple("END_POS 3 4"), (vec![], vec![[3, 4]], false));
        assert_eq!(
            parse_to_tuple("from 0,1 to (2,3) or (4,5)"),
            (vec![[0, 1]], vec![[2, 3], [4, 5]], false)
        );
    }

    #[test]
    fn titles_declare_nothing() {
        for title in ["Level 2", "Find the exit", "weekend 10x10", "Go to level 2", "1,000 cells"] {
            assert_eq!(parse_labels(title), Labels::default(), "{title}");
        }
    }

    #[test]
    fn a_label_with_other_numbers_or_a_position_without_a_label_is_unexplained() {
        for text in ["start: x=1 y=2", "startRow = 3", "player (1, 2)"] {
            assert_eq!(parse_to_tuple(text), (vec![], vec![], true), "{text}");
        }
    }
}
