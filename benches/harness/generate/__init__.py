"""Projects that show how costs grow. Each is written once, and again when this package changes."""

import shutil
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

from ..support import PLANTED, cache_folder, say
from . import artifacts, install
from .prose import Prose

#: The file that is typed in.
SKILL = f".claude/skills/{install.skill_name(0)}/SKILL.md"


@dataclass(frozen=True)
class Shape:
    skills: int
    epics: int
    #: What each story has wrong, if anything.
    fault: artifacts.Fault | None = None


SHAPES = {
    "large": Shape(skills=450, epics=28),
    "tenfold": Shape(skills=4500, epics=280),
    "anchors": Shape(skills=2, epics=30, fault="anchor"),
    "tenfold-anchors": Shape(skills=2, epics=300, fault="anchor"),
    "links": Shape(skills=2, epics=30, fault="link"),
    "tenfold-links": Shape(skills=2, epics=300, fault="link"),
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


def _write(root: Path, shape: Shape) -> str:
    prose = Prose("callsheet")
    faulty = f"/{install.skill_name(shape.skills - 1)}/SKILL.md"
    count = size = 0
    for name, text in chain(
        install.files(prose, shape.skills),
        artifacts.files(prose, shape.epics, shape.fault),
    ):
        if name.endswith(faulty):
            text += f"See [the appendix](./{PLANTED}).\n"
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        count, size = count + 1, size + path.write_bytes(text.encode())
    return f"{count:,} files, {size / 1e6:.1f} MB"
