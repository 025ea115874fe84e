bundle:
  name: Planning Team
  icon: 🗺️
  description: The roles that write and check the plans. Covers each workflow up to sharding.
agents:
  - bmad-orchestrator
  - analyst
  - pm
  - ux-expert
  - architect
  - po
workflows:
  - greenfield.yaml
  - brownfield.yaml
