"""The rows of the table: what is measured, in which tools, and against what target."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from . import commands, jobs, measure
from .projects import (
    CLONES,
    EPICS,
    LARGE,
    LONG_STORY,
    PLANS,
    PRD,
    REAL,
    SITES,
    SKILL,
    STORY,
    TRACKER,
    USUAL,
    V4,
    Site,
)
from .tools import CHECKERS, OURS, SERVERS, SHARDERS, Tool

Measure = Callable[[Tool], float]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


@dataclass(frozen=True)
class Beats:
    """The best peer's figure is at least `times` ours."""

    times: float = 1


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
class Beside:
    """No target: our figure is shown as a multiple of another."""

    of: str
    baseline: Measure


@dataclass(frozen=True)
class Row:
    group: str
    work: str
    measure: Measure
    target: Beats | Within | Under | Beside
    tools: Collection[str] = (OURS,)
    show: Callable[[float], str] = duration
    #: Says what our figure is of, where only the measurement shows that.
    remark: Callable[[Tool], str] | None = None


def _named(site: Site) -> str:
    return f"{site.what}, {site.project}"


def _slowest_request(tool: Tool, site: Site) -> float:
    return max(measure.asking(tool, site).seconds.values())


def _slowest_feature(tool: Tool, site: Site) -> str:
    return measure.asking(tool, site).slowest


def _keystroke_behind(tool: Tool, site: Site) -> float:
    return measure.asking(tool, site).keystroke_behind


def _reading(_: Tool, project: str) -> float:
    return commands.reading(project)


def _editor_rows() -> Iterator[Row]:
    targets = {EPICS: 25, TRACKER: 25, STORY: 10, LONG_STORY: 10, PRD: 10}
    for site in SITES:
        work, target = f"Keystroke in {_named(site)}", Beats(targets.get(site, 4))
        yield Row("keystroke", work, partial(measure.keystroke, site=site), target, SERVERS)
    for site in SITES:
        work = f"Slowest request after a keystroke in {_named(site)}"
        target_of_site = Within(10, "a keystroke", partial(measure.keystroke, site=site))
        slowest, which = partial(_slowest_request, site=site), partial(_slowest_feature, site=site)
        yield Row("requests", work, slowest, target_of_site, remark=which)

    unhindered = Within(3, "a keystroke", partial(measure.keystroke, site=EPICS))
    work = "Keystroke behind the slowest request in the epics"
    yield Row("requests", work, partial(_keystroke_behind, site=EPICS), unhindered)
    work = "Last of a burst of 30 keys in the epics"
    yield Row("burst", work, measure.burst, unhindered, (OURS, "rumdl"))

    for site in (STORY, SKILL):
        work = f"Start to first diagnostics, {site.project}"
        yield Row("start", work, partial(measure.start, site=site), Beats(), SERVERS)
    for project in REAL:
        work, peak = (
            f"Server's peak memory, {project}",
            partial(measure.peak_memory, project=project),
        )
        yield Row("memory", work, peak, Beats(), SERVERS, megabytes)

    work = "Server's memory after 100,000 edits"
    flat = Within(1.1, "that after 10,000", lambda tool: measure.memory_over_edits(tool)[0])
    yield Row("edits", work, lambda tool: measure.memory_over_edits(tool)[1], flat, show=megabytes)


def _command_rows() -> Iterator[Row]:
    for project in REAL | CLONES:
        check, target = partial(commands.check, project=project), {LARGE: 10, V4: 2}.get(project, 4)
        yield Row("check", f"`check`, {project}", check, Beats(target), CHECKERS)
    for project in (LARGE, USUAL):
        reading = Beside("only reading the files", partial(_reading, project=project))
        yield Row("check", f"`check`, {project}", partial(commands.check, project=project), reading)
    for what, file, limit in (
        ("the epics", f"{PLANS}/epics.md", 0.05),
        ("a source file", "src/docvet/__init__.py", 0.01),
    ):
        work = f"`hook` after an edit of {what}, {USUAL}"
        yield Row("hook", work, partial(commands.hook, file=file), Under(limit))
    for project in REAL | CLONES:
        check = partial(commands.check, project=project)
        later, first = (
            partial(commands.quiet_turn, project=project, is_first=it) for it in (False, True)
        )
        work = f"`hook` at the prompt and the stop of a turn that changed no BMad file, {project}"
        yield Row("hook", work, later, Within(0.5, "`check`", check))
        yield Row(
            "hook", "The same in a conversation's first turn", first, Beside("`check`", check)
        )
    yield Row("shard", f"`shard` the epics, {LARGE}", commands.shard, Beats(50), SHARDERS)


def _growth_rows() -> Iterator[Row]:
    work, peak = (
        "Server's peak memory, 48,000 files",
        partial(measure.peak_memory, project="tenfold"),
    )
    yield Row("files", work, peak, Under(500e6), show=megabytes)
    for group, work, project, tenth in (
        ("files", "48,000 files", "tenfold", "large"),
        ("faults", "3,000 stories with a broken anchor", "tenfold-anchors", "anchors"),
        ("faults", "3,000 stories with a broken link", "tenfold-links", "links"),
    ):
        linear = Within(12, "a tenth of them", partial(commands.check, project=tenth))
        yield Row(group, f"`check`, {work}", partial(commands.check, project=project), linear)


def _verify_rows() -> Iterator[Row]:
    for what, is_all in (("`verify` of one story", False), ("`verify --all`", True)):
        usual, tenfold = (partial(commands.verify, commits=it, is_all=is_all) for it in (500, 5000))
        one = Beside("one story", partial(commands.verify, commits=500, is_all=False))
        yield Row("verify", f"{what}, 500 commits", usual, one if is_all else Under(0.1))
        yield Row("verify", f"{what}, 5,000 commits", tenfold, Within(12, "a tenth of them", usual))


def _job_rows() -> Iterator[Row]:
    for job in jobs.JOBS:
        for interface in job.interfaces:
            usual, tenfold = (
                partial(jobs.timed, job=job, interface=interface, project=it)
                for it in (job.project, f"tenfold-{job.project}")
            )
            work = f"`{job.line.removesuffix(' --dry-run')}`, {job.project}, {interface}"
            yield Row("commands", work, tenfold, Within(12, "a tenth of it", usual))


def rows() -> list[Row]:
    return [*_editor_rows(), *_command_rows(), *_growth_rows(), *_verify_rows(), *_job_rows()]
