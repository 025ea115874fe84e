//! Each request, once, through the protocol.

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, example};

const TASK: &str = ".bmad-core/tasks/inspect-lamp.md";

fn texts<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it.pointer(pointer).unwrap().as_str().unwrap())
        .collect()
}

#[test]
fn definition_references_highlights_and_links_agree() {
    let project = example();
    let mut client = Client::start(&project);
    let mut at = client.at(KEEPER, "- inspect-§lamp.md");
    assert_eq!(client.request("textDocument/definition", at.clone())[0]["uri"], client.uri(TASK));
    assert_eq!(
        client.request("textDocument/documentHighlight", at.clone()).as_array().unwrap().len(),
        2
    );
    at["context"] = json!({ "includeDeclaration": true });
    let found = client.request("textDocument/references", at);
    let expected = [TASK, KEEPER, KEEPER, ".bmad-core/workflows/nightly-round.yaml"]
        .map(|path| client.uri(path));
    assert_eq!(texts(&found, "/uri"), expected);
    let links = client.request("textDocument/documentLink", client.document(TASK));
    assert_eq!(texts(&links, "/target"), [client.uri(".bmad-core/tasks/write-log.md")]);
}

#[test]
fn hover_describes_agents_templates_tasks_keys_and_markup() {
    let project = example();
    let mut client = Client::start(&project);
    let workflow = ".bmad-core/workflows/nightly-round.yaml";
    for (path, context, expected) in [
        (
            workflow,
            "agent: §keeper",
            &[
                "Maintenance planner",
                "`*inspect`, `*log`",
                "Used by `night-shift`, `nightly-round`",
            ][..],
        ),
        (workflow, "uses: §log-tmpl", &["`docs/log.md`", "- Weather\n- Repairs"]),
        (TASK, "tasks#§write", &["Turn the findings of one night"]),
        (KEEPER, "§whenToUse", &["When to choose"]),
        (".bmad-core/templates/log-tmpl.yaml", "{{§wind", &["Placeholder"]),
    ] {
        let hover = client.request("textDocument/hover", client.at(path, context));
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(expected.iter().all(|words| text.contains(words)), "{context}: {text}");
    }
}

#[test]
fn completion_gives_names_with_summaries_and_snippets() {
    let project = example();
    let mut client = Client::start(&project);
    project.write(".bmad-core/tasks/light-lamp.md", "");
    let items =
        client.request("textDocument/completion", client.at(KEEPER, "write-l§go"))["items"].take();
    assert_eq!(texts(&items, "/textEdit/newText"), ["write-log.md"]);
    assert_eq!(texts(&items, "/detail"), ["Turn the findings of one night into a log entry."]);
    let items = client.request("textDocument/completion", client.at(TASK, "answer.§"));
    assert_eq!(texts(&items, "/textEdit/newText")[..2], ["]]", "[[LLM: $1]]$0"]);
}

#[test]
fn renaming_an_agent_moves_it_and_updates_its_id_and_its_users() {
    let project = example();
    let mut client = Client::start(&project);
    let mut at = client.at(".bmad-core/agent-teams/night-shift.yaml", "- §keeper");
    assert_eq!(client.request("textDocument/prepareRename", at.clone())["placeholder"], "keeper");
    at["newName"] = "warden".into();
    let edit = client.request("textDocument/rename", at);
    client.save_edit(&edit);
    assert!(project.read(".bmad-core/agents/warden.md").contains("id: warden"));
    assert!(project.read(".bmad-core/workflows/nightly-round.yaml").contains("agent: warden"));

    let mut clash = client.at(TASK, "tasks#§write-log");
    clash["newName"] = "Inspect-Lamp".into();
    assert!(
        client.try_request("textDocument/rename", clash).unwrap_err().contains("already exists")
    );
}

#[test]
fn a_move_in_the_file_tree_updates_references() {
    let project = example();
    let mut client = Client::start(&project);
    let moved = json!({ "oldUri": client.uri(TASK), "newUri": client.uri(".bmad-core/tasks/check-lamp.md") });
    let edit = client.request("workspace/willRenameFiles", json!({ "files": [moved] }));
    client.save_edit(&edit);
    assert!(
        project.read(KEEPER).contains("Run check-lamp with")
            && project.read(KEEPER).contains("- check-lamp.md")
    );
}

#[test]
fn structure_is_given_as_symbols_folds_selections_and_tokens() {
    let project = example();
    project.write(TASK, "# Top\n\n## Part\n\n<<REPEAT: x>>\n- {{a}}\n- b\n<</REPEAT>>\n");
    let mut client = Client::start(&project);
    let symbols = client.request("textDocument/documentSymbol", client.document(TASK));
    assert_eq!(symbols[0]["children"][0]["children"][0]["name"], "<<REPEAT: x>>");
    let found = client.request("workspace/symbol", json!({ "query": "wrlog" }));
    assert_eq!(texts(&found, "/name"), ["write-log"]);

    let folds = client.request("textDocument/foldingRange", client.document(TASK));
    for first in [0, 2, 4] {
        assert!(
            folds.as_array().unwrap().contains(&json!({ "startLine": first, "endLine": 7 })),
            "{folds}"
        );
    }
    let mut params = client.document(TASK);
    params["positions"] = json!([{ "line": 5, "character": 4 }]);
    let selection = &client.request("textDocument/selectionRange", params)[0];
    assert_eq!(
        [
            &selection["range"]["start"]["character"],
            &selection["parent"]["range"]["start"]["character"]
        ],
        [4, 2]
    );
    let tokens = client.request("textDocument/semanticTokens/full", client.document(TASK));
    assert_eq!(tokens["data"], json!([4, 0, 13, 1, 0, 1, 2, 5, 2, 0, 2, 0, 11, 1, 0]));
}

#[test]
fn actions_write_whole_files_and_show_them() {
    let project = example();
    let mut client = Client::start(&project);
    client.run_action(KEEPER, "with §log-tmpl", "Create document from log-tmpl.yaml");
    assert!(project.read("docs/log.md").contains("## Weather"));
    let written = client.uri("docs/log.md");
    client.wait_for("window/showDocument", |params| params["uri"] == written);
    let again =
        json!({ "command": "callsheet.createDoc", "arguments": [{ "template": "log-tmpl" }] });
    assert!(
        client
            .try_request("workspace/executeCommand", again)
            .unwrap_err()
            .contains("already exists")
    );

    project.replace(".bmad-core/templates/log-tmpl.yaml", "docs/log.md", "docs/logs/{{night}}.md");
    let template = ".bmad-core/templates/log-tmpl.yaml";
    client.open(template);
    client.run_action(template, "§template", "Create document");
    assert_eq!(std::fs::read_dir(project.path("docs/logs")).unwrap().count(), 1);

    let whole = project.read("docs/prd.md");
    let lenses = client.request("textDocument/codeLens", client.document("docs/prd.md"));
    assert_eq!(texts(&lenses, "/command/command"), ["callsheet.shardDoc"]);
    client.run_action("docs/prd.md", "§#", "Shard");
    std::fs::remove_file(project.path("docs/prd.md")).unwrap();
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": client.uri("docs/prd.md"), "type": 3 }] }),
    );
    client.run_action("docs/prd/index.md", "§#", "Assemble");
    assert_eq!(project.read("docs/prd.md"), whole);

    client.run_action(KEEPER, "log-tmpl§.md", "Change to");
    client.run_action(KEEPER, "write-§lgo", "Change to");
    client.run_action(KEEPER, "§# keeper", "Bundle");
    assert!(
        project.read("dist/agents/keeper.txt").contains("START: .bmad-core/tasks/write-log.md")
    );
}

#[test]
fn lenses_count_references_and_hints_estimate_tokens() {
    let project = example();
    let mut client = Client::start(&project);
    let lenses = client.request("textDocument/codeLens", client.document(TASK));
    assert_eq!(texts(&lenses, "/command/title"), ["3 references"]);
    let mut params = client.document(KEEPER);
    params["range"] =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    assert!(
        texts(&client.request("textDocument/inlayHint", params), "/label")[0]
            .ends_with("with its files (estimate)")
    );
}
