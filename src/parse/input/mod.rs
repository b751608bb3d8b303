//! Bytes to lines. This is the only code that decodes text.
//!
//! Text is UTF-8, or UTF-16 with a byte order mark. An invalid byte decodes to U+FFFD, which is
//! harmless in a title and an error in a row.

mod decode;
mod file;
mod line;
mod line_reader;
mod location;

pub use decode::escape_control_characters;
pub(crate) use decode::normalize_text;
pub(super) use file::FileReader;
pub use line::{Line, OwnedLine};
pub(super) use line_reader::MAX_LINE_LENGTH;
pub use line_reader::{LineReader, MAX_RECORD_LENGTH};
pub use location::Location;
