//! YAML, TOML and CSV. Input: the bytes of a file, which is read as all three.

use super::assert_spans;
use crate::syntax::csv::Table;
use crate::syntax::data::{Node, Tree, Value};
use crate::syntax::{encoding, toml, yaml};

pub fn run(input: &[u8]) {
    let (text, _) = encoding::decode(input.to_vec());
    check_tree(&text, &yaml::parse(&text));
    check_tree(&text, &toml::parse(&text));

    let table = Table::parse(&text);
    assert_spans(&text, table.header.iter().chain(table.rows.iter().flatten()).map(|it| it.span));
    assert_spans(&text, table.unclosed_quote);

    let written = format!("key: {}\n", yaml::scalar(&text));
    let tree = yaml::parse(&written);
    assert_eq!(tree.root.get("key").and_then(Node::string), Some(&*text), "written as {written:?}");
}

fn check_tree(text: &str, tree: &Tree) {
    assert_spans(text, tree.error.iter().flat_map(|it| it.quotable.into_iter().chain([it.span])));
    assert_spans(text, tree.duplicate_keys.iter().flat_map(|&(repeat, first)| [repeat, first]));
    let mut nodes = vec![&tree.root];
    while let Some(node) = nodes.pop() {
        assert_spans(text, [node.span]);
        match &node.value {
            Value::List(items) => nodes.extend(items),
            Value::Map(entries) => nodes.extend(entries.iter().flat_map(|it| [&it.key, &it.value])),
            Value::Null | Value::Scalar(..) | Value::Opaque => {}
        }
    }
}
