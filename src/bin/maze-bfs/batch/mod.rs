//! Runs a stream of jobs on all cores, and writes their results in input order.
//!
//! A worker takes only jobs that have already arrived, so each is answered without waiting for the
//! next, and another program can use a pipe for requests and responses.

pub(crate) mod mazes;

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread;

use anyhow::Result;

use crate::exit_status::ExitStatus;
use crate::output::batch_status::BatchStatus;
use crate::output::ordered_writer::OrderedWriter;
use crate::output::{Output, ResultWriter};
use crate::progress;

/// The estimated work that a worker takes at once: about a millisecond.
pub(crate) const CHUNK_SIZE: usize = 1 << 16;

pub(crate) trait JobSource: Iterator + Send {
    /// Returns true if there is another job and `next` would not block.
    fn is_ready(&self) -> bool;

    /// Returns the work in `job`, in the units of [`CHUNK_SIZE`].
    fn estimate_work(&self, _job: &Self::Item) -> usize {
        CHUNK_SIZE
    }
}

impl<Job: Send> JobSource for std::vec::IntoIter<Job> {
    fn is_ready(&self) -> bool {
        self.len() > 0
    }
}

/// Calls `run_job` on each job, which must call [`ResultWriter::finish_item`] for each of its items.
pub(crate) fn run_batch<Jobs: JobSource>(
    jobs: Jobs,
    output: Output,
    run_job: impl Fn(Jobs::Item, &mut ResultWriter<'_>) + Sync,
) -> Result<ExitStatus> {
    run_batch_with_state(jobs, output, || (), |(), job, out| run_job(job, out))
}

/// Like [`run_batch`], with a state that `create_state` returns once for each worker.
pub(crate) fn run_batch_with_state<Jobs: JobSource, State>(
    jobs: Jobs,
    output: Output,
    create_state: impl Fn() -> State + Sync,
    run_job: impl Fn(&mut State, Jobs::Item, &mut ResultWriter<'_>) + Sync,
) -> Result<ExitStatus> {
    let verbosity = output.verbosity();
    let writer = OrderedWriter::new(output);
    let queue = Mutex::new(JobQueue { jobs: Some(jobs), next_sequence_number: 0 });
    let status = Mutex::new(BatchStatus::default());

    let take_chunk = || if writer.has_stopped() { None } else { lock(&queue).take_chunk() };
    let run_worker = |on_more_jobs: &dyn Fn()| {
        let mut state = create_state();
        while let Some(chunk) = take_chunk() {
            if chunk.expects_more_jobs {
                on_more_jobs();
            }
            let mut out = ResultWriter::new(writer.begin_chunk(chunk.sequence_number), verbosity);
            for job in chunk.jobs {
                if out.begin_item() {
                    run_job(&mut state, job, &mut out);
                }
            }
            let chunk_status = out.submit();
            lock(&status).merge(chunk_status);
        }
    };
    // A single job spawns no thread. If spawning fails, the main thread runs all jobs.
    thread::scope(|scope| {
        let spawn_once = Once::new();
        run_worker(&|| {
            spawn_once.call_once(|| {
                for _ in 1..thread::available_parallelism().map_or(1, usize::from) {
                    let _ = thread::Builder::new().spawn_scoped(scope, || run_worker(&|| ()));
                }
            });
        });
    });

    progress::finish();
    let output = writer.into_output()?;
    let status = *lock(&status);
    if status.is_output_complete() {
        output.commit()?;
    }
    Ok(status.exit_status)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct JobQueue<Jobs> {
    /// `None` after the last job, so that a terminal is not read again after end of file.
    jobs: Option<Jobs>,
    next_sequence_number: usize,
}

struct JobChunk<Job> {
    sequence_number: usize,
    jobs: Vec<Job>,
    expects_more_jobs: bool,
}

impl<Jobs: JobSource> JobQueue<Jobs> {
    /// Blocks for one job, then adds the jobs that are ready, up to [`CHUNK_SIZE`].
    fn take_chunk(&mut self) -> Option<JobChunk<Jobs::Item>> {
        let mut jobs = Vec::new();
        let mut work = 0;
        while let Some(source) = &mut self.jobs
            && (jobs.is_empty() || work < CHUNK_SIZE && source.is_ready())
        {
            match source.next() {
                Some(job) => {
                    work += source.estimate_work(&job);
                    jobs.push(job);
                }
                None => self.jobs = None,
            }
        }
        if jobs.is_empty() {
            return None;
        }
        let sequence_number = self.next_sequence_number;
        let expects_more_jobs =
            self.jobs.as_ref().is_some_and(|source| sequence_number > 0 || source.is_ready());
        self.next_sequence_number += 1;
        Some(JobChunk { sequence_number, jobs, expects_more_jobs })
    }
}
