"""Adds the names in BMad releases to names.txt.

Usage: generate.py PROGRAM FOLDER...

Each folder is one release of the method or of an official module, as source or installed.
"""

import json
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).parent / "names.txt"
# A step or a reference goes by the name of its skill or its workflow.
PARTS = {"step", "reference", "file"}


def names(program: Path, release: Path) -> set[str]:
    command = [str(program), "graph", "--format", "json"]
    graph = subprocess.run(command, cwd=release, check=True, capture_output=True, text=True).stdout
    nodes = json.loads(graph)["nodes"]
    return {node["name"] for node in nodes if node["kind"] not in PARTS and not node["missing"]}


def main() -> None:
    program, *releases = (Path(argument).resolve() for argument in sys.argv[1:])
    lines = set(TABLE.read_text().splitlines())
    for release in releases:
        lines |= names(program, release)
    TABLE.write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    main()
