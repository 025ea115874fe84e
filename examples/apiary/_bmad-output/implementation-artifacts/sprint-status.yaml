project: Apiary
story_location: _bmad-output/implementation-artifacts

development_status:
  epic-1: in-progress
  1-1-list-hives: done
  1-2-weigh-a-hive: review
  1-3-chart-the-weight: backlog

  epic-2: backlog
  2-1-report-a-swarm: backlog
  2-2-claim-a-swarm: backlog
