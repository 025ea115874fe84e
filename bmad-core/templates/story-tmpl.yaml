template:
  id: story-tmpl
  name: Story
  version: 1.0
  output:
    format: markdown
    filename: "docs/stories/{{epic_number}}.{{story_number}}.story.md"
    title: "Story {{epic_number}}.{{story_number}}: {{story_title}}"

workflow:
  mode: non-interactive

sections:
  - id: status
    title: Status
    instruction: One of Draft, Approved, InProgress, Review and Done. A new story is a Draft.
    content: Draft
    owner: sm
    editors: [sm, po, dev]

  - id: story
    title: Story
    instruction: Copy the statement and the requirement ids from the epic.
    template: |
      As a {{role}}, I want {{action}}, so that {{benefit}}.

      **Covers:** {{requirement_ids}}
    owner: sm
    editors: [sm, po]

  - id: acceptance-criteria
    title: Acceptance Criteria
    instruction: Copy them from the epic with their numbers. If one is wrong, have po fix it there first.
    template: "1. {{criterion}}"
    owner: sm
    editors: [sm, po]

  - id: tasks
    title: Tasks / Subtasks
    instruction: In build order. Each task cites the criteria it serves and includes its test.
    template: |
      - [ ] {{task}} (AC: 1)
        - [ ] {{subtask}}
    owner: sm
    editors: [sm, dev]

  - id: dev-notes
    title: Dev Notes
    instruction: |
      Everything needed beyond the always-loaded files: paths, data shapes,
      interfaces, screen states and lessons from the last story. Cite a source
      after each fact, and say where the documents are silent.
    template: "{{dev_notes}}"
    owner: sm
    editors: [sm]
    sections:
      - id: testing
        title: Testing
        instruction: Which levels of test, where they live and what data they need.
        template: "{{testing_notes}}"

  - id: change-log
    title: Change Log
    type: table
    columns: [Date, Change, Author]
    owner: sm
    editors: [sm, po, dev, qa]

  - id: dev-agent-record
    title: Dev Agent Record
    instruction: Left empty in a draft. The developer fills it in while building.
    owner: dev
    editors: [dev]
    sections:
      - id: model
        title: Agent Model Used
      - id: debug-log
        title: Debug Log References
      - id: completion-notes
        title: Completion Notes List
      - id: file-list
        title: File List

  - id: qa-results
    title: QA Results
    instruction: Left empty in a draft. Each review adds a dated entry.
    owner: qa
    editors: [qa]
