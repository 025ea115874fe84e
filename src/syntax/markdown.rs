//! The CommonMark structure of a document: front matter, headings and links.

pub mod incremental;
pub mod tree;

use std::borrow::Cow;
use std::sync::OnceLock;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Span, encoding, lines};

/// Past a title, so that the first paragraph is usually found at once.
const OPENING_BYTES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    /// The whole heading without its last line ending.
    pub span: Span,
    /// The title as written.
    pub content: Span,
    /// The title without emphasis, link targets or entities.
    pub title: String,
    /// Outside every list and block quote.
    pub top_level: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrontMatter {
    /// With both `---` lines.
    pub span: Span,
    pub body: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markdown {
    pub front_matter: Option<FrontMatter>,
    headings: OnceLock<Vec<Heading>>,
    /// The destination of each inline link, image and link definition, in order.
    pub links: Vec<Span>,
    /// The first paragraph outside lists and quotes.
    pub first_paragraph: Option<Span>,
    /// Of links or footnotes, which change how any other part of the text reads.
    has_definitions: bool,
}

/// For a file in another format, whatever its text.
impl Default for Markdown {
    fn default() -> Self {
        let headings = Vec::new().into();
        Self {
            front_matter: None,
            headings,
            links: Vec::new(),
            first_paragraph: None,
            has_definitions: false,
        }
    }
}

impl Markdown {
    /// The same as `parse`, but it stops after the last link, and leaves the headings until
    /// they are asked for. Most prompts have no link, and checking them needs no heading.
    /// On the 1,389 Markdown files of a large install it takes 26 ms, and `parse` 129 ms.
    pub fn skim(text: &str) -> Self {
        let start = body_start(text, front_matter(text));
        let mut brackets = memchr::memrchr_iter(b']', text.as_bytes());
        let last_link = brackets.find(|at| text[at + 1..].starts_with(['(', ':']));
        let mut reach = last_link.unwrap_or(0).max(start + OPENING_BYTES);
        loop {
            let end = lines::next_empty(text, reach);
            let opening = Self::parse(&text[..end]);
            if end == text.len() {
                return opening;
            } else if opening.first_paragraph.is_some() {
                return Self { headings: OnceLock::new(), ..opening };
            }
            reach = end * 4;
        }
    }

    pub fn parse(text: &str) -> Self {
        Self::parse_visiting(text, |_, _| {})
    }

    fn parse_visiting(text: &str, mut visit: impl FnMut(&Event, Span)) -> Self {
        let front_matter = front_matter(text);
        let start = body_start(text, front_matter);
        let body = for_the_parser(&text[start..]);
        let parser = Parser::new_ext(&body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES);
        let absolute = |range: std::ops::Range<usize>| Span::from(range).shifted(start as isize);
        let mut markdown = Self { front_matter, ..Self::default() };
        for (_, definition) in parser.reference_definitions().iter() {
            markdown.has_definitions = true;
            let span = absolute(definition.span.clone());
            let label_end = text[span].find("]:").map(|at| span.start + at + 2);
            markdown.links.extend(label_end.and_then(|at| destination(text, at, span.end)));
        }

        let mut depth = 0_usize;
        let (mut headings, mut heading) = (Vec::new(), None::<Heading>);
        let mut label_end = 0;
        for (event, range) in parser.into_offset_iter() {
            let span = absolute(range);
            visit(&event, span);
            match &event {
                Event::Start(Tag::List(_) | Tag::BlockQuote(_)) => depth += 1,
                Event::Start(Tag::FootnoteDefinition(_)) => {
                    markdown.has_definitions = true;
                    depth += 1;
                }
                Event::End(
                    TagEnd::List(_) | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition,
                ) => {
                    depth -= 1;
                }
                Event::Start(Tag::Paragraph) if depth == 0 => {
                    markdown.first_paragraph.get_or_insert(span);
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    let span =
                        Span::at(span.start, text[span].trim_end_matches(['\n', '\r']).len());
                    heading = Some(Heading {
                        level: *level as u8,
                        span,
                        content: Span::empty(span.end),
                        title: String::new(),
                        top_level: depth == 0,
                    });
                    continue;
                }
                Event::End(TagEnd::Heading(_)) => headings.extend(heading.take()),
                Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                    label_end = if *link_type == LinkType::Inline { span.start } else { span.end };
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    let rest = text.get(label_end..span.end).unwrap_or_default();
                    let open = rest.find("](").map(|at| label_end + at + 2);
                    markdown.links.extend(open.and_then(|at| destination(text, at, span.end - 1)));
                    label_end = span.end;
                }
                _ => label_end = span.end,
            }
            if let Some(heading) = &mut heading {
                heading.include(&event, span);
            }
        }
        markdown.links.sort_unstable();
        Self { headings: headings.into(), ..markdown }
    }

    /// `text` is the one that was parsed.
    pub fn headings(&self, text: &str) -> &[Heading] {
        self.headings.get_or_init(|| headings(text))
    }

    /// From the heading at `index` to the next one that is no deeper.
    pub fn section(&self, index: usize, text: &str) -> Span {
        let headings = self.headings(text);
        let heading = &headings[index];
        let next = headings[index + 1..].iter().find(|next| next.level <= heading.level);
        Span::new(heading.span.start, next.map_or(text.len(), |next| next.span.start))
    }
}

pub fn headings(text: &str) -> Vec<Heading> {
    Markdown::parse(text).headings.into_inner().unwrap_or_default()
}

fn body_start(text: &str, front_matter: Option<FrontMatter>) -> usize {
    front_matter.map_or(encoding::content_start(text), |matter| matter.span.end)
}

impl Heading {
    fn include(&mut self, event: &Event, span: Span) {
        let end = if self.content.is_empty() { span.end } else { span.end.max(self.content.end) };
        self.content = Span::new(self.content.start.min(span.start), end);
        match event {
            Event::Text(text) | Event::Code(text) => self.title.push_str(text),
            Event::SoftBreak | Event::HardBreak => self.title.push(' '),
            _ => {}
        }
    }
}

/// Front matter is cut by hand: pulldown-cmark's own option also fires in mid-file.
pub fn front_matter(text: &str) -> Option<FrontMatter> {
    let start = encoding::content_start(text);
    let mut spans = lines::spans(text);
    let first = spans.next().filter(|line| text[start..line.end].trim_end() == "---")?;
    let last = spans.find(|&line| text[line].trim_end() == "---")?;
    Some(FrontMatter {
        span: Span::new(start, lines::with_ending(text, last).end),
        body: Span::new(lines::with_ending(text, first).end, last.start),
    })
}

/// The link destination that starts at or after `start`, without angle brackets or a title.
fn destination(text: &str, start: usize, end: usize) -> Option<Span> {
    let rest = text.get(start..end)?.trim_start();
    let written = match rest.strip_prefix('<') {
        Some(inner) => inner.split('>').next()?,
        None => rest.split(|character: char| character.is_ascii_whitespace()).next()?,
    };
    (!written.is_empty()).then(|| Span::of(text, written))
}

/// `text` at the same offsets, without what pulldown-cmark misreads: a line that ends in a lone
/// CR, and a tab after the line that closes a fence.
fn for_the_parser(text: &str) -> Cow<'_, str> {
    let mut copy = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        if !text[at + 1..].starts_with('\n') {
            copy.to_mut().replace_range(at..=at, "\n");
        }
    }
    let mut next = 0;
    for tab in memchr::memchr_iter(b'\t', text.as_bytes()) {
        if tab < next {
            continue;
        }
        let line = lines::line_at(text, tab);
        next = line.end;
        let kept = text[line].trim_end_matches([' ', '\t']);
        if kept.len() < line.len() && (kept.ends_with("```") || kept.ends_with("~~~")) {
            let padding = " ".repeat(line.len() - kept.len());
            copy.to_mut().replace_range(line.start + kept.len()..line.end, &padding);
        }
    }
    copy
}

/// Keeps a file's words from becoming a link, an image or HTML in a hover.
pub fn inert(text: &str) -> String {
    text.replace('<', "\\<").replace("](", "\\](")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(text: &str) -> Vec<String> {
        headings(text).into_iter().map(|heading| heading.title).collect()
    }

    #[test]
    fn headings_survive_the_known_pitfalls() {
        assert_eq!(titles("\u{feff}## a\n"), ["a"]);
        assert_eq!(titles("---\nk: v\n---\n## a\n\n---\n## b\n---\n"), ["a", "b"]);
        assert_eq!(titles("```\n## no\n```\t\n## a"), ["a"]);
    }

    #[test]
    fn a_heading_has_its_written_and_its_plain_title() {
        let text = "## *Big* `x` &amp; y ##\r\n";
        let heading = &headings(text)[0];
        assert_eq!(&text[heading.content], "*Big* `x` &amp; y");
        assert_eq!(heading.title, "Big x & y");
    }

    #[test]
    fn skimming_gives_what_parsing_gives() {
        let pieces: Vec<_> = "\n|\n|\n\n|\r\n\r\n|\r|---\n|===|# |- |> |    |```|<pre>|</pre>|<a>|`|[|]|[a](|b.md|)|\
            [r]: |[^n]: |[r]| \"t|\"|é|words that fill a line and take up some of its room"
            .split('|')
            .collect();
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..120)).filter_map(|_| random.choice(&pieces).copied()).collect();
            let skimmed = Markdown::skim(&text);
            skimmed.headings(&text);
            assert_eq!(skimmed, Markdown::parse(&text), "{text:?}");
        }
    }

    #[test]
    fn link_destinations_have_exact_spans() {
        let text =
            "[a `](no)`](x.md \"t\") [![i](<p q.png>)](y.md#z) [r] `[c](no)`\n\n[r]: ./r.md\n";
        let links: Vec<_> = Markdown::parse(text).links.iter().map(|&span| &text[span]).collect();
        assert_eq!(links, ["x.md", "p q.png", "y.md#z", "./r.md"]);
    }
}
