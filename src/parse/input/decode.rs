//! Bytes to characters, and characters to text that is safe to print.

use std::borrow::Cow;

/// Returns `text` with its control characters replaced, so that it cannot inject escape sequences.
pub fn escape_control_characters(text: &str) -> String {
    text.chars().map(to_visible).collect()
}

pub(super) fn to_visible(character: char) -> char {
    match character {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or('?'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}

/// Decodes `bytes` without zero-width characters. Invalid UTF-8 becomes U+FFFD.
pub(super) fn decode_characters(bytes: &[u8]) -> impl Iterator<Item = char> {
    let characters = bytes.utf8_chunks().flat_map(|chunk| {
        chunk
            .valid()
            .chars()
            .chain((!chunk.invalid().is_empty()).then_some(char::REPLACEMENT_CHARACTER))
    });
    characters.filter(|character| {
        !matches!(character, '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
    })
}

/// Decodes `bytes`, and turns what word processors and input methods make of ASCII back into it.
pub(crate) fn normalize_text(bytes: &[u8]) -> Cow<'_, str> {
    // These pairs of bytes begin every character that changes, and some others.
    let may_change = |&[first, second]: &[u8; 2]| {
        matches!(first, 0xc2 | 0xc3 | 0xe1 | 0xe3 | 0xef) | (first == 0xe2) & (second < 0x89)
    };
    if (bytes.is_ascii() || !bytes.array_windows().fold(false, |any, pair| any | may_change(pair)))
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.into();
    }
    let to_ascii = |character: char| match character {
        '−' | '–' => '-',
        '×' => 'x',
        '“' | '”' | '‘' | '’' => '"',
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ if !character.is_ascii() && character.is_whitespace() => ' ',
        _ => character,
    };
    decode_characters(bytes).map(to_ascii).collect()
}
