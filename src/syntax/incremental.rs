//! A tree-sitter tree that follows a changing text.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{InputEdit, Language, ParseOptions, ParseState, Parser, Point, Tree};

use super::difference::Difference;

#[derive(Default)]
pub struct IncrementalTree {
    parser: Option<Parser>,
    last: Option<(String, Tree)>,
}

impl IncrementalTree {
    /// Parses `text`, reusing what the last text shares with it.
    /// Gives `None` when `budget` runs out.
    pub fn parse(
        &mut self,
        language: &Language,
        text: &str,
        budget: Option<Duration>,
    ) -> Option<Tree> {
        let parser = self.parser.get_or_insert_with(Parser::new);
        parser.set_language(language).ok()?;
        let old_tree = self.last.take().map(|(old_text, mut tree)| {
            tree.edit(&edit_between(&old_text, text));
            tree
        });
        let started = Instant::now();
        let mut check_time = |_: &ParseState| match budget {
            Some(budget) if started.elapsed() > budget => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let tree = parser.parse_with_options(
            &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
            old_tree.as_ref(),
            Some(ParseOptions::new().progress_callback(&mut check_time)),
        );
        match &tree {
            Some(tree) => self.last = Some((text.to_owned(), tree.clone())),
            None => parser.reset(),
        }
        tree
    }
}

fn edit_between(old: &str, new: &str) -> InputEdit {
    let Difference { start, old_end, new_end } = Difference::between(old, new);
    let (old, new) = (old.as_bytes(), new.as_bytes());
    InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: end_point(&old[..start]),
        old_end_position: end_point(&old[..old_end]),
        new_end_position: end_point(&new[..new_end]),
    }
}

fn end_point(text: &[u8]) -> Point {
    let line_start = memchr::memrchr(b'\n', text).map_or(0, |at| at + 1);
    Point::new(memchr::memchr_iter(b'\n', text).count(), text.len() - line_start)
}

/// Calls `visit` on every visible node, parents first, without recursion.
pub fn walk(tree: &Tree, mut visit: impl FnMut(tree_sitter::Node)) {
    let mut cursor = tree.walk();
    loop {
        visit(cursor.node());
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}
