fn main() {
    let parser = "../grammar/src/parser.c";
    println!("cargo::rerun-if-changed={parser}");
    cc::Build::new().include("../grammar/src").file(parser).compile("tree-sitter-bmad");
}
