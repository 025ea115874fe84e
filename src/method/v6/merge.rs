//! BMad's structural merge of TOML layers, remembering where each value came from.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::syntax::data::{Node, ScalarType, Value};
use crate::syntax::{Span, toml};

/// The fields that can identify an item of an array, in the order they are tried.
pub const IDENTIFIERS: [&str; 2] = ["code", "id"];

/// One step down a TOML tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    /// A table in an array, with its `code` or `id`.
    Item(Option<String>),
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Item(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Merged {
    /// The index of the last layer that wrote it.
    pub layer: usize,
    /// Its key in that layer; an item's own text.
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(ScalarType, String),
    List(Vec<Merged>),
    Table(Vec<(String, Merged)>),
}

impl Default for Shape {
    fn default() -> Self {
        Self::Table(Vec::new())
    }
}

impl Merged {
    pub fn new(node: &Node, span: Span, layer: usize, text: &str) -> Self {
        let shape = match &node.value {
            // Python reads a line break in a string as `\n`, whatever the file has.
            Value::Scalar(kind, _) if text[node.span].contains("\r\n") => {
                let again = toml::parse(&format!("it = {}", text[node.span].replace("\r\n", "\n")));
                Shape::Scalar(*kind, again.root.text_at(&["it"]).unwrap_or_default().to_owned())
            }
            Value::Scalar(kind, text) => Shape::Scalar(*kind, text.clone()),
            Value::List(items) => {
                Shape::List(items.iter().map(|it| Self::new(it, it.span, layer, text)).collect())
            }
            _ => {
                let entries = node.entries().iter().map(|it| {
                    (it.name().to_owned(), Self::new(&it.value, it.key.content(text), layer, text))
                });
                Shape::Table(entries.collect())
            }
        };
        Self { layer, span, shape }
    }

    /// Lays `over` on top. What would stop BMad's own merge is put in `fault`.
    pub fn merge(&mut self, over: Self, fault: &mut Option<String>) {
        (self.layer, self.span) = (over.layer, over.span);
        match (&mut self.shape, over.shape) {
            (Shape::Table(base), Shape::Table(over)) => {
                let places: FxHashMap<String, usize> =
                    base.iter().enumerate().map(|(at, (key, _))| (key.clone(), at)).collect();
                for (key, value) in over {
                    match places.get(&key) {
                        Some(&at) => base[at].1.merge(value, fault),
                        None => base.push((key, value)),
                    }
                }
            }
            (Shape::List(base), Shape::List(over)) => merge_lists(base, over, fault),
            (own, over) => *own = over,
        }
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Shape::Table(entries) = &self.shape { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.shape, Shape::Table(_))
    }

    pub fn text(&self) -> Option<&str> {
        if let Shape::Scalar(_, text) = &self.shape { Some(text) } else { None }
    }

    pub fn string(&self) -> Option<&str> {
        match self.shape {
            Shape::Scalar(ScalarType::String, _) => self.text(),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn at<'a>(&self, keys: impl IntoIterator<Item = &'a str>) -> Option<&Self> {
        keys.into_iter().try_fold(self, Self::get)
    }

    pub fn identity(&self) -> Option<&str> {
        IDENTIFIERS.iter().find_map(|field| self.get(field)?.text())
    }

    pub fn follow(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Item(None) => None,
            Step::Item(identity) => {
                value.items().iter().rfind(|it| it.identity() == identity.as_deref())
            }
        })
    }

    /// Python's idea of a value that is there.
    pub fn is_truthy(&self) -> bool {
        match &self.shape {
            Shape::Scalar(ScalarType::Boolean, text) => text == "true",
            Shape::Scalar(ScalarType::Integer | ScalarType::Float, text) => text.parse() != Ok(0.0),
            Shape::Scalar(_, text) => !text.is_empty(),
            Shape::List(items) => !items.is_empty(),
            Shape::Table(entries) => !entries.is_empty(),
        }
    }

    /// What it is, for a message: "a list".
    pub fn describe(&self) -> &'static str {
        match self.shape {
            Shape::Scalar(ScalarType::String, _) => "a string",
            Shape::Scalar(ScalarType::Integer | ScalarType::Float, _) => "a number",
            Shape::Scalar(ScalarType::Boolean, _) => "a boolean",
            Shape::Scalar(ScalarType::DateTime, _) => "a date",
            Shape::List(_) => "a list",
            Shape::Table(_) => "a table",
        }
    }

    pub fn to_json(&self) -> Json {
        self.to_json_with(&|_, json| json)
    }

    /// `leaf` may wrap each value that holds no other.
    pub fn to_json_with(&self, leaf: &dyn Fn(&Self, Json) -> Json) -> Json {
        let plain = match &self.shape {
            Shape::List(items) if !items.is_empty() => {
                return items.iter().map(|it| it.to_json_with(leaf)).collect();
            }
            Shape::List(_) => Json::Array(Vec::new()),
            Shape::Table(entries) => {
                return entries
                    .iter()
                    .map(|(key, it)| (key.clone(), it.to_json_with(leaf)))
                    .collect();
            }
            Shape::Scalar(ScalarType::Boolean, text) => Json::Bool(text == "true"),
            Shape::Scalar(ScalarType::Integer, text) if let Ok(number) = text.parse() => {
                Json::Number(number)
            }
            Shape::Scalar(ScalarType::Float, text) => text.parse::<f64>().ok().into(),
            Shape::Scalar(_, text) => text.as_str().into(),
        };
        leaf(self, plain)
    }
}

/// The field that every one of `items` has, by which they then merge.
pub fn identifier<'a>(items: impl Iterator<Item = &'a Merged> + Clone) -> Option<&'static str> {
    items.clone().next()?;
    IDENTIFIERS.into_iter().find(|field| items.clone().all(|item| item.get(field).is_some()))
}

fn merge_lists(base: &mut Vec<Merged>, over: Vec<Merged>, fault: &mut Option<String>) {
    let Some(field) = identifier(base.iter().chain(&over)) else {
        return base.extend(over);
    };
    let mut key = |item: &Merged| {
        let key = item.get(field).and_then(Merged::string).unwrap_or_default();
        if key.is_empty() {
            fault.get_or_insert(format!(
                "every `{field}` in an array must be a string that is not empty"
            ));
        }
        key.to_owned()
    };
    let mut places: FxHashMap<String, usize> =
        base.iter().enumerate().map(|(at, item)| (key(item), at)).collect();
    for item in over {
        let at = *places.entry(key(&item)).or_insert(base.len());
        match base.get_mut(at) {
            Some(old) => *old = item,
            None => base.push(item),
        }
    }
}
