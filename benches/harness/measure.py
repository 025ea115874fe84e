"""The measurements, in seconds and bytes. Each makes sure that the tool did the work."""

import os
import select
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

from .editor import editing
from .generate import EPICS, PLANTED, SKILL, project
from .support import NotMeasured, cache_folder, median_of, remembered
from .tools import CHECKERS, OURS, SHARDERS, Tool

#: Between timed keystrokes: a very fast typist, yet time enough for work that a server put off.
PAUSE = 0.06
FEATURES = ("completion", "definition", "hover")


@dataclass(frozen=True)
class Typing:
    keystroke: float
    peak_memory: float


@remembered
def typing(tool: Tool, shape: str, file: str = SKILL) -> Typing:
    with editing(tool, project(shape), file) as editor:

        def keystroke() -> float:
            editor.client.pause(PAUSE)
            return editor.keystroke()

        editor.client.settle()
        seconds = median_of(keystroke, least=6, most=50, seconds=4)
        return Typing(seconds, editor.client.memory("VmHWM"))


def burst(tool: Tool) -> float:
    with editing(tool, project("large"), EPICS) as editor:
        editor.client.settle()
        return median_of(lambda: editor.burst(30, 0.001), least=1, most=9, seconds=2)


def start(tool: Tool, shape: str) -> float:
    def once() -> float:
        with editing(tool, project(shape), SKILL) as editor:
            return editor.seconds_to_first_diagnostics

    return median_of(once, least=1, most=15, seconds=2)


@remembered
def tail_latencies(tool: Tool) -> dict[str, float]:
    """The 99th percentiles of keystrokes, and of requests that each follow a keystroke."""
    samples: dict[str, list[float]] = {name: [] for name in ("keystroke", *FEATURES)}
    with editing(tool, project("large"), SKILL) as editor:
        editor.client.settle()
        for feature in FEATURES * 500:
            samples["keystroke"].append(editor.keystroke())
            samples[feature].append(editor.ask(feature))
    return {name: quantiles(seconds, n=100)[-1] for name, seconds in samples.items()}


@remembered
def memory_over_edits(tool: Tool) -> tuple[float, float]:
    """Resident memory after 10,000 edits and after 100,000. Every fifth waits to be checked."""
    resident = []
    with editing(tool, project("usual"), SKILL) as editor:
        editor.client.settle()
        for edits in (10_000, 90_000):
            for _ in range(edits // 5):
                editor.burst(5, 0)
            resident.append(editor.client.memory("VmRSS"))
    return resident[0], resident[1]


@remembered
def check(tool: Tool, shape: str) -> float:
    def once() -> float:
        seconds, output = _run(tool, CHECKERS[tool.name], project(shape))
        if PLANTED.encode() not in output:
            raise NotMeasured("it did not report the broken link")
        return seconds

    # Callsheet goes first, and a run that is not counted brings the files into memory.
    if tool.name == OURS:
        once()
    return median_of(once, least=1, most=15, seconds=2)


def shard(tool: Tool) -> float:
    source = project("large") / EPICS
    headings = [it for it in source.read_bytes().splitlines() if it.startswith(b"## ")]

    def once() -> float:
        with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
            shutil.copy(source, folder)
            seconds, _ = _run(tool, [*SHARDERS[tool.name], source.name, "shards"], Path(folder))
            sizes = [it.stat().st_size for it in Path(folder).glob("shards/*.md")]
        if len(sizes) <= len(headings) or sum(sizes) < 0.95 * source.stat().st_size:
            raise NotMeasured("it did not write every shard and an index")
        return seconds

    return median_of(once, least=1, most=15, seconds=4)


def _run(tool: Tool, arguments: list[str], folder: Path) -> tuple[float, bytes]:
    """Output goes to a file, so that a talkative tool never waits for the harness to read it."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        with subprocess.Popen(
            [tool.program, *arguments],
            cwd=folder,
            env=tool.environment,
            stdin=subprocess.DEVNULL,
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
