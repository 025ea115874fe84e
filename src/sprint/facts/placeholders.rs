//! The slots of BMad's own templates. Any other `{{...}}` may be the product's syntax.

use crate::language::prose;
use crate::project::Facts;
use crate::syntax::{Span, lines};

/// The task of a draft that has no other. Sprint planning calls any story with a file ready, and
/// dev-story takes one with no open task for finished.
pub const FIRST_TASK: &str =
    "- [ ] Replace this line with the tasks that meet the acceptance criteria";

/// The developer fills this one in.
pub const MODEL: &str = "agent_model_name_version";

const DISTINCTIVE: &str = "epic_num epic_number EpicNum story_num story_number StoryNum \
    story_title story_title_short story_title_N_M story_key epic_title epic_title_N epic_goal \
    epic_goal_N epics_list fr_list nfr_list additional_requirements ux_design_requirements \
    requirements_coverage_map value_benefit expected_outcome additional_criteria criterion_number \
    requirement_ids dev_notes testing_notes tech_stack_table core_services_list \
    languages_and_versions component_tech_details promotion_flow_diagram";

/// Names that a product might use too, with what stands before them in the template.
const IN_CONTEXT: [(&str, &str); 11] = [
    ("project_name", "# "),
    ("N", "Epic"),
    ("N", "Story"),
    ("M", "Story"),
    ("role", "As a"),
    ("user_type", "As a"),
    ("action", "I want"),
    ("action", "**When"),
    ("capability", "I want"),
    ("benefit", "o that"),
    ("precondition", "Given"),
];

/// Each slot outside code and comments, with its name.
pub fn find<'a>(text: &'a str, facts: &'a Facts) -> impl Iterator<Item = (Span, &'a str)> {
    memchr::memmem::find_iter(text.as_bytes(), "{{").filter_map(move |start| {
        let (inside, _) = lines::after(text, start + 2).split_once("}}")?;
        let (name, before) = (inside.trim(), lines::before(text, start));
        let is_known = name == MODEL
            || DISTINCTIVE.split(' ').any(|it| it == name)
            || IN_CONTEXT.iter().any(|&(it, lead)| it == name && before.contains(lead));
        // A table of contents only repeats a heading's slot.
        let is_repeated = before.contains("- [") && lines::after(text, start).contains("](");
        let is_left = is_known
            && !is_repeated
            && !before.contains("<!--")
            && !prose::is_in_code(text, facts, start);
        is_left.then(|| (Span::at(start, inside.len() + 4), name))
    })
}

/// Whether slots are still so dense that nobody has started to write.
pub fn is_skeleton(text: &str) -> bool {
    const BYTES_PER_SLOT: usize = 100;
    let slots = text.matches("{{").count();
    slots >= 3 && slots * BYTES_PER_SLOT > text.len()
}
