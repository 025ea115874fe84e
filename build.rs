fn main() {
    println!("cargo::rerun-if-changed=grammar/src/parser.c");
    println!("cargo::rerun-if-changed=bmad-core");
    cc::Build::new()
        .include("grammar/src")
        .file("grammar/src/parser.c")
        .opt_level(2)
        .compile("tree-sitter-bmad");
}
