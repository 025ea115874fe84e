//! A tracker's `last_updated`, by which BMad tells whether it is stale.

use std::sync::LazyLock;

use regex::Regex;

use crate::project::{Edit, Plan, Snapshot};
use crate::sprint::facts::Artifact;
use crate::syntax::Span;

/// Renews it, and its copy in a comment, in each tracker that `plan` changes. The team's form of
/// date stays.
pub fn stamp(snapshot: &Snapshot, plan: &mut Plan) {
    static STAMP: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"(?<date>(?<iso>\d{4}-\d\d-\d\d)|\d\d-\d\d-\d{4})";
        let time =
            r"(?:(?<joint>[T ])\d\d:\d\d(?<seconds>:\d\d(?:\.\d+)?)?(?<zone>Z|[+-]\d\d:?\d\d)?)?";
        Regex::new(&format!(r#"(?m)^(?:# *)?last_updated: *['"]?{date}{time}"#))
            .expect("a valid pattern")
    });
    let changed = plan.edits.keys().filter_map(|path| snapshot.document(path));
    let trackers: Vec<_> = changed.filter(|it| it.is(Artifact::Tracker)).collect();
    for document in trackers {
        for found in STAMP.captures_iter(document.text()) {
            let (Some(date), Some(whole)) = (found.name("date"), found.get(0)) else { continue };
            let mut form =
                if found.name("iso").is_some() { "%Y-%m-%d" } else { "%m-%d-%Y" }.to_owned();
            form.extend(found.name("joint").map(|joint| format!("{}%H:%M", joint.as_str())));
            form.extend(found.name("seconds").map(|_| ":%S"));
            let now = match found.name("zone") {
                Some(_) => format!("{}Z", jiff::Timestamp::now().strftime(&form)),
                None => jiff::ZonedDateTime::now().strftime(&form).to_string(),
            };
            let span = Span::new(date.start(), whole.end());
            if plan.edits[&document.path].iter().all(|it| !it.span.overlaps(span)) {
                plan.edit(&document.path, Edit::replace(span, now));
            }
        }
    }
}
