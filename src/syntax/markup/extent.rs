//! How far faulty markup was meant to reach.

use super::{Fault, Problem};
use crate::syntax::Span;
use crate::syntax::fences::Fences;

/// Where a faulty instruction ends: at its closer, else before a heading, a table or more markup.
pub fn instruction_end(text: &str, fences: &Fences, problem: &Problem) -> usize {
    let start = problem.span.end;
    let limit = fences.at(start).map_or(text.len(), |fence| fence.body.end.min(text.len()));
    let mut end = start;
    for line in text[start..limit].split_inclusive('\n').map(|line| Span::of(text, line)) {
        let starts_anew =
            ["#", "|", "[[", "<<", "^^", "@{", "{{"].iter().any(|it| text[line].starts_with(it));
        if line.start > start && starts_anew {
            break;
        }
        let words = text[line].trim_end();
        match problem.fault {
            Fault::Unclosed { half_closer: Some(at), .. } if at + 1 == line.start + words.len() => {
                return at + 1;
            }
            Fault::Malformed { .. } if let Some(at) = words.find("]]") => {
                return line.start + at + 2;
            }
            Fault::Malformed { .. } if words.ends_with(']') => return line.start + words.len(),
            _ if !words.is_empty() => end = line.start + words.len(),
            _ => {}
        }
    }
    end
}
