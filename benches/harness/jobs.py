"""Each command, through the command line, the editor and MCP. None writes a file."""

import json
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from . import commands
from .client import Json
from .editor import session
from .generate import RELEASE, install
from .projects import PLANS, root
from .support import NotMeasured, median_of, remembered
from .tools import Tool

CLI, EDITOR, MCP = "CLI", "editor", "MCP"
PRD = f"{PLANS}/prd.md"


@dataclass(frozen=True)
class Job:
    line: str
    #: What its answer must hold.
    mark: str
    #: Its names as an editor's command and as an MCP tool, where it has them.
    command: str | None = None
    tool: str | None = None
    arguments: dict[str, Json] = field(default_factory=dict, hash=False)
    #: The generated project of the usual size.
    project: str = "sprint"

    @property
    def interfaces(self) -> list[str]:
        return [CLI, *([EDITOR] if self.command else []), *([MCP] if self.tool else [])]


def _write(line: str, mark: str, command: str, tool: str, **arguments: Json) -> Job:
    return Job(f"{line} --dry-run", mark, command, tool, arguments | {"dry_run": True})


JOBS = (
    Job("check", "planted", None, "check"),
    Job("sprint status", "in-progress", "sprintStatus", "sprint_status"),
    Job("sprint coverage", "FR", "sprintCoverage", "sprint_coverage"),
    Job("context 2.2", "Story 2.2", "storyContext", "story_context", {"id": "2.2"}),
    _write("sprint set 2.2 review", "review", "sprintSet", "sprint_set", id="2.2", status="review"),
    _write("sprint start 1.11", "1-11", "sprintStart", "sprint_start", id="1.11"),
    _write("sprint sync", "1-11", "sprintSync", "sprint_sync"),
    _write(
        "sprint insert 2.2 Tides --force",
        "Tides",
        *("sprintInsert", "sprint_insert"),
        id="2.2",
        title="Tides",
        force=True,
    ),
    _write(
        "sprint split 2.2 Ebb Flow --force",
        "Flow",
        *("sprintSplit", "sprint_split"),
        id="2.2",
        titles=["Ebb", "Flow"],
        force=True,
    ),
    _write(
        "sprint renumber 2 900",
        "900",
        *("sprintRenumber", "sprint_renumber"),
        **{"from": "2", "to": "900"},
    ),
    _write(f"shard {PRD}", "index.md", "shardDoc", "shard_doc", path=PRD),
    _write("new skill tide-table", "SKILL.md", "new", "new", kind="skill", name="tide-table"),
    Job("graph", install.skill_name(1), "graph"),
    Job(f"upgrade-check {RELEASE}", "6.13", "upgradeCheck", "upgrade_check", {"new": RELEASE}),
    Job("check", "rror", None, "check", project="circle"),
    Job("sprint status", "1.1", "sprintStatus", "sprint_status", project="tickets"),
    Job("sprint coverage", "R1", "sprintCoverage", "sprint_coverage", project="tickets"),
    Job("graph", "2.15", "graph", project="tickets"),
)


@remembered
def timed(tool: Tool, job: Job, interface: str, project: str) -> float:
    """A server is asked up to five times, and so may answer from what it remembers."""

    def checked(seconds: float, answer: str) -> float:
        if job.mark not in answer:
            raise NotMeasured(f"it answered {answer[:80]!r}")
        return seconds

    if interface == CLI:

        def run() -> float:
            seconds, output = commands.run(tool, job.line.split(), root(project))
            return checked(seconds, output.decode())

        return median_of(run, least=3, most=9, seconds=1)
    if interface == MCP:
        with Agent(tool, root(project)) as agent:
            return median_of(lambda: checked(*agent.call(job)), least=3, most=5, seconds=1)
    with session(tool, project) as editor:
        editor.client.settle()
        params = {"command": f"callsheet.{job.command}", "arguments": [job.arguments]}

        def execute() -> float:
            seconds, result = editor.client.request("workspace/executeCommand", params)
            return checked(seconds, json.dumps(result))

        return median_of(execute, least=3, most=5, seconds=1)


class Agent(subprocess.Popen[bytes]):
    """A client of the MCP server."""

    def __init__(self, tool: Tool, folder: Path) -> None:
        pipe = subprocess.PIPE
        super().__init__([tool.program, "mcp"], cwd=folder, stdin=pipe, stdout=pipe)
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def call(self, job: Job) -> tuple[float, str]:
        started = time.perf_counter()
        answer = self._ask("tools/call", name=job.tool, arguments=job.arguments)
        seconds = time.perf_counter() - started
        result = json.loads(answer).get("result")
        if not result or result.get("isError"):
            raise NotMeasured(f"it answered {answer[:160]!r}")
        return seconds, answer

    def _ask(self, method: str, **params: Json) -> str:
        assert self.stdout
        self._send(id=1, method=method, params=params)
        return self.stdout.readline().decode()

    def _send(self, **message: Json) -> None:
        assert self.stdin
        self.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.stdin.flush()
