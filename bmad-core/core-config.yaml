# Where the agents read and write. Paths are relative to the project, and the
# documents appear as you work through the method.

# true: shard with `callsheet shard`. false: the agent splits the file itself.
markdownExploder: true
qa:
  qaLocation: docs/qa
prd:
  prdFile: docs/prd.md
  prdVersion: v4
  prdSharded: true
  prdShardedLocation: docs/prd
  epicFilePattern: epic-{n}*.md
architecture:
  architectureFile: docs/architecture.md
  architectureVersion: v4
  architectureSharded: true
  architectureShardedLocation: docs/architecture
# Further documents to consult when drafting a story, as a list of paths.
customTechnicalDocuments: null
# Read before every story. Each is a shard, named after a level-2 heading of
# the architecture: rename the heading and the path together.
devLoadAlwaysFiles:
  - docs/architecture/coding-standards.md
  - docs/architecture/tech-stack.md
  - docs/architecture/source-tree.md
devDebugLog: .ai/debug-log.md
devStoryLocation: docs/stories
slashPrefix: BMad
