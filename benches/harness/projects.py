"""The projects that are measured, and the places in them that are typed in."""

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import generate
from .support import PLANTED, REPOSITORY, NotMeasured, cache_folder


@dataclass(frozen=True)
class Real:
    repository: str
    commit: str
    #: A plan in force. In the copy it gets a broken link.
    plan: str


#: It gets the same link, in a file that every peer reports on.
AGENT_NOTES = "docs/AGENTS.md"
STORIES, PLANS = "_bmad-output/implementation-artifacts", "_bmad-output/planning-artifacts"
LARGE, USUAL, V4 = "fest-grid-bmad", "docvet", "RGPDpseudonymizer"
REAL = {
    LARGE: Real("sulha199/fest-grid-bmad", "5f1766c3fe", f"{PLANS}/epics.md"),
    USUAL: Real("Alberto-Codes/docvet", "68271272f4", f"{PLANS}/prd.md"),
    V4: Real("LioChanDaYo/RGPDpseudonymizer", "020d107aa5", "docs/architecture/index.md"),
}
#: Clones with their history. Callsheet was not tuned to them.
CLONES = {
    "HeAgent": Real("zsutxz/HeAgent", "0d1ecf4c8f", "_bmad-output/baseline/prd.md"),
    "ferrocodex": Real("HillviewCap/ferrocodex", "1d1808a54d", f"{PLANS}/ARCHITECTURE.md"),
}

#: What is typed. The name of the fault stands for each `{}`.
LINK = " see [the notes](./{}.md)."


@dataclass(frozen=True)
class Site:
    """A line is added at the first match of `near` past the middle of the file, and typed in."""

    what: str
    project: str
    file: str
    #: Requests are made at the end of the first match.
    cited: str
    near: str = r"^#+ "
    line: str = "Notes from the last review:"
    fault: str = LINK
    #: No peer looks for a fault there, so its diagnostics need only be of the new text.
    is_in_fence: bool = False


SKILL = Site("a 4 KB skill", LARGE, ".agents/skills/bmad-code-review/SKILL.md", r"\./steps/s")
LONG_SKILL = Site(
    "a 26 KB skill", LARGE, ".agents/skills/bmad-dev-story/SKILL.md", r"bmm/c", near=r"^  <step "
)
STORY = Site("a 16 KB story", USUAL, f"{STORIES}/29-2-cli-wiring-and-tests.md", r"Story 29\.")
LONG_STORY = Site("a 33 KB story", LARGE, f"{STORIES}/4-6-users-reports-page.md", r"Story 4\.")
AGENT = Site(
    "a 7 KB v4 agent",
    V4,
    ".bmad-core/agents/dev.md",
    r"- execute-",
    near=r"^  - Numbered Options",
    line="  - Notes from the last review,",
    fault=" run tasks#{}",
    is_in_fence=True,
)
TEMPLATE = Site(
    "a 12 KB v4 template",
    V4,
    ".bmad-core/templates/prd-tmpl.yaml",
    r"elicitation: advanced-",
    near=r"^  - id: ",
    line="  - title: Notes from the last review,",
    fault=" run tasks#{} and" + LINK,
)
PRD = Site("a PRD", USUAL, f"{PLANS}/prd.md", r"FR(?=1)")
EPICS = Site("the 400 KB epics", LARGE, f"{PLANS}/epics.md", r"## Epic (?=3)")
TRACKER = Site(
    "the 75 KB tracker",
    LARGE,
    f"{STORIES}/sprint-status.yaml",
    r"(?m)^  3-1a-",
    near=r"^  \d",
    line="  3-99-notes: backlog",
    fault="-{} #" + LINK,
)
SITES = (SKILL, LONG_SKILL, AGENT, TEMPLATE, STORY, LONG_STORY, PRD, EPICS, TRACKER)


def sites_in(project: str) -> list[Site]:
    if project in REAL:
        return [site for site in SITES if site.project == project]
    return [Site("a skill", project, generate.SKILL, r"\./references/g")]


def source_of(name: str) -> Path:
    return Path(os.environ.get("CALLSHEET_WILD") or REPOSITORY.parent / "shared/wild") / name


@cache
def root(name: str) -> Path:
    """Where the project is measured. A real one is copied first, so that it is never written to."""
    real = (REAL | CLONES).get(name)
    if not real:
        return generate.project(name)
    source, copy = source_of(name), cache_folder() / "projects" / name
    if not source.is_dir():
        raise NotMeasured(f"no {name} in CALLSHEET_WILD")
    shutil.rmtree(copy, ignore_errors=True)
    for folder, _, files in os.walk(source):
        (inner := copy / Path(folder).relative_to(source)).mkdir(parents=True)
        for file in files:
            shutil.copyfile(Path(folder, file), inner / file)
    # Marksman takes no folder for a project without this or a repository.
    (copy / ".marksman.toml").touch()
    for file in (real.plan, AGENT_NOTES):
        with (copy / file).open("a") as faulty:
            faulty.write(f"\nSee [the appendix](./{PLANTED}).\n")
    if name in CLONES:
        # Git rereads every file of a copy until its index has the new times, as a checkout's does.
        time.sleep(1)
        subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=copy, check=False)
    return copy
