//! Ctrl-C, and its kin, wait until a write has been undone.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, PoisonError, RwLock, RwLockReadGuard};

const EXIT_STATUS: i32 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WRITING: RwLock<()> = RwLock::new(());

/// While it lives, an interrupt is only noted. The process ends when it is dropped.
pub struct Deferral {
    _writing: RwLockReadGuard<'static, ()>,
}

pub fn defer() -> Deferral {
    static HANDLER: Once = Once::new();
    // Without a handler an interrupt is a kill, which the journal survives.
    HANDLER.call_once(|| {
        _ = ctrlc::set_handler(|| {
            IS_INTERRUPTED.store(true, Ordering::SeqCst);
            let _no_write = WRITING.write();
            std::process::exit(EXIT_STATUS);
        });
    });
    Deferral { _writing: WRITING.read().unwrap_or_else(PoisonError::into_inner) }
}

pub fn is_pending() -> bool {
    IS_INTERRUPTED.load(Ordering::SeqCst)
}

impl Drop for Deferral {
    fn drop(&mut self) {
        if is_pending() {
            std::process::exit(EXIT_STATUS);
        }
    }
}
