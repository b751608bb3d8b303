//! Detects words that reject an answer, so that a path the response disowns is never graded.

use super::markup;
use crate::check::keywords::{has_word, is_any_of, split_words};

const REJECTIONS: &[&str] = &[
    "wrong",
    "incorrect",
    "invalid",
    "illegal",
    "mistake",
    "mistaken",
    "rejected",
    "reject",
    "retract",
    "retracted",
    "disregard",
    "discard",
    "ignore",
    "scratch",
    "fails",
    "failed",
    "oops",
    "wait",
    "hits",
    "crosses",
];
/// These reject a path, but support the answer `no path`.
const IMPOSSIBILITIES: &[&str] = &["impossible", "infeasible", "unreachable", "unsolvable"];
/// `t` is the end of `isn't` or `don't`.
const NEGATIONS: &[&str] = &["no", "not", "never", "cannot", "t"];
/// These reject an answer if they are negated, as in `not a valid path`.
const APPROVALS: &[&str] = &["correct", "right", "answer", "work", "works", "sure", "certain"];
/// The same, but negated they support the answer `no path`.
const PATH_APPROVALS: &[&str] = &["valid", "legal", "path", "solution", "route", "reach"];
/// These may come between a negation and an approval.
const NEGATION_FILLERS: &[&str] =
    &["a", "the", "my", "be", "such", "final", "really", "actually", "quite"];
/// After one of these or a negation, a rejection in the same clause is about something else, as in
/// `any other route fails` or `no step crosses a wall`.
const QUALIFIERS: &[&str] = &[
    "other",
    "others",
    "alternative",
    "alternatives",
    "without",
    "avoid",
    "avoids",
    "avoiding",
    "if",
    "whether",
    "any",
    "none",
];

/// Returns true if the text `before` an answer introduces it as wrong, partial or hypothetical.
/// `claims_path` is false for the answer `no path`.
pub(super) fn rejects_next_answer(before: &str, claims_path: bool) -> bool {
    let before = strip_opening_fence(before).trim_end_matches(markup::is_markup);
    let sentence = split_sentences(before)
        .rfind(|sentence| sentence.contains(char::is_alphabetic))
        .unwrap_or_default();
    if before.ends_with('?') {
        return true;
    } else if before.ends_with(['.', '!']) {
        return has_word(sentence, &["following", "below"]) && is_rejection(sentence, claims_path);
    }
    let clause = sentence
        .rsplit([',', ';'])
        .find(|clause| clause.contains(char::is_alphabetic))
        .unwrap_or_default();
    let is_partial = clause.trim_end_matches(':').rsplit(' ').next().is_some_and(|word| {
        is_any_of(word, &["or", "then", "and", "by", "position", "example", "otherwise"])
    });
    let is_conditional = has_word(sentence, &["assuming"])
        || split_words(sentence).next().is_some_and(|word| is_any_of(word, &["if"]));
    // "The path that does not cross a wall is" negates something else.
    let is_prohibition = claims_path
        && has_word(clause, &["not", "never", "t", "avoid"])
        && !has_word(clause, &["wall", "walls", "obstacle", "obstacles"]);
    is_partial || is_conditional || is_prohibition || is_rejection(clause, claims_path)
}

/// Returns true if any sentence `after` an answer rejects it.
pub(super) fn rejects_previous_answer(after: &str, claims_path: bool) -> bool {
    let is_questioned = after.trim_start_matches(markup::is_markup).starts_with('?');
    // As in `No, that is too long`, but not `No step crosses a wall`.
    let first_clause =
        after.split([',', '.', '!', '\n']).find(|clause| clause.contains(char::is_alphabetic));
    let mut words = split_words(first_clause.unwrap_or_default());
    let is_retracted =
        words.next().is_some_and(|word| is_any_of(word, &["no", "nope"])) && words.next().is_none();
    is_questioned
        || is_retracted && claims_path
        || split_sentences(after).any(|sentence| is_rejection(sentence, claims_path))
}

fn is_rejection(sentence: &str, claims_path: bool) -> bool {
    sentence.split([',', ';']).any(|clause| is_rejecting_clause(clause, claims_path))
}

fn is_rejecting_clause(clause: &str, claims_path: bool) -> bool {
    // `is_negated` applies to the next word that is no filler, and `is_qualified` to all that follow.
    let (mut is_negated, mut is_qualified) = (false, false);
    for word in split_words(clause) {
        if is_negated && is_any_of(word, NEGATION_FILLERS) {
            continue;
        }
        let is_in = |general: &[&str], for_paths: &[&str]| {
            is_any_of(word, general) || claims_path && is_any_of(word, for_paths)
        };
        let rejects = if is_negated {
            is_in(APPROVALS, PATH_APPROVALS)
        } else {
            !is_qualified && is_in(REJECTIONS, IMPOSSIBILITIES)
        };
        if rejects {
            return true;
        }
        is_negated = is_any_of(word, NEGATIONS);
        is_qualified |= is_negated || is_any_of(word, QUALIFIERS);
    }
    false
}

/// Removes a last line that opens a code block, which separates a tag from its introduction.
fn strip_opening_fence(text: &str) -> &str {
    let (head, last_line) = text.trim_end().rsplit_once('\n').unwrap_or(("", text));
    if last_line.trim_start().starts_with("```") { head } else { text }
}

fn split_sentences(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(['.', '!', '?', '\n'])
}
