//! The thread that owns the project. It takes messages in order, and checks files when
//! none is waiting, so that a burst of keystrokes costs one check.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::Error;

use super::failure;
use super::outbox::Outbox;
use super::session::Session;
use super::watcher::Watcher;

/// As much as a main thread has, for the deepest trees that the parsers allow.
const STACK_BYTES: usize = 16 << 20;

type Job = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(outbox: Outbox) -> Self {
        let (sender, jobs) = mpsc::channel();
        let worker = Self(sender);
        let for_watcher = worker.clone();
        let watcher = move || {
            Watcher::new(move |event| for_watcher.tell(|session| session.disk_changes().add(event)))
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        // Without the thread each request fails, and says so.
        let _ = thread.spawn(move || run(Session::new(outbox, watcher()), &jobs));
        worker
    }

    pub fn tell(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        let _ = self.0.send(Box::new(job));
    }

    /// Queues the request at once, so that it sees exactly the edits sent before it.
    pub fn ask<T: Send + 'static, F: FnOnce(&mut Session) -> anyhow::Result<T> + Send + 'static>(
        &self,
        method: &'static str,
        request: F,
    ) -> impl Future<Output = Result<T, Error>> + use<T, F> {
        let (reply, answer) = oneshot::channel();
        self.tell(move |session| {
            // Cancelling a request drops its receiver.
            if !reply.is_closed() {
                let started = Instant::now();
                session.catch_up();
                let answer = request(session);
                match &answer {
                    Ok(_) => tracing::debug!(method, took = ?started.elapsed(), "answered"),
                    Err(error) => tracing::info!(method, "refused: {error:#}"),
                }
                let _ = reply.send(answer);
            }
        });
        async move {
            answer.await.map_err(|_| failure::bug(method))?.map_err(|it| failure::refusal(&it))
        }
    }
}

fn run(mut session: Session, jobs: &Receiver<Job>) {
    loop {
        let job = match session.time_to_next_step() {
            Some(wait) => jobs.recv_timeout(wait),
            None => jobs.recv().map_err(RecvTimeoutError::from),
        };
        // A panic costs one message. Each step takes its work off the queue first.
        let _ = match job {
            Ok(job) => catch_unwind(AssertUnwindSafe(|| job(&mut session))),
            Err(RecvTimeoutError::Timeout) => catch_unwind(AssertUnwindSafe(|| session.step())),
            Err(RecvTimeoutError::Disconnected) => return,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request_and_a_cancelled_one_never_runs() {
        let worker = Worker::start(Outbox::discarding());
        let error = worker.ask::<(), _>("a", |_| panic!("planted")).await.unwrap_err();
        assert_eq!(error.code, Error::internal_error().code);

        let (release, held) = mpsc::channel::<()>();
        let (ran, witness) = mpsc::channel();
        worker.tell(move |_| _ = held.recv());
        drop(worker.ask("b", move |_| Ok(ran.send(())?)));
        drop(release);
        assert_eq!(worker.ask("c", |_| Ok(7)).await, Ok(7));
        assert!(witness.try_recv().is_err());
    }
}
