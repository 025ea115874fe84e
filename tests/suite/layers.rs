//! One crate cannot enforce the layering of `docs/architecture.md`, so this does.

use std::path::Path;

use crate::support::files_below;

const LAYERS: [&str; 9] =
    ["syntax", "project", "check", "features", "actions", "bmad", "lsp", "mcp", "cli"];
const PROTOCOLS: [(&str, &str); 3] =
    [("tower_lsp_server", "lsp"), ("rmcp", "mcp"), ("clap", "cli")];

#[test]
fn a_layer_knows_only_those_above_it_and_protocols_stay_in_their_front_end() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (depth, layer) in LAYERS.into_iter().enumerate() {
        for file in
            files_below(&source.join(layer)).into_iter().filter(|it| !it.ends_with("tests.rs"))
        {
            let text = std::fs::read_to_string(source.join(layer).join(&file)).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let later = LAYERS[depth + 1..].iter().map(|later| format!("crate::{later}"));
            let foreign = PROTOCOLS
                .iter()
                .filter(|(_, home)| *home != layer)
                .map(|(name, _)| format!("{name}::"));
            for forbidden in later.chain(foreign) {
                assert!(!code.contains(&forbidden), "src/{layer}/{file} uses {forbidden}");
            }
        }
    }
}
