use camino::Utf8Path;

use super::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "# Title", "## Notes", "## Notes", "## notes-1", "### Notes", "###### Deep", "## Index", "##", "## 🚀",
    "## Эпик 1", "## CON", "  ## Indented", "## Closed ##", "## [a](b.md) `c` *d*", "## Table of Contents",
    "Setext\n---", "Top\n===", "two\nlines\n-", "text", "text  ", "---", "\ttabbed", "    ## code", "- item",
    "  - [x](./notes.md)", "- ## listed", "> ## quoted", "> # quoted", "```", "````md", "~~~", "```\t", "<!--", "-->",
    "<div>", "</div>", "| a | b |\n| - | - |\n| [x](y) | z |", "[a](#notes) [b](#notes-1) [c](#Notes-2)",
    "[a](#title) [b](#nowhere) [c](#) [d]()", "[a](x.md) ![b](./y.png 't') [c](<../a b.md#z>)",
    "[a](doc/notes.md) [b](/abs) [c](https://x.y/z) [d](.) [e](./) [f](..) [g](././h)", "[r] [s][] [t][r]",
    "[r]: ./r.md", "[s]: #notes\n  'title'", "note[^1]", "[^1]: see [r] and [x](x.md)\n\n    more",
    "<img src=\"p.png\"> <a id='spot' href='#spot'>", "[a](#%D1%8D%D0%BF%D0%B8%D0%BA-1)", "\0 é 中",
    "<!-- callsheet-shards 1 {} -->", "<!-- definitions copied from other shards 0 -->",
    "<!-- end of copied definitions -->",
];

#[test]
fn random_documents_come_back_byte_for_byte() {
    let mut random = fastrand::Rng::with_seed(11);
    let (source, mut sharded) = (Utf8Path::new("/p/my docs/doc.md"), 0);
    for _ in 0..3000 {
        let gaps: &[&str] = match random.u8(..4) {
            0 => &["\n", "\n\n", "\r\n", "\r\n\r\n", "\n\n\n", "\n \n"],
            _ => &["\n", "\n\n", "\n\n"],
        };
        let mut text = String::new();
        for _ in 0..random.usize(1..16) {
            text.extend([*random.choice(PIECES).unwrap(), random.choice(gaps).unwrap()]);
        }
        match random.u8(..4) {
            0 => text = text.replace('\r', "").replace('\n', "\r\n"),
            1 => text.truncate(text.trim_end().len()),
            _ => {}
        }
        if !can_shard(&crate::syntax::markdown::headings(&text)) {
            continue;
        }
        let folder = Utf8Path::new(random.choice(["/p/my docs/doc", "/p/out/a", "/p"]).unwrap());
        let files = split::split(&text, source, folder).unwrap();
        let read = |name: &str| Ok(files.iter().find(|it| it.name == name).unwrap().text.clone());
        let index = Index::parse(&files[0].text).unwrap();
        assert_eq!(join::join(&index, folder, read).unwrap(), text, "in {folder}");
        sharded += 1;
    }
    assert!(sharded > 1500, "{sharded}");
}

#[test]
fn a_stray_byte_order_mark_at_a_cut_is_named() {
    let text = "# T\n\n\u{feff}Joined\n---\n";
    let error = split::split(text, "/p/doc.md".into(), "/p/doc".into()).err().unwrap();
    assert!(error.to_string().starts_with("line 3 starts with a stray byte-order mark"), "{error}");
}

#[test]
fn shards_that_would_not_assemble_are_refused() {
    let (text, folder) = ("# T\n\n## A\n\none\n", Utf8Path::new("/p/doc"));
    let mut files = split::split(text, Utf8Path::new("/p/doc.md"), folder).unwrap();
    files[1].text = files[1].text.replace("one", "two");
    let error = verified(files, text, Encoding::Utf8, folder).err().unwrap();
    assert!(error.to_string().starts_with("line 5 "), "{error}");
}
