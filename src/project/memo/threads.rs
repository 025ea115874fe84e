//! Which values each thread is computing, so that a circle is reported and does not hang.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use super::keys::Node;

thread_local! {
    /// The values that this thread has begun, the innermost last.
    static BEGUN: RefCell<Vec<Node>> = const { RefCell::new(Vec::new()) };
}

/// While it lives, this thread reads on behalf of one value. It ends with a panic too.
pub struct Computing(());

impl Computing {
    pub fn begin(node: Node) -> Self {
        BEGUN.with_borrow_mut(|begun| begun.push(node));
        Self(())
    }

    pub fn innermost() -> Option<Node> {
        BEGUN.with_borrow(|begun| begun.last().copied())
    }
}

impl Drop for Computing {
    fn drop(&mut self) {
        BEGUN.with_borrow_mut(Vec::pop);
    }
}

/// The threads that wait for a value which another has begun.
#[derive(Default)]
pub struct Waiting(Mutex<Vec<Waiter>>);

struct Waiter {
    thread: ThreadId,
    begun: Vec<Node>,
    wants: Node,
}

impl Waiting {
    /// Notes that this thread waits for `node`, unless that would close a circle.
    pub fn try_start(&self, node: Node) -> bool {
        let begun = BEGUN.with_borrow(Vec::clone);
        let mut waiters = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let next = |wanted: &Node| {
            waiters.iter().find(|waiter| waiter.begun.contains(wanted)).map(|waiter| waiter.wants)
        };
        if std::iter::successors(Some(node), next).any(|wanted| begun.contains(&wanted)) {
            return false;
        }
        waiters.push(Waiter { thread: thread::current().id(), begun, wants: node });
        true
    }

    pub fn stop(&self) {
        let mut waiters = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiters.retain(|waiter| waiter.thread != thread::current().id());
    }
}
