bundle:
  name: Delivery Team
  icon: 🚚
  description: The roles that draft, build, review and accept stories once the plans are sharded.
agents:
  - bmad-orchestrator
  - po
  - sm
  - dev
  - qa
workflows: []
