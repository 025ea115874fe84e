//! Roughly how much of a model's context a file takes.

use std::collections::BTreeSet;

use crate::project::{Document, Hint, Need, Snapshot};

/// A rule of thumb: four ASCII characters make a token, and any other character makes one.
pub fn estimate(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(4) + text.chars().count() - ascii
}

/// For an agent or a skill: its own size, and the size with all that it may load.
pub fn hint(snapshot: &Snapshot, document: &Document) -> Option<Hint> {
    let resource = document.kind().resource(snapshot, document)?;
    if !matches!(resource.kind, "agent" | "skill") {
        return None;
    }
    let mut loaded = BTreeSet::new();
    if resource.path == document.path {
        snapshot.each_found(document, |reference, found| {
            loaded.extend((reference.need == Need::Required).then(|| found.location.path.clone()));
        });
    } else {
        loaded.extend(snapshot.files_under(&resource.path).paths.iter().cloned());
    }
    loaded.remove(&document.path);
    let own = estimate(document.text());
    let rest: usize =
        loaded.iter().filter_map(|it| snapshot.source(it).ok()).map(|it| estimate(&it.text)).sum();
    let label = match rest {
        0 => format!("≈{} tokens (estimate)", rounded(own)),
        _ => {
            format!("≈{} tokens, ≈{} with its files (estimate)", rounded(own), rounded(own + rest))
        }
    };
    let title = document.headings().first();
    let offset = title
        .map_or_else(|| crate::syntax::lines::line_at(document.text(), 0).end, |it| it.span.end);
    Some(Hint { offset, label })
}

fn rounded(count: usize) -> String {
    match count {
        ..1000 => count.next_multiple_of(10).to_string(),
        _ => format!("{:.1}k", count as f64 / 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn an_agent_counts_its_dependencies() {
        let project = Fixture::new(&format!(
            "=== .bmad-core/agents/a.md\n# A\n```yaml\ndependencies: {{tasks: [t]}}\n```\n=== .bmad-core/tasks/t.md\n{}",
            "任".repeat(2000)
        ));
        let hint =
            super::hint(&project.snapshot, &project.document(".bmad-core/agents/a.md")).unwrap();
        assert_eq!((hint.offset, &*hint.label), (3, "≈20 tokens, ≈2.0k with its files (estimate)"));
    }
}
