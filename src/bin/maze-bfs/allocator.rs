//! Makes running out of memory exit with status 2 instead of aborting.
//!
//! On Unix a failed allocation still returns null. A caller of `try_reserve` then reports an error
//! for its maze, and the batch continues. Any other caller aborts, and the `SIGABRT` handler exits.
//! Windows cannot intercept an abort, so there the allocator itself exits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::exit_status::ExitStatus;

#[global_allocator]
static ALLOCATOR: CheckedAllocator = CheckedAllocator;

static HAS_ALLOCATION_FAILED: AtomicBool = AtomicBool::new(false);

/// The system allocator, with a null check on each result.
struct CheckedAllocator;

// SAFETY: each method passes its arguments to `System` and returns its result unchanged, and
// `check_allocation` neither allocates nor unwinds.
unsafe impl GlobalAlloc for CheckedAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        check_allocation(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        check_allocation(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        check_allocation(unsafe { System.realloc(pointer, layout, new_size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[inline]
fn check_allocation(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        HAS_ALLOCATION_FAILED.store(true, Relaxed);
        if !cfg!(unix) {
            exit_out_of_memory();
        }
    }
    pointer
}

/// Installs the `SIGABRT` handler. An abort that follows no failed allocation stays an abort.
pub(crate) fn install_abort_handler() {
    let on_abort = || {
        // Starting a thread maps memory without the allocator, and aborts with ENOMEM in `errno`.
        let has_mapping_failed = io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory;
        if HAS_ALLOCATION_FAILED.load(Relaxed) || has_mapping_failed {
            exit_out_of_memory();
        }
    };
    if cfg!(unix) {
        // SAFETY: `on_abort` reads an atomic and `errno`, then calls `write` and `_exit`. The lock
        // of stderr is reentrant, and no thread allocates or aborts during a write to it.
        let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, on_abort) };
    }
}

/// Exits without allocating or running destructors. A file of `-o` is left unchanged.
#[cold]
fn exit_out_of_memory() -> ! {
    let _ = io::stderr().write_all(b"error: out of memory\n");
    signal_hook::low_level::exit(ExitStatus::Error as i32)
}

#[cfg(all(test, unix))]
mod tests {
    use std::hint::black_box;
    use std::process::{Command, Output};

    const IMPOSSIBLE_SIZE: usize = isize::MAX as usize / 2;

    /// Runs the test `test_name` again in a child process, where it calls `body`.
    fn run_in_child_process(test_name: &str, body: fn()) -> Output {
        if std::env::var_os("IS_CHILD_PROCESS").is_some() {
            super::install_abort_handler();
            body();
            std::process::exit(0);
        }
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(test_name).env("IS_CHILD_PROCESS", "1").output().unwrap()
    }

    #[test]
    fn try_reserve_returns_an_error() {
        let output = run_in_child_process("try_reserve_returns_an_error", || {
            assert!(black_box(&mut vec![0_u8]).try_reserve(black_box(IMPOSSIBLE_SIZE)).is_err());
        });
        assert_eq!(output.status.code(), Some(0));
    }

    #[test]
    fn a_failed_infallible_allocation_exits_2() {
        let output = run_in_child_process("a_failed_infallible_allocation_exits_2", || {
            black_box(vec![0_u8; black_box(IMPOSSIBLE_SIZE)]);
        });
        assert_eq!(output.status.code(), Some(2));
        assert!(output.stderr.ends_with(b"error: out of memory\n"));
    }

    #[test]
    fn another_abort_is_still_a_signal() {
        let output =
            run_in_child_process("another_abort_is_still_a_signal", || std::process::abort());
        assert_eq!(output.status.code(), None);
    }
}
