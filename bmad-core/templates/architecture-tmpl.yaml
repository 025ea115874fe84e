# Tech Stack, Source Tree and Coding Standards shard into the files listed under
# devLoadAlwaysFiles in the core configuration. Keep them at the top level.
template:
  id: architecture-tmpl
  name: Architecture
  version: 1.0
  output:
    format: markdown
    filename: docs/architecture.md
    title: "{{project_name}} Architecture"

workflow:
  mode: interactive
  elicitation: advanced-elicitation

sections:
  - id: overview
    title: Overview
    instruction: |
      Read the PRD, and the UX specification and system survey if they exist.
      Name the few requirements that drive the design, then the simplest shape
      that meets them. Each section will be read alone, so never write "as above".
    template: |
      {{design_summary}}

      **Driven by:** {{driving_requirements}}
    elicit: true
    sections:
      - id: context
        title: Context
        type: mermaid
        mermaid_type: graph
        instruction: Show users, deployed parts, stores and outside services under their real names.
        template: |
          graph LR
            user[User] --> app[Application]
            app --> store[(Store)]

  - id: existing-system
    title: Existing System
    condition: The work changes an existing system
    template: |
      - **Where new code attaches:** {{integration_points}}
      - **Left alone:** {{untouched_parts}}
      - **Migration steps:** {{migration}}

  - id: tech-stack
    title: Tech Stack
    type: table
    columns: [Purpose, Choice, Version, Why]
    rows:
      - [Language, "{{language}}", "{{language_version}}", "{{language_reason}}"]
      - [Framework, "{{framework}}", "{{framework_version}}", "{{framework_reason}}"]
      - [Storage, "{{storage}}", "{{storage_version}}", "{{storage_reason}}"]
      - [Tests, "{{test_runner}}", "{{test_runner_version}}", "{{test_runner_reason}}"]
    instruction: |
      Start from the PRD's constraints and data#technical-preferences. Make one
      choice per row and add rows as needed. Look versions up, or mark them
      unverified. Developers use nothing outside this table without asking.
    elicit: true

  - id: components
    title: Components
    sections:
      - id: component
        title: "{{component_name}}"
        repeatable: true
        template: |
          - **Responsible for:** {{responsibility}}
          - **Depends on:** {{component_dependencies}}
          - **Serves:** {{requirement_ids}}

  - id: data-model
    title: Data Model
    condition: The system stores data
    sections:
      - id: entity
        title: "{{entity_name}}"
        repeatable: true
        type: table
        columns: [Field, Type, Rules]
        instruction: Include keys, relations, what must always hold, and how long personal data is kept.

  - id: interfaces
    title: Interfaces
    instruction: Cover what the system offers and what it calls. Be exact enough to write a test from.
    sections:
      - id: interface
        title: "{{interface_name}}"
        repeatable: true
        template: |
          - **Input:** {{input}}
          - **Output:** {{output}}
          - **Who may call it:** {{access}}
          - **Failures:** {{failures}}

  - id: source-tree
    title: Source Tree
    type: code
    language: text
    instruction: Go deep enough that any new file, tests included, has one obvious place.
    template: |
      {{source_folder}}/    {{source_folder_purpose}}
      {{test_folder}}/    {{test_folder_purpose}}

  - id: coding-standards
    title: Coding Standards
    instruction: |
      This is read before every story, so keep it under a page. State only rules
      that no formatter or linter enforces and that a newcomer would get wrong.
    template: |
      - **Format and lint:** `{{lint_command}}`
      - **Test:** `{{test_command}}`
      - **Errors:** {{error_rule}}
      - **Logging:** {{logging_rule}}
      - {{project_rule}}
    examples:
      - Store times in UTC and convert them only for display.
    elicit: true

  - id: test-strategy
    title: Test Strategy
    type: table
    columns: [Level, What it proves, What is faked, When it runs]
    instruction: Say also how each non-functional requirement is measured.

  - id: security
    title: Security
    template: |
      - **Identity and permissions:** {{access_control}}
      - **Untrusted input:** {{input_validation}}
      - **Secrets and personal data:** {{sensitive_data}}

  - id: operations
    title: Operations
    template: |
      - **Run locally:** `{{run_command}}`
      - **Deploy:** {{deployment}}
      - **Notice failure:** {{monitoring}}
      - **Roll back and restore:** {{rollback}}

  - id: decisions
    title: Decisions
    type: table
    columns: [Decision, Rejected alternative, Why, Revisit when]
    instruction: |
      Record the choices that are costly to undo. Then run tasks#execute-checklist
      with checklists#architecture-checklist. Send changes that the stories need
      to pm, and hand over to po.
