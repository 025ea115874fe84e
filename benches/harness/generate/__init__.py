"""The projects that are measured. Each is written once, and again when this package changes."""

import shutil
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

from ..support import cache_folder, say
from . import artifacts, install
from .prose import Prose

#: The file that is typed in, and the one that is typed in and sharded.
SKILL = f".claude/skills/{install.skill_name(0)}/SKILL.md"
EPICS = f"{artifacts.PLANNING}/epics.md"
#: A link to this missing file is each project's one fault. A checker has to report it.
PLANTED = "planted-on-disk.md"


@dataclass(frozen=True)
class Shape:
    skills: int
    copies: int
    epics: int


SHAPES = {
    "usual": Shape(skills=32, copies=1, epics=7),
    "large": Shape(skills=150, copies=3, epics=28),
    "tenfold": Shape(skills=1500, copies=3, epics=280),
    "large-distinct": Shape(skills=450, copies=1, epics=28),
    "tenfold-distinct": Shape(skills=4500, copies=1, epics=280),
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
        install.files(prose, shape.skills, shape.copies),
        artifacts.files(prose, shape.epics),
        # Marksman takes no folder for a project without this or a repository.
        [(".marksman.toml", "")],
    ):
        if name.endswith(faulty):
            text += f"See [the appendix](./{PLANTED}).\n"
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        count, size = count + 1, size + path.write_bytes(text.encode())
    return f"{count:,} files, {size / 1e6:.1f} MB"
