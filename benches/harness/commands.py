"""What is measured as a whole process, in seconds. Each makes sure that the work was done."""

import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from .generate import history
from .projects import CLONES, EPICS, REAL, USUAL, root
from .support import PLANTED, NotMeasured, cache_folder, median_of, remembered
from .tools import CHECKERS, OURS, SHARDERS, Tool

FORMATS = (".md", ".yaml", ".yml", ".toml", ".csv", ".xml")


@remembered
def check(tool: Tool, project: str) -> float:
    def once() -> float:
        seconds, output = run(tool, CHECKERS[tool.name], root(project))
        if PLANTED.encode() not in output:
            raise NotMeasured("it did not report the broken link")
        return seconds

    # Callsheet goes first, and a run that is not counted brings the files into memory.
    if tool.name == OURS:
        once()
    return median_of(once, least=3 if tool.name == OURS else 1, most=15, seconds=3)


def reading(project: str) -> float:
    """The least that a checker does: walk the project and read its documents, here on one core."""
    searcher = Tool("grep", Path("grep"))
    arguments = ["-rF", *(f"--include=*{it}" for it in FORMATS), PLANTED, "."]

    def once() -> float:
        seconds, output = run(searcher, arguments, root(project))
        if PLANTED.encode() not in output:
            raise NotMeasured("grep did not find the broken link")
        return seconds

    return median_of(once, least=3, most=15, seconds=2)


def shard(tool: Tool) -> float:
    source = root(EPICS.project) / EPICS.file

    def once() -> float:
        with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
            shutil.copy(source, folder)
            seconds, _ = run(tool, [*SHARDERS[tool.name], source.name, "shards"], Path(folder))
            sizes = [it.stat().st_size for it in Path(folder).glob("shards/*.md")]
        if len(sizes) < 3 or sum(sizes) < 0.95 * source.stat().st_size:
            raise NotMeasured("it did not write every shard and an index")
        return seconds

    return median_of(once, least=1, most=15, seconds=3)


def hook(tool: Tool, file: str) -> float:
    """An agent has added a broken link to `file`. It must hear of that, unless it is source."""
    folder, is_source = root(USUAL), not file.endswith(FORMATS)
    path = folder / file
    before, added = path.read_text(), "\nSee [the notes](./added-by-an-agent.md).\n"
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "benchmark",
        "cwd": str(folder),
        "tool_name": "Write",
        "tool_input": {"file_path": str(path), "content": before + added},
        "tool_response": {"type": "update", "originalFile": before},
    }

    def once() -> float:
        path.touch()  # The hook answers each edit once.
        seconds, output = run(tool, ["hook"], folder, json.dumps(event).encode())
        if bool(output) if is_source else b"added-by-an-agent" not in output:
            raise NotMeasured(f"it answered {output[:80]!r}")
        return seconds

    path.write_text(before + added)
    try:
        return median_of(once, least=5, most=25, seconds=2)
    finally:
        path.write_text(before)


@remembered
def quiet_turn(tool: Tool, project: str, is_first: bool) -> float:
    """A prompt and a stop, with a source file written in between. A conversation's first event
    checks the project, and later ones look whether it has changed."""
    folder, turns = root(project), count()
    source = folder / "written-by-an-agent.js"

    def answer(name: str, session: str) -> tuple[float, bytes]:
        event = {"hook_event_name": name, "session_id": session, "cwd": str(folder)}
        return run(tool, ["hook"], folder, json.dumps(event).encode())

    def once(change: Callable[[], object] = source.touch) -> tuple[float, bytes]:
        session = f"{os.getpid()} {project} {next(turns) if is_first else ''}"
        prompt, _ = answer("UserPromptSubmit", session)
        change()
        stop, output = answer("Stop", session)
        source.unlink(missing_ok=True)
        return prompt + stop, output

    def silent() -> float:
        seconds, output = once()
        if output:
            raise NotMeasured(f"it answered {output[:80]!r}")
        return seconds

    # The hook does not trust the times of files that are younger than this.
    time.sleep(3)
    silent()
    seconds = median_of(silent, least=3, most=15, seconds=2)
    notes = folder / (REAL | CLONES)[project].plan
    before = notes.read_bytes()
    _, output = once(lambda: notes.write_bytes(before + b"\n[A](./added-by-an-agent.md)\n"))
    notes.write_bytes(before)
    if b"added-by-an-agent" not in output:
        raise NotMeasured("it let a turn end that broke a link")
    return seconds


@remembered
def verify(tool: Tool, commits: int, is_all: bool) -> float:
    """Every story, or only the last. Each one's changes must be found, and the false claim."""
    stories = commits // history.COMMITS_PER_STORY
    arguments = ["verify", "--json", "--all" if is_all else history.story_id(stories - 1)]

    def once() -> float:
        seconds, output = run(tool, arguments, history.repository(commits))
        if history.UNLISTED.encode() not in output:
            raise NotMeasured("it did not report the file that is not listed")
        found = sum(bool(story["changes"]["files"]) for story in json.loads(output)["stories"])
        if found != (stories if is_all else 1):
            raise NotMeasured(f"it found the changes of {found} stories")
        return seconds

    once()
    return median_of(once, least=3, most=15, seconds=3)


def run(tool: Tool, arguments: list[str], folder: Path, given: bytes = b"") -> tuple[float, bytes]:
    """Input and output are files, so that the tool never waits for the harness."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(given)
        source.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(
            [tool.program, *arguments],
            cwd=folder,
            env=tool.environment,
            stdin=source,
            stdout=output,
            stderr=output,
        ) as process:
            # Popen.wait with a timeout polls, and would round the time up.
            exit_notice = os.pidfd_open(process.pid)
            has_exited = select.select([exit_notice], [], [], tool.patience)[0]
            seconds = time.perf_counter() - started
            os.close(exit_notice)
            process.kill()
        if not has_exited:
            raise NotMeasured(f"not finished in {tool.patience:.0f} s")
        output.seek(0)
        return seconds, output.read()
