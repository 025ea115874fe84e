//! Markdown that follows a changing text. Only the sections that an edit touches are parsed again.
//!
//! A `#` heading outside every list, quote and fence closes all that is open before it. So what
//! lies between two of them reads the same alone, unless the text defines links or footnotes.
//! An edit in 400 KB of epics takes 0.16 ms, and parsing all of it 3 ms or more.

use std::any::Any;

use super::tree::{Line, Tree};
use super::{Heading, Markdown, front_matter};
use crate::syntax::Span;
use crate::syntax::difference::Difference;

/// Finds things in some whole sections, in order, and looks no further than a line's own section.
pub type Search<T> = fn(&str, &Tree) -> Vec<T>;

#[derive(Default)]
pub struct IncrementalMarkdown {
    text: String,
    markdown: Markdown,
    tree: Tree,
    /// What the search gave.
    found: Option<Box<dyn Any + Send>>,
}

impl IncrementalMarkdown {
    pub fn parse<T: Placed>(&mut self, text: &str, search: Search<T>) -> (Markdown, &Tree, &[T]) {
        // Taken out, so that a panic leaves nothing half changed.
        let mut last = std::mem::take(self);
        if last.parse_sections(text, search).is_none() {
            (last.markdown, last.tree) = Tree::parse(text);
            last.found = Some(Box::new(search(text, &last.tree)));
        }
        text.clone_into(&mut last.text);
        *self = last;
        let found = self.found.as_ref().and_then(|it| it.downcast_ref::<Vec<T>>());
        (self.markdown.clone(), &self.tree, found.map_or(&[], Vec::as_slice))
    }

    /// `None`, with nothing changed, if the edit may reach further than its sections.
    fn parse_sections<T: Placed>(&mut self, text: &str, search: Search<T>) -> Option<()> {
        let found = self.found.as_mut()?.downcast_mut()?;
        let (old, markdown) = (&self.text, &mut self.markdown);
        let Difference { start, old_end, new_end } = Difference::between(old, text);
        let shift = new_end as isize - old_end as isize;
        let headings = markdown.headings.get_mut()?;
        let mut borders = headings.iter().filter(|it| is_border(old, it)).map(|it| it.span);
        let from = borders.clone().rfind(|it| it.end < start).map_or(0, |it| it.start);
        let border = borders.find(|it| it.start > old_end);
        let to = border.map_or(old.len(), |it| it.end);

        let sections = &text[from..to.wrapping_add_signed(shift)];
        let (mut part, tree) = Tree::parse(sections);
        let by = from as isize;
        let part_headings = part.headings.take()?;
        let last = part_headings.last().filter(|it| it.top_level).map(|it| it.span.shifted(by));
        let matter = if from == 0 { part.front_matter } else { markdown.front_matter };
        if markdown.has_definitions
            || part.has_definitions
            || matter != front_matter(text)
            || border.is_some_and(|it| Some(it.shifted(shift)) != last)
        {
            return None;
        }
        markdown.first_paragraph = match (markdown.first_paragraph, part.first_paragraph) {
            (Some(earlier), _) if earlier.start < from => Some(earlier),
            (_, Some(new)) => Some(new.shifted(by)),
            (Some(later), None) if later.start > to => Some(later.shifted(shift)),
            (Some(_), None) => return None,
            (None, None) => None,
        };
        markdown.front_matter = matter;
        let stretch = Span::new(from, to);
        splice(found, stretch, search(sections, &tree), shift);
        splice(headings, stretch, part_headings, shift);
        splice(&mut markdown.links, stretch, part.links, shift);
        splice(&mut self.tree.lines, stretch, tree.lines, shift);
        Some(())
    }
}

fn is_border(text: &str, heading: &Heading) -> bool {
    heading.top_level
        && text[..heading.span.start].ends_with('\n')
        && text[heading.span].starts_with('#')
        && !text[heading.span].contains(['\n', '\r'])
}

/// Puts `new`, whose offsets start at 0, in place of those in `stretch`, and moves the later ones.
fn splice<T: Placed>(all: &mut Vec<T>, stretch: Span, mut new: Vec<T>, shift: isize) {
    let first = all.partition_point(|it| it.start() < stretch.start);
    let end = all.partition_point(|it| it.start() <= stretch.end);
    new.iter_mut().for_each(|it| it.shift(stretch.start as isize));
    all[end..].iter_mut().for_each(|it| it.shift(shift));
    all.splice(first..end, new);
}

pub trait Placed: Send + 'static {
    fn start(&self) -> usize;
    fn shift(&mut self, by: isize);
}

impl Placed for Span {
    fn start(&self) -> usize {
        self.start
    }

    fn shift(&mut self, by: isize) {
        *self = self.shifted(by);
    }
}

impl Placed for Heading {
    fn start(&self) -> usize {
        self.span.start
    }

    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        self.content.shift(by);
    }
}

impl Placed for Line {
    fn start(&self) -> usize {
        self.span.start
    }

    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        self.marker.iter_mut().chain(&mut self.strong).for_each(|it| it.shift(by));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_gives_what_a_fresh_parse_gives() {
        let pieces: Vec<_> =
            "\n;\n;\n\n;\r\n;\r;\n# a\n;\n## b\n;\n# c\r\n;#;---\n;===;- ;1. ;> ;    ;\t;\
            ```;<pre>;</pre>;<!--;-->;`;**;**b**;[a](b.md);[a](;);[r];é;words;a | b\n-|-\n;|"
                .split(';')
                .chain(["[r]: x", "[^n]: x [^n]"])
                .collect();
        let nothing: Search<Span> = |_, _| Vec::new();
        let (mut random, mut in_sections) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..300 {
            let mut parts: Vec<_> =
                (0..40).filter_map(|_| random.choice(&pieces).copied()).collect();
            let mut following = IncrementalMarkdown::default();
            following.parse(&parts.concat(), nothing);
            for _ in 0..20 {
                let (at, before) = (random.usize(..parts.len()), parts.concat());
                parts[at] = if random.bool() { random.choice(&pieces).unwrap() } else { "" };
                let text = parts.concat();
                let (markdown, tree) = Tree::parse(&text);
                if following.parse_sections(&text, nothing).is_some() {
                    in_sections += 1;
                    assert_eq!(following.markdown, markdown, "{before:?} to {text:?}");
                    assert_eq!(following.tree.lines, tree.lines, "{before:?} to {text:?}");
                }
                following = IncrementalMarkdown { text, markdown, tree, ..following };
            }
        }
        assert!(in_sections > 3000, "{in_sections}");
    }
}
