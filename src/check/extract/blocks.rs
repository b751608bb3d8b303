//! Finds the delimited parts of a response: tags, code blocks and reasoning.

use memchr::memmem;

use super::markup::{self, is_blank};
use crate::check::keywords::{mentions_move, strip_prefix_ignoring_case};

const FENCE: &str = "```";
const BOXED: &str = "\\boxed{";
const TAG_PAIRS: [[&str; 2]; 2] = [["<answer>", "</answer>"], ["<path_start>", "<path_end>"]];

/// Only this many blocks from the end are tried, which keeps the time linear.
const MAX_BLOCK_COUNT: usize = 16;

/// The content of a block, and the text outside its delimiters.
pub(super) struct Block<'t> {
    pub(super) before: &'t str,
    pub(super) content: &'t str,
    pub(super) after: &'t str,
}

/// Returns the text after the last `</think>`, or all of `response` if there is none.
pub(super) fn strip_reasoning(response: &str) -> &str {
    let end =
        memmem::rfind(response.as_bytes(), b"</think>").map_or(0, |index| index + "</think>".len());
    &response[end..]
}

/// Returns true if `response` ends inside its reasoning or a code block.
pub(super) fn has_unclosed_block(response: &str) -> bool {
    count_fences(response) % 2 == 1 || response.contains("<think>")
}

/// Returns true if `response` ends inside its reasoning, or inside a new answer in its `suffix`.
pub(super) fn ends_inside_answer(response: &str, suffix: &str) -> bool {
    let is_unclosed = |[open, close]: [&str; 2]| {
        let content = rfind_tag(suffix, open).map_or("", |index| &suffix[index + open.len()..]);
        let first_word = content.split_whitespace().next().unwrap_or_default();
        rfind_tag(content, close).is_none()
            && (first_word.starts_with(['(', '[']) || mentions_move(first_word))
    };
    response.contains("<think>") || TAG_PAIRS.into_iter().any(is_unclosed)
}

/// Returns the tags and `\boxed{}` expressions outside program code, the last one first.
pub(super) fn find_tagged_blocks(response: &str) -> impl Iterator<Item = Block<'_>> {
    let starts = memchr::memrchr2_iter(b'<', b'\\', response.as_bytes());
    let blocks = starts.filter_map(|index| {
        parse_tag_pair(response, index).or_else(|| parse_boxed(response, index))
    });
    blocks.take(MAX_BLOCK_COUNT).filter(|block| !is_in_program(block))
}

/// Parses the block whose closing tag is at `index`. The opening tag may have been in the prompt.
fn parse_tag_pair(response: &str, index: usize) -> Option<Block<'_>> {
    let (head, tail) = response.split_at(index);
    TAG_PAIRS.into_iter().find_map(|[open, close]| {
        let after = strip_prefix_ignoring_case(tail, close)?;
        let (before, content) = rfind_tag(head, open)
            .map_or(("", head), |start| (&head[..start], &head[start + open.len()..]));
        // Markdown may escape the `<` of a tag.
        Some(Block { before, content: content.trim_end_matches('\\'), after })
    })
}

/// Parses the `\boxed{}` that begins at `index`. One without its closing brace runs to the end.
fn parse_boxed(response: &str, index: usize) -> Option<Block<'_>> {
    let (before, tail) = response.split_at(index);
    let inside = tail.strip_prefix(BOXED)?;
    let mut depth = 1;
    let end = inside.bytes().position(|byte| {
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        depth == 0
    });
    // With its opening brace left in, truncated content does not parse.
    let (content, after) =
        end.map_or((&tail[BOXED.len() - 1..], ""), |end| (&inside[..end], &inside[end + 1..]));
    Some(Block { before, content, after })
}

fn rfind_tag(text: &str, tag: &str) -> Option<usize> {
    memchr::memrchr_iter(b'<', text.as_bytes())
        .find(|&index| strip_prefix_ignoring_case(&text[index..], tag).is_some())
}

/// Returns true if `block` is on a line of source code, or in a code block that has some.
fn is_in_program(block: &Block<'_>) -> bool {
    if count_fences(block.before).is_multiple_of(2) {
        let mut lines = block.before.rsplit('\n');
        let (line_start, previous_line) =
            (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let is_string_literal = line_start.ends_with(['"', '\'']) && is_source_code(line_start);
        let is_indented_statement =
            line_start.starts_with([' ', '\t']) && is_source_code(previous_line);
        return is_string_literal || is_indented_statement;
    }
    let head = block.before.rsplit(FENCE).next().unwrap_or_default();
    let tail = block.after.split(FENCE).next().unwrap_or_default();
    head.lines().chain(tail.lines()).any(is_source_code)
}

fn is_source_code(line: &str) -> bool {
    [" = ", "==", "print(", "printf(", "println", "log(", "return ", "def ", "else:"]
        .iter()
        .any(|syntax| line.contains(syntax))
}

/// Returns the code block that ends `response`.
pub(super) fn find_final_code_block(response: &str) -> Option<Block<'_>> {
    let (before, content) = markup::trim_end(response).strip_suffix(FENCE)?.rsplit_once(FENCE)?;
    Some(Block { before, content: strip_language(content), after: "" })
}

/// Returns the code block that begins `text`.
pub(super) fn find_initial_code_block(text: &str) -> Option<Block<'_>> {
    let (content, after) =
        text.trim_start_matches(markup::is_markup).strip_prefix(FENCE)?.split_once(FENCE)?;
    Some(Block { before: "", content: strip_language(content), after })
}

/// Removes a first line such as `text` from the content of a code block.
fn strip_language(content: &str) -> &str {
    match content.split_once('\n') {
        Some((language, code))
            if language.trim().bytes().all(|byte| byte.is_ascii_lowercase()) && !is_blank(code) =>
        {
            code
        }
        _ => content,
    }
}

fn count_fences(text: &str) -> usize {
    memmem::find_iter(text.as_bytes(), FENCE).count()
}
