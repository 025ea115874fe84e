"""The benchmark. `benches/run` starts it, and benches/README.md gives the method."""
