//! Animates a search in the terminal.
//!
//! Each frame is plain lines that overwrite the previous frame. No terminal mode is changed, so
//! there is none to restore. But Ctrl-C discards pending output, which may leave a color set.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use maze_bfs::bfs::Visits;
use maze_bfs::print::picture::{self, Scene, Shading};
use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use super::ResultWriter;

const ANIMATION_DURATION: Duration = Duration::from_secs(3);
const FRAME_INTERVAL: Duration = Duration::from_millis(40);
const DEFAULT_TERMINAL_HEIGHT: usize = 24;
/// The lines below the animation, for the result and the prompt.
const RESERVED_LINE_COUNT: usize = 3;
/// Cancels an incomplete escape sequence, and resets the colors.
const RESET_SEQUENCE: &[u8] = b"\x18\x1b[0m\n";

/// While this is true, SIGINT has its default effect.
static USES_DEFAULT_SIGINT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let uses_default = Arc::new(AtomicBool::new(true));
    let _ = flag::register_conditional_default(SIGINT, uses_default.clone());
    uses_default
});

/// Shows `visits` in order, and then the complete `scene`.
pub(super) fn animate_search(
    out: &mut ResultWriter<'_>,
    scene: &Scene<'_>,
    visits: &Visits,
    max_width: usize,
    uses_color: bool,
) -> io::Result<()> {
    // The cursor cannot return to lines that have scrolled off. So the picture shrinks to fit the
    // terminal, and if it is still too tall, only its top is animated.
    let terminal_height = terminal_size::terminal_size()
        .map_or(DEFAULT_TERMINAL_HEIGHT, |(_, height)| usize::from(height.0));
    let max_line_count = terminal_height.saturating_sub(RESERVED_LINE_COUNT).max(1);
    let fits = |&width: &usize| picture::count_terminal_lines(scene, width) <= max_line_count;
    let width = (1..=max_width).rev().find(fits).unwrap_or(max_width);

    let uses_default_sigint = &*USES_DEFAULT_SIGINT;
    let is_interrupted = Arc::new(AtomicBool::new(false));
    flag::register(SIGINT, is_interrupted.clone())?;
    uses_default_sigint.store(false, Relaxed);

    // Progress follows the clock, so a maze that renders slowly gets fewer frames, not more time.
    let start_time = Instant::now();
    let (mut frame, mut cursor_up_sequence) = (Vec::new(), String::new());
    while let progress @ ..1.0 = start_time.elapsed().div_duration_f64(ANIMATION_DURATION) {
        let shading = Shading::Exploring(visits, (progress * visits.count() as f64) as usize + 1);
        frame.clear();
        picture::terminal(
            &mut frame,
            &Scene { route: None, shading, ..*scene },
            width,
            uses_color,
        )?;
        let lines: Vec<&[u8]> =
            frame.split_inclusive(|&byte| byte == b'\n').take(max_line_count).collect();
        out.write_all(&[cursor_up_sequence.as_bytes(), &lines.concat()].concat())?;
        out.flush()?;
        cursor_up_sequence = format!("\r\x1b[{}A", lines.len());
        thread::sleep(FRAME_INTERVAL);
        if is_interrupted.load(Relaxed) {
            out.write_all(RESET_SEQUENCE)?;
            out.flush()?;
            low_level::emulate_default_handler(SIGINT)?;
        }
    }
    uses_default_sigint.store(true, Relaxed);
    out.write_all(cursor_up_sequence.as_bytes())?;
    picture::terminal(out, scene, width, uses_color)
}
