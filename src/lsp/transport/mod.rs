//! Standard input and output, with a reader in front that answers or repairs bad messages.
//! tower-lsp-server would stop at the first one.

mod frames;
mod repair;

use std::io::{self, Write};
use std::pin::Pin;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};

use serde::Serialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;

use self::repair::{Refusal, Respellings};

pub struct Input {
    frames: mpsc::UnboundedReceiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

pub struct Output;

/// One for the process, as standard input and output are.
static RESPELLINGS: LazyLock<Mutex<Respellings>> = LazyLock::new(Mutex::default);

fn respellings() -> MutexGuard<'static, Respellings> {
    RESPELLINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn stdio() -> (Input, Output) {
    let (sender, frames) = mpsc::unbounded_channel();
    let input = Input { frames, current: io::Cursor::default() };
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(frame) = frames::read(&mut input) {
            match frame.and_then(|body| repair::message(&body, &mut respellings())) {
                Ok(message) => _ = sender.send(frames::write(&message)),
                Err(refusal) => refuse(&refusal),
            }
        }
    });
    (input, Output)
}

/// Writes from the calling thread, which saves waking another and keeps diagnostics ahead of
/// the answers that follow them.
pub fn notify(method: &str, params: &impl Serialize) {
    #[derive(Serialize)]
    struct Notification<'a, T> {
        jsonrpc: &'a str,
        method: &'a str,
        params: T,
    }

    let _ = send_message(&Notification { jsonrpc: "2.0", method, params });
}

fn send_message(message: &impl Serialize) -> io::Result<()> {
    if respellings().is_empty() {
        return send(&frames::write(message));
    }
    let mut message = serde_json::to_value(message)?;
    repair::restore_uris(&mut message, &respellings());
    send(&frames::write(&message))
}

fn refuse(Refusal { id, code, message }: &Refusal) {
    tracing::warn!("refused a message: {message}");
    let response =
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } });
    let _ = send(&frames::write(&response));
}

/// Holding the lock for whole frames keeps the writers from interleaving.
fn send(frames: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(frames).and_then(|()| out.flush())
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = io::Cursor::new(ready!(self.frames.poll_recv(cx)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Output {
    /// All bytes are always taken, so each call starts with a frame and ends with one.
    fn poll_write(
        self: Pin<&mut Self>,
        _: &mut Context,
        mut bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let length = bytes.len();
        if respellings().is_empty() {
            return Poll::Ready(send(bytes).map(|()| length));
        }
        while let Some(Ok(body)) = frames::read(&mut bytes) {
            send_message(&serde_json::from_slice::<Value>(&body)?)?;
        }
        Poll::Ready(Ok(length))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
