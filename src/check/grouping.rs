//! One cause, one finding.

use rustc_hash::FxHashMap;

use super::{Checked, Diagnostic, Severity};
use crate::project::Location;

type Placed<'a> = (&'a Checked, Diagnostic);

/// Of the errors and warnings that share a cause, the first of the gravest stays, and has the
/// others as related locations. Hints stay where they are, since nobody works through them.
pub fn by_cause(all: Vec<Placed>) -> Vec<Placed> {
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (index, (checked, diagnostic)) in all.iter().enumerate() {
        if let Some(cause) = &diagnostic.cause
            && diagnostic.severity > Severity::Hint
        {
            groups
                .entry((project_of(checked), diagnostic.rule.name, &cause.key))
                .or_default()
                .push(index);
        }
    }
    let groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    let mut all: Vec<_> = all.into_iter().map(Some).collect();
    for mut group in groups {
        group.sort_by_key(|&index| std::cmp::Reverse(all[index].as_ref().map(|it| it.1.severity)));
        let others = group[1..].iter().filter_map(|&index| all[index].take()).collect();
        if let Some((_, leader)) = &mut all[group[0]] {
            absorb(leader, others);
        }
    }
    all.into_iter().flatten().collect()
}

fn project_of(checked: &Checked) -> Option<&str> {
    checked.document.as_ref().map(|it| it.place.project.as_str())
}

fn absorb(leader: &mut Diagnostic, others: Vec<Placed>) {
    if let Some(summary) = leader.cause.as_ref().and_then(|it| it.summary.as_ref())
        && others.iter().any(|(_, it)| it.message != leader.message)
    {
        leader.message = format!("{summary}, so {}", leader.message);
    }
    leader.message += &match others.len() {
        1 => " (and 1 more place)".to_owned(),
        count => format!(" (and {count} more places)"),
    };
    for (checked, other) in others {
        let location = Location { path: checked.path.clone(), span: Some(other.span) };
        leader.related.push((location, other.message));
    }
}
