//! Code spans, found line by line: a stray backtick must not hide the lines after it,
//! and prompts use backticks in YAML strings and between XML tags too.

use rustc_hash::FxHashSet;

use super::Span;

/// Each span with its backticks, in order.
pub fn find(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut runs: Vec<Span> = Vec::new();
    let mut line_end = 0;
    for at in memchr::memchr_iter(b'`', bytes) {
        if at >= line_end {
            pair(&mut runs, &mut found);
            line_end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |it| at + it);
        }
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(Span::at(at, 1)),
        }
    }
    pair(&mut runs, &mut found);
    found
}

fn pair(runs: &mut Vec<Span>, found: &mut Vec<Span>) {
    // Remembering the lengths that have no partner keeps a line of odd runs linear.
    let mut unpaired = FxHashSet::default();
    let mut rest = &runs[..];
    while let [open, later @ ..] = rest {
        rest = later;
        if unpaired.contains(&open.len()) {
            continue;
        }
        match later.iter().position(|run| run.len() == open.len()) {
            Some(index) => {
                found.push(Span::new(open.start, later[index].end));
                rest = &later[index + 1..];
            }
            None => _ = unpaired.insert(open.len()),
        }
    }
    runs.clear();
}

#[cfg(test)]
mod tests {
    #[test]
    fn pairs_runs_of_equal_length_within_a_line() {
        let text = "a `b` ``c ` d`` `open\nnext ` line";
        let spans: Vec<_> = super::find(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(spans, ["`b`", "``c ` d``"]);
    }
}
