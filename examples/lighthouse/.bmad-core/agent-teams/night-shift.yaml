bundle:
  name: Night shift
  description: Everyone needed between dusk and dawn
agents:
  - keeper
workflows:
  - nightly-round.yaml
