//! A line on the terminal that says how far a long check has come.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::project::Snapshot;

const QUIET_START: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

struct Progress {
    next_drawing: Duration,
    /// The width of the line on the screen.
    drawn: usize,
}

pub fn show_on_terminal(snapshot: &mut Snapshot) {
    if !io::stderr().is_terminal() {
        return;
    }
    let (started, progress) = (Instant::now(), Mutex::new(Progress::new()));
    snapshot.on_progress = Some(Arc::new(move |done, all| {
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = progress.drawing(started.elapsed(), done, all) {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }));
}

impl Progress {
    fn new() -> Self {
        Self { next_drawing: QUIET_START, drawn: 0 }
    }

    /// What to write now. It needs no escape code, and at the end it leaves the line empty.
    fn drawing(&mut self, elapsed: Duration, done: usize, all: usize) -> Option<String> {
        if done == all {
            let width = std::mem::take(&mut self.drawn);
            return (width > 0).then(|| format!("\r{:width$}\r", ""));
        }
        if elapsed < self.next_drawing {
            return None;
        }
        let line = format!("Checking: {done} of {all} files");
        (self.next_drawing, self.drawn) = (elapsed + REDRAW_INTERVAL, self.drawn.max(line.len()));
        Some(format!("\r{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_check_is_shown_and_its_line_is_wiped() {
        let mut progress = Progress::new();
        let mut at = |time, done| progress.drawing(Duration::from_millis(time), done, 90);
        assert_eq!([at(999, 5), at(999, 90)], [None, None]);
        assert_eq!(at(1000, 7).unwrap(), "\rChecking: 7 of 90 files");
        assert_eq!(at(1050, 8), None);
        assert_eq!(at(1100, 10).unwrap(), "\rChecking: 10 of 90 files");
        assert_eq!(at(1101, 90).unwrap(), format!("\r{}\r", " ".repeat(24)));
    }
}
