"""Adds the faults and names of BMad releases to their tables.

Usage: generate.py PROGRAM FOLDER...
Each folder is a scratch copy of one release of the method or of an official module, as source or
installed. Run it for each new release, and after changing a rule's name or the text that it marks.
"""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
FAULTS = HERE / "../../check/shipped_faults/faults.txt"
KINDS = {"skill", "workflow", "agent", "task"}


def run(program: Path, release: Path, *arguments: str) -> str:
    command = [str(program), *arguments]
    return subprocess.run(command, cwd=release, check=True, capture_output=True, text=True).stdout


def faults(program: Path, release: Path) -> set[str]:
    run(program, release, "check", ".", "--stock", "--write-baseline")
    lines = set()
    for baseline in release.rglob("callsheet-baseline.json"):
        for entry in json.loads(baseline.read_text())["findings"]:
            marked = re.sub("[^A-Za-z0-9]", "", entry["text"])
            name = Path(entry["path"]).name.split(".")[0]
            lines.add(f"{entry['rule']} {name} {hashlib.sha256(marked.encode()).hexdigest()[:8]}")
        baseline.unlink()
    return lines


def names(program: Path, release: Path) -> set[str]:
    nodes = json.loads(run(program, release, "graph", "--format", "json"))["nodes"]
    return {node["name"] for node in nodes if node["kind"] in KINDS}


def main() -> None:
    program, *releases = (Path(argument).resolve() for argument in sys.argv[1:])
    for table, read in ((FAULTS, faults), (HERE / "names.txt", names)):
        lines = set(table.read_text().splitlines())
        for release in releases:
            lines |= read(program, release)
        table.write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    main()
