//! The sprint as text.

use std::fmt::Write;

use anyhow::Result;

use crate::sprint::actions::sprint;
use crate::sprint::tracker::{Queued, Queues};

const BAR_WIDTH: usize = 20;

fn write_queues(out: &mut String, queues: &Queues) -> Result<()> {
    for (heading, list) in [
        ("In progress", &queues.in_progress),
        ("Ready to start", &queues.ready_to_start),
        ("Ready to refine", &queues.ready_to_refine),
        ("Blocked", &queues.blocked),
    ] {
        if !list.is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        for Queued { story, reason, .. } in list {
            let line = format!(
                "  {} {} ({})",
                story.id,
                story.title,
                reason.as_ref().unwrap_or(&story.status)
            );
            writeln!(out, "{}", line.replace('\n', " "))?;
        }
    }
    Ok(())
}

pub fn text(report: &sprint::Report) -> Result<String> {
    let source = report.tracker.as_deref().unwrap_or("the story files; there is no tracker");
    let built = match &report.board.queues {
        Some(queues) if queues.built > 0 => format!(" and {} more built", queues.built),
        _ => String::new(),
    };
    let mut out =
        format!("{} of {} stories done{built}, by {source}\n\n", report.done, report.total);
    let id_width = report.board.epics.iter().map(|epic| epic.id.len()).max().unwrap_or(0);
    for epic in &report.board.epics {
        let filled = (epic.done * BAR_WIDTH).checked_div(epic.total).unwrap_or(0);
        let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
        let status = epic.status.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let line = format!(
            "Epic {:id_width$}  {bar} {:>3}/{:<3} {}{status}",
            epic.id, epic.done, epic.total, epic.title
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    if let Some(queues) = &report.board.queues {
        write_queues(&mut out, queues)?;
    }
    if !report.board.drift.is_empty() {
        writeln!(out, "\nDrift:")?;
    }
    for drift in &report.board.drift {
        writeln!(
            out,
            "  {} is {} in the tracker and {} in {}",
            drift.id, drift.tracker, drift.story, drift.file
        )?;
    }
    if !report.board.untracked.is_empty() {
        writeln!(
            out,
            "\nNot in the tracker: {}. `callsheet sprint sync` adds them.",
            report.board.untracked.join(", ")
        )?;
    }
    if !report.board.unread.is_empty() {
        writeln!(out, "\nNot read as epics or stories: {}", report.board.unread.join(", "))?;
    }
    if let [first, others @ ..] = &report.board.stale_keys[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        writeln!(
            out,
            "\nBMad's sprint planning would reset keys that differ from their titles: {first}{more}"
        )?;
    }
    let stories = report.board.stories();
    let unknown: Vec<_> = stories
        .filter(|it| it.meaning.is_none())
        .map(|it| format!("{} ({})", it.id, it.status))
        .collect();
    if !unknown.is_empty() {
        writeln!(out, "\nStatus not understood: {}", unknown.join(", "))?;
    }
    for other in report.trackers.iter().filter(|it| Some(*it) != report.tracker.as_ref()) {
        writeln!(out, "\nAnother tracker: --tracker {other}")?;
    }
    match &report.board.next {
        Some(story) => {
            let title = Some(&story.title).filter(|it| !it.is_empty()).or(story.key.as_ref());
            writeln!(
                out,
                "\nNext: story {} {} ({})",
                story.id,
                title.map_or("", |it| it),
                story.status
            )?;
        }
        None => writeln!(out, "\nNo story is waiting.")?,
    }
    Ok(out)
}
