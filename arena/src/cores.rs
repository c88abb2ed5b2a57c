//! One budget of cores for all the roles in a process, so that they take turns, not time slices.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

/// Who goes first when several wait.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Priority {
    /// Something else is waiting for the result.
    Urgent,
    /// Work that fills whatever is left.
    Background,
}

/// The budget. Clones share it.
#[derive(Debug, Clone)]
pub struct Cores(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    total: usize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Debug)]
struct Queue {
    /// This can exceed the total after [`Cores::seize`].
    taken: usize,
    tickets: u64,
    waiting: BTreeSet<(Priority, u64)>,
}

/// Cores that go back to the budget when this is dropped.
#[derive(Debug)]
pub struct Permit {
    cores: Cores,
    count: usize,
}

impl Cores {
    /// A budget of `total` cores, and at least one.
    pub fn new(total: usize) -> Self {
        let total = total.max(1);
        let queue = Mutex::new(Queue { taken: 0, tickets: 0, waiting: BTreeSet::new() });
        Self(Arc::new(Shared { total, queue, changed: Condvar::new() }))
    }

    /// The size of the budget.
    pub fn total(&self) -> usize {
        self.0.total
    }

    /// Blocks until `count` cores, or all there are, are free. Equal priorities are served in turn.
    pub fn take(&self, count: usize, priority: Priority) -> Permit {
        let count = count.min(self.0.total);
        let mut queue = self.lock();
        queue.tickets += 1;
        let place = (priority, queue.tickets);
        queue.waiting.insert(place);
        while queue.taken + count > self.0.total || queue.waiting.first() != Some(&place) {
            self.0.changed.wait(&mut queue);
        }
        queue.waiting.remove(&place);
        queue.taken += count;
        self.0.changed.notify_all();
        Permit { cores: self.clone(), count }
    }

    /// One core at once, for a person who is waiting. If none is free, the next that comes back is
    /// not handed out again.
    pub fn seize(&self) -> Permit {
        self.lock().taken += 1;
        Permit { cores: self.clone(), count: 1 }
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.queue.lock()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.cores.lock().taken -= self.count;
        self.cores.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seized_core_comes_at_once_and_is_paid_back_by_the_next_that_is_freed() {
        let cores = Cores::new(1);
        let held = cores.take(1, Priority::Background);
        let seized = cores.seize();
        drop(held);
        std::thread::scope(|scope| {
            let next = scope.spawn(|| drop(cores.take(1, Priority::Background)));
            while cores.lock().waiting.is_empty() {
                assert!(!next.is_finished());
                std::thread::yield_now();
            }
            drop(seized);
        });
        assert_eq!(cores.lock().taken, 0);
    }

    #[test]
    fn urgent_work_overtakes_the_queue_and_the_rest_keep_their_order() {
        let cores = Cores::new(1);
        let served = Mutex::new(Vec::new());
        let held = cores.take(1, Priority::Background);
        std::thread::scope(|scope| {
            let arrivals = [Priority::Background, Priority::Background, Priority::Urgent];
            for (arrival, priority) in arrivals.into_iter().enumerate() {
                let cores = &cores;
                let served = &served;
                scope.spawn(move || {
                    let _permit = cores.take(1, priority);
                    served.lock().push(arrival);
                });
                while cores.lock().waiting.len() <= arrival {
                    std::thread::yield_now();
                }
            }
            drop(held);
        });
        assert_eq!(*served.lock(), [2, 0, 1]);
    }
}
