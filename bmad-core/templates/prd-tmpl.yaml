template:
  id: prd-tmpl
  name: Product Requirements Document
  version: 1.0
  output:
    format: markdown
    filename: docs/prd.md
    title: "{{project_name}} Product Requirements"

workflow:
  mode: interactive
  elicitation: advanced-elicitation

sections:
  - id: goals
    title: Goals
    instruction: |
      Start from the project brief. Without one, ask for the problem, the users
      and the success measures. Say what will be true after the release.
    template: |
      {{problem_and_users}}

      - {{goal}}, measured by {{measure}}

  - id: requirements
    title: Requirements
    instruction: |
      One testable statement each, free of design. Stories cite the ids, so
      never renumber a requirement or reuse the id of a dropped one.
    elicit: true
    sections:
      - id: functional
        title: Functional
        type: numbered-list
        prefix: FR
        item_template: "{{functional_requirement}}"
        examples:
          - "FR1: A member can reserve an available tool for up to seven days."
      - id: non-functional
        title: Non-Functional
        type: numbered-list
        prefix: NFR
        instruction: Consider speed, availability, security, privacy, accessibility and cost. Give limits as numbers.
        item_template: "{{quality_requirement}}"
        examples:
          - "NFR1: 95% of searches answer within 500 ms over 5,000 tools."

  - id: out-of-scope
    title: Out of Scope
    instruction: List what a reader might expect and will not get in this release.
    template: "- {{excluded_capability}}: {{reason_to_exclude}}"

  - id: experience
    title: User Experience Goals
    condition: The product has a user interface
    instruction: Set the aims. Screens and flows belong in the UX specification.
    template: |
      - **Main journeys:** {{journeys}}
      - **Devices:** {{devices}}
      - **Accessibility level:** {{accessibility_level}}

  - id: compatibility
    title: Compatibility
    condition: The work changes an existing system
    instruction: Take these from the system survey. Each must be provable by a test.
    template: |
      - **Must not change:** {{protected_behaviour}}
      - **Data to migrate:** {{migration}}
      - **Way back:** {{rollback}}

  - id: constraints
    title: Technical Constraints
    instruction: |
      Read data#technical-preferences and confirm what applies. Record only what
      is already decided, with the reason, and leave the rest to the architect.
    template: "- {{constraint}}, because {{constraint_reason}}"

  - id: release-plan
    title: Release Plan
    type: table
    columns: [Epic, What users gain, Requirements]
    rows:
      - ["{{epic_number}}", "{{epic_goal}}", "{{requirement_ids}}"]
    instruction: |
      Agree on this order before writing stories. Every epic ends in something
      releasable, and every requirement belongs to an epic. In a new product the
      first epic sets up build, tests and deployment around one thin feature.
    elicit: true

  - id: epic
    title: "Epic {{epic_number}}: {{epic_title}}"
    repeatable: true
    instruction: |
      One level-2 section per epic. Keep the form of the heading, since it
      becomes the shard name by which stories are found.
    template: "{{epic_goal}}"
    elicit: true
    sections:
      - id: story
        title: "Story {{epic_number}}.{{story_number}}: {{story_title}}"
        repeatable: true
        instruction: |
          A story changes behaviour from end to end, fits one reviewable change
          and depends on earlier stories only. Split it beyond seven criteria.
        template: |
          As a {{role}}, I want {{action}}, so that {{benefit}}.

          **Covers:** {{requirement_ids}}
        sections:
          - id: acceptance-criteria
            title: Acceptance Criteria
            instruction: Results that can be observed, with at least one for when things go wrong.
            template: "1. {{criterion}}"
            examples:
              - Reserving a tool that is taken fails and shows its next free day.

  - id: open-questions
    title: Open Questions
    type: table
    columns: [Question, Who decides, Blocks]
    instruction: |
      Then run tasks#execute-checklist with checklists#prd-checklist. Hand over
      to ux-expert if there is a user interface, and otherwise to architect.

  - id: change-log
    title: Change Log
    type: table
    columns: [Date, Change, Author]
