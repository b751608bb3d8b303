//! Runs jobs of a few milliseconds on all cores.

use std::sync::OnceLock;
use std::thread;

/// Runs `work` on this thread and on scoped threads: one per core, and at most `max_thread_count`.
pub(crate) fn run_on_threads(max_thread_count: usize, work: impl Fn() + Sync) {
    let thread_count = if max_thread_count > 1 {
        thread::available_parallelism().map_or(1, usize::from).min(max_thread_count)
    } else {
        1
    };
    thread::scope(|scope| {
        for _ in 1..thread_count {
            let (migrate, work) = (prepare_migration(), &work);
            // If the thread cannot be spawned, the others do its work.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                migrate();
                work();
            });
            thread::yield_now();
        }
        work();
    });
}

/// Returns a function that moves its calling thread off the current CPU. Linux may otherwise queue
/// a new thread behind its busy parent until the next timer tick, which makes reading a 4001x4001
/// grid a third slower.
#[cfg(all(target_os = "linux", feature = "cli"))]
fn prepare_migration() -> impl FnOnce() {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};
    let parent_cpu = sched_getcpu();
    move || {
        if let Ok(allowed) = sched_getaffinity(None) {
            let mut others = allowed;
            others.unset(parent_cpu);
            let _ =
                sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(all(target_os = "linux", feature = "cli")))]
fn prepare_migration() -> impl FnOnce() {
    || ()
}

/// Calls `work` on each index below `count`, on all cores.
pub(crate) fn for_each_index(count: usize, work: impl Fn(usize) + Sync) {
    let next = std::sync::atomic::AtomicUsize::new(0);
    let next_index = || {
        Some(next.fetch_add(1, std::sync::atomic::Ordering::Relaxed)).filter(|&index| index < count)
    };
    run_on_threads(count, || std::iter::from_fn(next_index).for_each(&work));
}

/// Returns `work(index)` for each index below `count`, in order. It runs on all cores.
pub(crate) fn map_indices<T: Send + Sync>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    for_each_index(count, |index| _ = results[index].set(work(index)));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
