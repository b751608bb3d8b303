//! Finds the final answer in a response, such as a language model's.
//!
//! The first of these that applies is the answer:
//!
//! 1. The whole response.
//! 2. The last tagged block that parses.
//! 3. A code block or a labelled answer that ends the response.
//! 4. The last line, unless it may be a fragment.
//! 5. The last labelled answer, unless the response is truncated.
//!
//! Words that reject that answer, before or after it, make the response unreadable.

mod blocks;
mod labels;
mod markup;
mod rejection;

use super::answer::{Answer, Syntax};
use super::keywords::{self, has_word, mentions_move};
use super::verdict::UnreadableReason;
use blocks::Block;
use markup::{get_last_line, is_blank};

/// Blocks may nest this deep, as in a tag around a code block.
const MAX_DEPTH: usize = 3;

/// A labelled answer at most this many lines above an untagged one must agree with it.
const NEARBY_LINE_COUNT: usize = 4;

pub(super) struct FinalAnswer<'t> {
    pub(super) answer: Answer<'t>,
    /// Other answers that the response gives. They must be the same path.
    pub(super) alternatives: Vec<Answer<'t>>,
    /// True if nothing but its position marks it as the answer: it is a last line below prose.
    pub(super) is_unmarked: bool,
}

/// An answer, and the parts of the response around it.
struct Candidate<'t> {
    answer: Answer<'t>,
    before: &'t str,
    after: &'t str,
    is_unmarked: bool,
}

type Extraction<'t> = Result<FinalAnswer<'t>, UnreadableReason>;

pub(super) fn extract_final_answer(response: &str, syntax: Syntax) -> Extraction<'_> {
    Extractor { syntax, depth: 0 }.extract(response)
}

#[derive(Clone, Copy)]
struct Extractor {
    syntax: Syntax,
    depth: usize,
}

impl Extractor {
    fn extract(self, response: &str) -> Extraction<'_> {
        // The grammar would take the language of a code block, such as `r`, for a move.
        if let Some(answer) =
            Answer::parse(response, self.syntax).filter(|_| !response.contains("```"))
        {
            let is_explicit = matches!(response.trim(), "[]" | "\"\"")
                || self.depth == 0 && response.trim().is_empty();
            return if answer.is_empty() && !is_explicit {
                Err(UnreadableReason::Empty)
            } else {
                Ok(FinalAnswer { answer, alternatives: Vec::new(), is_unmarked: false })
            };
        }
        let response = blocks::strip_reasoning(response);
        if let Some(extraction) = self.extract_tagged(response) {
            return extraction;
        }
        let (candidate, mut alternatives) = self.find_untagged(response)?;
        let is_declared_final =
            get_last_line(candidate.before).to_ascii_lowercase().contains("final");
        let nearby_line_count = if is_declared_final { 1 } else { NEARBY_LINE_COUNT };
        let nearby_lines = candidate.before.split('\n').rev().skip(1).take(nearby_line_count);
        alternatives.extend(nearby_lines.filter_map(|line| self.parse_labelled_path(line)));
        accept_unless_rejected(candidate, alternatives)
    }

    /// Returns `None` if no tagged block holds or attempts an answer.
    fn extract_tagged(self, response: &str) -> Option<Extraction<'_>> {
        let mut blocks = blocks::find_tagged_blocks(response);
        blocks.find_map(|block| match self.extract_from_block(&block) {
            // Prose may mention the tags, as in "between <answer> and </answer>".
            Err(_)
                if !may_contain_steps(block.content) && !is_blank(block.after)
                    || block.content.trim() == "and" =>
            {
                None
            }
            Err(reason) => Some(Err(reason)),
            Ok(_)
                if !is_blank(block.after) && blocks::ends_inside_answer(response, block.after) =>
            {
                Some(Err(UnreadableReason::Truncated))
            }
            Ok(FinalAnswer { answer, mut alternatives, .. }) => {
                // Other prose may paraphrase the path loosely, but a second answer must agree.
                let answer_lines = block
                    .after
                    .lines()
                    .filter(|line| has_word(line, &["answer", "final", "correct"]));
                alternatives.extend(answer_lines.filter_map(|line| self.parse_labelled_path(line)));
                let candidate = Candidate {
                    answer,
                    before: block.before,
                    after: block.after,
                    is_unmarked: false,
                };
                Some(accept_unless_rejected(candidate, alternatives))
            }
        })
    }

    fn extract_from_block<'t>(self, block: &Block<'t>) -> Extraction<'t> {
        if self.depth == MAX_DEPTH {
            return Err(UnreadableReason::NoAnswer);
        }
        Self { depth: self.depth + 1, ..self }.extract(block.content)
    }

    /// Applies rules 3 to 5, and returns any alternatives too.
    fn find_untagged(
        self,
        response: &str,
    ) -> Result<(Candidate<'_>, Vec<Answer<'_>>), UnreadableReason> {
        if blocks::has_unclosed_block(response) {
            return Err(UnreadableReason::Truncated);
        }
        if let Some(block) = blocks::find_final_code_block(response) {
            let FinalAnswer { answer, alternatives, .. } = self.extract_from_block(&block)?;
            return Ok((
                Candidate { answer, before: block.before, after: "", is_unmarked: false },
                alternatives,
            ));
        }
        let labelled = match labels::find_last_labelled_answer(response, self.syntax) {
            Some(candidate) if is_blank(candidate.after) => return Ok((candidate, Vec::new())),
            labelled => labelled,
        };
        match (self.parse_last_line(response), labelled) {
            (Some(last_line), _) if !self.may_be_fragment(&last_line, response) => {
                Ok((last_line, Vec::new()))
            }
            // The last line may repeat the labelled answer just above it.
            (Some(last_line), Some(labelled)) if labelled.after.trim().lines().count() == 1 => {
                Ok((labelled, vec![last_line.answer]))
            }
            (Some(_), _) => Err(UnreadableReason::Fragment),
            (None, Some(labelled)) if ends_with_full_sentence(response) => {
                Ok((labelled, Vec::new()))
            }
            (None, Some(_)) => Err(UnreadableReason::Truncated),
            (None, None) if has_unclosed_bracket(response) => Err(UnreadableReason::Truncated),
            (None, None) => Err(UnreadableReason::NoAnswer),
        }
    }

    /// Parses the last line or, in a response of one line, what follows a name such as `maze.txt:`.
    fn parse_last_line(self, response: &str) -> Option<Candidate<'_>> {
        let line = get_last_line(response);
        let is_only_line = is_blank(&response[..response.substr_range(line)?.start]);
        let after_name = || {
            let (name, text) = line.rsplit_once(':').filter(|_| is_only_line)?;
            let is_answer = |part: &str| {
                keywords::is_no_path_phrase(part)
                    || part.contains(',') && self.parse_nonempty(part).is_some()
            };
            (!mentions_move(name) && !name.split(':').any(is_answer)).then_some(text)
        };
        std::iter::once(Some(line)).chain(std::iter::once_with(after_name)).flatten().find_map(
            |text| {
                let before = &response[..response.substr_range(text)?.start];
                let mut answer = self.parse_nonempty(text)?;
                if get_last_line(before).ends_with(':') {
                    labels::declare_step_count(&mut answer, get_last_line(before));
                }
                Some(Candidate { answer, before, after: "", is_unmarked: !is_only_line })
            },
        )
    }

    /// Returns true if an unlabelled last line may be only a part of a path.
    fn may_be_fragment(self, last_line: &Candidate<'_>, response: &str) -> bool {
        let (line, previous_line) = (get_last_line(response), get_last_line(last_line.before));
        if previous_line.is_empty() {
            return false;
        }
        let is_list_item = line.starts_with(['-', '•']) && line != "-1"
            || keywords::split_list_item(line).is_some();
        let is_paragraph =
            last_line.before.split('\n').nth_back(1).is_some_and(|line| line.trim().is_empty());
        let continues_moves =
            !is_paragraph && !previous_line.ends_with(':') && mentions_move(previous_line);
        let continues_list = self.parse_nonempty(get_last_step(previous_line)).is_some();
        is_list_item || continues_moves || continues_list
    }

    fn parse_nonempty(self, text: &str) -> Option<Answer<'_>> {
        Answer::parse(text, self.syntax).filter(|answer| !answer.is_empty())
    }

    /// Parses a line such as `Answer: RRD`. A labeled number does not conflict with a path.
    fn parse_labelled_path(self, line: &str) -> Option<Answer<'_>> {
        let answer = labels::find_last_labelled_answer(line, self.syntax)?.answer;
        (!matches!(answer, Answer::Number(_))).then_some(answer)
    }
}

fn accept_unless_rejected<'t>(
    candidate: Candidate<'t>,
    alternatives: Vec<Answer<'t>>,
) -> Extraction<'t> {
    let claims_path = candidate.answer != Answer::NoPath;
    if rejection::rejects_next_answer(candidate.before, claims_path)
        || rejection::rejects_previous_answer(candidate.after, claims_path)
    {
        return Err(UnreadableReason::Hedged);
    }
    Ok(FinalAnswer { answer: candidate.answer, alternatives, is_unmarked: candidate.is_unmarked })
}

fn may_contain_steps(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) || mentions_move(text)
}

/// Returns the last word of `line`, or the bracketed cell that ends it.
fn get_last_step(line: &str) -> &str {
    let line = line.trim_end_matches([',', ';', '-', '>', '→', ' ', '`']);
    let start = if line.ends_with([')', ']']) {
        line.rfind(['(', '['])
    } else {
        line.rfind([' ', ':']).map(|index| index + 1)
    };
    line[start.unwrap_or(0)..].trim_start_matches(markup::is_markup)
}

/// A model that reaches its token limit usually stops inside a sentence or after a list number.
fn ends_with_full_sentence(response: &str) -> bool {
    let text = response
        .trim_end_matches(|c: char| markup::is_markup(c) || !c.is_ascii() || "\")`".contains(c));
    text.ends_with(['.', '!', '?']) && get_last_line(text).contains(char::is_alphabetic)
}

fn has_unclosed_bracket(text: &str) -> bool {
    let count_either =
        |first: u8, second: u8| memchr::memchr2_iter(first, second, text.as_bytes()).count();
    count_either(b'(', b'[') > count_either(b')', b']')
}
