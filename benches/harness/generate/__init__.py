"""Projects that show how costs grow. Each is written once, and again when this package changes."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from ..support import PLANTED, cache_folder, say
from . import artifacts, install, tickets
from .prose import Prose

#: The file that is typed in.
SKILL = f".claude/skills/{install.skill_name(0)}/SKILL.md"
#: The next release of BMad, for `upgrade-check`.
RELEASE = "node_modules/bmad-method"


@dataclass(frozen=True)
class Shape:
    skills: int
    epics: int
    #: What each story has wrong, if anything.
    fault: artifacts.Fault | None = None
    #: Whether it has work for every command: a story to start, overrides and a next release.
    is_busy: bool = False


@dataclass(frozen=True)
class Initiative:
    epics: int
    is_circle: bool = False


SHAPES: dict[str, Shape | Initiative] = {
    "large": Shape(skills=450, epics=28),
    "tenfold": Shape(skills=4500, epics=280),
    "anchors": Shape(skills=2, epics=30, fault="anchor"),
    "tenfold-anchors": Shape(skills=2, epics=300, fault="anchor"),
    "links": Shape(skills=2, epics=30, fault="link"),
    "tenfold-links": Shape(skills=2, epics=300, fault="link"),
    "sprint": Shape(skills=60, epics=30, is_busy=True),
    "tenfold-sprint": Shape(skills=600, epics=300, is_busy=True),
    "tickets": Initiative(epics=20),
    "tenfold-tickets": Initiative(epics=200),
    "circle": Initiative(epics=20, is_circle=True),
    "tenfold-circle": Initiative(epics=200, is_circle=True),
}


@cache
def project(name: str) -> Path:
    root = cache_folder() / "projects" / name
    stamp = root.with_suffix(".stamp")
    sources = sorted(Path(__file__).parent.glob("*.py"))
    version = sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    if not (root.is_dir() and stamp.is_file() and stamp.read_text().startswith(version)):
        stamp.unlink(missing_ok=True)
        shutil.rmtree(root, ignore_errors=True)
        stamp.write_text(f"{version} {_write(root, SHAPES[name])}")
    say(f"{root}: {stamp.read_text().partition(' ')[2]}")
    return root


def _write(root: Path, shape: Shape | Initiative) -> str:
    count = size = 0
    for name, text in _files(Prose("callsheet"), shape):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        count, size = count + 1, size + path.write_bytes(text.encode())
    return f"{count:,} files, {size / 1e6:.1f} MB"


def _files(prose: Prose, shape: Shape | Initiative) -> Iterator[tuple[str, str]]:
    if isinstance(shape, Initiative):
        yield from tickets.files(prose, shape.epics, shape.is_circle)
        return
    faulty = f"/{install.skill_name(shape.skills - 1)}/SKILL.md"
    for name, text in install.files(prose, shape.skills):
        yield name, text + (f"See [the appendix](./{PLANTED}).\n" if name.endswith(faulty) else "")
        if shape.is_busy and name.startswith(".claude/skills/"):
            yield name.replace(".claude/skills", f"{RELEASE}/src/bmm-skills"), text
    if shape.is_busy:
        yield f"{RELEASE}/package.json", '{"name": "bmad-method", "version": "6.13.0"}\n'
        yield f"{RELEASE}/src/bmm-skills/module.yaml", "code: bmm\nname: Harbour\n"
        yield f"{RELEASE}/src/core-skills/module.yaml", "code: core\nname: Core\n"
        yield from install.overrides(shape.skills)
    yield from artifacts.files(prose, shape.epics, shape.fault, shape.is_busy)
