//! Errors and notes on stderr.

use std::io::{self, Write};
use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;
use maze_bfs::parse::escape_control_characters;

use crate::input::InputError;
use crate::{progress, terminal};

static USES_COLOR: LazyLock<bool> = LazyLock::new(terminal::stderr_uses_color);

/// Formats `error` with its causes and, if it has a location, the offending text underlined.
pub(crate) fn format_error(error: &anyhow::Error) -> String {
    let location = error.downcast_ref::<InputError>().and_then(|error| error.cause.location());
    let snippet = location.map(|location| {
        Snippet::source(&location.excerpt)
            .line_start(location.line)
            .annotation(AnnotationKind::Primary.span(location.span.clone()))
    });
    let title = Level::ERROR.primary_title(escape_control_characters(&format!("{error:#}")));
    let renderer = if *USES_COLOR { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[title.elements(snippet)])
}

pub(crate) fn format_note(text: &str) -> String {
    let style = if *USES_COLOR { Style::new().bold() } else { Style::new() };
    format!("{style}note{style:#}: {}", escape_control_characters(text))
}

pub(crate) fn print_note(text: impl AsRef<str>) {
    print_to_stderr(&format_note(text.as_ref()));
}

/// Prints `message` and a newline. A write error is ignored, since it cannot be reported.
pub(crate) fn print_to_stderr(message: &str) {
    let line = format!("{message}\n");
    progress::suspend(|| {
        let _ = if *USES_COLOR {
            // This enables escape sequences on a Windows console.
            anstream::stderr().write_all(line.as_bytes())
        } else {
            io::stderr().write_all(line.as_bytes())
        };
    });
}
