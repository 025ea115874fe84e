"""The rows of the table: what is measured, in which tools, and against what target."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from . import measure
from .generate import EPICS
from .tools import CHECKERS, OURS, SERVERS, SHARDERS, Tool

Measure = Callable[[Tool], float]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


@dataclass(frozen=True)
class Beats:
    """The best peer's figure, or that of `peer`, is at least `times` ours."""

    times: float = 1
    peer: str | None = None


@dataclass(frozen=True)
class Within:
    """Our figure is at most `times` another of ours."""

    times: float
    of: str
    baseline: Measure


@dataclass(frozen=True)
class Under:
    limit: float


@dataclass(frozen=True)
class Row:
    group: str
    work: str
    measure: Measure
    target: Beats | Within | Under
    tools: Collection[str] = (OURS,)
    show: Callable[[float], str] = duration


def _keystroke(tool: Tool, shape: str) -> float:
    return measure.typing(tool, shape).keystroke


def _epics_keystroke(tool: Tool) -> float:
    return measure.typing(tool, "large", EPICS).keystroke


def _memory(tool: Tool, shape: str) -> float:
    return measure.typing(tool, shape).peak_memory


def _tail(tool: Tool, of: str) -> float:
    return measure.tail_latencies(tool)[of]


def rows() -> Iterator[Row]:
    both = ("usual", "large")
    for shape in both:
        work = f"Keystroke to diagnostics, 14 KB skill, {shape}"
        yield Row("keystroke", work, partial(_keystroke, shape=shape), Beats(5), SERVERS)

    work = "Keystroke to diagnostics, 400 KB epics"
    yield Row("epics", work, _epics_keystroke, Beats(peer="rumdl"), (OURS, "rumdl", "agnix-lsp"))
    work = "Last of a burst of 30 keys, 400 KB epics"
    no_queue = Within(3, "one keystroke", _epics_keystroke)
    yield Row("epics", work, measure.burst, no_queue, (OURS, "rumdl"))

    for shape in both:
        work = f"Start to first diagnostics, {shape}"
        yield Row("start", work, partial(measure.start, shape=shape), Beats(), SERVERS)
    for shape in both:
        work = f"`check`, {shape}"
        yield Row("check", work, partial(measure.check, shape=shape), Beats(4), CHECKERS)
    for shape in both:
        target = Beats() if shape == "usual" else Under(100e6)
        work = f"Server's peak memory, {shape}"
        yield Row("memory", work, partial(_memory, shape=shape), target, SERVERS, megabytes)

    yield Row("shard", "Shard 400 KB", measure.shard, Beats(50), SHARDERS)

    for feature in measure.FEATURES:
        work = f"{feature.capitalize()}, large, 99th percentile"
        keystroke = Within(2, "a keystroke's", partial(_tail, of="keystroke"))
        yield Row("requests", work, partial(_tail, of=feature), keystroke)

    for group, base in (("tenfold", "large"), ("tenfold-distinct", "large-distinct")):
        for work, figure, show in (
            ("`check`", measure.check, duration),
            ("Server's peak memory", _memory, megabytes),
        ):
            linear = Within(12, base, partial(figure, shape=base))
            yield Row(group, f"{work}, {group}", partial(figure, shape=group), linear, show=show)

    work = "Server's memory after 100,000 edits"
    flat = Within(1.1, "that after 10,000", lambda tool: measure.memory_over_edits(tool)[0])
    yield Row("edits", work, lambda tool: measure.memory_over_edits(tool)[1], flat, show=megabytes)
