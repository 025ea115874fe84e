workflow:
  id: brownfield
  name: Change to an Existing System
  description: Learn what is there, plan a change that keeps it working, then build story by story.
  type: brownfield
  project_types: [feature, migration, integration, refactoring]

  sequence:
    - step: survey
      agent: architect
      task: document-project
      creates: docs/system-survey.md
      notes: A fix that needs no product or design decision needs no workflow either.

    - step: brief
      agent: analyst
      uses: project-brief-tmpl
      condition: The reason for the change or its scope is unclear
      requires: docs/system-survey.md
      creates: docs/brief.md

    - step: prd
      agent: pm
      uses: prd-tmpl
      requires: docs/system-survey.md
      creates: docs/prd.md
      notes: Cover the change alone and fill in Compatibility. If a PRD exists, add epics to it.

    - step: ux
      agent: ux-expert
      task: create-ux-spec
      condition: The change is visible in a user interface
      requires: docs/prd.md
      creates: docs/ux-spec.md

    - step: architecture
      agent: architect
      uses: architecture-tmpl
      requires: [docs/prd.md, docs/system-survey.md]
      creates: docs/architecture.md
      notes: Take the stack, tree and standards from the survey, and give a reason for each departure.

    - step: validate
      agent: po
      uses: po-master-checklist
      requires: [docs/prd.md, docs/architecture.md]
      notes: Return each fault to the document's author. Go on when the user approves the plans.

    - step: shard
      agent: po
      task: shard-doc
      requires: [docs/prd.md, docs/architecture.md]
      creates: [docs/prd/, docs/architecture/]
      notes: Edit the shards from here on.

    - step: draft
      agent: sm
      task: create-next-story
      creates: story file
      notes: Use a fresh chat for each of draft, build and review.

    - step: approve
      agent: po
      uses: story-draft-checklist
      updates: story file
      notes: The story becomes Approved once the user agrees.

    - step: build
      agent: dev
      task: develop-story
      updates: story file
      creates: code and tests

    - step: review
      agent: qa
      task: review-story
      updates: story file
      creates: gate file
      notes: A FAIL returns to build.

    - step: accept
      agent: po
      updates: story file
      repeats: From draft, until every story is Done
      notes: Set Done on PASS or WAIVED. On CONCERNS the user accepts them or returns the story to build.

    - step: replan
      agent: po
      task: correct-course
      condition: At any point, the plan no longer fits the facts
      creates: sprint change proposal

  flow_diagram: |
    graph TD
      survey --> brief --> prd --> ux --> architecture --> validate --> shard --> draft
      validate -->|faults| prd
      draft --> approve --> build --> review --> accept
      review -->|FAIL| build
      accept -->|next story| draft
      build -.->|plan is wrong| replan -.-> draft
