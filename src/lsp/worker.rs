//! The thread that owns the project. It takes messages in order, and checks files when
//! none is waiting, so that a burst of keystrokes costs one check.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::Error;

use super::failure::{self, Overtaken};
use super::outbox::Outbox;
use super::session::Session;
use super::watcher::Watcher;

/// As much as a main thread has, for the deepest trees that the parsers allow.
const STACK_BYTES: usize = 16 << 20;

/// A search that is done within this time is answered, whatever is typed meanwhile.
const GRACE: Duration = Duration::from_millis(2);

type Job = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone)]
pub struct Worker {
    jobs: Sender<Job>,
    edits_received: Arc<AtomicUsize>,
}

impl Worker {
    pub fn start(outbox: Outbox) -> Self {
        let (sender, jobs) = mpsc::channel();
        let worker = Self { jobs: sender, edits_received: Arc::default() };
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
        let _ = self.jobs.send(Box::new(job));
    }

    pub fn tell_of_edit(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        self.tell(job);
        self.edits_received.fetch_add(1, Ordering::Relaxed);
    }

    /// `ask`, for a request that may go through the whole project and changes nothing. It stops
    /// between two files if an edit comes in. What it has computed by then is kept.
    pub fn search<
        T: Send + 'static,
        F: FnOnce(&mut Session) -> anyhow::Result<T> + Send + 'static,
    >(
        &self,
        method: &'static str,
        request: F,
    ) -> impl Future<Output = Result<T, Error>> + use<T, F> {
        let edits = Arc::clone(&self.edits_received);
        let seen = edits.load(Ordering::Relaxed);
        self.ask(method, move |session| {
            let started = Instant::now();
            session.workspace.snapshot.on_progress = Some(Arc::new(move |done, all| {
                if done < all && edits.load(Ordering::Relaxed) != seen && started.elapsed() > GRACE
                {
                    resume_unwind(Box::new(Overtaken));
                }
            }));
            let answer = catch_unwind(AssertUnwindSafe(|| request(session)));
            session.workspace.snapshot.on_progress = None;
            answer.unwrap_or_else(|cause| match cause.downcast::<Overtaken>() {
                Ok(_) => Err(Overtaken.into()),
                Err(panic) => resume_unwind(panic),
            })
        })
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

    #[tokio::test]
    async fn a_search_gives_way_to_an_edit_and_another_request_does_not() {
        let worker = Worker::start(Outbox::discarding());
        let typed_into = |typist: Worker| {
            move |session: &mut Session| {
                typist.tell_of_edit(|_| ());
                std::thread::sleep(GRACE * 2);
                Ok(session.workspace.snapshot.map_files(&[1, 2], |it| it * 2))
            }
        };
        let searched = worker.search("a", typed_into(worker.clone())).await;
        assert_eq!(searched, Err(Error::content_modified()));
        assert_eq!(worker.ask("b", typed_into(worker.clone())).await, Ok(vec![2, 4]));
    }
}
