//! How BMad names a ticket's files.

use unicode_normalization::UnicodeNormalization;

use crate::sprint::read::tickets::{Ticket, Tree};

const MAX_SLUG_CHARS: usize = 60;
const MAX_SLUG_BYTES: usize = 180;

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
