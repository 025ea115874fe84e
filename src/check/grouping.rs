//! One cause, one finding.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checked, Diagnostic, Severity};
use crate::project::Location;

type Placed<'a> = (&'a Checked, Diagnostic);

/// With this many different causes, the wider one that they share is the likelier.
const MANY: usize = 5;

/// Of the errors and warnings that share a cause, the first of the gravest stays, and has the
/// others as related locations. Hints stay where they are, since nobody works through them.
pub fn by_cause(mut all: Vec<Placed>) -> Vec<Placed> {
    widen(&mut all);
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

fn widen(all: &mut [Placed]) {
    let mut sharing = FxHashMap::<_, (FxHashSet<&str>, Vec<usize>)>::default();
    for (index, (checked, it)) in
        all.iter().enumerate().filter(|(_, it)| it.1.severity > Severity::Hint)
    {
        if let Some(wider) = &it.wider_cause {
            let (causes, members) =
                sharing.entry((project_of(checked), it.rule.name, &wider.key)).or_default();
            causes.insert(it.cause.as_ref().map_or(&it.message, |cause| &cause.key));
            members.push(index);
        }
    }
    let wide = sharing.into_values().filter(|(causes, _)| causes.len() >= MANY);
    for index in wide.flat_map(|(_, members)| members).collect::<Vec<_>>() {
        all[index].1.cause = all[index].1.wider_cause.take();
    }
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
