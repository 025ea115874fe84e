project: Seed Library
story_location: _bmad-output/implementation-artifacts

development_status:
  epic-1: done
  1-1-list-the-jars: done
  1-2-search-by-plant: done

  epic-2: in-progress
  2-1-borrow-a-packet: review
  2-2-return-seeds: in-progress
  2-3-get-a-reminder: backlog

  epic-3: backlog
  3-1-log-a-harvest: backlog
  3-2-share-a-tip: backlog
