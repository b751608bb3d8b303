//! Finds an answer after a label such as `Final answer:` or `The shortest path is`.

use super::markup::{self, is_blank};
use super::{Candidate, blocks, may_contain_steps};
use crate::check::answer::{Answer, Decimal, Syntax};
use crate::check::keywords::{has_word, is_any_of, split_list_item, split_words};

/// A label has one of these words, and no others but [`LABEL_MODIFIERS`].
const LABEL_NOUNS: &[&str] = &[
    "answer",
    "path",
    "solution",
    "route",
    "moves",
    "directions",
    "result",
    "output",
    "steps",
    "length",
    "cost",
];
const LABEL_MODIFIERS: &[&str] = &[
    "the",
    "my",
    "final",
    "correct",
    "shortest",
    "optimal",
    "complete",
    "full",
    "minimum",
    "total",
    "resulting",
    "so",
    "thus",
    "therefore",
    "hence",
    "here",
    "s",
    "is",
    "are",
    "as",
    "follows",
    "of",
    "number",
    "sequence",
    "from",
    "to",
    "start",
    "origin",
    "goal",
    "target",
    "exit",
];

/// A label is a sentence of at most this many bytes.
const MAX_LABEL_LENGTH: usize = 200;

/// Only this many labels from the end are tried, which keeps the time linear.
const MAX_LABEL_COUNT: usize = 16;

/// Returns the last labelled answer in `text` that parses.
pub(super) fn find_last_labelled_answer(text: &str, syntax: Syntax) -> Option<Candidate<'_>> {
    let labels = text.lines().rev().filter_map(find_label);
    let mut trailing_number: Option<(Candidate<'_>, &str)> = None;
    for label in labels.take(MAX_LABEL_COUNT) {
        let (before, rest) = text.split_at(text.substr_range(label)?.end);
        match parse_leading_answer(rest, syntax) {
            // A number in the middle of a response may be an intermediate result.
            Some((Answer::Number(_), after))
                if !is_blank(after) && !has_word(label, &["answer"]) => {}
            Some((answer @ Answer::Number(_), after))
                if !has_word(label, &["answer"]) && trailing_number.is_none() =>
            {
                trailing_number =
                    Some((Candidate { answer, before, after, is_unmarked: false }, label));
            }
            // In `Path: RRD` and then `Length: 3`, the number is a total of that path.
            Some((Answer::Path(mut path), after))
                if let Some((
                    Candidate { answer: Answer::Number(total), before: head, .. },
                    total_label,
                )) = trailing_number
                    && is_blank(
                        &head[(text.len() - after.len()).min(head.len())..]
                            .replace(total_label, ""),
                    ) =>
            {
                let is_step_count = has_word(total_label, &["steps", "moves"]);
                *if is_step_count {
                    &mut path.declared_step_count
                } else {
                    &mut path.declared_cost
                } = Some(total);
                return Some(Candidate {
                    answer: Answer::Path(path),
                    before,
                    after: "",
                    is_unmarked: false,
                });
            }
            _ if trailing_number.is_some() => break,
            Some((mut answer, after)) => {
                declare_step_count(&mut answer, label);
                return Some(Candidate { answer, before, after, is_unmarked: false });
            }
            // An earlier path does not replace a final answer that fails to parse.
            None if has_word(label, &["answer", "final"]) => return None,
            None => {}
        }
    }
    trailing_number.map(|(candidate, _)| candidate)
}

/// Returns the last label in `line`, through its colon or its `is`.
fn find_label(line: &str) -> Option<&str> {
    let colon_ends = line.rmatch_indices(':').map(|(index, _)| index + 1);
    let verb_end = line.rfind(" is ").map(|index| index + " is ".len());
    colon_ends.take(2).chain(verb_end).find_map(|end| {
        let head = &line[line.ceil_char_boundary(end.saturating_sub(MAX_LABEL_LENGTH))..end];
        let sentence_start = [". ", "! ", "? ", ", and "]
            .iter()
            .filter_map(|boundary| Some(head.rfind(boundary)? + boundary.len()))
            .max();
        let label = &head[sentence_start.unwrap_or(0)..];
        let is_complete = sentence_start.is_some() || head.len() == end;
        let is_label = split_words(label)
            .rev()
            .all(|word| is_any_of(word, LABEL_NOUNS) || is_any_of(word, LABEL_MODIFIERS))
            && has_word(label, LABEL_NOUNS);
        (is_complete && is_label).then_some(label)
    })
}

/// Parses the code block, paragraph or line that begins `text`, and returns the text after it too.
/// If that text continues the path, all of it must parse.
fn parse_leading_answer(text: &str, syntax: Syntax) -> Option<(Answer<'_>, &str)> {
    let parse = |content| {
        Answer::parse(markup::trim_end(content), syntax).filter(|answer| !answer.is_empty())
    };
    if let Some(block) = blocks::find_initial_code_block(text) {
        return Some((parse(block.content)?, block.after));
    }
    let text = text.trim_start_matches(markup::is_markup);
    let mut lines = text.split_inclusive('\n');
    let first_line = lines.next()?;
    let paragraph_length = first_line.len()
        + lines.take_while(|line| !line.trim().is_empty()).map(str::len).sum::<usize>();
    let (paragraph, after) = text.split_at(paragraph_length);
    let (answer, after) = match parse(paragraph) {
        Some(answer) => (answer, after),
        None => (parse(first_line)?, &text[first_line.len()..]),
    };
    if continues_path(after, syntax) { Some((parse(text)?, "")) } else { Some((answer, after)) }
}

/// Returns true if the text `after` a list begins with a further step, as in `Then go down.`
fn continues_path(after: &str, syntax: Syntax) -> bool {
    let line = after.trim_start_matches(markup::is_markup).lines().next().unwrap_or_default();
    let is_step = |word: &str| {
        is_any_of(word, &["then", "next", "finally", "now", "move", "go", "continue", "step"])
    };
    (split_list_item(line).is_some()
        || line.starts_with("- ") && Answer::parse(line, syntax).is_some()
        || split_words(line).next().is_some_and(is_step))
        && may_contain_steps(line)
}

/// Takes the 5 in a `label` such as `Answer (5 moves):` as the declared step count of `answer`.
pub(super) fn declare_step_count(answer: &mut Answer<'_>, label: &str) {
    if let Answer::Path(path) = answer
        && let Some(unit_start) = label.find(" step").or_else(|| label.find(" move"))
        && let Some(digits) = label[..unit_start].rsplit(|c: char| !c.is_ascii_digit()).next()
    {
        path.declared_step_count = path.declared_step_count.or(Decimal::parse(digits));
    }
}
