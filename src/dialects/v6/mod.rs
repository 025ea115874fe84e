//! BMad v6.

use super::{Facts, Format};
use crate::syntax::Parsers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {}

#[derive(Debug)]
pub struct Details;

pub(super) fn extract(kind: Kind, _: Format, _: &str, _: &mut Parsers, _: &mut Facts) {
    match kind {}
}
