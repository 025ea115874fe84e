//! The words that BMad's ticket script accepts.

/// The builder has finished, and a person has yet to call it done.
pub const BUILT: &str = "built";

/// Whether a status leaves nothing to build.
pub fn ends_the_work(status: &str) -> bool {
    [BUILT, "done", "dropped"].contains(&status)
}

/// The values of one key, and the constant that lists them in the script.
pub struct Words {
    pub constant: &'static str,
    pub known: &'static [&'static str],
}

impl Words {
    pub const STATUSES: Self = Self {
        constant: "STATUSES",
        known: &[
            "draft",
            "ready-for-dev",
            "in-progress",
            "in-review",
            BUILT,
            "done",
            "blocked",
            "dropped",
        ],
    };
    pub const STATES: Self = Self {
        constant: "STATES",
        known: &["backlog", "in-progress", "review", "done", "dropped"],
    };
    pub const CONTAINER_STATUSES: Self =
        Self { constant: "CONTAINER_STATUSES", known: &["in-progress", "done", "dropped"] };
    pub const LEAF_TYPES: Self = Self { constant: "LEAF_TYPES", known: &["story", "spike", "bug"] };
    pub const CONTAINER_TYPES: Self =
        Self { constant: "CONTAINER_TYPES", known: &["epic", "initiative", "program"] };
}
