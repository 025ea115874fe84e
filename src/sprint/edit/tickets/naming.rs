//! How people name a ticket, and how BMad names a ticket's files.

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use crate::sprint::facts::record::id_of;
use crate::sprint::read::tickets::{Target, Ticket, Tree};

const MAX_SLUG_CHARS: usize = 60;
const MAX_SLUG_BYTES: usize = 180;

/// By `2.3`, an epic's id or slug, a file's name, a tracker's id, or a phrase of one title.
pub fn target(tree: &Tree, typed: &str) -> Result<Target> {
    let (typed, lower) = (typed.trim(), typed.trim().to_lowercase());
    let tickets = |is_meant: &dyn Fn(usize, &Ticket) -> bool| -> Vec<Target> {
        let meant = tree.tickets.iter().enumerate().filter(|&(at, it)| is_meant(at, it));
        meant.map(|(at, _)| Target::Ticket(at)).collect()
    };
    let is_file = |it: &Ticket| {
        let names = [&it.leaf, &it.plan]
            .into_iter()
            .flatten()
            .filter_map(|it| it.document.path.file_stem());
        names.into_iter().any(|name| name.to_lowercase() == lower.trim_end_matches(".md"))
    };
    let is_phrase = lower.contains(char::is_alphabetic);
    let readings = [
        tickets(&|at, _| tree.label(Target::Ticket(at)) == typed),
        epic(tree, typed).map(Target::Group).into_iter().collect(),
        tickets(&|_, it| is_phrase && it.id.is_some() && it.id.as_deref() == id_of(typed)),
        tickets(&|_, it| is_file(it)),
        tickets(&|_, it| !lower.is_empty() && it.text("tracker_id").to_lowercase() == lower),
        tickets(&|_, it| is_phrase && it.text("title").to_lowercase().contains(&lower)),
    ];
    match readings.iter().find(|it| !it.is_empty()).map(Vec::as_slice) {
        Some(&[target]) => Ok(target),
        Some(several) => {
            let labels: Vec<_> = several.iter().map(|&it| tree.label(it)).collect();
            bail!("`{typed}` could mean several tickets: {}", labels.join(", "))
        }
        None => bail!("`{}` has no ticket `{typed}`", tree.groups[tree.top()].slug),
    }
}

pub fn ticket(tree: &Tree, typed: &str) -> Result<usize> {
    match target(tree, typed)? {
        Target::Ticket(at) => Ok(at),
        Target::Group(at) => {
            bail!("`{}` is no ticket; name one of its tickets", tree.groups[at].slug)
        }
    }
}

/// A warning, if the ticket waits for anything.
pub fn waiting(tree: &Tree, at: usize) -> Option<String> {
    let (label, awaited) = (tree.label(Target::Ticket(at)), tree.waiting_on(at));
    (!awaited.is_empty())
        .then(|| format!("Warning: ticket {label} waits for {}", awaited.join(", ")))
}

/// By its id, as `epic-2` too, or by its slug.
pub fn epic(tree: &Tree, typed: &str) -> Option<usize> {
    let by_slug = tree.groups.iter().position(|it| it.slug == typed);
    by_slug.or_else(|| tree.listed(typed.strip_prefix("epic-").unwrap_or(typed)))
}

/// The name of its leaf file without `.md`, or the one that BMad would give that file.
pub fn stem(tree: &Tree, at: usize) -> String {
    let ticket = &tree.tickets[at];
    let usual = |it: &Ticket| {
        let kind =
            ["spike", "bug"].into_iter().find(|&kind| kind == it.text("type")).unwrap_or("story");
        it.stem().map_or_else(|| format!("{kind}-{}", slug(it.text("title"))), str::to_owned)
    };
    let own = usual(ticket);
    let mut rivals = tree
        .tickets_of(ticket.group)
        .filter(|&(other, it)| other < at || other > at && it.leaf.is_some());
    match &ticket.id {
        Some(id) if ticket.leaf.is_none() && rivals.any(|(_, it)| usual(it) == own) => {
            format!("{own}-{id}")
        }
        _ => own,
    }
}

/// A title in lower-case ASCII; in its own letters if it has no others.
fn slug(title: &str) -> String {
    let dashed = |text: String| {
        let lower = text.to_lowercase();
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.collect::<Vec<_>>().join("-")
    };
    let ascii = dashed(title.nfkd().filter(char::is_ascii).collect());
    let whole = if ascii.is_empty() { dashed(title.nfkc().collect()) } else { ascii };
    let short: String = whole.chars().take(MAX_SLUG_CHARS).collect();
    match short[..short.floor_char_boundary(MAX_SLUG_BYTES)].trim_end_matches('-') {
        "" => "untitled".to_owned(),
        slug => slug.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slug_is_ascii_where_it_can_be() {
        let slugs = ["Café: it's open!", "修复 登录", "../?", &"ab ".repeat(30)].map(super::slug);
        assert_eq!(slugs[..3], ["cafe-it-s-open", "修复-登录", "untitled"]);
        assert_eq!(slugs[3].len(), 59);
    }
}
