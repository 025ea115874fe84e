//! BMad v7: ticket trees, module records, rosters and Jinja.

mod cycle;
mod editor;
mod faults;
mod layers;
mod modules;
mod samples;
mod sprint;

use indoc::indoc;

use crate::support::Project;

const TOP: &str = "_bmad-output/initiative-ferry";

/// An initiative of three epics, in either layout.
struct Ferry {
    project: Project,
    nested: bool,
}

impl Ferry {
    fn new(nested: bool) -> Self {
        let config = "[core]\noutput_folder = \"{project-root}/_bmad-output\"\n";
        let ferry = Self { project: Project::new(&[("_bmad/config.toml", config)]), nested };
        for (name, text) in FILES {
            ferry.write(name, text);
        }
        ferry
    }

    /// Where a file of the flat layout lies in this one.
    fn path(&self, flat: &str) -> String {
        let level = if self.nested { "tickets/" } else { "" };
        match flat.split_once('/') {
            None if flat == "initiative-ferry.md" => format!("{TOP}/{flat}"),
            None => format!("{TOP}/{level}{flat}"),
            Some((epic, name)) if name == format!("{epic}.md") => format!("{TOP}/{level}{flat}"),
            Some((epic, name)) => format!("{TOP}/{level}{epic}/{level}{name}"),
        }
    }

    fn write(&self, flat: &str, text: &str) {
        self.project.write(&self.path(flat), text);
    }

    fn read(&self, flat: &str) -> String {
        self.project.read(&self.path(flat))
    }

    fn replace(&self, flat: &str, old: &str, new: &str) {
        self.project.replace(&self.path(flat), old, new);
    }
}

const EPICS: &str = "tickets.toml";
const ROUTES: &str = "epic-routes/tickets.toml";
const FARES: &str = "epic-fares/tickets.toml";
const FARES_ENVELOPE: &str = "epic-fares/epic-fares.md";
const LEAF: &str = "epic-fares/story-refunds.md";
const PLAN: &str = "epic-routes/story-timetable-plan.md";

const FILES: [(&str, &str); 9] = [
    (
        "initiative-ferry.md",
        "---\ntype: initiative\ntitle: Ferry\n---\n\n# Ferry\n\n## Requirements\n\nR1: Boats run.\nR2: People pay.\n",
    ),
    (
        EPICS,
        indoc! {r#"
            [[epic]]
            id = 1
            slug = "epic-routes"
            title = "Routes"
            covers = ["R1"]

            [[epic]]
            id = 2
            slug = "epic-fares"
            title = "Fares"
            after = [{ epic = 1, needs = "the timetable" }]

            [[epic]]
            id = 3
            slug = "epic-freight"
            title = "Freight"
        "#},
    ),
    (
        "epic-routes/epic-routes.md",
        "---\ntype: epic\nparent: initiative-ferry\nstatus: in-progress\n---\n\n# Routes\n",
    ),
    (
        ROUTES,
        indoc! {r#"
            [[entry]]
            id = 1
            type = "story"
            title = "Piers"

            [[entry]]
            id = 10
            type = "story"
            title = "Timetable"
            description = "Each pier shows its departures."
            after = [1]
            owner = "anyone"
        "#},
    ),
    (
        "epic-routes/story-piers-plan.md",
        "---\nticket: '1'\ntype: feature\nstatus: done\ncontext:\n  - '{project-root}/docs/gone.md'\n---\n",
    ),
    (PLAN, "---\nticket: 10\nstatus: 'built' # draft | built | done\n---\n"),
    (
        FARES_ENVELOPE,
        "---\ntype: epic\ncovers: [R2]\nafter: []\n---\n\n# Fares\n\n## Requirements\n\n- R1 (parent R2): A fare is paid once.\n- R2: A fare can be returned.\n",
    ),
    (
        FARES,
        indoc! {r#"
            [[entry]]
            id = 1
            type = "story"
            title = "Single fares"
            covers = ["R1"]
            after = ["1.10"]

            [[entry]]
            id = 2
            type = "story"
            title = "Refunds"
            after = [1]

            [[entry]]
            id = "2a"
            type = "bug"
            title = "Rounding"

            [[entry]]
            id = 4
            type = "spike"
            title = "Passes"
            unknown = "Who sells them?"
        "#},
    ),
    (
        LEAF,
        "---\nid: 2\ntype: story\nparent: epic-fares\nafter: [1]\n---\n\n# Refunds\n\n<!--\nUnknown: an example\n-->\n",
    ),
];
