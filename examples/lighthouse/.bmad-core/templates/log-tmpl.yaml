template:
  id: log
  name: Night log
  version: 1.0
  output:
    format: markdown
    filename: docs/log.md
    title: "{{station}} night log"
sections:
  - id: weather
    title: Weather
    instruction: Ask for wind and visibility at dusk.
    template: "Wind {{wind}}, visibility {{visibility}}."
  - id: repairs
    title: Repairs
    type: table
    columns: [Part, Fault, Action]
