//! Pairs `[[ ]]` and `{{ }}`. Single brackets are counted too, so that `a[b[0]]` and
//! `{"a": {"b": 1}}` close nothing.

use super::tokens::{Token, TokenKind};
use super::{Block, Fault, Form, Markup, Problem, near_miss};
use crate::syntax::{Span, lines};

#[derive(Clone, Copy)]
pub struct Family {
    form: Form,
    open: u8,
    close: u8,
    closer: &'static str,
}

pub const SQUARE: Family =
    Family { form: Form::Instruction, open: b'[', close: b']', closer: "]]" };
pub const CURLY: Family = Family { form: Form::Placeholder, open: b'{', close: b'}', closer: "}}" };

struct Level {
    form: Form,
    open: Span,
    region: Option<Span>,
    /// Already reported as malformed.
    reported: bool,
    half_closer: Option<usize>,
    /// Single brackets that were open when this level began.
    outer_singles: usize,
}

struct Matcher<'a> {
    family: Family,
    text: &'a str,
    regions: &'a [Span],
    quoted: &'a [Span],
    markup: &'a mut Markup,
    levels: Vec<Level>,
    singles: usize,
    region: Option<Span>,
    line_start: usize,
}

pub fn pair(
    family: Family,
    text: &str,
    tokens: &[Token],
    regions: &[Span],
    quoted: &[Span],
    markup: &mut Markup,
) {
    let (levels, region) = (Vec::new(), None);
    let mut matcher = Matcher {
        family,
        text,
        regions,
        quoted,
        markup,
        levels,
        singles: 0,
        region,
        line_start: 0,
    };
    let mut offset = 0;
    for token in tokens {
        let form = match token.kind {
            TokenKind::Open(Form::Label) | TokenKind::LooseInstruction => Form::Instruction,
            TokenKind::Open(form) | TokenKind::Close(form) => form,
            TokenKind::LooseTag => continue,
        };
        let is_tag = !matches!(form, Form::Instruction | Form::Placeholder);
        if form != family.form && !is_tag {
            continue;
        }
        matcher.count_singles(Span::new(offset, token.span.start));
        matcher.enter(token.span.start);
        offset = token.span.end;
        match token.kind {
            _ if is_tag => {}
            TokenKind::Close(_) => matcher.close(token.span),
            _ => matcher.open(*token),
        }
    }
    matcher.count_singles(Span::new(offset, text.len()));
    while !matcher.levels.is_empty() {
        matcher.abandon();
    }
}

impl Matcher<'_> {
    fn count_singles(&mut self, gap: Span) {
        let Family { open, close, .. } = self.family;
        let bytes = self.text.as_bytes();
        for at in memchr::memchr3_iter(open, close, b'\n', &bytes[gap.range()]) {
            let at = gap.start + at;
            self.enter(at);
            if bytes[at] == b'\n' {
                if self.region.is_none() && self.text[self.line_start..at].trim_start().is_empty() {
                    self.end_paragraph();
                }
                self.line_start = at + 1;
            } else if Span::find(self.quoted, at).is_some() {
            } else if bytes[at] == open {
                self.singles += 1;
            } else {
                self.close_single(at);
            }
        }
    }

    /// Nothing that opens in a stretch of code outlives it.
    fn enter(&mut self, offset: usize) {
        if self.region.is_some_and(|region| region.contains(offset)) {
            return;
        }
        let region = Span::find(self.regions, offset);
        if region != self.region {
            while self.levels.last().is_some_and(|level| level.region.is_some()) {
                self.abandon();
            }
            (self.region, self.singles) = (region, 0);
        }
    }

    fn end_paragraph(&mut self) {
        let is_half_closed =
            |level: &Level| level.form == Form::Placeholder && level.half_closer.is_some();
        while self.levels.last().is_some_and(is_half_closed) {
            self.abandon();
        }
        self.singles = 0;
    }

    fn close_single(&mut self, at: usize) {
        if self.singles > 0 {
            self.singles -= 1;
            return;
        }
        let region = self.region;
        let Some(level) = self.levels.last_mut().filter(|level| level.region == region) else {
            return;
        };
        // `[[1, 2], 3]` and `{{1}, {2},}` are nested single brackets after all.
        let still_open = match (level.form, level.half_closer) {
            (Form::Label, _) => 1,
            (Form::Placeholder, Some(_)) if region.is_some() => 0,
            _ => {
                level.half_closer.get_or_insert(at);
                return;
            }
        };
        self.singles = level.outer_singles + still_open;
        self.levels.pop();
    }

    fn open(&mut self, token: Token) {
        if token.kind == TokenKind::Open(Form::Placeholder) {
            let odd = token.span.len() % 2;
            self.singles += odd;
            for start in (token.span.start + odd..token.span.end).step_by(2) {
                self.push(Form::Placeholder, Span::at(start, 2), false);
            }
        } else if token.kind == TokenKind::Open(Form::Instruction) {
            self.push(Form::Instruction, token.span, false);
        } else if let Some(span) = near_miss::instruction(self.text, token) {
            self.report(Form::Instruction, span, Fault::Malformed { corrected: "[[LLM:".into() });
            self.push(Form::Instruction, span, true);
        } else if self.text[token.span].starts_with("[[") {
            self.push(Form::Label, Span::at(token.span.start, 2), false);
        } else {
            self.singles += 1;
        }
    }

    fn push(&mut self, form: Form, open: Span, reported: bool) {
        let (region, outer_singles) = (self.region, std::mem::take(&mut self.singles));
        self.levels.push(Level { form, open, region, reported, half_closer: None, outer_singles });
    }

    /// In a run of closing brackets, single ones close first and the last two close a block.
    fn close(&mut self, run: Span) {
        let mut at = run.start;
        while at < run.end {
            let left = run.end - at;
            let is_open = self.levels.last().is_some_and(|level| level.region == self.region);
            let spare = left == 3 && self.levels.last().is_some_and(|it| it.outer_singles == 0);
            if left == 1 || self.singles >= left || (left > 2 && self.singles > 0) {
                self.singles = self.singles.saturating_sub(1);
                at += 1;
            } else if spare {
                at += 1;
            } else if let Some(level) = self.levels.pop_if(|_| is_open) {
                let name = Span::of(self.text, self.text[level.open.end..at].trim());
                let (form, open, close) = (level.form, level.open, Some(Span::at(at, 2)));
                self.markup.blocks.push(Block { form, open, close, name, closing_name: None });
                self.singles = level.outer_singles;
                at += 2;
            } else {
                self.report_stray(Span::new(run.end - 2, run.end));
                self.singles = 0;
                return;
            }
        }
    }

    fn report_stray(&mut self, closer: Span) {
        let before = lines::before(self.text, closer.start);
        let half_opener = before.rfind(char::from(self.family.open));
        match half_opener {
            Some(at) if self.singles == 1 && self.family.form == Form::Placeholder => {
                let span = Span::new(closer.start - before.len() + at, closer.end);
                let corrected = format!("{{{}", &self.text[span]);
                self.report(Form::Placeholder, span, Fault::Malformed { corrected });
            }
            _ => self.report(self.family.form, closer, Fault::Unopened),
        }
    }

    fn abandon(&mut self) {
        let Some(level) = self.levels.pop() else { return };
        if level.form != Form::Label && !level.reported {
            let closer = self.family.closer.to_owned();
            self.markup.problems.push(Problem {
                form: level.form,
                span: level.open,
                fault: Fault::Unclosed { closer, half_closer: level.half_closer },
                in_code: level.region.is_some() && level.form == Form::Placeholder,
            });
        }
    }

    fn report(&mut self, form: Form, span: Span, fault: Fault) {
        self.markup.problems.push(Problem { form, span, fault, in_code: self.region.is_some() });
    }
}
