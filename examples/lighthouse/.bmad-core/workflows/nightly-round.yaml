workflow:
  id: nightly-round
  name: Nightly round
  sequence:
    - agent: keeper
      uses: inspect-lamp
    - agent: keepr
      uses: log-tmpl
      creates: log.md
