//! A progress bar on stderr. It appears only on a terminal, after [`INITIAL_DELAY`].

use std::io::{self, IsTerminal, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::terminal;

const INITIAL_DELAY: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

static IS_ENABLED: LazyLock<bool> =
    LazyLock::new(|| io::stderr().is_terminal() && !terminal::is_dumb());
static BYTE_COUNT: AtomicU64 = AtomicU64::new(0);
static ITEM_COUNT: AtomicU64 = AtomicU64::new(0);
static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// A reader whose bytes count as progress.
pub(crate) struct CountingReader<R>(pub(crate) R);

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.0.read(buffer)?;
        BYTE_COUNT.fetch_add(byte_count as u64, Relaxed);
        Ok(byte_count)
    }
}

pub(crate) fn add_finished_items(item_count: u64) {
    ITEM_COUNT.fetch_add(item_count, Relaxed);
}

/// Shows the bytes read, as a percentage if `get_total_size` returns a size.
pub(crate) fn track_bytes(get_total_size: impl FnOnce() -> Option<u64>) {
    if *IS_ENABLED {
        spawn_draw_thread(&BYTE_COUNT, get_total_size());
    }
}

/// Shows the finished items as a percentage of `total_count`.
pub(crate) fn track_items(total_count: u64) {
    if *IS_ENABLED {
        spawn_draw_thread(&ITEM_COUNT, (total_count > 1).then_some(total_count));
    }
}

fn spawn_draw_thread(position: &'static AtomicU64, total: Option<u64>) {
    let draw = move || {
        thread::sleep(INITIAL_DELAY);
        let template = match total {
            Some(_) => "{spinner} [{bar:20}] {percent:>3}% {msg}",
            None => "{spinner} {msg}",
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = BAR.get_or_init(|| {
            ProgressBar::with_draw_target(total, ProgressDrawTarget::stderr()).with_style(style)
        });
        while !bar.is_finished() {
            bar.set_position(position.load(Relaxed));
            bar.set_message(format_counts());
            bar.tick();
            thread::sleep(REDRAW_INTERVAL);
        }
    };
    // If the thread cannot be spawned, the command runs without a bar.
    let _ = thread::Builder::new().spawn(draw);
}

fn format_counts() -> String {
    match (ITEM_COUNT.load(Relaxed), BYTE_COUNT.load(Relaxed) / 1_000_000) {
        (0, 0) => "working".into(),
        (0, megabyte_count) => format!("{megabyte_count} MB read"),
        (item_count, _) => format!("{item_count} done"),
    }
}

/// Hides the bar while `write` runs.
pub(crate) fn suspend(write: impl FnOnce()) {
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Erases the bar, or prevents it from appearing.
pub(crate) fn finish() {
    if *IS_ENABLED {
        BAR.get_or_init(ProgressBar::hidden).finish_and_clear();
    }
}
