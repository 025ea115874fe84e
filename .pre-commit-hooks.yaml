# The hooks check the whole project on every commit: deleting one file breaks others.
- id: callsheet
  name: callsheet
  description: Check BMad Method documents, building Callsheet with Cargo
  entry: callsheet check
  language: rust
  # pre-commit cannot pass `--locked`, so this build takes newer dependencies than Cargo.lock.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: callsheet-wheel
  name: callsheet
  description: Check BMad Method documents with uv, and the wheel that the first of `args` names
  entry: packaging/check-from-wheel
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: callsheet-system
  name: callsheet
  description: Check BMad Method documents with the callsheet on PATH
  entry: callsheet check
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
