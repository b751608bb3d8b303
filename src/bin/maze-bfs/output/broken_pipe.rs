//! A closed output pipe ends the run silently: with the true exit status if no item is left to
//! begin, and with 141 otherwise.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use crate::exit_status::ExitStatus;
use crate::progress;

/// How long the run may continue. Its workers may be blocked on input that never arrives.
const EXIT_TIMEOUT: Duration = Duration::from_millis(250);

static HAS_OCCURRED: AtomicBool = AtomicBool::new(false);

/// Returns true once a write has found the output pipe closed.
#[inline]
pub(crate) fn has_occurred() -> bool {
    HAS_OCCURRED.load(Relaxed)
}

pub(crate) fn is_cause_of(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Starts the [`EXIT_TIMEOUT`] if `error` is the first broken pipe.
pub(super) fn record_write_error(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe && !HAS_OCCURRED.swap(true, Relaxed) {
        let _ = thread::Builder::new().spawn(|| {
            thread::sleep(EXIT_TIMEOUT);
            exit_process()
        });
    }
}

#[cold]
pub(super) fn exit_process() -> ! {
    progress::finish();
    std::process::exit(ExitStatus::BrokenPipe as i32)
}
