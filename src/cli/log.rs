//! The log, on standard error, where every editor collects it.

use std::env::consts::{ARCH, OS};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use super::context::note;

const VARIABLE: &str = "CALLSHEET_LOG";

pub fn start() {
    let wanted = std::env::var(VARIABLE).unwrap_or_default();
    let level = match wanted.trim() {
        "" | "off" => return,
        name => name.parse().unwrap_or_else(|_| {
            note(&format!("callsheet: {VARIABLE} is `{name}`; use off, warn, info or debug"));
            Level::INFO
        }),
    };
    // The protocol libraries log whole documents, which do not belong in a report.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    let lines = fmt::layer().with_writer(std::io::stderr).with_target(false);
    tracing_subscriber::registry().with(lines).with(ours).init();
    tracing::info!("callsheet {} on {OS} {ARCH}", env!("CARGO_PKG_VERSION"));
}
