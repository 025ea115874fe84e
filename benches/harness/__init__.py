"""The benchmark. `benches/run` starts it, and docs/performance.md gives the method."""
