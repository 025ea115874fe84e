//! A forecast for a person to read.

use std::fmt::{self, Display, Formatter};

use super::Forecast;
use crate::method::survey::{Fate, Item, Upstream};

/// How many paths show for one message, where nothing is at risk.
const MOST_HARMLESS: usize = 5;

impl Display for Forecast {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for of_fate in self.items.chunk_by(|a, b| a.fate == b.fate) {
            writeln!(out, "{} ({})", heading(of_fate[0].fate), of_fate.len())?;
            for alike in of_fate.chunk_by(|a, b| a.message == b.message) {
                write_group(out, alike)?;
            }
            writeln!(out)?;
        }
        for note in &self.notes {
            writeln!(out, "Note: {note}.")?;
        }
        let from = self.installed.as_ref().map(|it| format!(" from {it}")).unwrap_or_default();
        let to = self.next.as_ref().map(|it| format!(" to {it}")).unwrap_or_default();
        match self.at_risk {
            0 => writeln!(out, "Found nothing that an upgrade{from}{to} would lose or break.")?,
            1 => writeln!(out, "An upgrade{from}{to} would lose or break 1 thing.")?,
            count => writeln!(out, "An upgrade{from}{to} would lose or break {count} things.")?,
        }
        if self.next.is_none() {
            writeln!(
                out,
                "Give a folder with the next release to check overrides and references too."
            )?;
        }
        Ok(())
    }
}

fn heading(fate: Fate) -> &'static str {
    match fate {
        Fate::Lost => "Lost",
        Fate::BackedUp => "Replaced, with a backup",
        Fate::Broken => "Broken",
        Fate::Outdated => "Outdated",
        Fate::Restored => "Put back",
        Fate::Kept => "Kept",
    }
}

fn write_group(out: &mut Formatter, alike: &[Item]) -> fmt::Result {
    let shown = if alike[0].fate.is_harm() { alike.len() } else { MOST_HARMLESS };
    writeln!(out, "  {}", printable(&alike[0].message))?;
    for item in alike.iter().take(shown) {
        let line = item.line.map(|line| format!(":{line}")).unwrap_or_default();
        let upstream = match item.upstream {
            Some(Upstream::Changed) => "  (upstream changed it too)",
            Some(Upstream::Removed) => "  (upstream removed it)",
            Some(Upstream::Unchanged) => "  (upstream did not change it)",
            None => "",
        };
        writeln!(out, "    {}{line}{upstream}", printable(item.path.as_str()))?;
    }
    if alike.len() > shown {
        writeln!(out, "    and {} more", alike.len() - shown)?;
    }
    Ok(())
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
