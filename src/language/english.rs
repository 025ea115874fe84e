use super::Language;

pub(super) const WORDS: Language = Language {
    story: "story",
    stories: "stories",
    epic: "epic",
    epics: "epics",
    and: "and, or",
    through: "to, through, thru",
    depends_on: "depends on, blocked by, dependencies, prerequisites, prerequisite",
    status: "status, story status, current status",
    statuses: [
        "backlog, to do, not started, pending, planned",
        "draft, proposed",
        "ready for dev, ready for development, ready for implementation, ready to dev, ready, approved, \
         drafted",
        "in progress, contexted, in development, in dev, wip, doing",
        "review, in review, ready for review, ready for code review, ready for done, ready \
         for qa, code review, under review, pending review, awaiting review, needs review, \
         dev complete, implemented, reviewed, qa approved",
        "done, complete, completed, finished, shipped",
        "blocked, on hold, awaiting operator, awaiting, waiting, paused",
        "deferred, postponed",
        "closed, superseded, split, cancelled, canceled, obsolete, deprecated, dropped, \
         skipped, removed, retired, descoped, cut, abandoned, invalid, withdrawn, absorbed, \
         replaced, merged into, merged with, moved, moved to, won't do, won't fix",
    ],
    criteria: "acceptance",
    tasks: "task",
    record: "dev agent record, change log, qa results, code review, developer review, review triage log, auto run result, suggested review order",
    handover: "completion note",
    file_list: "file list",
    changed_files: "files changed, changed files, files modified, modified files, files created",
    added: "new, created, added",
    modified: "modif, updated, changed, edited",
    removed: "delet, removed, renamed, moved, replaced by",
    create: "create, add, write, implement",
    requirements: "requirement, capabilit",
    coverage: "coverage map, covered, traceab",
    source: "source, sources",
    example: "example, e.g., for instance, such as, sample",
    to_come: "to be generated, to be created, to be written, to be added, coming soon, not yet, tbd, (planned, (future, if exists, if it exists",
    fallback: "exists, if it exists, not exist, n't exist, if present, when present, is present, if available, if installed, if found, if any, if absent, if missing, if it is missing, if not found, fall back, fallback, first that, optional",
};
