//! Work on every core: an ordered map, and threads that process a batch repeatedly.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

/// The number of results that a thread can queue before it blocks.
const RESULT_QUEUE_CAPACITY: usize = 16;

pub fn count_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Maps `jobs` in parallel and passes the results to `consume` in order, stopping at its first error.
///
/// Each thread calls `create_worker` once. Jobs are assigned round-robin, so each worker receives its jobs in
/// their original order.
pub fn parallel_map_ordered<Job, Output: Send, Worker: FnMut(Job) -> Output, Error>(
    jobs: impl ExactSizeIterator<Item = Job> + Clone + Send,
    create_worker: impl Fn() -> Worker + Sync,
    consume: impl FnMut(Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let thread_count = count_cores().min(jobs.len());
    let create_worker = &create_worker;
    thread::scope(|scope| {
        let spawn_thread = |thread_index| {
            let (sender, receiver) = sync_channel(RESULT_QUEUE_CAPACITY);
            let jobs = jobs.clone().skip(thread_index).step_by(thread_count);
            scope.spawn(move || jobs.map(create_worker()).try_for_each(|output| sender.send(output).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..thread_count).map(spawn_thread).collect();
        receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()).try_for_each(consume)
    })
}

/// Threads that each borrow one item of a batch at a time. They end when this is dropped.
pub struct Workers<Item> {
    channels: Vec<(SyncSender<Item>, Receiver<Item>)>,
}

impl<Item: Send> Workers<Item> {
    /// Starts `thread_count` threads that call `process` on each item that they receive.
    pub fn spawn<'scope>(
        scope: &'scope thread::Scope<'scope, '_>,
        thread_count: usize,
        process: fn(&mut Item),
    ) -> Self
    where
        Item: 'scope,
    {
        let spawn_thread = |_| {
            let ((input_sender, inputs), (output_sender, outputs)) = (sync_channel(1), sync_channel(1));
            scope.spawn(move || {
                for mut item in inputs {
                    process(&mut item);
                    _ = output_sender.send(item);
                }
            });
            (input_sender, outputs)
        };
        Self { channels: (0..thread_count).map(spawn_thread).collect() }
    }

    /// Gives the last of `items` to the workers, one each, and calls `process` on the others. The order is kept.
    pub fn process_items(&self, items: &mut Vec<Item>, process: fn(&mut Item)) {
        for (item, (sender, _)) in items.drain(items.len() - self.channels.len()..).zip(&self.channels) {
            sender.send(item).expect("a worker thread panicked");
        }
        items.iter_mut().for_each(process);
        items.extend(
            self.channels.iter().map(|(_, outputs)| outputs.recv().expect("a worker thread panicked")),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_ordered_and_an_error_stops_the_workers() {
        for (job_count, expected_result, expected_count) in
            [(0, Ok(()), 0), (1, Ok(()), 1), (77, Ok(()), 77), (u32::MAX, Err(200), 100)]
        {
            let mut outputs = Vec::new();
            let consume = |output| {
                if output >= 200 {
                    return Err(output);
                }
                outputs.push(output);
                Ok(())
            };
            assert_eq!(parallel_map_ordered(0..job_count, || |job| job * 2, consume), expected_result);
            assert!(outputs.into_iter().eq((0..expected_count).map(|job| job * 2)));
        }
    }
}
