//! Procedures that come with what they need. The project's own is used, else the starter's.

use super::message::Message;
use super::{Argument, Definition, project};
use crate::method::create_doc;

pub fn create_doc() -> Definition {
    let template = "The template's name, such as `prd` or `project-brief`";
    let arguments = vec![
        Argument { optional: false, ..Argument::optional("template", template) },
        Argument::optional(
            "request",
            "What the document is about, where to save it, or `all at once`",
        ),
    ];
    let description = "Write a document from a template, by interview";
    Definition::new("create-doc", description, arguments, |call, values| {
        let name = values["template"].trim();
        let template = create_doc::template_text(&call.snapshot, &call.project, name)?;
        let mut message = Message::new(
            call,
            "Interview me to write a document from the template below, following the task. The \
             template's directions are for you and stay out of the document. The `create_doc` tool \
             writes its skeleton, and the `check` tool checks the result.",
        );
        match project::procedure(call, &["create-doc"]) {
            Some((resource, task)) => {
                project::attach(&mut message, &resource, &task)?;
                message.referred_to(&task, |it| GUIDANCE.contains(&it.kind));
            }
            None => message.starter_files(&[
                "tasks/create-doc.md",
                "utils/template-format.md",
                "tasks/advanced-elicitation.md",
            ]),
        }
        message.say(format!("The template is `{name}`:"));
        message.tagged("template", &template);
        message.given("request", values.get("request"));
        Ok(message.finish())
    })
}

pub fn correct_course() -> Definition {
    let arguments =
        vec![Argument::optional("issue", "What went wrong or changed, with any evidence")];
    let description = "Weigh a change of plan and write a sprint change proposal";
    Definition::new("correct-course", description, arguments, |call, values| {
        let mut message = Message::new(
            call,
            "The plan no longer fits. Lead me through the procedure below, and change nothing until \
             I approve. The `sprint_status` tool shows progress, `sprint_sync` brings the tracker in \
             line with edited epics, and `check` finds what an edit broke.",
        );
        match project::procedure(call, &["correct-course", "bmad-correct-course"]) {
            Some((resource, task)) => {
                project::attach(&mut message, &resource, &task)?;
                match resource.kind {
                    "task" => message.referred_to(&task, |_| true),
                    _ => message.beside(&task),
                }
            }
            None => message.starter_files(&[
                "tasks/correct-course.md",
                "tasks/create-doc.md",
                "templates/sprint-change-proposal-tmpl.md",
                "checklists/change-checklist.md",
                "tasks/execute-checklist.md",
            ]),
        }
        message.given("issue", values.get("issue"));
        Ok(message.finish())
    })
}

/// Any template that the task names is an illustration.
const GUIDANCE: [&str; 3] = ["task", "util", "data file"];
