"""Callsheet and its peers: how each is installed and started."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from .support import REPOSITORY, NotMeasured, cache_folder, say

OURS = "callsheet"
PEERS = {
    "rumdl": "0.3.5",
    "agnix": "0.59.3",
    "agnix-lsp": "0.60.3",
    "marksman": "2025_11_30",
    "md-tree": "1.6.1",
}

#: The arguments that make a tool do each job.
SERVERS = {OURS: ["lsp"], "rumdl": ["server"], "agnix-lsp": [], "marksman": ["server"]}
CHECKERS = {OURS: ["check"], "agnix": ["."], "rumdl": ["check", "--no-cache", "."]}
SHARDERS = {OURS: ["shard"], "md-tree": ["explode"]}


@dataclass(frozen=True)
class Tool:
    name: str
    program: Path
    variables: dict[str, str] = field(default_factory=dict)

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | self.variables

    @property
    def patience(self) -> float:
        """Seconds to wait for one result. Only Callsheet is run on the tenfold projects."""
        return 90 if self.name == OURS else 10


def callsheet() -> Tool:
    if given := os.environ.get("CALLSHEET_BIN"):
        if not Path(given).is_file():
            raise NotMeasured(f"CALLSHEET_BIN names {given}, which is not a file")
        return Tool(OURS, Path(given).resolve())
    _run(["cargo", "build", "--release", "--locked"])
    target = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")
    return Tool(OURS, target / "release" / OURS)


def install(name: str) -> Tool:
    if name == OURS:
        return callsheet()
    version = PEERS[name]
    home = cache_folder() / f"{name}-{version}"
    tool, at = Tool(name, home / "bin" / name), str(home)
    match name:
        case "agnix-lsp":
            steps = [["cargo", "install", f"{name}@{version}", "--root", at]]
        case "marksman":
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", at]
            steps = [[*create, "--channel", "conda-forge", f"{name}={version}"]]
            variables = {"CONDA_PREFIX": at, "DOTNET_ROOT": f"{at}/lib/dotnet"}
            tool = Tool(name, tool.program, variables)
        case "md-tree":
            package = f"@kayvan/markdown-tree-parser@{version}"
            steps = [["npm", "install", "--global", "--prefix", at, package]]
        case _:
            pip = [f"{at}/bin/pip", "install", "--quiet", f"{name}=={version}"]
            steps = [[sys.executable, "-m", "venv", at], pip]
    if not tool.program.exists():
        say(f"Installing {name} {version} in {home}")
        for step in steps:
            _run(step)
    return tool


def _run(command: list[str]) -> None:
    try:
        subprocess.run(command, cwd=REPOSITORY, stdout=sys.stderr, check=True)
    except FileNotFoundError as error:
        raise NotMeasured(f"it needs {command[0]}, which is not on the PATH") from error
    except subprocess.CalledProcessError as error:
        raise NotMeasured(f"{Path(command[0]).name} {command[1]} failed") from error
