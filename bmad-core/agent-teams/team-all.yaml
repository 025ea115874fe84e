bundle:
  name: Whole Team
  icon: 👥
  description: Every role, from the first idea to the last review.
agents:
  - bmad-orchestrator
  - "*"
workflows:
  - greenfield.yaml
  - brownfield.yaml
