//! Paths, variables and skill names in running text.

use super::Finder;
use super::finder::leading_name;

use crate::language::cues;
use crate::method::v6::V6File;
use crate::method::v6::references::{
    Base, FilePath, PlainVariable, Rendered, SkillName, SkillSetting, SourcedKey,
};
use crate::project::Need;
use crate::syntax::{self, Span, lines, paths};

const BREAK: u8 = 1;
const PATH: u8 = 2;
const BRACE: u8 = 4;
const MAX_WORD_BYTES: usize = 400;

/// What each byte says about the word that holds it.
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut breaks: &[u8] = b" \t\r\n`\"'(),;<>=|[]\\";
    while let [byte, rest @ ..] = breaks {
        classes[*byte as usize] = BREAK;
        breaks = rest;
    }
    classes[b'/' as usize] = PATH;
    classes[b'.' as usize] = PATH;
    classes[b'{' as usize] = BRACE;
    classes
};

pub fn extract(finder: &mut Finder) {
    let (text, markdown) = (finder.text, &finder.facts.markdown);
    for &destination in &markdown.links {
        if !finder.is_in_fence_or_comment(destination.start) {
            finder.link(destination);
        }
    }
    let start = markdown.front_matter.map_or(0, |matter| matter.span.end);
    finder.scan(&text[start..], Need::Required);
    finder.references.sort_by_key(|reference| reference.span);
    for index in 0..finder.code_spans.len() {
        let code = finder.code_spans[index];
        if code.start >= start {
            finder.definition(code);
        }
    }
}

impl<'a> Finder<'a> {
    /// Finds the references in `prose`. Its paths are demanded no more than `ceiling`.
    pub fn scan(&mut self, prose: &'a str, ceiling: Need) {
        let (bytes, limit) = (prose.as_bytes(), self.span(prose).end);
        let class = |byte: &u8| CLASSES[usize::from(*byte)];
        let is_break = |byte: &u8| class(byte) == BREAK;
        let is_sign =
            |byte| matches!(byte, b'-'..=b'/') | (byte == b':') | (byte == b'{') | (byte == b'`');
        let mut next = 0;
        // Most words have no sign of being a reference, and their ends are never looked for.
        while let Some(distance) = syntax::bytes::position(&bytes[next..], is_sign) {
            let sign = next + distance;
            let start = bytes[..sign].iter().rposition(is_break).map_or(0, |at| at + 1);
            let end = bytes[sign..].iter().position(is_break).map_or(bytes.len(), |at| sign + at);
            let is_plain =
                matches!(bytes[sign..end], [b'.' | b':']) && !prose[..start].ends_with("](");
            if start < end && !is_plain {
                let classes = bytes[sign..end].iter().fold(0, |all, byte| all | class(byte));
                self.word(&prose[start..end], classes, limit, ceiling);
            }
            next = bytes.len().min(end + 1);
        }
    }

    fn word(&mut self, word: &'a str, classes: u8, limit: usize, ceiling: Need) {
        if classes & BRACE != 0 {
            for (at, _) in word.match_indices('{') {
                self.variable(self.span(word).start + at);
            }
        }
        // Some scripts put no space before a path.
        let latin = word.trim_start_matches(|c: char| !c.is_ascii());
        let is_path = ["./", "../", "{", "_bmad/"].iter().any(|lead| latin.starts_with(lead));
        let word = if is_path { latin } else { word.trim_start_matches(['*', '@', '“', '‘']) };
        if word.len() > MAX_WORD_BYTES {
            return;
        }
        if let Some(path) = word.strip_prefix("bmad-snapshot:") {
            let target = FilePath { base: Base::Snapshot, bound: true };
            let is_whole = self.text[self.span(word).end..].starts_with("]]");
            if !paths::is_pattern(path) && !path.is_empty() {
                self.add(path, target, if is_whole { Need::Required } else { Need::Optional });
            }
            return;
        }
        if let Some(name) = word.strip_prefix("skill:") {
            let name = leading_name(name);
            return if !name.is_empty() {
                self.add(name, SkillName::Mention, Need::Optional)
            };
        }
        let word = word.strip_prefix("file:").unwrap_or(word);
        let core = word.trim_end_matches(['.', ':', '*', '!', '?']);
        let start = self.span(word).start;
        let name = core.strip_prefix('/').unwrap_or(core);
        let is_linked = || Span::find(&self.facts.markdown.links, start).is_some();
        if self.text[..start].ends_with("](") && classes & PATH != 0 && !is_linked() {
            // Markdown sees no links right under a tag, and yet an agent does.
            let span = self.span(word);
            let is_quoted =
                self.is_in_fence_or_comment(start) || Span::find(&self.code_spans, start).is_some();
            let is_whole = self.text[span.end..].starts_with(')');
            if is_whole
                && !is_quoted
                && !cues::is_excused(self.text, span)
                && ceiling > Need::Optional
            {
                self.link(span);
            }
        } else if leading_name(name).len() == name.len() {
            self.mention(name, name.len() < core.len());
        } else if classes & PATH != 0 && !is_linked() {
            let path = paths::path_from(self.text, start, paths::quote_before(self.text, start));
            let path = &self.text[start..path.end.min(limit)];
            // The label of a link repeats its destination, which is judged by itself.
            let is_label =
                self.text[start + path.len()..].trim_start_matches('`').starts_with("](")
                    || path.ends_with(']');
            if path.contains('/') || paths::has_extension(path) && paths::stem(path).len() > 1 {
                self.prose_path(path, if is_label { Need::Optional } else { ceiling });
            }
        }
    }

    fn mention(&mut self, name: &'a str, is_command: bool) {
        let span = self.span(name);
        let is_quoted =
            self.text[..span.start].ends_with('`') && self.text[span.end..].starts_with('`');
        let is_bmad = name.starts_with("bmad-");
        let is_tag = self.text[..span.start].ends_with("</");
        let is_cut =
            name.ends_with('-') || self.text[span.end..].starts_with(['<', '[']) && !is_bmad;
        if name.is_empty() || is_tag || is_cut || !(is_bmad || is_quoted || is_command) {
            return;
        }
        let before = lines::before(self.text, span.start).trim_end_matches(['`', '*', ' ', '/']);
        let after = self.text[span.end..].trim_start_matches(['`', '*']);
        let words = before.rsplit(|c: char| !c.is_alphabetic() && c != '-');
        let mut words = words.filter(|word| !word.is_empty()).take(2);
        let is_invoked = words.any(|word| word.eq_ignore_ascii_case("invoke"));
        let is_skill = after.starts_with(" skill") || before.ends_with("skill");
        if !is_skill && !is_invoked && !name.contains('-') {
            return;
        }
        let is_demand = (is_invoked && (is_skill || is_bmad)) || (is_command && is_bmad);
        let need = if !is_demand
            || self.is_in_fence_or_comment(span.start)
            || cues::is_excused(self.text, span)
        {
            Need::Optional
        } else if is_invoked {
            Need::Expected
        } else {
            Need::Likely
        };
        self.add(name, SkillName::Mention, need);
    }

    /// The variable whose brace is at `open`.
    fn variable(&mut self, open: usize) {
        let inside = &self.text[open + 1..];
        let is_double = self.text[..open].ends_with('{');
        let inside = if is_double { inside.strip_prefix(' ').unwrap_or(inside) } else { inside };
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let (name, after) = inside.split_at(inside.bytes().take(100).take_while(is_part).count());
        let is_tight = after.starts_with('}');
        if name.is_empty()
            || name.ends_with('.')
            || !(is_tight || is_double && after.starts_with(" }}"))
        {
            return;
        }
        let in_table = |table| Some((table, name.strip_prefix(table)?.strip_prefix('.')?));
        if let Some((table, key)) = in_table("workflow").or_else(|| in_table("agent")) {
            let span = self.span(name);
            let is_loose =
                !is_tight || self.is_in_fence_or_comment(open) || cues::is_example(self.text, span);
            let need = if is_loose { Need::Optional } else { Need::Expected };
            self.add(key, SkillSetting(table), need);
        } else if is_double
            && is_tight
            && let Some(key) = name.strip_prefix('.')
        {
            self.add(key, Rendered::Key, Need::Required);
        } else if is_double && let Some(key) = name.strip_prefix("config.") {
            self.add(key, Rendered::Path, if is_tight { Need::Required } else { Need::Optional });
        } else if !name.contains('.') && !self.text[..open].ends_with('$') {
            self.add(name, PlainVariable, Need::Optional);
            if name == "config_source"
                && let Some(key) = after.strip_prefix("}:").map(leading_name)
                && !key.is_empty()
            {
                let is_value =
                    self.facts.embedded.map_or(self.facts.data.is_some(), |it| it.contains(open));
                self.add(key, SourcedKey, if is_value { Need::Expected } else { Need::Optional });
            }
        }
    }

    /// A list item of the form `` - `name` = `value` ``.
    fn definition(&mut self, code: Span) {
        let Some(rest) = self.text[code.end..].strip_prefix(" = ") else { return };
        let name = self.text[code].trim_matches(['`', '{', '}']);
        let is_item = matches!(lines::before(self.text, code.start).trim(), "-" | "*");
        if !is_item
            || name.is_empty()
            || leading_name(name) != name
            || self.kind == V6File::Material
        {
            return;
        }
        let value = lines::after(self.text, self.span(rest).start);
        let quoted = value.strip_prefix('`').and_then(|it| it.split('`').next());
        let value = quoted.unwrap_or(value.trim());
        self.define_variable(self.span(name), self.span(value));
        if super::fields::is_output_key(name) {
            let value = self.span(value);
            let first = self.references.partition_point(|it| it.span.start < value.start);
            let inside =
                self.references[first..].iter_mut().take_while(|it| it.span.end <= value.end);
            inside.for_each(|it| it.need = it.need.min(Need::Optional));
        }
    }
}
