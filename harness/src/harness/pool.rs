//! Work done side by side, with its results taken in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, thread};

use rayon::ThreadPoolBuilder;
use snout_compiler::limits::STACK_BYTES;

use super::Harness;
use crate::error::{Error, Result};
use crate::run::Stay;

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
    /// It starts with the place of the item `next`.
    waiting: VecDeque<Option<R>>,
    next: usize,
    sink: S,
}

impl<R, S: FnMut(R) -> Result<()>> Queue<R, S> {
    fn push(&mut self, index: usize, result: R) -> Result<()> {
        let place = index - self.next;
        if place >= self.waiting.len() {
            self.waiting.resize_with(place + 1, || None);
        }
        self.waiting[place] = Some(result);
        while let Some(result) = self.waiting.front_mut().and_then(Option::take) {
            (self.sink)(result)?;
            self.waiting.pop_front();
            self.next += 1;
        }
        Ok(())
    }
}

impl Harness {
    /// Does `work` on each item, on worker threads, and gives `sink` the results in the items' order.
    ///
    /// Items are started in order too, so the results held at any time are only those that overtook
    /// a slow one. The worker that finishes an item feeds the sink: no thread is woken for it. One
    /// that finds no item left helps the cpu device with the others' large draws and dispatches.
    pub(crate) fn in_order<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
        sink: impl FnMut(R) -> Result<()> + Send,
    ) -> Result<()> {
        let jobs = self.jobs.or(thread::available_parallelism().ok());
        let queue = Mutex::new(Queue {
            waiting: VecDeque::new(),
            next: 0,
            sink,
        });
        share_out(items.len(), jobs.map_or(1, NonZeroUsize::get), &|index| {
            let result = work(&items[index])?;
            let mut queue = queue.lock().expect("the sink does not panic");
            queue.push(index, result)
        })
    }

    /// Does one piece of work on a worker thread, for the sake of its stack.
    pub(crate) fn on_worker<R: Send>(&self, work: impl Fn() -> Result<R> + Sync) -> Result<R> {
        let result = Mutex::new(None);
        share_out(1, 1, &|_| {
            *result.lock().expect("it is locked once") = Some(work()?);
            Ok(())
        })?;
        let result = result.into_inner().ok().flatten();
        Ok(result.expect("the work was done"))
    }
}

/// Calls `work` with each index below `count`, on so many threads. It is not generic, since each
/// copy of the pool's code is large.
fn share_out(
    count: usize,
    threads: usize,
    work: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads.min(most_workers()).max(1))
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))?;
    let next = AtomicUsize::new(0);
    // Unlike a task, a broadcast is never stolen, so no test starts in the midst of another.
    let ends = pool.broadcast(|_| {
        let indices = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let end = indices
            .take_while(|&index| index < count)
            .try_for_each(|index| {
                let _stay = Stay::begin();
                work(index)
            });
        // After an error, the others start nothing more.
        next.fetch_max(count, Ordering::Relaxed);
        end
    });
    ends.into_iter().collect()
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
