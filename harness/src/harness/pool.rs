//! Work done side by side, with its results taken in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};
use snout_compiler::limits::STACK_BYTES;

use super::Harness;
use crate::error::{Error, Result};

/// The address space that a worker should have, for its stack and for a test that meets a limit.
#[cfg(unix)]
const WORKER_BYTES: u64 = 1 << 30;

/// The workers that fit under `ulimit -v`. An allocation that fails would end the whole run.
fn most_workers() -> usize {
    #[cfg(unix)]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return (cap / WORKER_BYTES) as usize;
    }
    usize::MAX
}

/// The results that are done, but must wait for an earlier one.
struct Queue<R, S> {
    waiting: BTreeMap<usize, R>,
    next: usize,
    sink: S,
}

impl<R, S: FnMut(R) -> Result<()>> Queue<R, S> {
    fn push(&mut self, index: usize, result: R) -> Result<()> {
        self.waiting.insert(index, result);
        while let Some(result) = self.waiting.remove(&self.next) {
            (self.sink)(result)?;
            self.next += 1;
        }
        Ok(())
    }
}

impl Harness {
    /// Does `work` on each item, on worker threads, and gives `sink` the results in the items' order.
    ///
    /// Items are started in order too, so the results held at any time are only those that overtook
    /// a slow one. The worker that finishes an item feeds the sink: no thread is woken for it.
    pub(crate) fn in_order<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
        sink: impl FnMut(R) -> Result<()> + Send,
    ) -> Result<()> {
        let jobs = self
            .jobs
            .or(thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.min(items.len()).min(most_workers()).max(1))
            .stack_size(STACK_BYTES)
            .build()
            .map_err(|error| Error::new(format!("cannot start {jobs} threads: {error}")))?;
        let queue = Mutex::new(Queue {
            waiting: BTreeMap::new(),
            next: 0,
            sink,
        });
        pool.install(|| {
            items
                .iter()
                .enumerate()
                .par_bridge()
                .try_for_each(|(index, item)| {
                    let result = work(item)?;
                    queue
                        .lock()
                        .expect("the sink does not panic")
                        .push(index, result)
                })
        })
    }

    /// Does one piece of work on a worker thread, for the sake of its stack.
    pub(crate) fn on_worker<R: Send>(&self, work: impl Fn() -> Result<R> + Sync) -> Result<R> {
        let mut done = None;
        self.in_order(
            &[()],
            |()| work(),
            |result| {
                done = Some(result);
                Ok(())
            },
        )?;
        Ok(done.expect("the one item was done"))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_that_overtake_wait_for_their_turn() {
        let harness = Harness::new("").jobs(NonZeroUsize::new(2).unwrap());
        // The first item cannot finish before the last has started.
        let barrier = Barrier::new(2);
        let work = |&item: &usize| {
            if item == 0 || item == 9 {
                barrier.wait();
            }
            Ok(item)
        };
        let (items, mut seen): (Vec<usize>, _) = ((0..10).collect(), Vec::new());
        let sink = |item| {
            seen.push(item);
            Ok(())
        };
        harness.in_order(&items, work, sink).unwrap();
        assert_eq!(seen, items);
    }
}
